/* Every method passes the checker, and the costs are those that the papers lead one to expect. */
#include "common.h"

enum { METHODS = VELU8_METHOD_PCS_CG + 1 };

static velu8_shape random_shape(uint64_t *seed)
{
    velu8_shape shape = {0};
    shape.has_initial = draw(seed, 2);
    shape.steps = 1 + shape.has_initial + draw(seed, draw(seed, 4) ? 40 : 400);
    shape.discard_pivots = !draw(seed, 4);
    shape.points = draw(seed, draw(seed, 10) ? 5 : VELU8_MAX_CHAIN_POINTS + 1);
    shape.source = (velu8_kernel_source)draw(seed, 3);
    shape.workers = 1 + draw(seed, draw(seed, 2) ? 4 : VELU8_MAX_WORKERS);
    return shape;
}

/* Mostly plausible, sometimes zero or huge. */
static uint32_t random_cost(uint64_t *seed)
{
    uint32_t kind = draw(seed, 16);
    return kind == 0 ? 0 : draw(seed, kind == 1 ? UINT32_MAX : 20000);
}

/* Every other chain has steps of several costs.  They last until the next call. */
static velu8_costs random_costs(uint64_t *seed)
{
    static velu8_step_costs steps[20];
    velu8_costs costs = {.steps = steps,
                         .ways = draw(seed, 3) ? 1 + draw(seed, VELU8_MAX_WAYS) : 1};
    costs.entries = draw(seed, 2) ? 1 : 1 + draw(seed, sizeof steps / sizeof *steps);
    costs.multiply_setup = random_cost(seed) / 8;
    costs.ladder = random_cost(seed);
    costs.barrier = random_cost(seed) / 8;
    costs.transfer = random_cost(seed) / 16;
    bool rising = draw(seed, 4);
    for (velu8_step_costs *step = steps; step < steps + costs.entries; step++) {
        step->first = step == steps ? 0 : step[-1].first + 1 + draw(seed, 8);
        step->multiply = random_cost(seed);
        step->generate = random_cost(seed);
        for (uint32_t n = 1; n <= costs.ways; n++)
            step->evaluate[n] = random_cost(seed) / 8 + (rising ? step->evaluate[n - 1] : 0);
    }
    return costs;
}

TEST(random_schedules_are_sound)
{
    uint64_t seed = 1;
    for (int i = 0; i < 400; i++) {
        velu8_shape shape = random_shape(&seed);
        velu8_costs costs = random_costs(&seed);
        for (int method = 0; method < METHODS; method++)
            cost_of(shape, &costs, (velu8_method)method);
    }
}

TEST(the_shortest_chains_are_sound_in_every_form)
{
    for (uint32_t i = 0; i < 4 * 3 * 3 * 2 * 3 * METHODS; i++) {
        velu8_shape shape = {.steps = 1 + i % 4 + (i / 4 % 3 > 0),
                             .has_initial = i / 4 % 3 > 0,
                             .discard_pivots = i / 4 % 3 > 1,
                             .source = (velu8_kernel_source)(i / 12 % 3),
                             .points = i / 36 % 2 * 3,
                             .workers = 1 + i / 72 % 3};
        cost_of(shape, &scalar_costs, (velu8_method)(i / 216));
        cost_of(shape, &paper_costs, (velu8_method)(i / 216));
    }
}

TEST(long_chains_are_sound_and_fit_their_storage)
{
    velu8_costs free_evaluation = scalar_costs; /* would like a pivot for every step */
    free_evaluation.steps = &(velu8_step_costs){.multiply = scalar_step.multiply};
    for (uint32_t workers = 1; workers <= 2; workers++) {
        velu8_shape shape = {20000, true, 3, VELU8_KERNEL_FIXED, workers, false};
        for (int method = 0; method < METHODS; method++)
            cost_of(shape, &paper_costs, (velu8_method)method);
        shape.steps = 1000;
        for (int method = 0; method < METHODS; method++)
            cost_of(shape, &free_evaluation, (velu8_method)method);
    }
    cost_of(
        (velu8_shape){
            .steps = VELU8_MAX_CHAIN_STEPS, .has_initial = true, .points = 1, .workers = 2},
        &paper_costs, VELU8_METHOD_BEST);
}

TEST(shapes_out_of_range_are_refused)
{
    const velu8_shape shapes[] = {{.steps = 0, .workers = 1},
                                  {.steps = VELU8_MAX_CHAIN_STEPS + 1, .workers = 1},
                                  {.steps = 1, .workers = 0},
                                  {.steps = 1, .has_initial = true, .workers = 1},
                                  {.steps = 1, .workers = VELU8_MAX_WORKERS + 1},
                                  {.steps = 1, .workers = 1, .points = VELU8_MAX_CHAIN_POINTS + 1}};
    velu8_schedule schedule;
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        assert_false(velu8_schedule_make(&schedule, &shapes[i], &paper_costs, VELU8_METHOD_BEST));
        assert_null(schedule.ops);
    }
    assert_false(velu8_schedule_make(&schedule, &(velu8_shape){.steps = 1, .workers = 1},
                                     &(velu8_costs){&paper_step, 1, .ways = 0}, VELU8_METHOD_BEST));
    assert_false(velu8_schedule_make(&schedule, &(velu8_shape){.steps = 1, .workers = 1},
                                     &(velu8_costs){&paper_step, 0, .ways = 1}, VELU8_METHOD_BEST));
}

TEST(planning_is_deterministic)
{
    velu8_shape shape = {239, false, 3, VELU8_KERNEL_FIXED, 3, false};
    velu8_schedule a = checked(shape, &scalar_costs, VELU8_METHOD_BEST);
    velu8_schedule b = checked(shape, &scalar_costs, VELU8_METHOD_BEST);
    assert_memory_equal(a.first, b.first, sizeof a.first);
    for (uint32_t i = 0; i < a.first[shape.workers]; i++) {
        const velu8_op *x = &a.ops[i], *y = &b.ops[i];
        assert_true(x->kind == y->kind && x->curve == y->curve && x->times == y->times);
        assert_memory_equal(x->points, y->points, sizeof x->points);
    }
    velu8_schedule_free(&a);
    velu8_schedule_free(&b);
}

TEST(modified_pcp_has_the_known_costs)
{
    const uint64_t known[] = {5314100, 4309500, 3842400, 3569800};
    for (uint32_t workers = 1; workers <= 4; workers++)
        assert_int_equal(cost_of((velu8_shape){.steps = 186, .workers = workers}, &paper_costs,
                                 VELU8_METHOD_MODIFIED_PCP),
                         known[workers - 1]);
}

TEST(pcs_is_within_two_percent_of_the_paper_or_below)
{
    const uint64_t paper[] = {4060000, 3660000, 3390000};
    const velu8_method methods[] = {VELU8_METHOD_PCS_HU, VELU8_METHOD_PCS_CG, VELU8_METHOD_BEST};
    for (uint32_t i = 0; i < 9; i++)
        assert_in_range(cost_of((velu8_shape){.steps = 186, .workers = 2 + i % 3}, &paper_costs,
                                methods[i / 3]),
                        0, paper[i % 3] * 102 / 100);
}

TEST(more_workers_are_never_worse_than_one)
{
    uint64_t seed = 2;
    for (int i = 0; i < 100; i++) {
        velu8_shape shape = random_shape(&seed), alone = shape;
        velu8_costs costs = random_costs(&seed);
        costs.barrier = draw(&seed, 100000);
        alone.workers = 1;
        assert_in_range(cost_of(shape, &costs, VELU8_METHOD_BEST), 0,
                        cost_of(alone, &costs, VELU8_METHOD_BEST));
    }
}

TEST(two_workers_share_a_key_generation_well)
{
    velu8_shape shape = {239, false, 3, VELU8_KERNEL_FIXED, 1, false};
    uint64_t alone = cost_of(shape, &scalar_costs, VELU8_METHOD_BEST);
    shape.workers = 2;
    assert_in_range(cost_of(shape, &scalar_costs, VELU8_METHOD_BEST), 0, alone * 10 / 18);
}

TEST(a_fixed_basis_hides_much_of_the_ladder)
{
    const velu8_method methods[] = {VELU8_METHOD_PCS_HU, VELU8_METHOD_PCS_CG, VELU8_METHOD_BEST};
    for (uint32_t i = 0; i < 9; i++) {
        velu8_shape shape = {239, false, 3, VELU8_KERNEL_LADDER, 2 + i % 3, false};
        uint64_t serial = cost_of(shape, &scalar_costs, methods[i / 3]);
        shape.source = VELU8_KERNEL_FIXED;
        assert_in_range(cost_of(shape, &scalar_costs, methods[i / 3]), 0,
                        serial - shape.steps * scalar_costs.ladder / 2);
    }
}

/* As the odd-power paper counts it: a descent is traded for one evaluation of each pivot. */
TEST(keeping_pivots_across_an_initial_step_saves_a_descent)
{
    velu8_shape shape = {.steps = 153, .has_initial = true, .points = 3, .workers = 1};
    velu8_schedule kept = checked(shape, &scalar_costs, VELU8_METHOD_OPTIMAL);
    uint64_t pivots = 0;
    while (kept.ops[pivots].kind == VELU8_OP_MULTIPLY)
        pivots++;
    shape.discard_pivots = true;
    assert_int_equal(cost_of(shape, &scalar_costs, VELU8_METHOD_OPTIMAL) - kept.cost[1],
                     151 * (uint64_t)scalar_step.multiply - pivots * scalar_step.evaluate[1]);
    velu8_schedule_free(&kept);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_schedules_are_sound),
        cmocka_unit_test(the_shortest_chains_are_sound_in_every_form),
        cmocka_unit_test(long_chains_are_sound_and_fit_their_storage),
        cmocka_unit_test(shapes_out_of_range_are_refused),
        cmocka_unit_test(planning_is_deterministic),
        cmocka_unit_test(modified_pcp_has_the_known_costs),
        cmocka_unit_test(pcs_is_within_two_percent_of_the_paper_or_below),
        cmocka_unit_test(more_workers_are_never_worse_than_one),
        cmocka_unit_test(two_workers_share_a_key_generation_well),
        cmocka_unit_test(a_fixed_basis_hides_much_of_the_ladder),
        cmocka_unit_test(keeping_pivots_across_an_initial_step_saves_a_descent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
