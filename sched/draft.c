/* Building a draft, and the cost model. */
#include <stdlib.h>

#include "draft.h"

static uint64_t job_cost(const velu8_chain *chain, const velu8_job *job)
{
    const velu8_costs *costs = chain->costs;
    switch (job->kind) {
    case VELU8_OP_LADDER:
        return (uint64_t)costs->ladder * (chain->shape->steps - job->times);
    case VELU8_OP_MULTIPLY:
        return (uint64_t)costs->multiply * job->times + costs->multiply_setup;
    case VELU8_OP_HEAD:
        return (uint64_t)costs->multiply + costs->multiply_setup + costs->generate;
    case VELU8_OP_GENERATE:
        return costs->generate;
    case VELU8_OP_EVALUATE:
        return costs->evaluate[job->count];
    default:
        return costs->barrier;
    }
}

static bool grow(velu8_draft *draft)
{
    size_t capacity = draft->capacity ? 2 * draft->capacity : 8 * (size_t)draft->chain->length;
    velu8_job *jobs = draft->failed ? NULL : realloc(draft->jobs, capacity * sizeof *jobs);
    if (!jobs) {
        draft->failed = true;
        return false;
    }
    draft->jobs = jobs;
    draft->capacity = capacity;
    return true;
}

static uint64_t append(velu8_draft *draft, const velu8_job *job)
{
    if (draft->count < draft->capacity || grow(draft))
        draft->jobs[draft->count++] = *job;
    draft->work += 1u + job->count / 2u;
    return job_cost(draft->chain, job);
}

static velu8_job job_on(velu8_op_kind kind, uint32_t worker, uint32_t curve, uint32_t line)
{
    return (velu8_job){.kind = (uint8_t)kind,
                       .worker = (uint8_t)worker,
                       .count = 1,
                       .curve = (uint16_t)curve,
                       .line = {(uint16_t)line}};
}

uint64_t velu8_draft_ladder(velu8_draft *draft, uint32_t worker, uint32_t line, uint32_t times)
{
    velu8_job job = job_on(VELU8_OP_LADDER, worker, 0, line);
    job.times = (uint16_t)times;
    return append(draft, &job);
}

uint64_t velu8_draft_multiply(velu8_draft *draft, uint32_t worker, const velu8_birth *birth)
{
    velu8_job job = job_on(VELU8_OP_MULTIPLY, worker, birth->curve, birth->line);
    job.times = (uint16_t)birth->times;
    job.parent = (uint16_t)birth->parent;
    return append(draft, &job);
}

uint64_t velu8_draft_generate(velu8_draft *draft, uint32_t worker, uint32_t isogeny)
{
    bool head = isogeny == 0 && draft->chain->shape->head;
    velu8_job job = job_on(head ? VELU8_OP_HEAD : VELU8_OP_GENERATE, worker, isogeny,
                           velu8_leaf(draft->chain, isogeny));
    return append(draft, &job);
}

uint64_t velu8_draft_evaluate(velu8_draft *draft, uint32_t worker, uint32_t isogeny,
                              const uint16_t *lines, uint32_t count)
{
    velu8_job job = job_on(VELU8_OP_EVALUATE, worker, isogeny, 0);
    job.count = (uint8_t)count;
    for (uint32_t k = 0; k < count; k++)
        job.line[k] = lines[k];
    return append(draft, &job);
}

void velu8_draft_barrier(velu8_draft *draft)
{
    if (draft->count && draft->jobs[draft->count - 1].kind != VELU8_OP_BARRIER)
        append(draft, &(velu8_job){.kind = VELU8_OP_BARRIER});
}

/* `holders` has a bit for each thread whose cache holds a value.  Returns 1 for a transfer. */
static uint32_t fetch(uint16_t *holders, uint16_t thread)
{
    uint32_t missing = !(*holders & thread);
    *holders |= thread;
    return missing;
}

static uint32_t transfers(const velu8_job *job, uint16_t thread, uint16_t *lines, uint16_t *curves)
{
    uint32_t count = fetch(&curves[velu8_job_reads_curve(job)], thread);
    if (velu8_job_generates(job)) {
        curves[job->curve + 1] = thread;
        return count + fetch(&lines[job->line[0]], thread);
    }
    if (job->kind == VELU8_OP_MULTIPLY)
        count += fetch(&lines[job->parent], thread);
    for (uint32_t k = 0; k < job->count; k++) {
        count += job->kind == VELU8_OP_EVALUATE && !(lines[job->line[k]] & thread);
        lines[job->line[k]] = thread;
    }
    return count;
}

uint64_t velu8_draft_cost(velu8_draft *draft, uint32_t threads)
{
    const velu8_chain *chain = draft->chain;
    size_t values = (size_t)chain->lines + chain->length + 1;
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
        const velu8_job *job = &draft->jobs[i];
        if (job->kind == VELU8_OP_BARRIER) {
            start = end += threads > 1 ? job_cost(chain, job) : 0;
            continue;
        }
        uint32_t thread = thread_of[job->worker];
        uint64_t moved = transfers(job, (uint16_t)(1u << thread), holders, holders + chain->lines);
        if (clock[thread] < start)
            clock[thread] = start;
        clock[thread] += job_cost(chain, job) + moved * chain->costs->transfer;
        if (end < clock[thread])
            end = clock[thread];
    }
    free(holders);
    return end;
}
