/* Batches of chains, spread over lanes and threads by their plans' costs. */
#ifndef VELU8_BATCH_H
#define VELU8_BATCH_H

#include "plan.h"

/* Item k is at start + k * stride.  A null start is no array. */
typedef struct velu8_array {
    const uint8_t *start;
    size_t stride;
} velu8_array;

/* It may be written if the array may. */
static inline uint8_t *velu8_item(velu8_array array, size_t item)
{
    return array.start ? (uint8_t *)array.start + item * array.stride : NULL;
}

/* The arrays are those of velu8_group. */
typedef struct velu8_job {
    const velu8_plan *plan;
    velu8_array curves, kernels, scalars, xs;
    velu8_array codomains, invariants, images;
    velu8_status *statuses; /* or NULL */
    bool trusted;
} velu8_job;

/* The memory and threads for some runs, taken before any of them so that none can fail. */
typedef struct velu8_batch {
    velu8_pool *pool;
    unsigned threads;
    char *memory;
    size_t bytes, bytes_per_thread; /* a team on one chain uses the whole as one */
} velu8_batch;

/* For runs of up to `count` items on each of these plans. */
velu8_status velu8_batch_open(velu8_batch *batch, const velu8_plan *const *plans, size_t plan_count,
                              size_t count, velu8_pool *pool);

/* Wipes the memory. */
void velu8_batch_close(velu8_batch *batch);

/* Runs `count` items of a job, and as many of the second unless that is NULL.  Returns the first
 * item's error.  A second job has the first one's degree and scalars and pushes no points, so that
 * its chains can run beside the first's, in the same vectors. */
velu8_status velu8_batch_run(const velu8_batch *batch, const velu8_job *job,
                             const velu8_job *second, size_t count);

#endif
