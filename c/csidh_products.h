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
#ifndef VELU8_CSIDH_PRODUCTS_H
#define VELU8_CSIDH_PRODUCTS_H

#include "csidh_lanes.h"

enum { VELU8_CSIDH_BABIES = 32 }; /* the most baby steps */

/* Rows, or the steps of the short row.  Every item takes `least` and none more than `most`. */
typedef struct velu8_csidh_extent {
    uint32_t least, most;
} velu8_csidh_extent;

/* Points are pairs (asm/curve/velu.inc), back to back. */
typedef struct velu8_csidh_grid {
    velu8_csidh_choice ell;
    uint32_t b;
    velu8_csidh_extent rows, rest;
    uint32_t columns; /* b, or rest.most if there are no rows */
    const void *curve;
    char *babies; /* [2j + 1]K */
    char *giants; /* one for each row, then that of the short row */
    char *pushed;
    size_t count; /* of pushed points */

    /* velu8_csidh_products fills these in, unless it spreads. */
    char *baby_terms, *point_terms;
    char *polynomials; /* NULL if rows go factor by factor */
} velu8_csidh_grid;

/* The elements that giant_terms and baby_terms write, and the places of the last two. */
enum { VELU8_CSIDH_TERMS = 4, VELU8_CSIDH_W = 2, VELU8_CSIDH_U = 3 };

static inline char *velu8_csidh_terms(const velu8_table *table, const char *list, size_t k)
{
    return velu8_element(table, list, VELU8_CSIDH_TERMS * k);
}

/* Fills in all but the curve and the points. */
velu8_csidh_grid velu8_csidh_measure(velu8_csidh_choice ell, uint32_t b);

/* The secret masks of the items that take a row, and a step of the short row. */
unsigned velu8_csidh_take_row(const velu8_csidh_grid *grid, size_t row);
unsigned velu8_csidh_take_rest(const velu8_csidh_grid *grid, size_t step);

/* How the rows are taken.  To spread is for one item, and gives each baby step a lane of the wide
 * table. */
typedef enum { VELU8_CSIDH_FACTORS, VELU8_CSIDH_POLYNOMIALS, VELU8_CSIDH_SPREAD } velu8_csidh_way;

/* The cheapest, for the run's greatest degree and so many points.  It writes b. */
velu8_csidh_way velu8_csidh_choose_way(uint32_t *b, const velu8_csidh_lanes *lanes,
                                       const velu8_csidh_run *run, uint32_t greatest,
                                       size_t points);

/* With the short one. */
static inline size_t velu8_csidh_all_rows(const velu8_csidh_grid *grid)
{
    return grid->rows.most + (grid->rest.most > 0);
}

/* Both elements of each pair become 1. */
static inline void velu8_csidh_set_ones(const velu8_table *table, void *pairs, size_t count)
{
    for (size_t k = 0; k < 2 * count; k++)
        table->one(velu8_element(table, pairs, k));
}

/* `products` are the codomain's and then each pushed point's.  This multiplies them by the factors
 * of all rows, which a crew shares out, and may destroy the giant steps. */
void velu8_csidh_products(const velu8_csidh_lanes *lanes, char *products, velu8_csidh_grid *grid,
                          velu8_csidh_way way, char *scratch);

/* The most scratch that it takes, beside that of polynomials. */
enum { VELU8_CSIDH_PRODUCT_ELEMENTS = 4 * VELU8_CSIDH_BABIES + 11 * VELU8_CSIDH_POINTS + 32 };

/* csidh_values.c.  The first fills grid->polynomials, and the second then takes a full row. */
void velu8_csidh_find_polynomials(const velu8_csidh_lanes *lanes, const velu8_csidh_grid *grid,
                                  char *scratch);
void velu8_csidh_multiply_by_row(const velu8_table *table, char *products,
                                 const velu8_csidh_grid *grid, size_t row, char *scratch);

/* The most elements that they and the polynomials take, with up to b baby steps. */
size_t velu8_csidh_polynomial_elements(size_t b);

#endif
