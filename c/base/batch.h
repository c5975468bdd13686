/* The driver of every batch call.  It owns the scratch memory, the threads, the statuses and the
 * wiping, and calls a function for each group of items. */
#pragma once

#include "arena.h"
#include "sched/team.h"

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

typedef struct velu8_batch {
    /* What the runs need, which the caller fills in. */
    velu8_pool *pool;
    size_t threads;      /* the most that are useful; opening lowers it to those of the pool */
    size_t thread_bytes; /* of scratch for each thread */
    size_t team_bytes;   /* of scratch for a team as a whole */
    size_t shared_bytes; /* of `shared`, which is the caller's */
    size_t stack_bytes;  /* that a thread wipes */

    void *shared;
    char *scratch; /* the start of all `bytes` */
    velu8_status *errors;
    size_t bytes;
} velu8_batch;

typedef struct velu8_group {
    size_t first;
    size_t count; /* of this thread's remaining items; lowered to the 1 to 8 that are taken */
    velu8_status statuses[VELU8_LANES]; /* they start as VELU8_OK */
    const velu8_team *team;             /* this thread alone, unless the work has a team */
    velu8_arena scratch;                /* this thread's */
    velu8_arena team_scratch; /* it overlaps the scratch of the team's threads: use either */
} velu8_group;

/* A group's items of an array, and NULL beyond them. */
typedef union velu8_items {
    const uint8_t *in[VELU8_LANES];
    uint8_t *out[VELU8_LANES];
} velu8_items;

velu8_items velu8_items_of(velu8_array array, const velu8_group *group);

/* The items that have not failed. */
unsigned velu8_group_good(const velu8_group *group);

/* Gives the status to the items of the secret mask that have none yet.  Only those become public.
 */
void velu8_group_fail(velu8_group *group, unsigned mask, velu8_status status);

/* Fills the failed items of an output with 0xff.  Its stride is their size. */
void velu8_group_invalidate(const velu8_group *group, velu8_array output);

typedef struct velu8_work {
    void (*run_group)(const void *context, velu8_group *group);
    const void *context;
    size_t count;
    velu8_status *each; /* or NULL */

    /* With 2 or more, so many threads take each item together, and the first gives its status.
     * Otherwise each thread takes consecutive items. */
    size_t team;

    /* [n]: the cycles of n items on one thread, for n up to 8.  The items stay on one thread unless
     * dividing them saves time.  NULL if the caller has decided that. */
    const uint64_t *cycles;
    size_t blocks; /* of points, each of which takes those cycles; 0 counts as 1 */
} velu8_work;

/* No choice turns on more items than this, and sums of cycles stay far from overflow. */
#define VELU8_MANY_ITEMS ((size_t)1 << 16)

/* The cycles of count <= VELU8_MANY_ITEMS items, from a velu8_work's `cycles`. */
uint64_t velu8_cycles_of(const uint64_t *cycles, size_t count);

/* Whether a pool's threads are faster than the caller's alone.  The cycles are those of each of so
 * many blocks, and one wake-up serves them all. */
static inline bool velu8_worth_waking(const velu8_pool *pool, uint64_t with, uint64_t without,
                                      size_t blocks)
{
    return pool && pool->threads > 1 &&
           with + velu8_shares(pool->wake_cycles, velu8_larger(blocks, 1)) <= without;
}

/* Those that the work will run on.  Scratch for any more would cost time to wipe. */
size_t velu8_threads_for(const velu8_pool *pool, const velu8_work *work);

/* Takes all memory at once, so that no run can fail as a whole.  One thread that needs no bytes
 * allocates nothing. */
velu8_status velu8_batch_open(velu8_batch *batch);

/* Returns the first item's error. */
velu8_status velu8_batch_run(const velu8_batch *batch, const velu8_work *work);

/* Wipes the memory, and this thread's stack and registers. */
void velu8_batch_close(const velu8_batch *batch);

/* All three, for a call with one run. */
velu8_status velu8_batch_once(velu8_batch *batch, const velu8_work *work);
