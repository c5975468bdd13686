/* What plans and velu8_isogeny refuse, and what a bad item does to its batch. */
#include "sage/tools/filters/fake_pool.h"
#include "tests/support/chain.h"

/* ---- Plans ---- */

static void check_refusal(uint32_t ell, uint32_t e, size_t points, unsigned threads,
                          velu8_status expected)
{
    velu8_plan *plan = buffer(1);
    assert_int_equal(velu8_plan_create(&plan, field, ell, e, points, threads), expected);
    assert_null(plan);
}

TEST(a_plan_names_its_refusals)
{
    const uint32_t composites[] = {0, 1, 4, 9, 561, 65521u * 65521u, UINT32_MAX};
    const uint32_t primes[] = {(1u << 24) + 43, 4294967291u};
    choose_field("p434", 2);
    for (size_t k = 0; k < LENGTH(composites); k++)
        check_refusal(composites[k], 1, 0, 1, VELU8_ERR_ELL_COMPOSITE);
    for (size_t k = 0; k < LENGTH(primes); k++)
        check_refusal(primes[k], 1, 0, 1, VELU8_ERR_ELL_UNSUPPORTED);
    velu8_plan_destroy(make_plan(&(batch){.ell = (1u << 24) - 3, .e = 36, .points = 9}, 4));
    check_refusal((1u << 24) - 3, 37, 0, 1, VELU8_ERR_HASSE);
    check_refusal(2, UINT32_MAX, 0, 1, VELU8_ERR_HASSE);
    check_refusal(3, 1, 0, 0, VELU8_ERR_ARGUMENT);
    check_refusal(3, 1, SIZE_MAX, 1, VELU8_ERR_ARGUMENT);
    assert_int_equal(velu8_plan_create(NULL, field, 3, 1, 0, 1), VELU8_ERR_ARGUMENT);
    choose_field("p434", 1);
    check_refusal(2, 1, 0, 1, VELU8_ERR_TWO_OVER_FP);
    field = NULL;
    check_refusal(3, 1, 0, 1, VELU8_ERR_ARGUMENT);
    velu8_plan_destroy(NULL);
}

FIELD_TEST(a_plan_goes_up_to_the_hasse_bound)
{
    for (uint32_t ell = 4 - field_degree; ell <= 5; ell += 1 + ell % 2) {
        batch b = {.ell = ell};
        while (!is_past_hasse(ell, b.e + 1))
            b.e++;
        check_refusal(ell, b.e + 1, 0, 1, VELU8_ERR_HASSE);
        if (!short_run)
            velu8_plan_destroy(make_plan(&b, 1));
    }
}

/* ---- Items.  constant_time/buffers.c has the refusals of a whole call ---- */

enum {
    CURVE_RANGE,
    PLUS_TWO,
    KERNEL_RANDOM,
    POINT_RANGE,
    KERNEL_INFINITE,
    KERNEL_RANGE,
    MINUS_TWO,
    KERNEL_ZERO,
    CURVE_ALL_ONES,
    SINGULAR_AND_RANGE,
    ORDER_AND_RANGE,
    DEFECTS
};

static void damage(batch *b, size_t item, unsigned defect)
{
    uint8_t *a = element(b->curves, item), *kernel = element(b->kernels, item);
    uint8_t *last_x = element(b->xs, (item + 1) * b->points - 1);
    velu8_status status = VELU8_ERR_KERNEL_ORDER;
    if (defect == KERNEL_RANDOM || defect == KERNEL_ZERO || defect == ORDER_AND_RANGE)
        encode(kernel, defect == KERNEL_ZERO ? small(0) : random_number());
    if (defect == KERNEL_INFINITE)
        encode_x(kernel, x_infinity());
    if (defect == PLUS_TWO || defect == MINUS_TWO || defect == SINGULAR_AND_RANGE) {
        encode(a, small(defect == MINUS_TWO ? -2 : 2));
        status = VELU8_ERR_SINGULAR;
    }
    uint8_t *const spoiled[DEFECTS] = {
        [CURVE_RANGE] = a,      [CURVE_ALL_ONES] = a,          [KERNEL_RANGE] = kernel,
        [POINT_RANGE] = last_x, [SINGULAR_AND_RANGE] = last_x, [ORDER_AND_RANGE] = last_x};
    if (spoiled[defect]) {
        spoil(spoiled[defect], random_below(SPOILS));
        status = VELU8_ERR_RANGE;
    }
    if (defect == CURVE_ALL_ONES)
        memset(a, 0xff, element_bytes);
    expect_failure(b, item, status);
}

TEST_EACH_KIND(a_bad_item_fails_alone_in_each_position)
{
    const size_t counts[] = {1, 2, 4, 9, 3, 5, 8, 17};
    batch all = make_batch(ell, e, 9, 2);
    velu8_plan *plan = make_plan(&all, 1);
    unsigned defect = 0;
    for (size_t n = 0; n < (short_run ? 4 : LENGTH(counts)); n++)
        for (size_t item = 0; item < counts[n]; item++)
            for (int k = 0; k < (short_run ? 1 : DEFECTS); k++) {
                batch b = slice(&all, 0, counts[n]);
                damage(&b, item, defect++ % DEFECTS);
                check_batch(&b, plan, NULL);
            }
    velu8_plan_destroy(plan);
}

TEST_EACH_KIND(the_first_bad_item_gives_the_status)
{
    batch all = make_batch(ell, e, 3, short_run ? 1 : 150);
    velu8_plan *plan = make_plan(&all, 3);
    fake_pool fake = make_fake_pool(3);
    fake.backwards = true;
    for (unsigned round = 0; round < (short_run ? 2 : 6); round++) {
        batch b = slice(&all, 0, 27);
        size_t first = (size_t)round * 5;
        for (size_t item = first; item < b.count; item += round ? 3 : 1)
            damage(&b, item, (unsigned)(item - first + round) % DEFECTS);
        velu8_pool *pool = round % 2 ? &fake.pool : NULL;
        check_batch(&b, plan, pool);
        assert_int_equal(
            velu8_isogeny(plan, b.count, b.curves, b.xs, b.curves, b.kernels, b.xs, NULL, pool),
            b.each[first]);
        assert_memory_equal(b.curves, b.codomains, b.count * element_bytes);
        assert_memory_equal(b.xs, b.images, b.count * b.points * element_bytes);
    }
    velu8_plan_destroy(plan);
}

static void check_wrong_order(batch *b)
{
    for (size_t item = 0; item < b->count; item++)
        expect_failure(b, item, VELU8_ERR_KERNEL_ORDER);
    const size_t firsts[] = {0, 0, 1, 0}, counts[] = {8, 1, 1, 3};
    for (size_t k = 0; k < (short_run ? 2 : LENGTH(counts)); k++) {
        batch part = slice(b, firsts[k], counts[k]);
        check_once(&part);
    }
}

TEST(an_order_that_is_off_by_a_small_factor_is_refused)
{
    choose_field("p434", 2);
    for (uint32_t ell = 2; ell <= 3; ell++)
        for (uint32_t order = 0; order <= (short_run ? 5 - ell : 6); order++) {
            batch b = make_batch(ell, order, short_run ? 2 : 8, 1);
            uint32_t reach = short_run ? 1 : 2;
            for (b.e = order > reach ? order - reach : 0; b.e <= order + reach; b.e++)
                if (b.e != order)
                    check_wrong_order(&b);
        }

    /* x -> 1/x adds (0, 0), which doubles an odd order. */
    batch b = make_batch(3, 3, 2, 1);
    for (size_t item = 0; item < b.count; item++)
        encode(element(b.kernels, item), inv(decode(element(b.kernels, item))));
    check_wrong_order(&b);
}

TEST(a_large_degree_refuses_every_other_order)
{
    choose_field("p697", 2);
    const uint32_t claims[][4] = {{5, 1, 5, 2}, {5, 2, 5, 1}, {5, 1, 7, 1}, {3, 1, 5, 1},
                                  {2, 1, 5, 1}, {2, 2, 5, 1}, {5, 1, 5, 0}, {19, 1, 17, 1}};
    for (size_t n = 0; n < (short_run ? 1 : LENGTH(claims)); n++) {
        batch b = make_batch(claims[n][0], claims[n][1], 2, 1);
        b.ell = claims[n][2];
        b.e = claims[n][3];
        check_wrong_order(&b);
    }
}
