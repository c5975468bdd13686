/* A walk through a strategy in which rows may lag behind the newest curve.  It is the state that
 * the schedulers for several workers share. */
#pragma once

#include "draft.h"

typedef struct velu8_live {
    uint16_t row;
    uint16_t curve;  /* that it has reached */
    uint16_t worker; /* that touched it last */
    uint32_t round;  /* in which that was; no other worker may touch it in the same one */
} velu8_live;

typedef struct velu8_walk {
    velu8_draft *draft;
    const velu8_strategy *strategy;
    uint32_t round;       /* from 1 */
    uint32_t newest;      /* curve */
    uint32_t next_branch; /* the first that is not complete */
    uint32_t window;      /* how far a row may lag: each curve in between holds a slot */
    uint64_t clock[VELU8_MAX_WORKERS]; /* within this round */
    uint32_t live;
    velu8_live stack[VELU8_MAX_LIVE]; /* the row that is needed soonest is on top */
} velu8_walk;

/* The largest window, and so the longest overlap, that keeps within the storage allowed. */
uint32_t velu8_walk_window(const velu8_strategy *strategy);

/* Makes the kernel.  If the strategy has an overlap, worker 0 walks the first subtree meanwhile,
 * which is the first phase of Algorithm 2 of Phalakarn et al. */
void velu8_walk_start(velu8_walk *walk, velu8_draft *draft);

void velu8_walk_next_round(velu8_walk *walk);

/* The next branch on the newest curve, or NULL. */
const velu8_branch *velu8_walk_branch(const velu8_walk *walk);

/* Does `times` of the next branch's multiplications on worker 0, after `done` of them. */
void velu8_walk_multiply(velu8_walk *walk, uint32_t done, uint32_t times);

/* Generates the next isogeny from the top row, on the worker that has it. */
void velu8_walk_generate(velu8_walk *walk);

/* Takes rows that are on one curve to the next. */
void velu8_walk_evaluate(velu8_walk *walk, uint32_t worker, velu8_live *const *group,
                         uint32_t count);

/* Fills `group` with stack[leader] and up to most - 1 rows below it that are on the same curve and
 * free for the worker, and returns how many that makes. */
uint32_t velu8_walk_gather(velu8_walk *walk, uint32_t worker, uint32_t leader, uint32_t most,
                           velu8_live **group);

/* Worker 0 brings the top row up to date, with up to `together` rows at once, descends to the
 * leaf and generates. */
void velu8_walk_step(velu8_walk *walk, uint32_t together);

/* The earliest curve that a row is on. */
uint32_t velu8_walk_oldest(const velu8_walk *walk);

static inline bool velu8_walk_is_free(const velu8_walk *walk, const velu8_live *row,
                                      uint32_t worker)
{
    return row->round < walk->round || row->worker == worker;
}
