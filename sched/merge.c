/* Joins neighbouring rounds where no dependency crosses from one worker to another. */
#include <stdlib.h>

#include "draft.h"

/* Who last touched a row, or generated a curve, and in which joined round, counted from 1. */
typedef struct mark {
    uint32_t round, worker;
} mark;

static bool is_foreign(mark old, mark now)
{
    return old.round == now.round && old.worker != now.worker;
}

/* Whether the round that starts at `op` must wait for the joined round before it. */
static bool must_wait(const velu8_draft_op *op, const velu8_draft_op *end, const mark *rows,
                      const mark *curves, uint32_t round)
{
    for (; op < end && op->kind != VELU8_OP_BARRIER; op++) {
        mark now = {round, op->worker};
        if (is_foreign(curves[velu8_curve_read_by(op)], now) ||
            (op->kind == VELU8_OP_MULTIPLY && is_foreign(rows[op->parent], now)))
            return true;
        for (uint32_t k = 0; k < op->count; k++)
            if (is_foreign(rows[op->row[k]], now))
                return true;
    }
    return false;
}

static void leave_marks(const velu8_draft_op *op, mark *rows, mark *curves, uint32_t round)
{
    mark now = {round, op->worker};
    if (op->kind == VELU8_OP_GENERATE)
        curves[op->curve + 1] = now;
    if (op->kind == VELU8_OP_MULTIPLY)
        rows[op->parent] = now;
    for (uint32_t k = 0; k < op->count; k++)
        rows[op->row[k]] = now;
}

void velu8_draft_merge(velu8_draft *draft)
{
    const velu8_strategy *strategy = draft->strategy;
    mark *rows = calloc((size_t)strategy->rows + strategy->length + 1, sizeof *rows);
    if (!rows || draft->failed) {
        draft->failed = true;
        free(rows);
        return;
    }
    mark *curves = rows + strategy->rows;
    velu8_draft_op *kept = draft->ops, *end = draft->ops + draft->count;
    velu8_draft_op *multiply = NULL; /* the latest one in this round */
    uint32_t round = 1;
    for (const velu8_draft_op *op = draft->ops; op < end; op++) {
        if (op->kind == VELU8_OP_BARRIER) {
            if (!must_wait(op + 1, end, rows, curves, round))
                continue;
            round++;
            multiply = NULL;
        }
        leave_marks(op, rows, curves, round);
        if (op->kind == VELU8_OP_MULTIPLY) {
            if (multiply && multiply->row[0] == op->row[0]) {
                multiply->times = (uint16_t)(multiply->times + op->times);
                continue;
            }
            multiply = kept;
        }
        *kept++ = *op;
    }
    draft->count = (size_t)(kept - draft->ops);
    free(rows);
}
