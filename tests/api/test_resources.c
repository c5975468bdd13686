/* Making plans, pools and sets while one allocation fails after another, until a call has needed
 * fewer.  constant_time/resources.c does the same to the calls that take data. */
#include "tests/support/chain.h"
#include "tests/support/heap.h"
#include "tests/support/kem.h"
#include "tests/support/smooth.h"

/* With no factors, the degree is that of the batch. */
static void starve_plan(batch b, velu8_factors degree)
{
    size_t failures = 0;
    for (bool failed = true; failed; failures += failed) {
        velu8_plan *plan = (velu8_plan *)&b;
        watch_heap(failures + 1);
        velu8_status status =
            degree.count
                ? velu8_plan_create_smooth(&plan, field, degree.at, degree.count, b.points, 2)
                : velu8_plan_create(&plan, field, b.ell, b.e, b.points, 2);
        failed = heap.calls > failures;
        heap.failing_call = 0;
        assert_int_equal(status, failed ? VELU8_ERR_MEMORY : VELU8_OK);
        if (failed)
            assert_null(plan);
        else
            check_batch(&b, plan, NULL);
        velu8_plan_destroy(plan);
        assert_int_equal(heap.live, 0);
    }
    assert_true(failures > 0);
}

LONG_TEST(a_plan_for_square_root_velu_survives_each_failed_allocation)
{
    choose_field("csidh512", 1);
    starve_plan(make_batch(587, 1, 1, 2), (velu8_factors){0});
}

LONG_TEST(a_plan_of_mixed_degree_survives_each_failed_allocation)
{
    choose_field("csidh512", 1);
    const velu8_factors degree = FACTORS({2, 2}, {3, 1}, {5, 1}, {151, 1});
    starve_plan(make_smooth_batch(degree, 1, 1), degree);
}

TEST(a_torsion_object_survives_each_failed_allocation)
{
    choose_field("p434", 2);
    const velu8_factors order = FACTORS({3, 137}, {2, 216});
    size_t failures = 0;
    for (bool failed = true; failed; failures += failed) {
        velu8_torsion *torsion = buffer(1);
        watch_heap(failures + 1);
        const velu8_status status = velu8_torsion_create(&torsion, field, order.at, order.count);
        failed = heap.calls > failures;
        heap.failing_call = 0;
        assert_int_equal(status, failed ? VELU8_ERR_MEMORY : VELU8_OK);
        assert_int_equal(torsion == NULL, failed);
        velu8_torsion_destroy(torsion);
        assert_int_equal(heap.live, 0);
    }
    assert_true(failures > 0);
}

/* No other test finds this set, which is made once. */
LONG_TEST(a_csidh_set_takes_no_heap)
{
    choose_field("csidh512", 1);
    const velu8_csidh *set;
    watch_heap(1);
    assert_int_equal(velu8_csidh_find(&set, "csidh512"), VELU8_OK);
    assert_int_equal(heap.calls, 0);
    watch_heap(0);
}

TEST(a_plan_or_pool_survives_each_failed_allocation)
{
    choose_field("p434", 2);
    starve_plan(make_batch(2, 9, 1, 3), (velu8_factors){0});

    velu8_pool *pool = buffer(1);
    watch_heap(1);
    assert_int_equal(velu8_pool_create(&pool, 2), VELU8_ERR_MEMORY);
    assert_null(pool);
    watch_heap(0);
}

/* A set makes its plans in its first call. */
static void starve_sike(const char *set)
{
    exchange x = make_exchange(set, 1);
    size_t failures = 0;
    for (bool failed = true; failed; failures += failed) {
        watch_heap(failures + 1);
        const velu8_status status = run_keygen(&x, NULL);
        failed = heap.calls > failures;
        assert_int_equal(status, failed ? VELU8_ERR_MEMORY : VELU8_OK);
        assert_int_equal(is_filled(x.pk.bytes, x.pk.size, UNTOUCHED), failed);
        assert_int_equal(is_filled(x.sk.bytes, x.sk.size, UNTOUCHED), failed);
    }
    assert_true(failures > 1);
    watch_heap(0);
    run_exchange(&x, NULL);
    assert_int_equal(heap.live, 0);
}

LONG_TEST(sike_without_memory_for_its_plans_writes_nothing_and_recovers)
{
    starve_sike("SIKEp434");
    starve_sike("SIKEp434_compressed");
}
