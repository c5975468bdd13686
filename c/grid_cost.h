/* A model of c/sqrt_velu.c and the polynomials under it, for the search through grids. */
#ifndef VELU8_GRID_COST_H
#define VELU8_GRID_COST_H

#include "costs.h"
#include "sqrt_velu.h"

#define VELU8_SPANS 4       /* 1, 2, 4 and 8 */
#define VELU8_REMEMBERED 96 /* lengths whose costs a model keeps */

/* Starts as the rates of the table that does the work, and zeros. */
typedef struct velu8_grid_model {
    velu8_rates rates;
    uint64_t known[2][VELU8_SPANS][VELU8_REMEMBERED];
} velu8_grid_model;

uint64_t velu8_model_grid(velu8_grid_model *model, const velu8_grid *grid, bool codomain,
                          size_t points);

#endif
