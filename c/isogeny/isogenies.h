/* Batches of isogenies, spread over lanes and threads by their plans' costs. */
#pragma once

#include "group.h"

/* The items of one plan.  The arrays are those of velu8_group_items. */
typedef struct velu8_isogenies {
    const velu8_plan *plan;
    velu8_array curves, kernels, scalars, xs;
    velu8_array codomains, invariants, kernel_xs, images;
    bool trusted;
} velu8_isogenies;

/* Raises the needs of a batch, before it is opened, to those of `count` items of this plan. */
void velu8_isogenies_reserve(velu8_batch *batch, const velu8_plan *plan, size_t count);

/* Runs `count` items of each list, and gives their statuses list by list.  Items of several lists
 * may share vectors, on the earlier plan.  So all plans have one degree and size of scalars, and
 * only the first pushes points. */
velu8_status velu8_isogenies_run(const velu8_batch *batch, const velu8_isogenies *lists,
                                 size_t list_count, size_t count, velu8_status *each);
