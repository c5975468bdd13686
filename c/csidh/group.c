#include "group.h"
#include "c/base/declassify.h"
#include "c/field/costs.h"
#include "c/field/divide.h"

#include <stdlib.h>

typedef struct {
    size_t count;
    velu8_csidh_item items[VELU8_LANES];
    velu8_csidh_walk walk;
} state;

static void lay_out(state *g, velu8_arena *arena, const velu8_csidh_job *job)
{
    const velu8_field *field = job->options.field;
    g->walk.set = job->set;
    g->walk.batches = job->exponents ? &job->set->unbounded : &job->set->key_space;
    g->walk.lanes.field = field;
    velu8_csidh_walk_lay_out(&g->walk, arena);
    for (velu8_csidh_item *item = g->items; item < g->items + VELU8_LANES; item++) {
        item->curve = velu8_take(arena, 2, velu8_field_bytes(field));
        item->exponents = velu8_take(arena, job->set->prime_count, sizeof(uint32_t));
        item->budgets = velu8_take(arena, g->walk.batches->count, sizeof(uint32_t));
    }
}

size_t velu8_csidh_group_bytes(const velu8_csidh_job *job)
{
    state g;
    velu8_arena arena = {.used = sizeof g};
    lay_out(&g, &arena, job);
    return arena.used;
}

/* ---- Layouts and methods */

enum { NEVER = INT32_MAX };

/* docs/internals/csidh.md has these as a table. */
typedef struct {
    uint8_t fewest[VELU8_LAYOUTS];   /* items that each layout is worth, or 0 if none */
    uint32_t spread_from, wide_cost; /* as in lanes.h */
} tuning;

/* By back end, for fields without narrow tables and with them. */
static const tuning *tuning_of(const velu8_field *field)
{
    static const tuning tunings[VELU8_BACKENDS][2] = {
        [VELU8_BASE] = {{.fewest = {[VELU8_SCALAR] = 1}}},
        [VELU8_ADX] = {{.fewest = {[VELU8_SCALAR] = 1}}},
        [VELU8_AVX2_BASE] = {{{[VELU8_SCALAR] = 1, [VELU8_HALF] = 2, [VELU8_WIDE] = 6}, 60, 20}},
        [VELU8_AVX2] = {{{[VELU8_SCALAR] = 1, [VELU8_HALF] = 3, [VELU8_WIDE] = 6}, NEVER, 32}},
        [VELU8_FMA] =
            {{{[VELU8_SCALAR] = 1, [VELU8_WIDE] = 4}, NEVER, 28},
             {{[VELU8_SCALAR] = 1, [VELU8_NARROW2] = 2, [VELU8_NARROW4] = 3, [VELU8_WIDE] = 6},
              110,
              24}},
        [VELU8_IFMA] =
            {{{[VELU8_SCALAR] = 1, [VELU8_WIDE] = 4}, 60, 12},
             {{[VELU8_NARROW1] = 1, [VELU8_NARROW2] = 2, [VELU8_NARROW4] = 3, [VELU8_WIDE] = 6},
              30,
              16}},
    };
    return &tunings[field->backend][field->layouts[VELU8_NARROW1] != NULL];
}

static velu8_layout layout_for(const velu8_field *field, size_t items)
{
    velu8_layout best = VELU8_SCALAR;
    for (velu8_layout layout = VELU8_SCALAR; layout < VELU8_LAYOUTS; layout++) {
        const size_t fewest = tuning_of(field)->fewest[layout];
        if (field->layouts[layout] && fewest && fewest <= items)
            best = layout;
    }
    return best;
}

/* The isogenies of an action, up to many.  With public exponents, the most of the first items. */
static uint64_t steps_of(const velu8_csidh_job *job)
{
    enum { MANY = 1 << 16, SAMPLE = 64 };
    const velu8_csidh *set = job->set;
    uint64_t most = 0;
    for (size_t r = 0; job->sk && r < set->key_space.count; r++)
        most += set->key_space.at[r].bound;
    for (size_t item = 0; job->exponents && item < velu8_smaller(job->count, SAMPLE); item++) {
        uint64_t steps = 0;
        for (size_t k = 0; k < set->prime_count; k++)
            steps += (uint64_t)llabs(job->exponents[item * set->prime_count + k]);
        most = velu8_larger(most, steps);
    }
    return velu8_smaller(most, MANY);
}

/* For each bit of p, validation takes about nine products and an isogeny two.  Each lane of a table
 * after the first adds half of that, whether or not it is used. */
void velu8_csidh_cycles(uint64_t *cycles, const velu8_csidh_job *job)
{
    enum { LEAST_BITS = 128 }; /* a smaller field saves little */
    const velu8_field *field = job->options.field;
    const uint64_t one = (9 + 2 * steps_of(job)) * velu8_larger(field->table->bits, LEAST_BITS) *
                         velu8_rates_of(field->layouts[VELU8_SCALAR]).mul;
    cycles[0] = 0;
    for (size_t n = 1; n <= VELU8_LANES; n++) {
        const size_t width = field->layouts[layout_for(field, n)]->width;
        cycles[n] = one * (width + 1) / 2 + cycles[n - velu8_smaller(n, width)];
    }
}

/* A narrow table already takes both points of a round at once, and its isogenies are too short to
 * share. */
bool velu8_csidh_wants_workers(const velu8_csidh_job *job)
{
    const velu8_csidh_options *options = &job->options;
    const velu8_layout layout =
        options->fix_layout ? options->layout : layout_for(options->field, 1);
    return job->results && job->count == 1 && layout == VELU8_SCALAR;
}

static velu8_csidh_policy policy_for(velu8_csidh_method method, bool dummy_free)
{
    velu8_csidh_policy policy = {.threshold = VELU8_LANES, .fewest = 1};
    policy.persist = method == VELU8_CSIDH_LOCKSTEP;
    if (method == VELU8_CSIDH_COMBINED)
        policy.threshold = dummy_free ? 5 : 3;
    if (method == VELU8_CSIDH_EXTRA_INFINITY) {
        policy.threshold = 0;
        policy.least_ell = dummy_free ? 31 : 23;
    }
    return policy;
}

/* Gives the walk as many of the items as the layout holds, and returns how many those are. */
static size_t assign_items(state *g, velu8_layout layout, velu8_csidh_item *const *items,
                           size_t count)
{
    velu8_csidh_lanes *lanes = &g->walk.lanes;
    const velu8_table *const *layouts = lanes->field->layouts, *wide = layouts[VELU8_WIDE];
    const tuning *tuned = tuning_of(lanes->field);
    lanes->table = layouts[layout];
    velu8_csidh_choose_chains(lanes, layout);
    lanes->wide = lanes->table->width == 1 ? wide : NULL;
    lanes->spread_from = tuned->spread_from;
    lanes->wide_cost = tuned->wide_cost;
    g->walk.items = items;
    g->walk.count = count < lanes->table->width ? count : lanes->table->width;
    return g->walk.count;
}

/* ---- Phases */

static void validate(state *g)
{
    velu8_csidh_item *items[VELU8_LANES];
    size_t count = 0;
    for (size_t k = 0; k < g->count; k++)
        if (g->items[k].status == VELU8_OK)
            items[count++] = &g->items[k];
    for (size_t done = 0; done < count;) {
        done += assign_items(g, layout_for(g->walk.lanes.field, count - done), items + done,
                             count - done);
        velu8_csidh_walk_validate(&g->walk);
    }
    g->walk.items = NULL;
}

static size_t list_unfinished(state *g, velu8_csidh_item **items)
{
    size_t count = 0;
    for (size_t k = 0; k < g->count; k++)
        if (velu8_csidh_unfinished(&g->items[k], g->walk.batches))
            items[count++] = &g->items[k];
    return count;
}

/* In variable time, lanes take each prime as often as the item that needs it most, and about a
 * quarter more for retries.  On avx2 they gain too little to pay for unlike exponents. */
static bool too_unlike(const state *g, velu8_layout layout, velu8_csidh_item *const *items,
                       size_t count)
{
    const velu8_field *field = g->walk.lanes.field;
    if (g->walk.batches != &g->walk.set->unbounded || !field->layouts[VELU8_HALF])
        return false;
    const velu8_table *table = field->layouts[layout];
    uint64_t together = 0, apart = 0;
    for (size_t r = 0; r < g->walk.batches->count; r++) {
        uint64_t most = 0;
        for (size_t k = 0; k < count && k < table->width; k++) {
            most = velu8_larger(most, items[k]->budgets[r]);
            apart += items[k]->budgets[r];
        }
        together += most;
    }
    return together * velu8_rates_of(table).mul / 4 * 5 >
           apart * velu8_rates_of(field->layouts[VELU8_SCALAR]).mul;
}

/* Lockstep moves to a narrower layout whenever enough items have finished.  The other methods make
 * one pass, and leave the rest to single actions. */
static void act(state *g, const velu8_csidh_options *options)
{
    const velu8_field *field = options->field;
    velu8_csidh_item *items[VELU8_LANES];
    size_t count = list_unfinished(g, items);
    if (options->method != VELU8_CSIDH_LOCKSTEP || options->fix_layout) {
        const velu8_layout layout =
            options->fix_layout ? options->layout : layout_for(field, count);
        g->walk.policy = policy_for(options->method, g->walk.batches->dummy_free);
        for (size_t done = 0; done < count;) {
            done += assign_items(g, layout, items + done, count - done);
            velu8_csidh_walk_run(&g->walk);
        }
    }

    g->walk.policy = policy_for(VELU8_CSIDH_LOCKSTEP, g->walk.batches->dummy_free);
    while ((count = list_unfinished(g, items)) > 0) {
        velu8_layout layout =
            layout_for(field, options->method == VELU8_CSIDH_LOCKSTEP ? count : 1);
        if (too_unlike(g, layout, items, count))
            layout = VELU8_SCALAR;
        g->walk.policy.fewest = layout == VELU8_SCALAR ? 1 : tuning_of(field)->fewest[layout];
        assign_items(g, layout, items, count);
        velu8_csidh_walk_run(&g->walk);
    }
    g->walk.items = NULL;
}

/* ---- Bytes, on the scalar table */

static velu8_status read_curve(const velu8_csidh_job *job, velu8_csidh_item *item, size_t index,
                               ec_curve *curve)
{
    const velu8_field *field = job->options.field;
    const velu8_table *table = field->layouts[VELU8_SCALAR];
    const size_t bytes = velu8_field_bytes(field);
    LOCAL(table, fe, a, 1);
    memset(item->curve, 0, 2 * bytes);
    const uint8_t *pk = job->pk ? job->pk + index * bytes : item->curve;
    if (velu8_csidh_decode(job->set, table, a, pk) != VELU8_OK)
        return VELU8_ERR_RANGE;
    ec_curve_from_a(table, curve, a);
    for (size_t part = 0; part < 2; part++)
        velu8_encode(table, &item->curve, part * bytes, NTH(table, (fe *)curve, part), 0);
    /* Public: this is the item's status. */
    return velu8_declassify(ec_is_singular(table, curve)) ? VELU8_ERR_SINGULAR : VELU8_OK;
}

static velu8_status read_exponents(const velu8_csidh_job *job, velu8_csidh_item *item, size_t index)
{
    const velu8_csidh *set = job->set;
    for (size_t k = 0; job->exponents && k < set->prime_count; k++) {
        const int32_t exponent = job->exponents[index * set->prime_count + k];
        item->exponents[k] = (uint32_t)exponent;
        item->budgets[k] = exponent < 0 ? -(uint32_t)exponent : (uint32_t)exponent;
    }
    if (!job->sk)
        return VELU8_OK;
    const int8_t *sk = job->sk + index * set->prime_count;
    for (size_t k = 0; k < set->prime_count; k++)
        item->exponents[k] = (uint32_t)(int32_t)sk[k];
    for (size_t r = 0; r < set->key_space.count; r++)
        item->budgets[r] = set->key_space.at[r].bound;
    return velu8_csidh_check_key(set, sk);
}

_Static_assert(VELU8_CSIDH_POINTS >= VELU8_LANES, "the walk's stack holds each fraction");

static void write_results(const velu8_csidh_job *job, state *g, uint8_t *results)
{
    const velu8_field *field = job->options.field;
    const velu8_table *table = field->layouts[VELU8_SCALAR];
    const size_t bytes = velu8_field_bytes(field);
    fe_fraction *fractions = (fe_fraction *)g->walk.stack;
    for (size_t k = 0; k < g->count; k++) {
        for (size_t part = 0; part < 2; part++)
            velu8_decode(table, NTH(table, (fe *)g->walk.curve, part),
                         &(const uint8_t *){g->items[k].curve}, part * bytes);
        ec_curve_to_a(table, NTH(table, fractions, k), g->walk.curve);
    }
    velu8_divide(field, table, fractions, g->count, NULL);

    for (size_t k = 0; k < g->count; k++) {
        if (g->items[k].status == VELU8_OK)
            velu8_csidh_encode(job->set, table, results + k * bytes,
                               PART(table, NTH(table, fractions, k), num));
        else if (job->secret_results)
            velu8_csidh_draw(&g->walk.stream, results + k * bytes, bytes);
        else
            memset(results + k * bytes, 0xff, bytes);
    }
}

void velu8_csidh_group_run(const void *context, velu8_group *group)
{
    const velu8_csidh_job *job = context;
    const size_t first = group->first,
                 count = group->count = velu8_smaller(group->count, VELU8_LANES);
    velu8_workers *workers = group->team->size > 1 ? &job->shared->workers : NULL;
    if (group->team->index) {
        velu8_workers_serve(workers, group->team, group->scratch);
        return;
    }
    if (workers)
        workers->leader = group->team;

    state *g = velu8_take(&group->scratch, 1, sizeof *g);
    lay_out(g, &group->scratch, job);
    g->count = count;
    g->walk.lanes.workers = workers;
    /* NOLINTNEXTLINE(*NullDereference): the job of an open batch has it */
    g->walk.stream = job->shared->stream;
    g->walk.stream.name = first;
    for (size_t k = 0; k < count; k++) {
        velu8_csidh_item *item = &g->items[k];
        memset(item->budgets, 0, g->walk.batches->count * sizeof *item->budgets);
        item->status = read_curve(job, item, first + k, g->walk.curve);
        if (item->status == VELU8_OK)
            item->status = read_exponents(job, item, first + k);
    }
    if (job->validate)
        validate(g);
    if (job->results) {
        act(g, &job->options);
        write_results(job, g, job->results + first * velu8_field_bytes(job->options.field));
    }
    if (workers)
        velu8_workers_stop(workers);
    for (size_t k = 0; k < count; k++)
        group->statuses[k] = g->items[k].status;
}
