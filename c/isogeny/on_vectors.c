/* velu8_isogeny_lanes: a plan's chain between vectors, with no bytes and no inversion. */
#include "c/base/batch.h"
#include "c/base/erase.h"
#include "c/field/lane_groups.h"
#include "plan.h"
#include "steps.h"
#include <velu8/curve.h>

typedef struct {
    const velu8_plan *plan;
    velu8_vectors form;
    const velu8_chain *alone, *shared; /* for one thread, and for a team */
    velu8_curve *codomain;
    velu8_point *images;
    const velu8_curve *curve;
    const velu8_point *kernel, *points;
    uint8_t *failed; /* by group */
} call;

/* The scratch starts with this, where the whole team can see it. */
typedef struct {
    velu8_chain_state run;
    velu8_twists twists;
    ec_curve *domain; /* kept for each block of points, with the kernel */
    ec_point *kernel, *zero;
} state;

static void lay_out(state *s, velu8_arena *arena, const velu8_chain *chain)
{
    *s = (state){.run.chain = chain};
    s->domain = TAKE(chain->table, arena, ec_curve, 1);
    s->kernel = TAKE(chain->table, arena, ec_point, 1);
    s->zero = TAKE(chain->table, arena, ec_point, 1);
    velu8_chain_lay_out(&s->run, arena);
}

static size_t scratch_bytes(const velu8_chain *chain)
{
    velu8_arena arena = {.used = sizeof(state)};
    lay_out(&(state){0}, &arena, chain);
    return velu8_round_up(arena.used);
}

static void *point_at(const call *c, const velu8_point *points, size_t index)
{
    return (char *)points + index * velu8_point_size(c->plan->field);
}

static void begin(const call *c, state *s, unsigned lane)
{
    const velu8_table *table = s->run.chain->table;
    velu8_gather(table, s->domain, c->form, c->curve, sizeof(ec_curve), lane);
    velu8_gather(table, s->kernel, c->form, c->kernel, sizeof(ec_point), lane);
    CLEAR(table, s->zero, 1);
    s->run.failed = ec_is_singular(table, s->domain);
    if (c->plan->untwists)
        velu8_note_twists(&s->run, &s->twists, s->kernel, s->domain);
}

/* A short last block repeats its last point. */
static void read_block(const call *c, const state *s, unsigned lane, size_t first, size_t count)
{
    const velu8_table *table = s->run.chain->table;
    for (size_t k = 0; k < c->plan->block; k++)
        velu8_gather(table, velu8_point_slot(&s->run, k), c->form,
                     point_at(c, c->points, first + velu8_smaller(k, count - 1)), sizeof(ec_point),
                     lane);
    memcpy(velu8_point_slot(&s->run, c->plan->block), s->kernel, BYTES(table, ec_point));
    memcpy(velu8_curve_slot(&s->run, 0), s->domain, BYTES(table, ec_curve));
}

/* A point or a curve, which becomes (0 : 0) in the lanes that have failed. */
static void write_back(const call *c, const state *s, void *vectors, ec_point *result,
                       unsigned lane)
{
    const velu8_table *table = s->run.chain->table;
    EC_SELECT(table, result, s->zero, result, s->run.failed);
    velu8_scatter(c->form, vectors, table, result, sizeof(ec_point), lane);
}

static void run_group(const void *context, velu8_group *group)
{
    const call *c = context;
    const velu8_chain *chain = group->team->size > 1 ? c->shared : c->alone;
    const unsigned lane = (unsigned)group->first;
    const bool leads = group->team->index == 0;
    group->count = 1;
    state *s = velu8_take(&group->team_scratch, 1, sizeof *s);
    if (leads) {
        lay_out(s, &group->team_scratch, chain);
        begin(c, s, lane);
    }
    size_t first = 0;
    do {
        const size_t count = velu8_smaller(c->plan->points - first, c->plan->block);
        if (leads)
            read_block(c, s, lane, first, count);
        velu8_barrier(group->team);
        velu8_chain_run(&s->run, group->team);
        if (leads)
            s->run.failed |= s->twists.no_model;
        for (size_t k = 0; leads && k < count; k++)
            write_back(c, s, point_at(c, c->images, first + k), velu8_point_slot(&s->run, k), lane);
        first += count;
    } while (first < c->plan->points);
    if (leads) {
        write_back(c, s, c->codomain, velu8_curve_slot(&s->run, chain->schedule.codomain), lane);
        c->failed[lane] = (uint8_t)s->run.failed;
    }
}

static bool is_vector(const void *pointer)
{
    return pointer && (uintptr_t)pointer % VELU8_ALIGNMENT == 0;
}

/* That of the vectors' table.  A plan of degree 1 or 2 has none on a narrow one. */
static const velu8_chain *chain_alone(const velu8_plan *plan, const velu8_table *table)
{
    for (int layout = 0; layout < VELU8_LAYOUTS; layout++)
        if (plan->alone[layout].table == table)
            return &plan->alone[layout];
    return chain_alone(plan, velu8_inverter(plan->field, table));
}

/* The threads that are worth waking.  They take one group together, and else a share each. */
static size_t threads_for(const call *c, size_t groups, const velu8_pool *pool)
{
    const size_t threads =
        pool ? velu8_smaller(pool->threads, groups == 1 ? c->shared->workers : groups) : 1;
    if (threads < 2)
        return 1;
    const uint64_t one = velu8_chain_cost(c->alone, 1);
    const uint64_t with =
        groups == 1 ? velu8_chain_cost(c->shared, threads) : velu8_shares(groups, threads) * one;
    const bool pays = with < groups * one &&
                      velu8_worth_waking(pool, with, groups * one, velu8_plan_blocks(c->plan));
    return pays ? threads : 1;
}

VELU8_OWN_FRAME static void run(const velu8_batch *batch, call *c, size_t groups, size_t team,
                                uint8_t *failed)
{
    c->failed = batch->shared;
    velu8_batch_run(batch, &(velu8_work){run_group, c, groups, .team = team});
    unsigned lanes = 0;
    for (unsigned k = 0; k < groups; k++)
        lanes |= (unsigned)c->failed[k] << k;
    if (failed)
        *failed = velu8_own_lanes(c->plan->field, lanes);
}

velu8_status velu8_isogeny_lanes(const velu8_plan *plan, velu8_curve *codomain, velu8_point *images,
                                 const velu8_curve *curve, const velu8_point *kernel,
                                 const velu8_point *points, uint8_t *failed, velu8_pool *pool)
{
    if (!plan || !is_vector(codomain) || !is_vector(curve) || !is_vector(kernel) ||
        (plan->points && !(is_vector(images) && is_vector(points))) ||
        plan->points > PTRDIFF_MAX / velu8_point_size(plan->field))
        return VELU8_ERR_ARGUMENT;
    const velu8_vectors form = velu8_vectors_of(plan->field);
    call c = {.plan = plan,
              .form = form,
              .alone = chain_alone(plan, form.table),
              .shared = form.lanes == 1 ? &plan->together : &plan->wide_team,
              .codomain = codomain,
              .images = images,
              .curve = curve,
              .kernel = kernel,
              .points = points};
    const size_t groups = velu8_groups(plan->field, c.alone->table);
    const size_t threads = threads_for(&c, groups, pool);
    const size_t team = groups == 1 && threads > 1 ? threads : 0;
    velu8_batch batch = {.pool = pool,
                         .threads = threads,
                         .thread_bytes = scratch_bytes(c.alone),
                         .team_bytes = team ? scratch_bytes(c.shared) : 0,
                         .shared_bytes = groups,
                         .stack_bytes = velu8_secret_stack_bytes(plan->field)};
    const velu8_status status = velu8_batch_open(&batch);
    if (status != VELU8_OK)
        return status;
    run(&batch, &c, groups, team, failed);
    velu8_batch_close(&batch);
    return VELU8_OK;
}
