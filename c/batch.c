#include "batch.h"
#include "group.h"
#include "wipe.h"

#include <stdlib.h>
#include <string.h>

/* The first error that a thread met.  One for each thread follows the memory of the groups. */
typedef struct {
    size_t item;
    velu8_status status;
} first_error;

typedef struct {
    const velu8_batch *batch;
    const velu8_job *jobs[2];
    size_t job_count, count;
} work;

/* ---- Costs */

/* No choice turns on more items than this, and sums of costs stay far from overflow. */
#define MANY ((size_t)1 << 16)

static uint64_t cost_alone(const velu8_plan *plan, size_t count)
{
    count = velu8_smaller(count, MANY);
    return count / VELU8_LANES * plan->cost[VELU8_LANES] + plan->cost[count % VELU8_LANES];
}

static uint64_t cost_in_turn(const work *w, size_t count)
{
    return cost_alone(w->jobs[0]->plan, count) +
           (w->job_count > 1 ? cost_alone(w->jobs[1]->plan, count) : 0);
}

/* For the items that fill no whole group. */
static bool side_by_side_is_cheaper(const work *w, size_t count)
{
    return w->job_count > 1 && cost_alone(w->jobs[0]->plan, 2 * count) < cost_in_turn(w, count);
}

static unsigned team_size(const velu8_plan *plan, unsigned threads)
{
    return (unsigned)velu8_smaller(threads, plan->together.workers);
}

/* SPREAD gives each thread a share of every job, APART gives half the threads to each job, and
 * TOGETHER puts the whole team on one chain after another. */
typedef enum { SPREAD, APART, TOGETHER } arrangement;

static arrangement arrange(const work *w, unsigned threads)
{
    const size_t share = velu8_shares(w->count, threads), rest = share % VELU8_LANES;
    uint64_t spread = cost_in_turn(w, share), apart = 0, together = 0;
    if (side_by_side_is_cheaper(w, rest))
        spread = cost_in_turn(w, share - rest) + cost_alone(w->jobs[0]->plan, 2 * rest);

    for (size_t j = 0; j < w->job_count; j++) {
        const velu8_plan *plan = w->jobs[j]->plan;
        const velu8_route *route = &plan->together;
        if (threads == 1 || team_size(plan, threads) < threads || together == UINT64_MAX)
            together = UINT64_MAX;
        else
            together += velu8_smaller(w->count, MANY) * velu8_route_cost(route, threads);
        apart = threads == 1 || w->job_count == 1
                    ? UINT64_MAX
                    : velu8_larger(apart, cost_alone(plan, velu8_shares(w->count, threads / 2)));
    }
    return together < velu8_smaller(spread, apart) ? TOGETHER : apart < spread ? APART : SPREAD;
}

/* ---- Running */

/* Chains `first` to `end` - 1 of a list in which each item has one from each of the jobs. */
typedef struct {
    const velu8_job *const *jobs;
    size_t job_count, first, end;
} stretch;

/* What one thread works with. */
typedef struct {
    char *memory;
    first_error *error;
} place;

static first_error *errors_of(const velu8_batch *batch)
{
    return (first_error *)(batch->memory + batch->bytes);
}

/* Runs the stretch's first chains as one group, and returns how many those were. */
static size_t run_group(stretch chains, const velu8_route *route, place here,
                        const velu8_team *team)
{
    const velu8_plan *plan = chains.jobs[0]->plan;
    const size_t count = velu8_smaller(route->table->width, chains.end - chains.first);
    velu8_group group = {.trusted = true,
                         .own_basis = plan->basis.scalar_doubles || plan->basis.wide_doubles};
    for (size_t k = 0; k < count; k++) {
        const velu8_job *job = chains.jobs[(chains.first + k) % chains.job_count];
        const size_t item = (chains.first + k) / chains.job_count;
        group.curves[k] = velu8_item(job->curves, item);
        group.kernels[k] = velu8_item(job->kernels, item);
        group.scalars[k] = velu8_item(job->scalars, item);
        group.xs[k] = velu8_item(job->xs, item);
        group.codomains[k] = velu8_item(job->codomains, item);
        group.invariants[k] = velu8_item(job->invariants, item);
        group.images[k] = velu8_item(job->images, item);
        group.trusted &= job->trusted;
        group.own_basis &= job->plan == plan;
    }

    velu8_group_run(&group, plan, route, here.memory, team);

    for (size_t k = 0; k < count && team->index == 0; k++) {
        const velu8_job *job = chains.jobs[(chains.first + k) % chains.job_count];
        const size_t item = (chains.first + k) / chains.job_count;
        if (job->statuses)
            job->statuses[item] = group.statuses[k];
        if (group.statuses[k] != VELU8_OK && item < here.error->item)
            *here.error = (first_error){item, group.statuses[k]};
    }
    return count;
}

static void run_alone(stretch chains, place here)
{
    static const velu8_team alone = {.size = 1};
    const velu8_plan *plan = chains.jobs[0]->plan;
    while (chains.first < chains.end) {
        const uint8_t layout =
            plan->cheapest[velu8_smaller(chains.end - chains.first, VELU8_LANES)];
        chains.first += run_group(chains, &plan->alone[layout], here, &alone);
    }
}

/* Share `index` of `ways`, for one job. */
static stretch share_of(const work *w, size_t job, size_t index, size_t ways)
{
    const size_t each = w->count / ways, extra = w->count % ways;
    const size_t first = index * each + velu8_smaller(index, extra);
    return (stretch){&w->jobs[job], 1, first, first + each + (index < extra)};
}

static void run_spread(const work *w, const velu8_team *team, place here)
{
    const stretch mine = share_of(w, 0, team->index, team->size);
    const size_t rest = (mine.end - mine.first) % VELU8_LANES;
    const size_t end = side_by_side_is_cheaper(w, rest) ? mine.end - rest : mine.end;
    for (size_t j = 0; j < w->job_count; j++)
        run_alone((stretch){&w->jobs[j], 1, mine.first, end}, here);
    run_alone((stretch){w->jobs, 2, 2 * end, 2 * mine.end}, here);
}

static void task(void *context, const velu8_team *team)
{
    const work *w = context;
    const place here = {w->batch->memory + team->index * w->batch->bytes_per_thread,
                        errors_of(w->batch) + team->index};
    switch (arrange(w, team->size)) {
    case SPREAD:
        run_spread(w, team, here);
        break;
    case APART:
        if (team->index / 2 < team->size / 2)
            run_alone(share_of(w, team->index % 2, team->index / 2, team->size / 2), here);
        break;
    case TOGETHER:
        for (size_t j = 0; j < w->job_count; j++)
            for (size_t item = 0; item < w->count; item++)
                run_group((stretch){&w->jobs[j], 1, item, item + 1}, &w->jobs[j]->plan->together,
                          (place){w->batch->memory, here.error}, team);
        break;
    }
    velu8_wipe(w->jobs[0]->plan->field);
}

velu8_status velu8_batch_run(const velu8_batch *batch, const velu8_job *job,
                             const velu8_job *second, size_t count)
{
    work w = {batch, {job, second}, second ? 2 : 1, count};
    first_error *errors = errors_of(batch);
    for (size_t thread = 0; thread < batch->threads; thread++)
        errors[thread] = (first_error){SIZE_MAX, VELU8_OK};

    /* A team is no larger than its schedules, and no thread is woken without a chain to run. */
    unsigned threads = team_size(job->plan, batch->threads);
    if (threads < 2 || count * w.job_count >= batch->threads || arrange(&w, threads) != TOGETHER)
        threads = (unsigned)velu8_smaller(batch->threads, count * w.job_count);
    if (threads > 1)
        batch->pool->run(batch->pool, threads, task, &w);
    else
        task(&w, &(velu8_team){.size = 1});

    for (size_t thread = 1; thread < batch->threads; thread++)
        if (errors[thread].item < errors[0].item)
            errors[0] = errors[thread];
    return errors[0].status;
}

/* ---- Memory */

velu8_status velu8_batch_open(velu8_batch *batch, const velu8_plan *const *plans, size_t plan_count,
                              size_t count, velu8_pool *pool)
{
    const size_t chains = velu8_smaller(count, MANY) * plan_count;
    size_t threads = velu8_larger(chains, 1), alone = 0, together = 0;
    for (size_t j = 0; j < plan_count; j++) {
        for (size_t n = 1; n <= velu8_smaller(chains, VELU8_LANES); n++)
            alone = velu8_larger(alone, plans[j]->alone[plans[j]->cheapest[n]].memory);
        together = velu8_larger(together, plans[j]->together.memory);
        threads = velu8_larger(threads, plans[j]->together.workers);
    }
    threads = pool ? velu8_smaller(threads, pool->threads) : 1;

    const size_t bytes = velu8_larger(threads * alone, threads > 1 ? together : 0);
    const size_t total = bytes + velu8_round_up(threads * sizeof(first_error));
    *batch =
        (velu8_batch){pool, (unsigned)threads, aligned_alloc(VELU8_ALIGNMENT, total), bytes, alone};
    return batch->memory ? VELU8_OK : VELU8_ERR_MEMORY;
}

void velu8_batch_close(velu8_batch *batch)
{
    explicit_bzero(batch->memory, batch->bytes);
    free(batch->memory);
}
