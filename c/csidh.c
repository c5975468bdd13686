/* The calls of <velu8/csidh.h> that take a pool: their arguments, memory and threads. */
#include "../sched/team.h"
#include "csidh_group.h"
#include "host/random.h"
#include "wipe.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const velu8_csidh_job *job;
    char *memory;
    size_t bytes_per_thread;
    velu8_status *errors; /* each thread's first; their shares are in the order of the items */
    velu8_csidh_crew crew;
} work;

static void take_items(const work *w, const velu8_team *team, char *memory)
{
    const size_t each = w->job->count / team->size, extra = w->job->count % team->size;
    size_t item = team->index * each + velu8_smaller(team->index, extra);
    for (const size_t end = item + each + (team->index < extra); item < end; item += VELU8_LANES) {
        const velu8_status status = velu8_csidh_group_run(
            w->job, item, velu8_smaller(end - item, VELU8_LANES), memory, NULL);
        w->errors[team->index] = velu8_csidh_note(w->errors[team->index], NULL, 0, status);
    }
}

static void task(void *context, const velu8_team *team)
{
    work *w = context;
    char *memory = w->memory + team->index * w->bytes_per_thread;
    if (team->size <= w->job->count) {
        take_items(w, team, memory);
    } else if (team->index) {
        velu8_csidh_serve(&w->crew, team, memory);
    } else {
        w->crew.leader = team;
        w->errors[0] = velu8_csidh_group_run(w->job, 0, 1, memory, &w->crew);
        velu8_csidh_dismiss(&w->crew);
    }
    velu8_wipe(w->job->options.field);
}

static velu8_status share_out(const velu8_csidh_job *job, velu8_pool *pool)
{
    const size_t useful = velu8_csidh_wants_crew(job) ? VELU8_CSIDH_CREW : job->count;
    const size_t threads = pool ? velu8_smaller(useful, pool->threads) : 1;
    const size_t each = velu8_csidh_group_bytes(job), bytes = threads * each;
    char *memory = aligned_alloc(VELU8_ALIGNMENT, bytes + threads * VELU8_ALIGNMENT);
    if (!memory)
        return VELU8_ERR_MEMORY;
    work w = {job, memory, each, .errors = (velu8_status *)(memory + bytes)};
    for (size_t thread = 0; thread < threads; thread++)
        w.errors[thread] = VELU8_OK;

    if (threads > 1)
        pool->run(pool, (unsigned)threads, task, &w);
    else
        task(&w, &(velu8_team){.size = 1});

    velu8_status status = VELU8_OK;
    for (size_t thread = 0; thread < threads; thread++)
        status = velu8_csidh_note(status, NULL, 0, w.errors[thread]);
    explicit_bzero(memory, bytes);
    free(memory);
    return status;
}

/* `complete` says that none of the call's buffers is null. */
static velu8_status run(velu8_csidh_job *job, bool complete, velu8_pool *pool)
{
    if (!job->set || (job->count && !complete) ||
        job->count > SIZE_MAX / (sizeof(int32_t) * job->set->prime_count))
        return VELU8_ERR_ARGUMENT;
    velu8_csidh_options *options = &job->options;
    if (!options->field)
        options->field = job->set->field;
    if (options->method >= VELU8_CSIDH_METHODS ||
        (options->fix_layout &&
         (options->layout >= VELU8_LAYOUTS || !options->field->layouts[options->layout])))
        return VELU8_ERR_ARGUMENT;
    if (job->count == 0)
        return VELU8_OK;

    velu8_status status = VELU8_OK;
    if (job->results)
        status = velu8_random_from(options->source, options->context, job->stream.seed,
                                   sizeof job->stream.seed);
    if (status == VELU8_OK)
        status = share_out(job, pool);
    explicit_bzero(job->stream.seed, sizeof job->stream.seed);
    velu8_wipe(options->field);
    return status;
}

velu8_status velu8_csidh_action_with(const velu8_csidh *set, const velu8_csidh_options *options,
                                     size_t count, uint8_t *result, const uint8_t *pk,
                                     const int8_t *sk, velu8_status *each, velu8_pool *pool)
{
    velu8_csidh_job job = {set, *options, count, result, .pk = pk, .sk = sk, .each = each};
    return run(&job, result && sk, pool);
}

velu8_status velu8_csidh_public(const velu8_csidh *set, size_t count, uint8_t *pk, const int8_t *sk,
                                velu8_status *each, velu8_pool *pool)
{
    velu8_csidh_job job = {set, .count = count, .results = pk, .sk = sk, .each = each};
    return run(&job, pk && sk, pool);
}

velu8_status velu8_csidh_validate(const velu8_csidh *set, size_t count, const uint8_t *pk,
                                  velu8_status *each, velu8_pool *pool)
{
    velu8_csidh_job job = {set, .count = count, .pk = pk, .each = each, .validate = true};
    return run(&job, pk, pool);
}

velu8_status velu8_csidh_shared(const velu8_csidh *set, size_t count, uint8_t *ss,
                                const uint8_t *pk, const int8_t *sk, velu8_status *each,
                                velu8_pool *pool)
{
    velu8_csidh_job job = {set, .count = count, .results = ss, .pk = pk, .sk = sk, .each = each};
    job.validate = job.secret_results = true;
    return run(&job, ss && pk && sk, pool);
}

velu8_status velu8_csidh_action(const velu8_csidh *set, size_t count, uint8_t *result,
                                const uint8_t *pk, const int8_t *sk, velu8_status *each,
                                velu8_pool *pool)
{
    velu8_csidh_job job = {set, .count = count, .results = result, .pk = pk, .sk = sk};
    job.each = each;
    return run(&job, result && pk && sk, pool);
}

velu8_status velu8_csidh_action_vartime(const velu8_csidh *set, size_t count, uint8_t *result,
                                        const uint8_t *pk, const int32_t *exponents,
                                        velu8_status *each, velu8_pool *pool)
{
    velu8_csidh_job job = {set, .count = count, .results = result, .pk = pk, .each = each};
    job.exponents = exponents;
    job.validate = true;
    return run(&job, result && pk && exponents, pool);
}
