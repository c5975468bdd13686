/* Strategies for steps of unlike costs, against a cubic search and against one prime at a time. */
#include <stdlib.h>

#include "common.h"
#include "sched/mixed.h"

enum { MOST_STEPS = 70, MOST_PRIMES = 80 };

/* Of the edges that leave the root of steps `first` to `last`, whose left subtree ends at k. */
static uint64_t edges(const velu8_mixed_costs *steps, size_t first, size_t k, size_t last)
{
    uint64_t sum = 0;
    for (size_t t = first; t <= last; t++)
        sum += t <= k ? steps[t].evaluate : steps[t].multiply;
    return sum;
}

/* Costs that are alike, far apart, or so small that many tie. */
TEST(every_split_is_as_cheap_as_a_search_of_all_of_them)
{
    static uint64_t best[MOST_STEPS][MOST_STEPS];
    uint64_t seed = 6;
    for (uint32_t round = 0; round < 3 * MOST_STEPS; round++) {
        const uint32_t count = 1 + round / 3;
        velu8_mixed_costs steps[MOST_STEPS], before[MOST_STEPS + 1] = {{0}};
        for (uint32_t t = 0; t < count; t++) {
            const uint32_t bounds[] = {1000, 2u << draw(&seed, 31), 3};
            steps[t].multiply = draw(&seed, bounds[round % 3]);
            steps[t].evaluate = draw(&seed, bounds[round % 3]);
            before[t + 1] = (velu8_mixed_costs){before[t].multiply + steps[t].multiply,
                                                before[t].evaluate + steps[t].evaluate};
        }
        uint16_t *splits = velu8_mixed_splits(before, count);
        assert_non_null(splits);
        for (size_t last = 1; last < count; last++)
            for (size_t first = last; first--;) {
                uint64_t chosen = 0;
                best[first][last] = UINT64_MAX;
                for (size_t k = first; k < last; k++) {
                    const uint64_t cost =
                        best[first][k] + best[k + 1][last] + edges(steps, first, k, last);
                    best[first][last] = cost < best[first][last] ? cost : best[first][last];
                    chosen = k == splits[velu8_mixed_index(first, last)] ? cost : chosen;
                }
                assert_in_range(splits[velu8_mixed_index(first, last)], first, last - 1);
                assert_int_equal(chosen, best[first][last]);
            }
        free(splits);
    }
}

/* A chain of ascending primes, each with a run of equal steps. */
typedef struct {
    velu8_step_costs primes[MOST_PRIMES + 1]; /* the last marks the end */
    velu8_costs costs;
} chain;

/* Costs as of Velu's formulas.  Lanes evaluate several points for little more than one. */
static void make_chain(chain *c, uint64_t *seed, uint32_t primes, uint32_t longest, uint32_t ways)
{
    c->costs = (velu8_costs){c->primes,    primes,         .multiply_setup = draw(seed, 300),
                             .ways = ways, .barrier = 500, .transfer = 50};
    uint32_t ell = 3, first = 0;
    for (uint32_t k = 0; k <= primes; k++) {
        c->primes[k] = (velu8_step_costs){first, .generate = 400 * ell,
                                          .multiply = 1000 * (32 - (uint32_t)__builtin_clz(ell))};
        for (uint32_t n = 1; n <= ways; n++)
            c->primes[k].evaluate[n] = ell * (180 + 20 * n);
        first += 1 + draw(seed, longest);
        ell += 2 + 2 * draw(seed, primes > 4 ? 4 : 100);
    }
}

static velu8_shape shape_of(const chain *c, uint32_t points, uint32_t workers)
{
    return (velu8_shape){c->primes[c->costs.entries].first, .points = points, .workers = workers};
}

/* For each prime: clear the later ones from the kernel, and push the kernel with the points. */
static uint64_t one_prime_at_a_time(const chain *c, uint32_t points)
{
    uint64_t total = 0, later = 0;
    for (uint32_t k = c->costs.entries; k--;) {
        velu8_step_costs step = c->primes[k];
        const velu8_shape shape = {c->primes[k + 1].first - step.first,
                                   .points = points + (later > 0), .workers = 1};
        velu8_costs costs = c->costs;
        step.first = 0;
        costs.steps = &step;
        costs.entries = 1;
        total += cost_of(shape, &costs, VELU8_METHOD_BEST);
        total += later ? later + costs.multiply_setup : 0;
        later += (uint64_t)shape.steps * step.multiply;
    }
    return total;
}

/* Random chains of 2 to `primes` primes, with up to `longest` steps each, and more than `least` in
 * all.  Each may cost so many thousandths more than one prime at a time. */
static void compare(uint32_t primes, uint32_t longest, uint32_t least, uint32_t ways,
                    uint32_t excess)
{
    uint64_t seed = primes + longest + ways;
    for (uint32_t round = 0; round < 25; round++) {
        chain c;
        do
            make_chain(&c, &seed, 2 + draw(&seed, primes - 1), longest, ways);
        while (shape_of(&c, 0, 1).steps <= least);
        const uint32_t points = draw(&seed, 4);
        assert_in_range(cost_of(shape_of(&c, points, 1), &c.costs, VELU8_METHOD_BEST), 1,
                        one_prime_at_a_time(&c, points) * (1000 + excess) / 1000);
    }
}

/* With lanes the recurrence is not exact, and a rare chain is costlier by up to a thousandth. */
TEST(one_strategy_is_never_costlier_than_one_prime_at_a_time)
{
    const uint32_t kinds[][2] = {{3, 3}, {2, 250}, {4, 40}, {MOST_PRIMES, 1}, {20, 6}};
    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++)
        for (uint32_t ways = 1; ways <= VELU8_MAX_WAYS; ways *= 2)
            compare(kinds[k][0], kinds[k][1], 0, ways, ways > 1);
}

TEST(past_the_limit_on_steps_it_is_at_most_a_tenth_costlier)
{
    for (uint32_t ways = 1; ways <= VELU8_MAX_WAYS; ways *= 2)
        compare(3, 900, VELU8_MAX_MIXED_STEPS, ways, 100);
}

TEST(mixed_schedules_are_sound_on_both_sides_of_the_limit_on_steps)
{
    uint64_t seed = 8;
    for (uint32_t round = 0; round < 24; round++) {
        chain c;
        make_chain(&c, &seed, 2 + draw(&seed, MOST_PRIMES - 1), 3, 1u << round % 4);
        velu8_shape shape = shape_of(&c, draw(&seed, 4), 1 + draw(&seed, 4));
        shape.has_initial = round % 3 == 0;
        shape.steps = round < 6 ? VELU8_MAX_MIXED_STEPS - 2 + round : shape.steps;
        for (int method = 0; method <= VELU8_METHOD_PCS_CG; method++)
            cost_of(shape, &c.costs, (velu8_method)method);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_split_is_as_cheap_as_a_search_of_all_of_them),
        cmocka_unit_test(one_strategy_is_never_costlier_than_one_prime_at_a_time),
        cmocka_unit_test(past_the_limit_on_steps_it_is_at_most_a_tenth_costlier),
        cmocka_unit_test(mixed_schedules_are_sound_on_both_sides_of_the_limit_on_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
