#include "batch.h"
#include "declassify.h"
#include "erase.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const velu8_batch *batch;
    const velu8_work *work;
    velu8_status *errors; /* each thread's first; their shares are in the order of the items */
} task;

static const velu8_team alone = {.size = 1};

static void lay_out(velu8_batch *batch, velu8_arena *arena)
{
    const size_t team_bytes = batch->threads > 1 ? batch->team_bytes : 0;
    const size_t scratch = velu8_larger(batch->threads * batch->thread_bytes, team_bytes);
    batch->scratch = velu8_take_arena(arena, scratch).memory;
    batch->shared = velu8_take_arena(arena, batch->shared_bytes).memory;
    batch->errors =
        velu8_take(arena, batch->threads > 1 ? batch->threads : 0, sizeof(velu8_status));
}

velu8_status velu8_batch_open(velu8_batch *batch)
{
    batch->threads =
        velu8_smaller(velu8_larger(batch->threads, 1), batch->pool ? batch->pool->threads : 1);
    batch->thread_bytes = velu8_round_up(batch->thread_bytes);
    velu8_arena arena = {0};
    lay_out(batch, &arena);
    batch->bytes = velu8_round_up(arena.used);
    if (!batch->bytes)
        return VELU8_OK;
    arena = (velu8_arena){aligned_alloc(VELU8_ALIGNMENT, batch->bytes), .size = batch->bytes};
    lay_out(batch, &arena);
    return arena.memory ? VELU8_OK : VELU8_ERR_MEMORY;
}

void velu8_batch_close(const velu8_batch *batch)
{
    if (batch->bytes) {
        explicit_bzero(batch->scratch, batch->bytes);
        free(batch->scratch);
    }
    velu8_erase(batch->stack_bytes);
}

static void run_share(void *context, const velu8_team *team)
{
    const task *t = context;
    const velu8_work *work = t->work;
    const bool together = work->team > 1 && team->size > 1;
    const size_t ways = together ? 1 : team->size, index = together ? 0 : team->index;
    const size_t each = work->count / ways, extra = work->count % ways;
    size_t first = index * each + velu8_smaller(index, extra);
    const size_t end = first + each + (index < extra);

    char *const all = t->batch->scratch;
    const size_t bytes = t->batch->thread_bytes;
    const velu8_arena own = {team->index ? all + team->index * bytes : all, .size = bytes};
    const velu8_arena teams = {all,
                               .size = together ? (size_t)((char *)t->batch->shared - all) : 0};
    velu8_status error = VELU8_OK;
    while (first < end) {
        velu8_group group = {.first = first,
                             .count = together ? 1 : end - first,
                             .team = together ? team : &alone,
                             .scratch = own,
                             .team_scratch = together ? teams : own};
        work->run_group(work->context, &group);
        for (size_t k = 0; k < group.count && group.team->index == 0; k++) {
            if (work->each)
                work->each[first + k] = group.statuses[k];
            error = error == VELU8_OK ? group.statuses[k] : error;
        }
        first += group.count;
    }
    t->errors[team->index] = error;
    if (team->index) /* the caller's thread does so when it closes the batch */
        velu8_erase(t->batch->stack_bytes);
}

uint64_t velu8_cycles_of(const uint64_t *cycles, size_t count)
{
    return count / VELU8_LANES * cycles[VELU8_LANES] + cycles[count % VELU8_LANES];
}

size_t velu8_threads_for(const velu8_pool *pool, const velu8_work *work)
{
    const size_t most = pool ? pool->threads : 1;
    if (work->team > 1)
        return velu8_smaller(most, work->team);
    const size_t threads = velu8_smaller(most, work->count);
    if (threads < 2 || !work->cycles)
        return threads;
    const size_t count = velu8_smaller(work->count, VELU8_MANY_ITEMS);
    const uint64_t share = velu8_cycles_of(work->cycles, velu8_shares(count, threads));
    const uint64_t all = velu8_cycles_of(work->cycles, count);
    return velu8_worth_waking(pool, share, all, work->blocks) ? threads : 1;
}

velu8_status velu8_batch_run(const velu8_batch *batch, const velu8_work *work)
{
    const size_t threads = velu8_smaller(batch->threads, velu8_threads_for(batch->pool, work));
    velu8_status error = VELU8_OK;
    if (threads < 2) {
        run_share(&(task){batch, work, &error}, &alone);
        return error;
    }
    task t = {batch, work, batch->errors};
    /* NOLINTNEXTLINE(*NonNullParamChecker): only a measuring arena gives NULL */
    memset(t.errors, 0, threads * sizeof *t.errors); /* a busy pool runs fewer threads */
    batch->pool->run(batch->pool, (unsigned)threads, run_share, &t);
    for (size_t thread = 0; thread < threads && error == VELU8_OK; thread++)
        error = t.errors[thread];
    return error;
}

velu8_status velu8_batch_once(velu8_batch *batch, const velu8_work *work)
{
    batch->threads = velu8_smaller(batch->threads, velu8_threads_for(batch->pool, work));
    velu8_status status = velu8_batch_open(batch);
    if (status != VELU8_OK)
        return status;
    status = velu8_batch_run(batch, work);
    velu8_batch_close(batch);
    return status;
}

/* ---- For the function of a group */

velu8_items velu8_items_of(velu8_array array, const velu8_group *group)
{
    velu8_items items = {{NULL}};
    for (size_t k = 0; k < group->count; k++)
        items.in[k] = velu8_item(array, group->first + k);
    return items;
}

unsigned velu8_group_good(const velu8_group *group)
{
    unsigned good = 0;
    for (size_t k = 0; k < group->count; k++)
        good |= (unsigned)(group->statuses[k] == VELU8_OK) << k;
    return good;
}

void velu8_group_fail(velu8_group *group, unsigned mask, velu8_status status)
{
    /* Public: these are the items' statuses.  A later fault of an item stays secret. */
    const unsigned failed = velu8_declassify(mask & velu8_group_good(group));
    for (size_t k = 0; k < group->count; k++)
        if (failed >> k & 1)
            group->statuses[k] = status;
}

void velu8_group_invalidate(const velu8_group *group, velu8_array output)
{
    for (size_t k = 0; k < group->count && output.start; k++)
        if (group->statuses[k] != VELU8_OK)
            memset(velu8_item(output, group->first + k), 0xff, output.stride);
}
