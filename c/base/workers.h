/* Fork and join within one item.  The team's first thread does the work, and hands parts of it to
 * the others. */
#pragma once

#include "arena.h"
#include "sched/team.h"

/* The scratch is the thread's own, and keeps its contents until that thread's next part. */
typedef void velu8_part(void *context, size_t number, velu8_arena scratch);

/* It lies where the whole team can see it. */
typedef struct velu8_workers {
    const velu8_team *leader;
    velu8_part *part; /* NULL stops the workers */
    void *context;
    size_t count;
} velu8_workers;

static inline size_t velu8_workers_count(const velu8_workers *workers)
{
    return workers ? workers->leader->size : 1;
}

/* Runs parts 0 to count - 1, which the threads take in turn, and returns when all are done.  With
 * no workers the caller takes them all. */
void velu8_workers_run(velu8_workers *workers, size_t count, velu8_part *part, void *context,
                       velu8_arena scratch);

/* For every thread but the first.  It returns once that one has stopped the workers. */
void velu8_workers_serve(const velu8_workers *workers, const velu8_team *team, velu8_arena scratch);
void velu8_workers_stop(velu8_workers *workers);
