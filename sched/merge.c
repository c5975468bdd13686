/* Joins neighbouring rounds where no dependency crosses from one worker to another. */
#include <stdlib.h>

#include "draft.h"

/* Who last touched a line, or generated a curve, and in which joined round, counted from 1. */
typedef struct mark {
    uint32_t round, worker;
} mark;

static bool is_foreign(mark old, mark now)
{
    return old.round == now.round && old.worker != now.worker;
}

/* Whether the round that starts at `job` must wait for the joined round before it. */
static bool must_wait(const velu8_job *job, const velu8_job *end, const mark *lines,
                      const mark *curves, uint32_t round)
{
    for (; job < end && job->kind != VELU8_OP_BARRIER; job++) {
        mark now = {round, job->worker};
        if (is_foreign(curves[velu8_job_reads_curve(job)], now) ||
            (job->kind == VELU8_OP_MULTIPLY && is_foreign(lines[job->parent], now)))
            return true;
        for (uint32_t k = 0; k < job->count; k++)
            if (is_foreign(lines[job->line[k]], now))
                return true;
    }
    return false;
}

static void leave_marks(const velu8_job *job, mark *lines, mark *curves, uint32_t round)
{
    mark now = {round, job->worker};
    if (velu8_job_generates(job))
        curves[job->curve + 1] = now;
    if (job->kind == VELU8_OP_MULTIPLY)
        lines[job->parent] = now;
    for (uint32_t k = 0; k < job->count; k++)
        lines[job->line[k]] = now;
}

void velu8_draft_merge(velu8_draft *draft)
{
    const velu8_chain *chain = draft->chain;
    mark *lines = calloc((size_t)chain->lines + chain->length + 1, sizeof *lines);
    if (!lines || draft->failed) {
        draft->failed = true;
        free(lines);
        return;
    }
    mark *curves = lines + chain->lines;
    velu8_job *kept = draft->jobs, *end = draft->jobs + draft->count;
    velu8_job *multiply = NULL; /* the latest one in this round */
    uint32_t round = 1;
    for (const velu8_job *job = draft->jobs; job < end; job++) {
        if (job->kind == VELU8_OP_BARRIER) {
            if (!must_wait(job + 1, end, lines, curves, round))
                continue;
            round++;
            multiply = NULL;
        }
        leave_marks(job, lines, curves, round);
        if (job->kind == VELU8_OP_MULTIPLY) {
            if (multiply && multiply->line[0] == job->line[0]) {
                multiply->times = (uint16_t)(multiply->times + job->times);
                continue;
            }
            multiply = kept;
        }
        *kept++ = *job;
    }
    draft->count = (size_t)(kept - draft->jobs);
    free(lines);
}
