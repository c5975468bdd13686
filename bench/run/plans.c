/* One chain under different plans, and the time that planning takes. */
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"
#include "bench/model/kernels.h"

typedef struct {
    const chain *chain;
    velu8_plan *plan;
    velu8_pool *pool;
    unsigned threads;
    char variant[VARIANT_BYTES];
} trial;

static void run_chain(void *context)
{
    const trial *t = context;
    chain_run(t->chain, t->plan, 1, t->pool);
}

void race_plans(const char *name, const chain *c, size_t points, const plan_entry *entries,
                size_t count, contender peer)
{
    contender *all = allocate((count + 3) * sizeof *all), *ours = all + 1, *control = ours + count;
    all[0] = peer;
    trial *trials = allocate(count * sizeof *trials);
    velu8_pool *pool = NULL;
    for (size_t k = 0; k < count; k++) {
        const plan_entry *entry = &entries[k];
        if (entry->threads > 1 && !pool)
            pool = pool_with_control(control, c->field);
        if (entry->threads > 1 && !pool)
            continue;
        trial *t = &trials[k];
        *t = (trial){.chain = c, .pool = entry->threads > 1 ? pool : NULL};
        snprintf(t->variant, sizeof t->variant, "%u^%u %s", c->ell, c->e, entry->label);
        require(velu8_plan_make(&t->plan, c->field, c->ell, c->e, points, entry->threads,
                                &entry->options),
                "velu8_plan_make");
        ours[k] = (contender){.run = run_chain,
                              .context = t,
                              .variant = t->variant,
                              .items = 1,
                              .threads = entry->threads,
                              .baseline = ours};
    }
    race(all, count + 3);
    report(
        &(subject){c->field, kernel_field_name(c->field->table), name, all, control_gain(control)},
        all, count + 1);
    for (size_t k = 0; k < count; k++)
        velu8_plan_destroy(trials[k].plan);
    velu8_pool_destroy(pool);
    free(trials);
    free(all);
}

static void run_planner(void *context)
{
    const trial *t = context;
    velu8_plan *plan;
    require(velu8_plan_create(&plan, t->chain->field, t->chain->ell, t->chain->e, CHAIN_POINTS,
                              t->threads),
            "velu8_plan_create");
    velu8_plan_destroy(plan);
}

static void race_planner(const chain *c)
{
    trial trials[] = {{.threads = 1}, {.threads = 2}, {.threads = VELU8_MAX_WORKERS}};
    contender all[COUNT(trials)];
    for (size_t k = 0; k < COUNT(trials); k++) {
        trial *t = &trials[k];
        t->chain = c;
        snprintf(t->variant, sizeof t->variant, "%u^%u for %u", c->ell, c->e, t->threads);
        all[k] = (contender){
            .run = run_planner, .context = t, .variant = t->variant, .items = 1, .threads = 1};
    }
    race(all, COUNT(all));
    report(&(subject){c->field, kernel_field_name(c->field->table), "plan", NULL, 0}, all,
           COUNT(all));
}

void bench_plans(const velu8_field *field)
{
    static const plan_entry methods[] = {
        {"best", 1, {0}},
        {"optimal", 1, {.method = VELU8_METHOD_OPTIMAL}},
        {"PCP", 2, {.method = VELU8_METHOD_PCP}},
        {"modified PCP", 2, {.method = VELU8_METHOD_MODIFIED_PCP}},
        {"PCS Hu", 2, {.method = VELU8_METHOD_PCS_HU}},
        {"PCS CG", 2, {.method = VELU8_METHOD_PCS_CG}},
        {"best", 2, {0}},
    };
    static const plan_entry odd_power[] = {{"off", 1, {.discard_pivots = true}}, {"on", 1, {0}}};
    const bool compare = passes(options.kernel, "methods"), plan = passes(options.kernel, "plan");
    const bool odd = passes(options.kernel, "odd_power");
    for (uint32_t ell = least_degree(field); ell <= 3 && (compare || plan || odd); ell++) {
        chain c = chain_make(field, ell);
        if (compare)
            race_plans("methods", &c, CHAIN_POINTS, methods, COUNT(methods), (contender){0});
        if (odd && ell == 2 && c.e % 2)
            race_plans("odd_power", &c, CHAIN_POINTS, odd_power, COUNT(odd_power), (contender){0});
        if (plan)
            race_planner(&c);
        chain_free(&c);
    }
}
