/* How the glue sees a pool.  It goes through function pointers, so that a program which creates no
 * pool links no threads. */
#pragma once

#include <stdbool.h>

#include <velu8/core.h>

/* One thread's view of the threads that run a task together.  The caller has index 0. */
typedef struct velu8_team {
    unsigned index, size;
    void (*barrier)(const struct velu8_team *team); /* returns once all have called it */
    void *shared;                                   /* the pool's own */
} velu8_team;

static inline void velu8_barrier(const velu8_team *team)
{
    if (team->size > 1)
        team->barrier(team);
}

typedef void velu8_task(void *context, const velu8_team *team);

struct velu8_pool {
    /* The threads worth using at once: those of the pool, but no more than the CPUs that its
     * creator may run on. */
    unsigned threads;

    /* Runs the task once on each thread of a team of 1 to `wanted`, and returns when all are done.
     * The team is the caller alone if the pool is busy, or was inherited through fork(). */
    void (*run)(struct velu8_pool *pool, unsigned wanted, velu8_task *task, void *context);

    /* The cycles that threads must save to be worth waking. */
    unsigned wake_cycles;
};

/* For tests: velu8_pool_create without its checks, its cap on `threads` and its `wake_cycles`. */
velu8_status velu8_pool_start(struct velu8_pool **pool, unsigned threads);
