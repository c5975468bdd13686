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

/* Rows, or the steps of the short row.  Every item takes `least` and none more than `most`; which
 * take number k is the secret mask taken[k]. */
typedef struct velu8_csidh_extent {
    uint32_t least, most;
    uint8_t taken[VELU8_CSIDH_STEPS];
} velu8_csidh_extent;

/* Points are pairs (asm/curve/velu.inc), back to back. */
typedef struct velu8_csidh_grid {
    velu8_csidh_extent rows, rest;
    uint32_t columns; /* b, or rest.most if there are no rows */
    char *babies;     /* [2j + 1]K */
    char *pushed;
    size_t count; /* of pushed points */
    char *giants; /* right after those: one for each row, then that of the short row */
} velu8_csidh_grid;

/* Takes elements from the scratch memory. */
static inline char *velu8_csidh_take(const velu8_table *table, char **scratch, size_t elements)
{
    char *taken = *scratch;
    *scratch += elements * table->size;
    return taken;
}

/* Both elements of each pair become 1. */
static inline void velu8_csidh_set_ones(const velu8_table *table, void *pairs, size_t count)
{
    for (size_t k = 0; k < 2 * count; k++)
        table->one(velu8_element(table, pairs, k));
}

/* `products` are the codomain's and then each pushed point's.  Both multiply them by the factors of
 * all rows.  The second is for one item and b = 8, and gives each baby step a lane. */
void velu8_csidh_products(const velu8_csidh_lanes *lanes, char *products,
                          const velu8_csidh_grid *grid, const void *curve, char *scratch);
void velu8_csidh_spread_products(const velu8_csidh_lanes *lanes, char *products,
                                 const velu8_csidh_grid *grid, const void *curve, char *scratch);

#endif
