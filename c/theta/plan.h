/* What a theta plan holds: a chain for each way to lay items out, and the cheapest for each count.
 */
#pragma once

#include "c/field/costs.h"
#include "chain.h"

#include <velu8/theta.h>

struct velu8_theta_plan {
    const velu8_field *field;
    size_t points;
    uint32_t slots; /* one run of a chain pushes twice so many points */
    velu8_theta_chain ways[VELU8_LAYOUTS];
    uint8_t cheapest[VELU8_LANES + 1]; /* [n]: the way of the first group of n items */
    uint64_t cost[VELU8_LANES + 1];    /* [n]: of n items, a block of points each */
};

/* The cycles of what else a group takes. */
typedef uint64_t velu8_other_cycles(const velu8_theta_chain *way, const void *context);

/* Completes a plan that has its field.  False if memory runs out.  Clear it in either case. */
bool velu8_theta_plan_make(velu8_theta_plan *plan, velu8_theta_shape shape,
                           velu8_other_cycles *others, const void *context);
void velu8_theta_plan_clear(velu8_theta_plan *plan);

/* The way for the first group of so many items. */
static inline const velu8_theta_chain *velu8_theta_way(const velu8_theta_plan *plan, size_t count)
{
    return &plan->ways[plan->cheapest[velu8_smaller(count, VELU8_LANES)]];
}
