#include "plan.h"

#include <stdlib.h>

/* More points than fit here are pushed block by block, each through the whole chain.  They share
 * the bytes with the strategy's points, and a schedule has an entry for each slot in each step. The
 * images of four points may have the kernel's buffer, so those are always one block. */
#define BLOCK_BYTES ((size_t)416 * 1024)
#define BLOCK_EVALUATIONS 8192

bool velu8_theta_plan_make(velu8_theta_plan *plan, velu8_theta_shape shape,
                           velu8_other_cycles *others, const void *context)
{
    velu8_offer offers[VELU8_LAYOUTS] = {{0}};
    for (velu8_layout layout = VELU8_SCALAR; layout < VELU8_LAYOUTS; layout++) {
        velu8_theta_chain *way = &plan->ways[layout];
        if (!velu8_theta_chain_make(way, plan->field, layout, shape))
            return false;
        if (way->home)
            offers[layout] = (velu8_offer){way->home->width,
                                           velu8_chain_cost(&way->chain, 1) + others(way, context)};
    }
    plan->slots = shape.slots;
    velu8_cover(offers, plan->cheapest, plan->cost);
    return true;
}

void velu8_theta_plan_clear(velu8_theta_plan *plan)
{
    for (int layout = 0; layout < VELU8_LAYOUTS; layout++)
        velu8_chain_free(&plan->ways[layout].chain);
}

/* Six roots, each of which costs about a squaring for each bit. */
static uint64_t root_cycles(const velu8_theta_chain *way, const void *context)
{
    (void)context;
    return 6 * velu8_rates_of(way->home).sqr * way->home->bits;
}

/* Blocks of equal size, as few as fit. */
static uint32_t slots_for(const velu8_field *field, uint32_t n, size_t points)
{
    const size_t fit = BLOCK_BYTES / (VELU8_THETA_HALVES * BYTES(field->table, ec_lifted));
    const size_t kept = velu8_bit_length(n), room = velu8_larger(fit, kept + 2) - kept;
    const size_t most =
        velu8_smaller(velu8_smaller(room, BLOCK_EVALUATIONS / n), VELU8_MAX_CHAIN_POINTS);
    const size_t pairs = velu8_shares(points, 2);
    return pairs ? (uint32_t)velu8_shares(pairs, velu8_shares(pairs, most)) : 0;
}

/* Whether 2^n <= p + 1. */
static bool within_hasse_bound(const velu8_prime *prime, uint32_t n)
{
    size_t ones = 0;
    while (ones < prime->bits && prime->p[ones / 64] >> ones % 64 & 1)
        ones++;
    return n < prime->bits || n == ones;
}

velu8_status velu8_theta_plan_create(velu8_theta_plan **plan, const velu8_field *field, uint32_t n,
                                     size_t points)
{
    if (plan)
        *plan = NULL;
    if (!plan || !field || n < 3 || points > PTRDIFF_MAX / 4 / velu8_field_bytes(field))
        return VELU8_ERR_ARGUMENT;
    if (field->table->degree != 2)
        return VELU8_ERR_NEEDS_FP2;
    if (!field->table->theta)
        return VELU8_ERR_NO_THETA;
    if (!within_hasse_bound(field->prime, n))
        return VELU8_ERR_HASSE;
    velu8_theta_plan *made = malloc(sizeof *made);
    if (!made)
        return VELU8_ERR_MEMORY;
    *made = (velu8_theta_plan){field, .points = points};
    if (!velu8_theta_plan_make(made, (velu8_theta_shape){n, .slots = slots_for(field, n, points)},
                               root_cycles, NULL)) {
        velu8_theta_plan_destroy(made);
        return VELU8_ERR_MEMORY;
    }
    *plan = made;
    return VELU8_OK;
}

void velu8_theta_plan_destroy(velu8_theta_plan *plan)
{
    if (plan)
        velu8_theta_plan_clear(plan);
    free(plan);
}
