/* A draft is a schedule that still names rows and curves, not slots.  It is one list in
 * an order that a single thread could follow.  A round is what lies between two barriers. */
#pragma once

#include "strategy.h"

typedef struct velu8_draft_op {
    uint8_t kind; /* a velu8_op_kind */
    uint8_t worker;
    uint8_t count;        /* of rows */
    uint16_t curve;       /* that the rows are on before the op */
    uint16_t step, times; /* as in velu8_op */
    uint16_t parent;      /* that a MULTIPLY reads; the row itself if it continues an earlier one */
    uint16_t row[VELU8_MAX_WAYS];
} velu8_draft_op;

typedef struct velu8_draft {
    const velu8_strategy *strategy; /* cost, merge and lower do not read its branches */
    velu8_draft_op *ops;
    size_t count, capacity;
    size_t work; /* a measure of the time that drafting took, which needs no clock */
    bool failed; /* memory ran out; later ops were dropped */
} velu8_draft;

/* Each appends one op and returns its cost without transfers. */
uint64_t velu8_draft_ladder(velu8_draft *draft, uint32_t worker, uint32_t row, uint32_t times);
uint64_t velu8_draft_multiply(velu8_draft *draft, uint32_t worker, const velu8_branch *branch);
uint64_t velu8_draft_generate(velu8_draft *draft, uint32_t worker, uint32_t isogeny);
uint64_t velu8_draft_evaluate(velu8_draft *draft, uint32_t worker, uint32_t isogeny,
                              const uint16_t *rows, uint32_t count);

/* Ends the round, unless it is empty. */
void velu8_draft_barrier(velu8_draft *draft);

/* The time on `threads` threads.  This and velu8_draft_merge set `failed` if memory runs out. */
uint64_t velu8_draft_cost(velu8_draft *draft, uint32_t threads);

/* Drops each barrier that no dependency between two workers needs, and joins the multiplications
 * that then meet. */
void velu8_draft_merge(velu8_draft *draft);

/* Assigns the slots, and sorts the ops by worker. */
bool velu8_draft_lower(velu8_draft *draft, velu8_schedule *schedule);

static inline uint32_t velu8_curve_read_by(const velu8_draft_op *op)
{
    return op->curve + (op->kind == VELU8_OP_EVALUATE ? 1u : 0u);
}

/* The schedulers.  Each appends the whole of the draft's strategy. */

/* Worker 0 descends and generates; then all share the evaluations. */
void velu8_draft_per_curve(velu8_draft *draft, const velu8_grouping *grouping, uint32_t workers);

/* Precedence-constrained scheduling, with Coffman and Graham's labels or else with Hu's. */
void velu8_draft_pcs(velu8_draft *draft, bool coffman_graham);

typedef struct velu8_pace {
    uint64_t round;     /* worker 0 takes several steps between barriers if they fit in this time */
    uint32_t together;  /* the most rows that worker 0 evaluates at once */
    uint32_t overshoot; /* the quarters of an evaluation by which others may outlast worker 0 */
} velu8_pace;

/* Worker 0 runs ahead along the critical path; the others follow with the remaining rows. */
void velu8_draft_pipeline(velu8_draft *draft, const velu8_pace *pace);
