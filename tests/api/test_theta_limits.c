/* The stack and the heap of a theta chain, and its failed allocations. */
#include "c/theta/plan.h"
#include "sage/tools/filters/fake_pool.h"
#include "tests/support/heap.h"
#include "tests/support/theta.h"

#define STACK_LIMIT ((size_t)64 << 10) /* up to 1,024 bits */
#define HEAP_LIMIT ((size_t)(field->prime->bits <= 1024 ? 1 : 2) << 20)

TEST(a_plan_survives_each_failed_allocation)
{
    choose_field(THETA_PRIME, 2);
    size_t failures = 0;
    for (bool failed = true; failed; failures += failed) {
        velu8_theta_plan *plan = buffer(1);
        watch_heap(failures + 1);
        const velu8_status status = velu8_theta_plan_create(&plan, field, THETA_N, 3);
        failed = heap.calls > failures;
        heap.failing_call = 0;
        assert_int_equal(status, failed ? VELU8_ERR_MEMORY : VELU8_OK);
        assert_int_equal(plan == NULL, failed);
        velu8_theta_plan_destroy(plan);
        assert_int_equal(heap.live, 0);
    }
    assert_true(failures > 1);
}

TEST(a_call_without_memory_writes_nothing_and_recovers)
{
    choose_field(THETA_PRIME, 2);
    const theta_batch b = make_theta_batch(VELU8_LANES + 1, 3), found = theta_outputs(&b);
    velu8_theta_plan *plan;
    assert_int_equal(velu8_theta_plan_create(&plan, field, THETA_N, b.points), VELU8_OK);
    size_t failures = 0;
    for (bool failed = true; failed; failures += failed) {
        watch_heap(failures + 1);
        const velu8_status status = run_theta(&found, plan, NULL);
        failed = heap.calls > failures;
        heap.failing_call = 0;
        assert_int_equal(status, failed ? VELU8_ERR_MEMORY : VELU8_OK);
        assert_int_equal(heap.live, 0);
        for (unsigned k = CODOMAINS; k <= IMAGES; k++)
            assert_int_equal(is_filled(found.arrays[k], b.count * b.sizes[k], UNTOUCHED), failed);
    }
    assert_true(failures > 0 && same_theta_results(&found, &b));
    velu8_theta_plan_destroy(plan);
}

/* What the measured functions work on. */
static struct {
    uint32_t n;
    theta_batch b;
    velu8_theta_plan *plan;
} job;

static void do_nothing(void) {}

static void call_plan(void)
{
    assert_int_equal(velu8_theta_plan_create(&job.plan, field, job.n, job.b.points), VELU8_OK);
}

/* The generators are (0, 0) on y^2 = x^3 + x.  A chain takes the same path for any input. */
static void call_isogeny(void)
{
    assert_int_equal(run_theta(&job.b, job.plan, NULL), VELU8_ERR_KERNEL_ORDER);
}

static void check_stack(void (*function)(void))
{
    const size_t used = stack_used(function) - stack_used(do_nothing);
    assert_in_range(used, 1, velu8_stack_bytes(field));
    assert_true(used <= STACK_LIMIT || field->prime->bits > 1024);
}

/* The plan has a schedule for each way, and gets the limit for each. */
static void check_limits(uint32_t n, size_t count, size_t points)
{
    job.n = n;
    job.b = allocate_theta_batch(count, points);
    watch_heap(0);
    check_stack(call_plan);
    const long plan = heap.live;
    size_t ways = 0;
    for (unsigned layout = 0; layout < VELU8_LAYOUTS; layout++) {
        if (!force_theta_way(job.plan, layout))
            continue;
        ways++;
        heap.peak = plan;
        check_stack(call_isogeny);
        assert_in_range(heap.peak - plan, 1, HEAP_LIMIT);
    }
    velu8_theta_plan_destroy(job.plan);
    assert_in_range(plan, 1, ways * HEAP_LIMIT);
    assert_int_equal(heap.live, 0);
}

static size_t points_in_a_block(uint32_t n)
{
    job.n = n;
    job.b.points = (size_t)1 << 30;
    call_plan();
    const size_t points = (size_t)2 * job.plan->slots;
    velu8_theta_plan_destroy(job.plan);
    return points;
}

FIELD_TEST(a_chain_keeps_to_its_stack_and_heap_whatever_its_length_count_and_points)
{
    if (field_degree != 2 || !field->table->theta)
        return;
    for (uint32_t n = short_run ? 9 : (uint32_t)field->prime->bits - 1; n >= 3; n /= 8)
        check_limits(n, 1, points_in_a_block(n));
    assert_true(points_in_a_block((uint32_t)field->prime->bits - 1) >= 4);
    check_limits(3, 1, 4 * points_in_a_block(3) + 1);
    check_limits(3, 2 * VELU8_LANES + 1, 1);
}
