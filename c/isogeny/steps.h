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

/* The items whose point does not have that prime order, as far as the pass has to check it. */
static inline velu8_mask velu8_wrong_order(const velu8_pass *pass, const ec_point *point,
                                           uint32_t prime)
{
    const velu8_table *table = pass->chain->table;
    if (pass->trusted || pass->step->check == VELU8_CHECK_NOTHING)
        return 0;
    if (pass->step->check == VELU8_CHECK_FINITE)
        return ec_is_infinity(table, point);
    LOCAL(table, ec_point, multiple, 1);
    pass->step->type->multiply(&(velu8_step){.degree = prime}, table, multiple, point,
                               pass->domain);
    return (ec_is_infinity(table, point) | ~ec_is_infinity(table, multiple)) &
           velu8_all_items(table);
}

/* The notes of a chain that untwists. */
typedef struct velu8_twists {
    velu8_mask kernel_on_twist;
    velu8_mask no_model; /* of the items that had not failed before */
} velu8_twists;

/* Before such a chain runs. */
void velu8_note_twists(velu8_chain_state *state, velu8_twists *twists, const ec_point *kernel,
                       const ec_curve *curve);
