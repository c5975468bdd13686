/* The rules of <velu8/theta.h> that no vector states.  test_theta_limits.c watches the memory. */
#include "bench/model/model_tables.h"
#include "c/theta/plan.h"
#include "sage/tools/filters/fake_pool.h"
#include "tests/support/theta.h"

static velu8_theta_plan *plan_for(size_t points)
{
    velu8_theta_plan *plan;
    assert_int_equal(velu8_theta_plan_create(&plan, field, THETA_N, points), VELU8_OK);
    return plan;
}

static void check(const theta_batch *b, const velu8_theta_plan *plan, velu8_pool *pool)
{
    velu8_status first = VELU8_OK;
    for (size_t item = b->count; item--;)
        first = b->each[item] ? b->each[item] : first;
    const theta_batch found = theta_outputs(b);
    assert_int_equal(run_theta(&found, plan, pool), first);
    assert_memory_equal(found.each, b->each, b->count * sizeof *b->each);
    assert_true(same_theta_results(&found, b));
}

static void check_every_way(const theta_batch *b)
{
    velu8_theta_plan *plan = plan_for(b->points);
    check(b, plan, NULL);
    assert_non_null(plan->ways[VELU8_SCALAR].home);
    for (unsigned layout = 0; layout < VELU8_LAYOUTS; layout++)
        if (force_theta_way(plan, layout))
            check(b, plan, NULL);
    velu8_theta_plan_destroy(plan);
}

/* ---- Plans */

static void check_plan(const velu8_field *f, uint32_t n, size_t points, velu8_status status)
{
    velu8_theta_plan *plan = buffer(1);
    assert_int_equal(velu8_theta_plan_create(&plan, f, n, points), status);
    assert_int_equal(plan == NULL, status != VELU8_OK);
    velu8_theta_plan_destroy(plan);
}

FIELD_TEST(a_plan_needs_fp2_a_fitting_prime_and_a_degree_of_at_most_p_plus_1)
{
    mpz_t order;
    mpz_init(order);
    mpz_add_ui(order, modulus, 1);
    const uint32_t longest = (uint32_t)mpz_sizeinbase(order, 2) - 1;
    const bool fits = mpz_divisible_2exp_p(order, 8) && mpz_sizeinbase(modulus, 2) <= 2048;
    mpz_clear(order);
    const velu8_status fault = field_degree == 1 ? VELU8_ERR_NEEDS_FP2
                               : fits            ? VELU8_OK
                                                 : VELU8_ERR_NO_THETA;
    check_plan(field, 3, 0, fault);
    check_plan(field, longest, 1, fault);
    check_plan(field, longest + 1, 1, fault ? fault : VELU8_ERR_HASSE);
    check_plan(field, UINT32_MAX, 1, fault ? fault : VELU8_ERR_HASSE);
}

TEST(a_prime_with_little_even_torsion_has_no_theta_kernels)
{
    choose_field("csidh512", 2);
    check_plan(field, 3, 0, VELU8_ERR_NO_THETA);
}

TEST(a_plan_refuses_bad_arguments)
{
    choose_field(THETA_PRIME, 2);
    assert_int_equal(velu8_theta_plan_create(NULL, field, 3, 0), VELU8_ERR_ARGUMENT);
    check_plan(NULL, 3, 0, VELU8_ERR_ARGUMENT);
    for (uint32_t n = 0; n < 3; n++)
        check_plan(field, n, 0, VELU8_ERR_ARGUMENT);
    check_plan(field, 3, SIZE_MAX, VELU8_ERR_ARGUMENT);
    check_plan(field, 3, SIZE_MAX / (4 * element_bytes) + 1, VELU8_ERR_ARGUMENT);
}

/* ---- Calls */

TEST(a_call_refuses_a_missing_array_or_an_overflowing_count_and_writes_nothing)
{
    choose_field(THETA_PRIME, 2);
    const theta_batch b = make_theta_batch(1, 1), found = theta_outputs(&b);
    velu8_theta_plan *plan = plan_for(1);
    assert_int_equal(run_theta(&found, NULL, NULL), VELU8_ERR_ARGUMENT);
    for (unsigned array = 0; array < THETA_ARRAYS; array++) {
        theta_batch lacking = found;
        lacking.arrays[array] = NULL;
        assert_int_equal(run_theta(&lacking, plan, NULL), VELU8_ERR_ARGUMENT);
    }
    theta_batch huge = found;
    huge.count = SIZE_MAX / b.sizes[GENERATORS] + 1;
    assert_int_equal(run_theta(&huge, plan, NULL), VELU8_ERR_ARGUMENT);
    assert_int_equal(run_theta(&(theta_batch){0}, plan, NULL), VELU8_OK);
    for (unsigned array = CODOMAINS; array <= IMAGES; array++)
        assert_true(is_filled(found.arrays[array], b.sizes[array], UNTOUCHED));
    velu8_theta_plan_destroy(plan);
}

TEST(a_call_without_points_needs_no_arrays_for_them_and_no_statuses)
{
    choose_field(THETA_PRIME, 2);
    const theta_batch b = make_theta_batch(3, 0);
    uint8_t *codomains = buffer(b.count * b.sizes[CODOMAINS]);
    velu8_theta_plan *plan = plan_for(0);
    assert_int_equal(velu8_theta_isogeny(plan, b.count, codomains, NULL, b.arrays[PRODUCTS],
                                         b.arrays[GENERATORS], NULL, NULL, NULL),
                     VELU8_OK);
    assert_memory_equal(codomains, b.arrays[CODOMAINS], b.count * b.sizes[CODOMAINS]);
    velu8_theta_plan_destroy(plan);
}

TEST(every_way_of_a_plan_serves_every_count)
{
    choose_field(THETA_PRIME, 2);
    for (size_t count = 1; count <= VELU8_LANES + 1; count += short_run ? 4 : 1) {
        const theta_batch b = make_theta_batch(count, count % 4);
        check_every_way(&b);
    }
}

TEST(the_ways_of_avx512_give_the_same_on_its_model)
{
    choose_field(THETA_PRIME, 2);
    field = model_field_of(field);
    const theta_batch b = make_theta_batch(VELU8_LANES + 1, 3);
    check_every_way(&b);
}

TEST(a_pool_shares_out_the_items)
{
    choose_field(THETA_PRIME, 2);
    const theta_batch b = make_theta_batch(2 * VELU8_LANES + 3, 1);
    velu8_theta_plan *plan = plan_for(b.points);
    fake_pool pool = make_fake_pool(3);
    for (unsigned order = 0; order < 2; order++) {
        pool.backwards = order;
        check(&b, plan, &pool.pool);
    }
    assert_int_equal(pool.largest, 3);
    velu8_theta_plan_destroy(plan);
}

/* ---- Bad items */

enum { FAULTS = 8 };

/* A fault in a point is in the last one. */
static void damage(const theta_batch *b, size_t item, unsigned fault)
{
    uint8_t *product = theta_item(b, PRODUCTS, item), *t1 = theta_item(b, GENERATORS, item),
            *t2 = element(t1, 4), *last = element(theta_item(b, PUSHED, item), 4 * b->points - 4);
    velu8_status status = VELU8_ERR_RANGE;
    switch (fault) {
    case 0:
        spoil(element(product, item % 2), (unsigned)item);
        break;
    case 1:
        spoil(element(t1, item % 8), (unsigned)item);
        break;
    case 2:
        spoil(element(last, item % 4), (unsigned)item);
        break;
    case 3:
        encode(element(product, item % 2), small(item & 2 ? 2 : -2));
        status = VELU8_ERR_SINGULAR;
        break;
    case 4:
        encode(element(last, 3), times(2, decode(element(last, 3))));
        status = VELU8_ERR_OFF_CURVE;
        break;
    case 5:
        memcpy(t2, t1, 4 * element_bytes);
        status = VELU8_ERR_KERNEL_ORDER;
        break;
    case 6: /* the pairings on the two curves, which were inverse, become equal */
        encode(element(t2, 1), neg(decode(element(t2, 1))));
        status = VELU8_ERR_NOT_ISOTROPIC;
        break;
    default: /* T1 keeps its first half, and T2 its second */
        memset(element(t1, 2), 0xff, 4 * element_bytes);
        status = VELU8_ERR_NO_GLUING;
    }
    expect_theta_failure(b, item, status);
}

TEST(a_bad_item_fails_alone)
{
    choose_field(THETA_PRIME, 2);
    for (unsigned fault = 0; fault < FAULTS; fault++) {
        for (size_t item = fault % 3; item <= VELU8_LANES; item += short_run ? VELU8_LANES : 3) {
            const theta_batch b = make_theta_batch(VELU8_LANES + 1, 3);
            damage(&b, item, fault);
            check_every_way(&b);
        }
    }
}

TEST(each_bad_item_has_its_own_status_and_the_call_returns_the_first)
{
    choose_field(THETA_PRIME, 2);
    const theta_batch b = make_theta_batch(FAULTS + 2, 1);
    for (unsigned fault = 0; fault < FAULTS; fault++)
        damage(&b, FAULTS - fault, fault);
    check_every_way(&b);
}

/* ---- Blocks of points */

static size_t points_in_a_block(void)
{
    velu8_theta_plan *plan = plan_for((size_t)1 << 30);
    const size_t points = (size_t)2 * plan->slots;
    velu8_theta_plan_destroy(plan);
    return points;
}

TEST(more_points_than_a_block_holds_are_all_pushed)
{
    choose_field(THETA_PRIME, 2);
    const size_t block = points_in_a_block(),
                 counts[] = {block + 1, block - 1, block, block + 2, 2 * block + 1, 3 * block};
    for (size_t k = 0; k < (short_run ? 1 : LENGTH(counts)); k++) {
        const theta_batch b = make_theta_batch(2, counts[k]);
        check_every_way(&b);
    }
}

TEST(a_bad_point_in_the_last_block_fails_the_images_of_the_first)
{
    choose_field(THETA_PRIME, 2);
    const theta_batch b = make_theta_batch(2, points_in_a_block() + 1);
    damage(&b, 0, 4);
    check_every_way(&b);
}

static void assert_may_overwrite(theta_batch b, size_t output, size_t input)
{
    theta_batch found = theta_outputs(&b);
    found.arrays[output] = found.arrays[input];
    velu8_theta_plan *plan = plan_for(b.points);
    assert_int_equal(run_theta(&found, plan, NULL), VELU8_OK);
    assert_true(same_theta_results(&found, &b));
    velu8_theta_plan_destroy(plan);
}

TEST(codomains_may_overwrite_products_however_many_blocks_there_are)
{
    choose_field(THETA_PRIME, 2);
    assert_may_overwrite(make_theta_batch(2, points_in_a_block() + 1), CODOMAINS, PRODUCTS);
}

TEST(the_images_of_four_points_may_overwrite_the_kernels)
{
    choose_field(THETA_PRIME, 2);
    assert_may_overwrite(make_theta_batch(3, 4), IMAGES, GENERATORS);
}
