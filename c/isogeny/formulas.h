/* From a degree to the steps of its chain, each with the cheapest formulas. */
#pragma once

#include "c/base/factors.h"
#include "chain.h"

/* For a degree above 3.  Where a layout has no grid, it takes Velu's formulas in any case. */
typedef enum { VELU8_CHEAPER_FORMULAS, VELU8_PLAIN_VELU, VELU8_SQRT_VELU } velu8_formulas;

/* Completes a chain that has its field, table and workers.  The primes go in ascending order.
 * `grid` is NULL, or has the leaves, trees and siblings to take wherever they fit.  False if memory
 * runs out.  Free the chain in either case. */
bool velu8_choose_formulas(velu8_chain *chain, velu8_factors degree, const velu8_chain_options *how,
                           velu8_formulas formulas, const velu8_grid *grid);
