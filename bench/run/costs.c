/* Measures the planner's table of costs for each layout, in ticks, beside the default one.  The
 * library's own executor runs schedules that repeat one operation, so its overhead is included. */
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"
#include "bench/model/kernels.h"

#define REPEATS 8
#define BARRIERS 1000 /* enough to hide the waking of a thread */
#define MAX_OPS ((size_t)4 * BARRIERS)

/* The last three need two threads.  MOVED is KEPT with the point changing cores at every step. */
enum {
    MULTIPLY,
    GENERATE,
    LADDER,
    EVALUATE,
    BARRIER = EVALUATE + VELU8_MAX_WAYS,
    KEPT,
    MOVED,
    ENTRIES
};

/* The factors of 4 or 3 in a ladder, and its bits: 4^32 = 2^64, and 3^41 is 2^64.98. */
static const struct {
    unsigned factors, bits;
} ladders[] = {[2] = {32, 64}, [3] = {41, 65}};

typedef struct {
    uint32_t ell;
    velu8_chain chain;
    velu8_chain_state state;
    ec_basis *basis;
    velu8_pool *pool;
    char variant[VARIANT_BYTES];
} timed_op;

/* The costs of a chain whose steps are all alike. */
typedef struct {
    velu8_costs chain;
    velu8_step_costs step;
} cost_table;

static void run_ladder(const void *context, void *point, uint32_t times)
{
    static const uint8_t scalars[VELU8_LANES * 16];
    const timed_op *t = context;
    (void)point, (void)times;
    ec_ladder3(t->chain.table, t->basis, scalars, ladders[t->ell].bits,
               velu8_curve_slot(&t->state, 0));
}

static void run_share(void *state, const velu8_team *team)
{
    velu8_chain_run(state, team);
}

static void run_timed_op(void *context)
{
    timed_op *t = context;
    if (t->pool)
        t->pool->run(t->pool, 2, run_share, &t->state);
    else
        run_share(&t->state, &(velu8_team){.size = 1});
}

static velu8_op operation(unsigned entry)
{
    velu8_op op = {.kind = VELU8_OP_MULTIPLY, .codomain = 1, .step = 1, .times = 1};
    if (entry == GENERATE)
        op.kind = VELU8_OP_GENERATE;
    if (entry == LADDER)
        op = (velu8_op){.kind = VELU8_OP_LADDER};
    if (entry >= EVALUATE && entry < BARRIER) {
        op.kind = VELU8_OP_EVALUATE;
        op.count = (uint8_t)(entry - EVALUATE + 1);
        for (uint16_t k = 0; k < op.count; k++)
            op.points[k] = k;
    }
    return op;
}

static velu8_schedule repetition(unsigned entry, unsigned repeats)
{
    velu8_schedule s = {.shape.workers = entry < BARRIER ? 1 : 2,
                        .point_slots = VELU8_MAX_WAYS,
                        .curve_slots = 2,
                        .ops = allocate(MAX_OPS * sizeof *s.ops)};
    uint32_t length = 0;
    for (unsigned worker = 0; worker < s.shape.workers; worker++) {
        for (unsigned k = 0; k < repeats; k++) {
            if (entry != BARRIER && worker == (entry == MOVED ? k % 2 : 0))
                s.ops[length++] = operation(entry);
            if (entry >= BARRIER)
                s.ops[length++].kind = VELU8_OP_BARRIER;
        }
        s.first[worker + 1] = length;
    }
    return s;
}

static uint32_t *cost_of(cost_table *costs, unsigned entry)
{
    uint32_t *const named[ENTRIES] = {[MULTIPLY] = &costs->step.multiply,
                                      [GENERATE] = &costs->step.generate,
                                      [LADDER] = &costs->chain.ladder,
                                      [BARRIER] = &costs->chain.barrier,
                                      [MOVED] = &costs->chain.transfer};
    if (entry >= EVALUATE && entry < BARRIER)
        return &costs->step.evaluate[entry - EVALUATE + 1];
    return named[entry];
}

/* The caller has filled in the degree, a chain, a basis and the pool. */
static contender timed_op_enter(timed_op *t, unsigned entry)
{
    static const char *const names[ENTRIES] = {[MULTIPLY] = "multiply",
                                               [GENERATE] = "generate",
                                               [LADDER] = "ladder",
                                               [BARRIER] = "barrier",
                                               [MOVED] = "transfer"};
    const uint32_t ell = t->ell;
    if (names[entry])
        snprintf(t->variant, sizeof t->variant, "%u^e %s", ell, names[entry]);
    else
        snprintf(t->variant, sizeof t->variant, "%u^e evaluate %u", ell, entry - EVALUATE + 1);
    const unsigned repeats = entry == LADDER ? 1 : entry < BARRIER ? REPEATS : BARRIERS;
    t->chain.schedule = repetition(entry, repeats);
    t->state = (velu8_chain_state){&t->chain, .trusted = true, .ladder = run_ladder, .context = t};
    velu8_arena arena = {0};
    velu8_chain_lay_out(&t->state, &arena);
    velu8_chain_lay_out(&t->state, &(velu8_arena){allocate(arena.used), .size = arena.used});
    for (size_t slot = 0; slot < VELU8_MAX_WAYS; slot++)
        fill_elements(t->chain.table, velu8_point_slot(&t->state, slot),
                      BYTES(t->chain.table, ec_point));
    return (contender){.run = run_timed_op,
                       .context = t,
                       .variant = t->variant,
                       .items = entry == LADDER ? ladders[ell].factors : repeats,
                       .threads = t->chain.schedule.shape.workers};
}

static double excess(double a, double b)
{
    return a > b ? a - b : 0;
}

/* A plan weighs the result against the defaults of other layouts, so it is scaled to their unit:
 * `multiply` keeps its default.  So does what cannot be measured on one CPU. */
static cost_table measure(const velu8_field *field, velu8_layout layout, uint32_t ell)
{
    velu8_plan *plan;
    require(velu8_plan_make(&plan, field, ell, ladders[ell].factors * (4 - ell), 0, 1,
                            &(velu8_plan_options){.scalar_bits = ladders[ell].bits}),
            "velu8_plan_make");
    const velu8_chain *model = &plan->alone[layout];
    cost_table costs = {model->costs, model->costs.steps[0]};
    const velu8_table *table = model->table;
    ec_basis *basis = allocate(BYTES(table, ec_basis));
    fill_elements(table, basis, BYTES(table, ec_basis));

    contender all[ENTRIES + 2] = {0};
    timed_op *timed = allocate(ENTRIES * sizeof *timed);
    velu8_pool *pool = table->width == 1 ? pool_with_control(&all[ENTRIES], field) : NULL;
    for (unsigned k = 0; k < ENTRIES; k++) {
        if (k < BARRIER ? k >= EVALUATE + costs.chain.ways : !pool)
            continue;
        timed[k] = (timed_op){ell, *model, .basis = basis, .pool = k < BARRIER ? NULL : pool};
        all[k] = timed_op_enter(&timed[k], k);
    }
    race(all, COUNT(all));
    all[MOVED].minimum = excess(all[MOVED].minimum, all[KEPT].minimum);
    all[MOVED].median = excess(all[MOVED].median, all[KEPT].median);
    all[MOVED].cycles = excess(all[MOVED].cycles, all[KEPT].cycles);
    all[KEPT].run = NULL;

    const double scale = costs.step.multiply * (REPEATS / all[MULTIPLY].minimum);
    for (unsigned k = 0; k < ENTRIES; k++) {
        if (all[k].run) {
            all[k].default_cost = *cost_of(&costs, k);
            *cost_of(&costs, k) = (uint32_t)(scale * all[k].minimum / all[k].items);
        }
        free(timed[k].chain.schedule.ops);
        free(timed[k].state.points);
    }
    const char *name = table->lanes < field->table->lanes ? "scalar" : kernel_field_name(table);
    report(&(subject){field, name, "costs", NULL, control_gain(&all[ENTRIES])}, all, ENTRIES);
    velu8_pool_destroy(pool);
    free(timed);
    free(basis);
    velu8_plan_destroy(plan);
    return costs;
}

/* Shows whether one item gains from a plan that is made with the measured table. */
static void try_costs(const chain *c, const cost_table *table)
{
    velu8_costs costs = table->chain;
    costs.steps = &table->step;
    costs.entries = 1;
    const plan_entry entries[] = {{"default", 1, {0}},
                                  {"measured", 1, {.costs = &costs}},
                                  {"default", 2, {0}},
                                  {"measured", 2, {.costs = &costs}}};
    race_plans("costs", c, CHAIN_POINTS, entries, COUNT(entries), (contender){0});
}

void bench_costs(const velu8_field *field)
{
    for (uint32_t ell = 2; ell <= 3 && passes(options.kernel, "costs"); ell++) {
        cost_table costs[VELU8_LAYOUTS];
        for (velu8_layout layout = VELU8_SCALAR; layout < VELU8_LAYOUTS; layout++)
            if (field->layouts[layout])
                costs[layout] = measure(field, layout, ell);

        chain c = chain_make(field, ell);
        velu8_plan *plan;
        require(velu8_plan_create(&plan, field, ell, c.e, CHAIN_POINTS, 1), "velu8_plan_create");
        try_costs(&c, &costs[plan->cheapest[1] == VELU8_SCALAR ? VELU8_SCALAR : VELU8_NARROW1]);
        velu8_plan_destroy(plan);
        chain_free(&c);
    }
}
