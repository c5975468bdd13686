/* What a plan holds: for each way to lay chains out on lanes and cores, a schedule and its cost. */
#ifndef VELU8_PLAN_H
#define VELU8_PLAN_H

#include "../sched/schedule.h"
#include "basis.h"
#include "sqrt_velu.h"

#include <velu8/isogeny.h>

typedef struct velu8_route {
    const velu8_table *table;                          /* NULL if the plan has no such route */
    const velu8_table *evaluators[VELU8_MAX_WAYS + 1]; /* [n] evaluates n points at once */
    const velu8_table *inverter;
    velu8_schedule schedule; /* all zero for a chain without steps */
    unsigned shift;          /* its costs count 2^shift cycles */
    velu8_grid grid;         /* for square-root Velu; then the schedule has one worker */
    uint32_t workers;        /* of the grid, or else of the schedule */
    uint64_t finish;         /* the cost of making the results affine */
    size_t memory;           /* the bytes that one group of items needs */
} velu8_route;

struct velu8_plan {
    const velu8_field *field;
    uint32_t ell, e;
    size_t points;
    uint32_t block;                   /* the points that one run of a schedule pushes */
    size_t scalar_bits;               /* if kernels are P + [k]Q for a basis; 0 if they are given */
    velu8_route alone[VELU8_LAYOUTS]; /* a group of items on one thread */
    velu8_route together;             /* one item on several */
    velu8_fixed_basis basis;          /* all zero unless the options fix one */
    uint8_t cheapest[VELU8_LANES + 1]; /* [n]: the layout of the first group of n items */
    uint64_t cost[VELU8_LANES + 1];    /* [n]: of n items on one thread, a block of points each */
};

/* For a degree above 3.  Where a route has no grid, it takes Velu's formulas in any case. */
typedef enum { VELU8_CHEAPER_FORMULAS, VELU8_PLAIN_VELU, VELU8_SQRT_VELU } velu8_formulas;

/* All zero gives velu8_plan_create's plan. */
typedef struct velu8_plan_options {
    velu8_method method;
    velu8_formulas formulas;
    const velu8_grid *grid; /* leaves, trees and siblings, for the routes where they fit */
    bool discard_head_pivots;
    const velu8_costs *costs; /* replace the defaults of the layouts for one item */
    size_t scalar_bits;
    const uint8_t *fixed_curve; /* A, if all items share it and the basis */
    const uint8_t *fixed_basis; /* the x of P, Q and P - Q */
} velu8_plan_options;

velu8_status velu8_plan_make(velu8_plan **plan, const velu8_field *field, uint32_t ell, uint32_t e,
                             size_t points, unsigned threads, const velu8_plan_options *options);

/* The cycles of a group on a team of 1 to route->workers. */
uint64_t velu8_route_cost(const velu8_route *route, unsigned threads);

/* The default costs of a layout that the field has.  `multiply` and `generate` are those of that
 * layout's table, with [4] as two doublings.  evaluate[n] is that of the cheapest table with room
 * for n of its points, which goes to route->evaluators[n], with the moves between the two. */
void velu8_default_costs(velu8_costs *costs, velu8_route *route, const velu8_field *field,
                         velu8_layout layout, uint32_t ell);

/* The same for the route's grid, in passes of that many points.  Its table is set. */
void velu8_grid_costs(velu8_costs *costs, velu8_route *route, const velu8_field *field,
                      uint32_t ell, size_t points);

#endif
