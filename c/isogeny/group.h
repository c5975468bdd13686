/* One group of items, from their bytes through a chain and back to bytes. */
#pragma once

#include "c/base/batch.h"
#include "plan.h"

/* An array has an entry for each item of the chain's table; an unused one is NULL throughout. */
typedef struct velu8_group_items {
    const uint8_t *curves[VELU8_LANES];  /* NULL where the basis gives the curve */
    const uint8_t *kernels[VELU8_LANES]; /* one x; with scalars, those of P, Q and P - Q */
    const uint8_t *scalars[VELU8_LANES];
    const uint8_t *xs[VELU8_LANES];
    uint8_t *codomains[VELU8_LANES]; /* each output may be NULL */
    uint8_t *invariants[VELU8_LANES];
    uint8_t *kernel_xs[VELU8_LANES]; /* with scalars */
    uint8_t *images[VELU8_LANES];
    bool trusted;     /* the kernels are known to have the right order, and not to hold (0, 0) */
    bool fixed_basis; /* every item has the plan's own */
} velu8_group_items;

/* The team's scratch that a group takes on one of the plan's chains. */
size_t velu8_group_bytes(const velu8_plan *plan, const velu8_chain *chain);

/* Every thread of the group's team calls this with the same plan and chain. */
void velu8_group_run(velu8_group *group, const velu8_group_items *items, const velu8_plan *plan,
                     const velu8_chain *chain);
