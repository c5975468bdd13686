/* What a plan holds: a chain for each way to lay items out on lanes and cores, and its cost. */
#pragma once

#include "basis.h"
#include "formulas.h"

#include <velu8/isogeny.h>

struct velu8_plan {
    const velu8_field *field;
    velu8_factors degree;
    bool untwists; /* the degree is even, and the field is Fp */
    size_t points;
    uint32_t block;                   /* the points that one run of a chain pushes */
    size_t scalar_bits;               /* if kernels are P + [k]Q for a basis; 0 if they are given */
    velu8_chain alone[VELU8_LAYOUTS]; /* a group of items on one thread */
    velu8_chain together;             /* one item on several */
    velu8_chain wide_team;            /* eight items on several, for velu8_isogeny_lanes */
    velu8_fixed_basis basis;          /* all zero unless the options fix one */
    uint8_t cheapest[VELU8_LANES + 1]; /* [n]: the layout of the first group of n items */
    uint64_t cost[VELU8_LANES + 1];    /* [n]: of n items on one thread, a block of points each */
};

/* How often an item's chain runs. */
static inline size_t velu8_plan_blocks(const velu8_plan *plan)
{
    return plan->points ? velu8_shares(plan->points, plan->block) : 1;
}

/* All zero gives velu8_plan_create's plan. */
typedef struct velu8_plan_options {
    velu8_method method;
    velu8_formulas formulas;
    const velu8_grid *grid; /* leaves, trees and siblings, for the layouts where they fit */
    bool discard_pivots;
    const velu8_costs *costs; /* replace the defaults of the layouts for one item */
    bool only_bytes;          /* velu8_isogeny_lanes will not get the plan */
    size_t scalar_bits;
    const uint8_t *fixed_curve; /* A, if all items share it and the basis */
    const uint8_t *fixed_basis; /* the x of P, Q and P - Q */
} velu8_plan_options;

velu8_status velu8_plan_make(velu8_plan **plan, const velu8_field *field, uint32_t ell, uint32_t e,
                             size_t points, unsigned threads, const velu8_plan_options *options);

velu8_status velu8_plan_make_smooth(velu8_plan **plan, const velu8_field *field,
                                    const velu8_factor *degree, size_t factors, size_t points,
                                    unsigned threads, const velu8_plan_options *options);

/* The cycles of a group on a team of 1 to chain->workers: its chain, and the final inversion. */
uint64_t velu8_group_cost(const velu8_chain *chain, size_t threads);
