/* Velu's products over the multiples of a kernel point K, by baby and giant steps.
 *
 * With b baby steps, write (ell - 1)/2 = 2b * rows + 2 * rest + odd, where rest < b and odd < 2.
 * Up to sign, each multiple of K is one of
 *
 *     [2b(2i + 1) +- (2j + 1)]K     for i < rows and j < b       the odd ones below 4b * rows
 *     [(2 rest + 1) +- (2j + 1)]K   for j < rest                 the even ones up to 4 rest
 *     [4 rest + 2]K                 if odd
 *
 * So the last, short row has a baby step for its giant step. */
#pragma once

#include "lanes.h"

enum { VELU8_CSIDH_BABIES = 32 }; /* the most baby steps */

/* Rows, or the steps of the short row.  Every item takes `least` and none more than `most`. */
typedef struct velu8_csidh_extent {
    uint32_t least, most;
} velu8_csidh_extent;

typedef struct velu8_csidh_grid {
    velu8_csidh_choice ell;
    uint32_t b;
    velu8_csidh_extent rows, rest;
    uint32_t columns; /* b, or rest.most if there are no rows */
    const ec_curve *curve;
    ec_pair *babies; /* [2j + 1]K */
    ec_pair *giants; /* one for each row, then that of the short row */
    ec_pair *pushed;
    size_t count; /* of pushed points */

    /* velu8_csidh_products fills these in, unless it spreads. */
    ec_baby *baby_terms;
    ec_giant *point_terms;
    fe *polynomials; /* NULL if rows go factor by factor */
} velu8_csidh_grid;

/* Fills in all but the curve and the points. */
velu8_csidh_grid velu8_csidh_measure(velu8_csidh_choice ell, uint32_t b);

/* The secret masks of the items that take a row, and a step of the short row. */
velu8_mask velu8_csidh_take_row(const velu8_csidh_grid *grid, size_t row);
velu8_mask velu8_csidh_take_rest(const velu8_csidh_grid *grid, size_t step);

/* How the rows are taken.  To spread is for one item, and gives each baby step a lane of the wide
 * table. */
typedef enum { VELU8_CSIDH_FACTORS, VELU8_CSIDH_POLYNOMIALS, VELU8_CSIDH_SPREAD } velu8_csidh_way;

/* The cheapest, for the batch's greatest degree and so many points.  It writes b. */
velu8_csidh_way velu8_csidh_choose_way(uint32_t *b, const velu8_csidh_lanes *lanes,
                                       const velu8_csidh_batch *batch, uint32_t greatest,
                                       size_t points);

/* With the short one. */
static inline size_t velu8_csidh_all_rows(const velu8_csidh_grid *grid)
{
    return grid->rows.most + (grid->rest.most > 0);
}

/* `products` are the codomain's and then each pushed point's.  This multiplies them by the factors
 * of all rows, which the workers share, and may destroy the giant steps. */
void velu8_csidh_products(const velu8_csidh_lanes *lanes, ec_pair *products, velu8_csidh_grid *grid,
                          velu8_csidh_way way, velu8_arena scratch);

/* The most scratch that it takes, beside that of polynomials. */
enum { VELU8_CSIDH_PRODUCT_ELEMENTS = 4 * VELU8_CSIDH_BABIES + 11 * VELU8_CSIDH_POINTS + 32 };

/* values.c.  The first fills grid->polynomials, and the second then takes a full row. */
void velu8_csidh_find_polynomials(const velu8_csidh_lanes *lanes, const velu8_csidh_grid *grid,
                                  velu8_arena scratch);
void velu8_csidh_multiply_by_row(const velu8_table *table, ec_pair *products,
                                 const velu8_csidh_grid *grid, size_t row, velu8_arena scratch);

/* The most elements that they and the polynomials take, with up to b baby steps. */
size_t velu8_csidh_polynomial_elements(size_t b);
