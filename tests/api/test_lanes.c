/* velu8_isogeny_lanes gives what velu8_isogeny must, between projective vectors. */
#include "bench/model/model_tables.h"
#include "sage/tools/filters/fake_pool.h"
#include "tests/support/on_lanes.h"
#include "tests/support/smooth.h"

/* Every `stride`th element, from the first. */
static void *vectors_of(const uint8_t *bytes, size_t stride, bool are_curves)
{
    ratio values[VELU8_LANES];
    for (size_t k = 0; k < lane_count; k++) {
        const uint8_t *at = element(bytes, k * stride);
        values[k] = are_curves ? curve_ratio(decode(at)) : decode_x(at);
    }
    return projective(values);
}

static void check_result(const void *result, unsigned lane, ratio expected, bool failed)
{
    const ratio found = ratio_in(result, lane);
    assert_true(failed ? is_zero(found.top) && is_zero(found.bottom) : same_ratio(found, expected));
}

/* The batch has an item for each lane at least. */
static void check_lanes(const batch *b, const velu8_plan *plan, velu8_pool *pool, bool in_place)
{
    const size_t size = velu8_point_size(field), n = b->points;
    velu8_curve *curve = vectors_of(b->curves, 1, true);
    char *points = n ? buffer(n * size) : NULL;
    for (size_t k = 0; k < n; k++)
        memcpy(points + k * size, vectors_of(element(b->xs, k), n, false), size);
    velu8_curve *codomain = in_place ? curve : buffer(size);
    char *images = in_place || !n ? points : buffer(n * size);
    uint8_t *failed = in_place ? NULL : buffer(1);
    assert_int_equal(velu8_isogeny_lanes(plan, codomain, (velu8_point *)images, curve,
                                         vectors_of(b->kernels, 1, false), (velu8_point *)points,
                                         failed, pool),
                     VELU8_OK);
    assert_true(!failed || (*failed & ~ALL_LANES) == 0);
    for (unsigned lane = 0; lane < lane_count; lane++) {
        const bool fails = b->each[lane] != VELU8_OK;
        assert_true(!failed || (*failed >> lane & 1) == fails);
        const number a = fails ? small(0) : decode(element(b->codomains, lane));
        check_result(codomain, lane, curve_ratio(a), fails);
        for (size_t k = 0; k < n; k++)
            check_result(images + k * size, lane, decode_x(element(b->images, lane * n + k)),
                         fails);
    }
}

/* Eight items, of which the third and the last two fail. */
static batch with_failures(velu8_factors degree, size_t points)
{
    const batch all = make_smooth_batch(degree, points > 8 ? 2 : 3, points);
    batch b = slice(&all, 0, VELU8_LANES);
    encode(element(b.kernels, 2), random_number());
    expect_failure(&b, 2, VELU8_ERR_KERNEL_ORDER);
    encode(element(b.curves, 6), small(-2));
    expect_failure(&b, 6, VELU8_ERR_SINGULAR);
    encode_x(element(b.kernels, 7), x_infinity());
    expect_failure(&b, 7, VELU8_ERR_KERNEL_ORDER);
    return b;
}

/* Fewer lanes take the first items of such a batch, and then those that end with the seventh. */
static void check_any_lanes(const batch *b, const velu8_plan *plan, velu8_pool *pool, bool in_place)
{
    check_lanes(b, plan, pool, in_place);
    if (lane_count < VELU8_LANES) {
        const batch last = slice(b, VELU8_LANES - 1 - lane_count, lane_count);
        check_lanes(&last, plan, pool, !in_place);
    }
}

TEST_EACH_DEGREE(lanes_agree_with_bytes_and_a_failed_one_is_0_over_0)
{
    const velu8_field *own = field;
    for (size_t points = 0; points <= 3; points += 3) {
        const batch b = with_failures(degree, points);
        for (int modelled = 0; modelled < 2; modelled++) {
            field = modelled ? model_field_of(own) : own;
            velu8_plan *plan = make_smooth_plan(degree, points, 1);
            check_batch(&b, plan, NULL);
            check_lanes(&b, plan, NULL, false);
            check_lanes(&b, plan, NULL, true);
            velu8_plan_destroy(plan);
        }
        field = own;
    }
}

TEST(fewer_lanes_change_nothing_in_a_plan_for_bytes)
{
    choose_field("p434", 2);
    velu8_plan *eight, *one;
    assert_int_equal(velu8_plan_create(&eight, field, 3, 2, 1000, 1), VELU8_OK);
    choose_lanes(1);
    assert_int_equal(velu8_plan_create(&one, field, 3, 2, 1000, 1), VELU8_OK);
    assert_int_equal(one->block, eight->block);
    assert_memory_equal(one->cost, eight->cost, sizeof one->cost);
    velu8_plan_destroy(eight);
    velu8_plan_destroy(one);
}

TEST_EACH_KIND(a_plan_for_one_prime_runs_on_lanes)
{
    const batch all = make_batch(ell, e, 3, 1), b = slice(&all, 0, VELU8_LANES);
    velu8_plan *plan = make_plan(&b, 1);
    check_lanes(&b, plan, NULL, false);
    velu8_plan_destroy(plan);
}

TEST(degrees_1_and_2_run_on_any_lanes_whatever_the_pool)
{
    choose_field("p434", 2);
    for (uint32_t e = 0; e < 2; e++) {
        const batch all = make_batch(2, e, 3, 1), b = slice(&all, 0, VELU8_LANES);
        for (unsigned lanes = 1; lanes <= VELU8_LANES; lanes *= 2) {
            choose_lanes(lanes);
            fake_pool fake = make_fake_pool(3);
            velu8_plan *plan = make_plan(&b, 3);
            check_lanes(&b, plan, &fake.pool, false);
            velu8_plan_destroy(plan);
        }
    }
}

TEST(a_lane_without_a_model_fails)
{
    choose_field("csidh512", 1);
    const velu8_factors degree = FACTORS({2, 1}, {3, 1});
    const batch b = with_failures(degree, 1);
    assert_int_equal(b.each[0], VELU8_ERR_NO_MODEL);
    velu8_plan *plan = make_smooth_plan(degree, 1, 1);
    check_lanes(&b, plan, NULL, false);
    velu8_plan_destroy(plan);
}

static void check_team(const batch *b, velu8_factors degree, unsigned threads)
{
    velu8_plan *plan = make_smooth_plan(degree, b->points, threads);
    check_batch(b, plan, NULL);
    check_any_lanes(b, plan, NULL, false);
    /* One thread seems slow, so that the team takes even a short chain. */
    for (int layout = 0; layout < VELU8_LAYOUTS; layout++)
        plan->alone[layout].shift += 10;
    for (unsigned way = 0; way < 3; way++) {
        fake_pool fake = make_fake_pool(threads);
        fake.backwards = way == 1;
        fake.granted = way == 2 ? threads / 2 : threads;
        check_any_lanes(b, plan, &fake.pool, way == 1);
        assert_true(way == 2 || fake.largest > 1);
    }
    velu8_plan_destroy(plan);
}

TEST_EACH_DEGREE(neither_a_team_nor_the_number_of_lanes_changes_a_lane)
{
    const batch b = with_failures(degree, 3);
    if (!short_run)
        check_team(&b, degree, 5);
    for (unsigned lanes = 1; lanes <= VELU8_LANES; lanes *= 2) {
        choose_lanes(lanes);
        check_team(&b, degree, 2);
    }
}

LONG_TEST(points_may_fill_several_blocks_alone_or_on_threads)
{
    choose_field("p434", 1);
    const velu8_factors degree = FACTORS({2, 4}, {3, 2});
    const batch b = with_failures(degree, VELU8_MAX_CHAIN_POINTS + 1);
    velu8_plan *plan = make_smooth_plan(degree, b.points, 2);
    assert_true(b.points % plan->block != 0);
    check_lanes(&b, plan, NULL, true);
    fake_pool fake = make_fake_pool(2);
    fake.backwards = true;
    check_lanes(&b, plan, &fake.pool, true);
    assert_int_equal(fake.largest, 2);
    velu8_pool *pool;
    assert_int_equal(velu8_pool_start(&pool, 2), VELU8_OK);
    check_lanes(&b, plan, pool, false);
    velu8_pool_destroy(pool);
    velu8_plan_destroy(plan);
}
