/* The cheapest strategy for steps of unlike costs, when points are counted one by one. */
#pragma once

#include "schedule.h"

#define VELU8_MAX_MIXED_STEPS 1024

/* Sums of costs over the steps before each of `steps` + 1. */
typedef struct velu8_mixed_costs {
    uint64_t multiply, evaluate;
} velu8_mixed_costs;

static inline size_t velu8_mixed_index(size_t first, size_t last)
{
    return last * (last + 1) / 2 + first;
}

/* Returns an array on the heap, or NULL.  At the index of steps `first` to `last` it has the last
 * step of their left subtree. */
uint16_t *velu8_mixed_splits(const velu8_mixed_costs *before, uint32_t steps);
