/* The calls of <velu8/csidh.h> that take a pool. */
#include "c/base/random.h"
#include "group.h"

/* `complete` says that none of the call's buffers is null. */
static velu8_status run(velu8_csidh_job *job, bool complete, velu8_pool *pool)
{
    if (!job->set || (job->count && !complete) ||
        job->count > SIZE_MAX / velu8_larger(sizeof(int32_t) * job->set->prime_count,
                                             velu8_csidh_pk_bytes(job->set)))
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
    job->validate |= job->pk && !velu8_csidh_walk_notices(job->set);

    uint64_t cycles[VELU8_LANES + 1];
    velu8_csidh_cycles(cycles, job);
    /* Workers save about a quarter of an action. */
    const bool together = velu8_csidh_wants_workers(job) &&
                          velu8_worth_waking(pool, cycles[1] - cycles[1] / 4, cycles[1], 1);
    const size_t team = together ? VELU8_CSIDH_THREADS : 0;
    const velu8_work work = {velu8_csidh_group_run, job, job->count, job->each, team,
                             .cycles = cycles};
    velu8_batch batch = {.pool = pool,
                         .threads = velu8_threads_for(pool, &work),
                         .thread_bytes = velu8_csidh_group_bytes(job),
                         .shared_bytes = sizeof *job->shared,
                         .stack_bytes = velu8_secret_stack_bytes(options->field)};
    velu8_status status = velu8_batch_open(&batch);
    if (status != VELU8_OK)
        return status;
    job->shared = memset(batch.shared, 0, sizeof *job->shared);
    if (job->results)
        status = velu8_random_from(options->source, options->context, job->shared->stream.seed,
                                   sizeof job->shared->stream.seed);
    if (status == VELU8_OK)
        status = velu8_batch_run(&batch, &work);
    velu8_batch_close(&batch);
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
