/* The planner's linear-time recurrence against exhaustive search and the papers' own recurrences.
 */
#include "common.h"

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static velu8_costs rising_costs(uint64_t *seed, velu8_step_costs *step, uint32_t ways)
{
    *step = (velu8_step_costs){.multiply = 1 + draw(seed, 1000)};
    for (uint32_t n = 1; n <= ways; n++)
        step->evaluate[n] = step->evaluate[n - 1] + 1 + draw(seed, 1000 / n);
    return (velu8_costs){step, 1, .multiply_setup = draw(seed, 200), .ways = ways};
}

enum { SMALL = 10, MOST_POINTS = 3 };

typedef struct problem {
    const velu8_costs *costs;
    uint32_t steps, points;
    uint64_t evaluate[SMALL + MOST_POINTS + 1];
} problem;

/* Tries every set of pivots.  Bit t of `held` is the point that will generate isogeny t. */
static uint64_t exhaust(const problem *p, uint32_t step, uint32_t held)
{
    if (step == p->steps)
        return 0;
    uint32_t lowest = (uint32_t)__builtin_ctz(held);
    if (lowest == step) {
        held &= held - 1;
        return p->evaluate[p->points + (uint32_t)__builtin_popcount(held)] +
               exhaust(p, step + 1, held);
    }
    uint64_t best = UINT64_MAX;
    for (uint32_t t = step; t < lowest; t++)
        best = least(best, (uint64_t)(lowest - t) * p->costs->steps->multiply +
                               p->costs->multiply_setup + exhaust(p, step, held | 1u << t));
    return best;
}

TEST(no_strategy_for_a_short_chain_is_cheaper)
{
    uint64_t seed = 3;
    for (uint32_t i = 0; i < 400; i++) {
        velu8_step_costs step;
        velu8_costs costs = rising_costs(&seed, &step, 1u << i % 4);
        problem p = {&costs, 1 + i / 4 % SMALL, draw(&seed, MOST_POINTS + 1), {0}};
        for (uint32_t n = 1; n <= SMALL + MOST_POINTS; n++) {
            p.evaluate[n] = UINT64_MAX;
            for (uint32_t k = 1; k <= least(n, costs.ways); k++)
                p.evaluate[n] = least(p.evaluate[n], p.evaluate[n - k] + step.evaluate[k]);
        }
        velu8_shape shape = {.steps = p.steps, .points = p.points, .workers = 1};
        uint64_t best = exhaust(&p, 0, 1u << (p.steps - 1));
        assert_int_equal(cost_of(shape, &costs, VELU8_METHOD_BEST), best);
        if (costs.ways == 1)
            assert_int_equal(cost_of(shape, &costs, VELU8_METHOD_OPTIMAL), best);
    }
}

enum { LONG = 240, MOST_CORES = 6 };

TEST(optimal_solves_de_feo_jao_and_pluts_recurrence)
{
    uint64_t seed = 4;
    for (int round = 0; round < 10; round++) {
        velu8_step_costs step = {.multiply = 100 + draw(&seed, 1000)};
        const velu8_costs costs = {&step, 1, .ways = 1};
        step.evaluate[1] = 100 + draw(&seed, 1000);
        uint64_t best[LONG + 1] = {0};
        for (uint32_t e = 2; e <= LONG; e++) {
            best[e] = UINT64_MAX;
            for (uint64_t i = 1; i < e; i++)
                best[e] = least(best[e], best[i] + best[e - i] + (e - i) * step.multiply +
                                             i * step.evaluate[1]);
            velu8_shape shape = {.steps = e, .workers = 1};
            assert_int_equal(cost_of(shape, &costs, VELU8_METHOD_OPTIMAL), best[e]);
        }
    }
}

TEST(pcp_solves_hutchinson_and_karabinas_recurrence)
{
    uint64_t seed = 5;
    for (uint32_t cores = 1; cores <= MOST_CORES; cores++) {
        velu8_step_costs step = {.multiply = 500 + draw(&seed, 1000)};
        const velu8_costs costs = {&step, 1, .ways = 1};
        uint64_t evaluate = step.evaluate[1] = 500 + draw(&seed, 1000);
        uint64_t best[LONG + 1][MOST_CORES + 1] = {{0}}; /* by the cores that are still free */
        for (uint32_t e = 2; e <= LONG; e++) {
            for (uint32_t k = 1; k <= cores; k++) {
                best[e][k] = UINT64_MAX;
                for (uint64_t i = 1; i < e; i++) {
                    uint64_t cost = best[i][k - 1] + best[e - i][k] + (e - i) * step.multiply;
                    best[e][k] = least(best[e][k], cost + evaluate);
                }
            }
            best[e][0] = best[e][cores] + (e - 1) * evaluate;
            velu8_shape shape = {.steps = e, .workers = cores};
            assert_int_equal(cost_of(shape, &costs, VELU8_METHOD_PCP), best[e][cores]);
        }
    }
}

enum { MIXED = 100 };

/* Over every strategy, for a scalar table and no pushed points (Chi-Dominguez and
 * Rodriguez-Henriquez). */
static uint64_t mixed_optimum(const velu8_step_costs *steps, uint32_t count)
{
    static uint64_t best[MIXED][MIXED];
    for (uint32_t i = count; i-- > 0;) {
        uint64_t multiply = 0;
        for (uint32_t j = i + 1; j < count; j++) {
            multiply += steps[j].multiply;
            best[i][j] = UINT64_MAX;
            uint64_t edges = multiply;
            for (uint32_t k = i; k < j; edges -= steps[++k].multiply) {
                edges += steps[k].evaluate[1];
                best[i][j] = least(best[i][j], best[i][k] + best[k + 1][j] + edges);
            }
        }
    }
    return best[0][count - 1];
}

/* Degrees as CSIDH's, rising and falling, and long runs of a cheap step beside a few costly ones.
 */
TEST(a_strategy_for_steps_of_unlike_costs_is_near_the_optimum)
{
    for (uint32_t kind = 0; kind < 4; kind++) {
        velu8_step_costs steps[MIXED];
        for (uint32_t t = 0; t < MIXED; t++) {
            const uint32_t rank = kind % 2 ? MIXED - 1 - t : t;
            const uint32_t ell = kind < 2 ? 3 + 6 * rank : rank < 90 ? 3 : 101;
            steps[t] = (velu8_step_costs){t, .multiply = 12 * (32 - (uint32_t)__builtin_clz(ell)),
                                          .evaluate[1] = 2 * ell};
        }
        const velu8_costs costs = {steps, MIXED, .ways = 1};
        const uint64_t optimum = mixed_optimum(steps, MIXED);
        assert_in_range(
            cost_of((velu8_shape){.steps = MIXED, .workers = 1}, &costs, VELU8_METHOD_BEST),
            optimum, optimum * 110 / 100);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_strategy_for_a_short_chain_is_cheaper),
        cmocka_unit_test(optimal_solves_de_feo_jao_and_pluts_recurrence),
        cmocka_unit_test(pcp_solves_hutchinson_and_karabinas_recurrence),
        cmocka_unit_test(a_strategy_for_steps_of_unlike_costs_is_near_the_optimum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
