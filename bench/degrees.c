/* One isogeny of a large prime degree with two points, through velu8_isogeny. */
#include "bench.h"

#define POINTS 2
#define MOST_DEGREES 1024
#define LARGEST 321193

static void race_degree(const velu8_field *field, const char *name, uint32_t ell,
                        const plan_entry *entries, size_t count)
{
    chain c = chain_make(field, ell);
    race_plans(name, &c, POINTS, entries, count);
    chain_free(&c);
}

static bool plans_a_grid(const velu8_field *field, uint32_t ell)
{
    velu8_plan *plan;
    require(velu8_plan_create(&plan, field, ell, 1, POINTS, 1), "velu8_plan_create");
    const bool grid = plan->alone[plan->cheapest[1]].grid.babies;
    velu8_plan_destroy(plan);
    return grid;
}

/* Both formulas, at degrees that lie closer together where they cross.  A star marks the ones that
 * a plan takes for one thread. */
static void race_formulas(const velu8_field *field, const uint32_t *ells, size_t count)
{
    for (size_t k = 0, next = 13; k < count; k++) {
        if (ells[k] < next && (k + 1 < count || ells[k] < 13))
            continue;
        next = ells[k] + (ells[k] < 1000 ? ells[k] / 4 : ells[k] * 3 / 4);
        const bool grid = plans_a_grid(field, ells[k]);
        const plan_entry entries[] = {
            {grid ? "Velu" : "Velu*", 1, {.formulas = VELU8_PLAIN_VELU}},
            {"Velu", 2, {.formulas = VELU8_PLAIN_VELU}},
            {grid ? "sqrt*" : "sqrt", 1, {.formulas = VELU8_SQRT_VELU}},
            {"sqrt", 2, {.formulas = VELU8_SQRT_VELU}},
        };
        race_degree(field, "crossover", ells[k], entries, COUNT(entries));
    }
}

void bench_degrees(const velu8_field *field)
{
    static const uint32_t papers[] = {3119, 12203, 100057, LARGEST};
    static const plan_entry defaults[] = {{"best", 1, {0}}, {"best", 2, {0}}};
    const bool timed = passes(options.kernel, "sqrt_velu"), crossed = is_asked_for("crossover");
    if (!timed && !crossed)
        return;
    uint32_t ells[MOST_DEGREES];
    const size_t count = odd_degrees(field, ells, COUNT(ells), LARGEST);
    for (size_t k = 0; timed && count && ells[count - 1] == LARGEST && k < COUNT(papers); k++)
        for (size_t j = 0; j < count; j++)
            if (ells[j] == papers[k])
                race_degree(field, "sqrt_velu", papers[k], defaults, COUNT(defaults));
    if (crossed)
        race_formulas(field, ells, count);
}
