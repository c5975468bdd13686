/* Planted faults.  Each breaks a sound schedule in one way, which the checker must name. */
#include "common.h"

static const velu8_shape shape = {
    .steps = 41, .has_initial = true, .points = 2, .source = VELU8_KERNEL_FIXED, .workers = 2};

static velu8_op *last_of(velu8_schedule *s, uint32_t worker, velu8_op_kind kind)
{
    uint32_t i = s->first[worker + 1] - 1;
    for (; s->ops[i].kind != kind; i--)
        assert_true(i > s->first[worker]);
    return &s->ops[i];
}

static velu8_op *initial_step(velu8_schedule *s)
{
    velu8_op *op = s->ops;
    while (op->kind != VELU8_OP_GENERATE)
        op++;
    return op;
}

static void drop(velu8_schedule *s, uint32_t worker, velu8_op *op)
{
    for (; op + 1 < s->ops + s->first[VELU8_MAX_WORKERS]; op++)
        op[0] = op[1];
    for (uint32_t w = worker + 1; w <= VELU8_MAX_WORKERS; w++)
        s->first[w]--;
}

static void drop_first_barrier(velu8_schedule *s)
{
    for (uint32_t w = 0; w < shape.workers; w++) {
        velu8_op *op = &s->ops[s->first[w]];
        while (op->kind != VELU8_OP_BARRIER)
            op++;
        drop(s, w, op);
    }
}

#define PLANT(expected, ...)                                                                       \
    do {                                                                                           \
        velu8_schedule s = checked(shape, &scalar_costs, VELU8_METHOD_BEST);                       \
        __VA_ARGS__;                                                                               \
        assert_int_equal(check_schedule(&s, &scalar_costs), expected);                             \
        velu8_schedule_free(&s);                                                                   \
    } while (0)

TEST(indices_out_of_range_are_caught)
{
    PLANT(FAULT_MALFORMED, last_of(&s, 0, VELU8_OP_MULTIPLY)->points[0] = (uint16_t)s.point_slots);
    PLANT(FAULT_MALFORMED, s.curve_slots--);
    PLANT(FAULT_MALFORMED, last_of(&s, 1, VELU8_OP_EVALUATE)->count = 2);
    PLANT(FAULT_MALFORMED, initial_step(&s)->codomain = 0);
    PLANT(FAULT_STORAGE, s.point_slots += 2 * VELU8_STORAGE_PER_WORKER);
}

TEST(missing_barriers_are_caught)
{
    PLANT(FAULT_BARRIERS, s.first[2] = s.first[1] + 1); /* worker 1 leaves after its ladder */
    PLANT(FAULT_UNDEFINED, drop_first_barrier(&s));

    /* Here the checker's own order, worker 0 first, still gives the right values. */
    velu8_schedule per_curve = checked(shape, &scalar_costs, VELU8_METHOD_PCP);
    drop_first_barrier(&per_curve);
    assert_int_equal(check_schedule(&per_curve, &scalar_costs), FAULT_RACE);
    velu8_schedule_free(&per_curve);
}

TEST(a_slot_shared_within_a_round_is_caught)
{
    PLANT(FAULT_RACE,
          last_of(&s, 1, VELU8_OP_LADDER)->points[0] = last_of(&s, 0, VELU8_OP_LADDER)->points[0]);
}

TEST(use_before_computation_is_caught)
{
    PLANT(FAULT_UNDEFINED, drop(&s, 1, last_of(&s, 1, VELU8_OP_LADDER)));
    PLANT(FAULT_CURVE, drop(&s, 1, &s.ops[s.first[1] + 2]));
    PLANT(FAULT_CURVE, initial_step(&s)[1].curve = 0);
}

TEST(wrong_kernels_are_caught)
{
    PLANT(FAULT_ORDER, last_of(&s, 0, VELU8_OP_MULTIPLY)->times++);
    PLANT(FAULT_ORDER, initial_step(&s)->points[0] = 0);
    PLANT(FAULT_STEP, initial_step(&s)->step = 1);
    PLANT(FAULT_STEP, last_of(&s, 0, VELU8_OP_MULTIPLY)->step++);
    PLANT(FAULT_STEP, last_of(&s, 1, VELU8_OP_EVALUATE)->step++);
    PLANT(FAULT_LADDER, s.shape.source = VELU8_KERNEL_LADDER);
    PLANT(FAULT_LADDER, last_of(&s, 1, VELU8_OP_LADDER)->times = 1);
}

TEST(wrong_results_are_caught)
{
    PLANT(FAULT_RESULT, drop(&s, 1, last_of(&s, 1, VELU8_OP_EVALUATE)));
    PLANT(FAULT_RESULT, s.codomain = (s.codomain + 1) % s.curve_slots);
}

TEST(wrong_costs_are_caught)
{
    PLANT(FAULT_COST, s.cost[1]--);
    PLANT(FAULT_COST, s.cost[2] += scalar_costs.transfer);
    PLANT(FAULT_COST, s.cost[VELU8_MAX_WORKERS]--);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(indices_out_of_range_are_caught),
        cmocka_unit_test(missing_barriers_are_caught),
        cmocka_unit_test(a_slot_shared_within_a_round_is_caught),
        cmocka_unit_test(use_before_computation_is_caught),
        cmocka_unit_test(wrong_kernels_are_caught),
        cmocka_unit_test(wrong_results_are_caught),
        cmocka_unit_test(wrong_costs_are_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
