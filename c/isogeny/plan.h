/* What a plan holds: a chain for each way to lay items out on lanes and cores, and its cost. */
#pragma once

#include "basis.h"

#include <velu8/isogeny.h>

struct velu8_plan {
    const velu8_field *field;
    uint32_t ell, e;
    size_t points;
    uint32_t block;                   /* the points that one run of a chain pushes */
    size_t scalar_bits;               /* if kernels are P + [k]Q for a basis; 0 if they are given */
    velu8_chain alone[VELU8_LAYOUTS]; /* a group of items on one thread */
    velu8_chain together;             /* one item on several */
    velu8_fixed_basis basis;          /* all zero unless the options fix one */
    uint8_t cheapest[VELU8_LANES + 1]; /* [n]: the layout of the first group of n items */
    uint64_t cost[VELU8_LANES + 1];    /* [n]: of n items on one thread, a block of points each */
};

/* For a degree above 3.  Where a layout has no grid, it takes Velu's formulas in any case. */
typedef enum { VELU8_CHEAPER_FORMULAS, VELU8_PLAIN_VELU, VELU8_SQRT_VELU } velu8_formulas;

/* All zero gives velu8_plan_create's plan. */
typedef struct velu8_plan_options {
    velu8_method method;
    velu8_formulas formulas;
    const velu8_grid *grid; /* leaves, trees and siblings, for the layouts where they fit */
    bool discard_pivots;
    const velu8_costs *costs; /* replace the defaults of the layouts for one item */
    size_t scalar_bits;
    const uint8_t *fixed_curve; /* A, if all items share it and the basis */
    const uint8_t *fixed_basis; /* the x of P, Q and P - Q */
} velu8_plan_options;

velu8_status velu8_plan_make(velu8_plan **plan, const velu8_field *field, uint32_t ell, uint32_t e,
                             size_t points, unsigned threads, const velu8_plan_options *options);

/* The cycles of a group on a team of 1 to chain->workers: its chain, and the final inversion. */
uint64_t velu8_group_cost(const velu8_chain *chain, size_t threads);
