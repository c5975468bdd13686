/* The steps of isogenies between Montgomery curves, for the executor. */
#pragma once

#include "chain.h"

/* small_steps.c */
extern const velu8_step_type velu8_identity_step;    /* a whole chain of degree 1 */
extern const velu8_step_type velu8_single_two_step;  /* one of degree 2.  It needs square roots. */
extern const velu8_step_type velu8_initial_two_step; /* before 4-isogenies */
extern const velu8_step_type velu8_three_step, velu8_four_step;

/* velu.c: for any prime degree above 3.  The second needs a grid. */
extern const velu8_step_type velu8_velu_step, velu8_sqrt_velu_step;

/* The items whose point does not have that prime order, if the pass has to check it. */
static inline velu8_mask velu8_wrong_order(const velu8_pass *pass, const ec_point *point,
                                           uint32_t prime)
{
    const velu8_table *table = pass->chain->table;
    if (pass->trusted || !pass->step->checks_order)
        return 0;
    LOCAL(table, ec_point, multiple, 1);
    pass->step->type->multiply(&(velu8_step){.degree = prime}, table, multiple, point,
                               pass->domain);
    return (ec_is_infinity(table, point) | ~ec_is_infinity(table, multiple)) &
           velu8_all_items(table);
}
