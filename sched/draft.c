/* Building a draft, and the cost model. */
#include <stdlib.h>

#include "draft.h"

static uint64_t op_cost(const velu8_strategy *strategy, const velu8_draft_op *op)
{
    const velu8_costs *costs = strategy->costs;
    switch (op->kind) {
    case VELU8_OP_LADDER:
        return (uint64_t)costs->ladder * (strategy->regular - op->times);
    case VELU8_OP_MULTIPLY:
        return velu8_multiply_cost(strategy, op->step, op->times) + costs->multiply_setup;
    case VELU8_OP_GENERATE:
        return strategy->steps[op->step].costs->generate;
    case VELU8_OP_EVALUATE:
        return strategy->steps[op->step].costs->evaluate[op->count];
    default:
        return costs->barrier;
    }
}

static bool grow(velu8_draft *draft)
{
    size_t capacity = draft->capacity ? 2 * draft->capacity : 8 * (size_t)draft->strategy->length;
    velu8_draft_op *ops = draft->failed ? NULL : realloc(draft->ops, capacity * sizeof *ops);
    if (!ops) {
        draft->failed = true;
        return false;
    }
    draft->ops = ops;
    draft->capacity = capacity;
    return true;
}

static uint64_t append(velu8_draft *draft, const velu8_draft_op *op)
{
    if (draft->count < draft->capacity || grow(draft))
        draft->ops[draft->count++] = *op;
    draft->work += 1u + op->count / 2u;
    return op_cost(draft->strategy, op);
}

static velu8_draft_op op_on(velu8_op_kind kind, uint32_t worker, uint32_t curve, uint32_t row)
{
    return (velu8_draft_op){.kind = (uint8_t)kind,
                            .worker = (uint8_t)worker,
                            .count = 1,
                            .curve = (uint16_t)curve,
                            .step = (uint16_t)curve,
                            .row = {(uint16_t)row}};
}

uint64_t velu8_draft_ladder(velu8_draft *draft, uint32_t worker, uint32_t row, uint32_t times)
{
    velu8_draft_op op = op_on(VELU8_OP_LADDER, worker, 0, row);
    op.step = (uint16_t)(draft->strategy->length - 1);
    op.times = (uint16_t)times;
    return append(draft, &op);
}

uint64_t velu8_draft_multiply(velu8_draft *draft, uint32_t worker, const velu8_branch *branch)
{
    velu8_draft_op op = op_on(VELU8_OP_MULTIPLY, worker, branch->curve, branch->row);
    op.step = (uint16_t)branch->step;
    op.times = (uint16_t)branch->times;
    op.parent = (uint16_t)branch->parent;
    return append(draft, &op);
}

uint64_t velu8_draft_generate(velu8_draft *draft, uint32_t worker, uint32_t isogeny)
{
    velu8_draft_op op =
        op_on(VELU8_OP_GENERATE, worker, isogeny, velu8_leaf(draft->strategy, isogeny));
    return append(draft, &op);
}

uint64_t velu8_draft_evaluate(velu8_draft *draft, uint32_t worker, uint32_t isogeny,
                              const uint16_t *rows, uint32_t count)
{
    velu8_draft_op op = op_on(VELU8_OP_EVALUATE, worker, isogeny, 0);
    op.count = (uint8_t)count;
    for (uint32_t k = 0; k < count; k++)
        op.row[k] = rows[k];
    return append(draft, &op);
}

void velu8_draft_barrier(velu8_draft *draft)
{
    if (draft->count && draft->ops[draft->count - 1].kind != VELU8_OP_BARRIER)
        append(draft, &(velu8_draft_op){.kind = VELU8_OP_BARRIER});
}

/* `holders` has a bit for each thread whose cache holds a value.  Returns 1 for a transfer. */
static uint32_t fetch(uint16_t *holders, uint16_t thread)
{
    uint32_t missing = !(*holders & thread);
    *holders |= thread;
    return missing;
}

static uint32_t transfers(const velu8_draft_op *op, uint16_t thread, uint16_t *rows,
                          uint16_t *curves)
{
    uint32_t count = fetch(&curves[velu8_curve_read_by(op)], thread);
    if (op->kind == VELU8_OP_GENERATE) {
        curves[op->curve + 1] = thread;
        return count + fetch(&rows[op->row[0]], thread);
    }
    if (op->kind == VELU8_OP_MULTIPLY)
        count += fetch(&rows[op->parent], thread);
    for (uint32_t k = 0; k < op->count; k++) {
        count += op->kind == VELU8_OP_EVALUATE && !(rows[op->row[k]] & thread);
        rows[op->row[k]] = thread;
    }
    return count;
}

uint64_t velu8_draft_cost(velu8_draft *draft, uint32_t threads)
{
    const velu8_strategy *strategy = draft->strategy;
    size_t values = (size_t)strategy->rows + strategy->length + 1;
    uint16_t *holders = malloc(values * sizeof *holders);
    if (!holders) {
        draft->failed = true;
        return UINT64_MAX;
    }
    for (size_t v = 0; v < values; v++)
        holders[v] = 1; /* the caller's thread has the inputs */

    uint8_t thread_of[VELU8_MAX_WORKERS];
    for (uint32_t w = 0; w < VELU8_MAX_WORKERS; w++)
        thread_of[w] = (uint8_t)(w % threads);
    uint64_t clock[VELU8_MAX_WORKERS] = {0}, start = 0, end = 0;
    for (size_t i = 0; i < draft->count; i++) {
        const velu8_draft_op *op = &draft->ops[i];
        if (op->kind == VELU8_OP_BARRIER) {
            start = end += threads > 1 ? op_cost(strategy, op) : 0;
            continue;
        }
        uint32_t thread = thread_of[op->worker];
        uint64_t moved = transfers(op, (uint16_t)(1u << thread), holders, holders + strategy->rows);
        if (clock[thread] < start)
            clock[thread] = start;
        clock[thread] += op_cost(strategy, op) + moved * strategy->costs->transfer;
        if (end < clock[thread])
            end = clock[thread];
    }
    free(holders);
    return end;
}
