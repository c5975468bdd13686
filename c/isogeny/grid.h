/* The index system of square-root Velu (sqrt_velu.h), and the search for the cheapest. */
#pragma once

#include "c/poly/costs.h"

/* The multiples, and how they are divided among threads and lanes.  Plain data. */
typedef struct velu8_grid {
    uint32_t babies; /* 0 if there is no grid */
    uint32_t leaves; /* the giant steps of one tree, at most babies + 1 */
    uint32_t trees;  /* that a worker takes in turn */
    uint32_t workers;
    uint32_t siblings; /* 0, or one item fills the wide table, with 1, 2 or 4 trees side by side */
    uint32_t evens;    /* [2]K to [2 evens]K count too */
} velu8_grid;

static inline uint32_t velu8_grid_giants(const velu8_grid *grid)
{
    return grid->leaves * grid->trees * grid->workers * (grid->siblings ? grid->siblings : 1);
}

/* The table that does the work for items on `table`. */
const velu8_table *velu8_grid_table(const velu8_grid *grid, const velu8_field *field,
                                    const velu8_table *table);

/* Sets `babies` and `evens` from the rest, for a kernel of order ell.  False if they do not fit. */
bool velu8_grid_fit(velu8_grid *grid, uint32_t ell);

/* The cheapest grid for a kernel of order ell, on a table of the field, with `points` points and
 * the codomain, in `workers` shares.  There is none if ell is too small for that many shares, or if
 * the table is narrow and holds several items. */
velu8_grid velu8_grid_choose(const velu8_field *field, const velu8_table *table, uint32_t ell,
                             size_t points, unsigned workers);

/* The time of the slowest worker, in the cycles of c/field/costs.h.  The grid exists. */
uint64_t velu8_grid_cost(const velu8_grid *grid, const velu8_field *field, const velu8_table *table,
                         bool codomain, size_t points);

/* The same on the model of the table that does the work. */
uint64_t velu8_model_grid(velu8_poly_model *model, const velu8_grid *grid, bool codomain,
                          size_t points);
