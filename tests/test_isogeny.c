/* The rules of <velu8/isogeny.h>, and those of <velu8.h> for bytes, batches and threads. */
#include <pthread.h>

#include "../c/plan.h"
#include "support/chain.h"
#include "support/fake_pool.h"
#include "support/model_tables.h"

static const unsigned team_sizes[] = {1, 2, 3, 4, 8, 16};

static void check_once(const batch *b)
{
    velu8_plan *plan = make_plan(b, 1);
    check_batch(b, plan, NULL);
    velu8_plan_destroy(plan);
}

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

TEST(a_plan_goes_up_to_the_hasse_bound)
{
    mpz_t bound, power;
    mpz_inits(bound, power, NULL);
    mpz_pow_ui(power, modulus, field_degree);
    mpz_mul_ui(bound, power, 4);
    mpz_sqrt(bound, bound);
    mpz_add(bound, bound, power);
    mpz_add_ui(bound, bound, 1);
    for (uint32_t ell = 4 - field_degree; ell <= 5; ell += 1 + ell % 2) {
        batch b = {.ell = ell};
        for (mpz_set_ui(power, ell); mpz_cmp(power, bound) <= 0; mpz_mul_ui(power, power, ell))
            b.e++;
        check_refusal(ell, b.e + 1, 0, 1, VELU8_ERR_HASSE);
        if (!short_run)
            velu8_plan_destroy(make_plan(&b, 1));
    }
    mpz_clears(bound, power, NULL);
}

/* ---- Results ---- */

TEST(short_chains_have_the_stated_model)
{
    for (uint32_t ell = 4 - field_degree; ell <= 3; ell++)
        for (uint32_t e = 0; e <= (ell == 2 ? 7u : 3u) && e <= longest_chain(ell); e++) {
            if (short_run && e > 3)
                continue;
            batch b = make_batch(ell, e, short_run ? 2 : 11, e % 4);
            const size_t firsts[] = {0, 1, 0, 0}, counts[] = {1, 1, 3, 8};
            for (size_t k = 0; k < LENGTH(counts); k++) {
                batch part = slice(&b, firsts[k], counts[k]);
                check_once(&part);
            }
        }
}

TEST(every_odd_degree_has_the_stated_model)
{
    static const struct {
        const char *prime;
        unsigned degree;
        uint32_t ell, e;
    } cases[] = {{"csidh512", 1, 5, 1},   {"csidh512", 1, 11, 1},  {"p697", 2, 5, 2},
                 {"csidh512", 1, 7, 0},   {"csidh512", 2, 7, 1},   {"csidh512", 1, 251, 1},
                 {"csidh512", 1, 257, 1}, {"csidh512", 1, 587, 1}, {"p751", 2, 149, 1},
                 {"p377", 2, 79319, 1}};
    for (size_t n = 0; n < (short_run ? 3 : LENGTH(cases)); n++) {
        choose_field(cases[n].prime, cases[n].degree);
        const bool huge = cases[n].ell > UINT16_MAX;
        batch b = make_batch(cases[n].ell, cases[n].e, huge ? 1 : short_run ? 2 : 4, huge ? 1 : 5);
        for (size_t count = 1; count <= (huge ? 1 : 8); count *= 2) {
            batch part = slice(&b, count, count);
            check_once(&part);
        }
    }
}

TEST(a_large_degree_works_in_every_layout_on_any_cpu)
{
    choose_field("csidh512", 1);
    batch all = make_batch(11, 1, 5, 11);
    field = model_field();
    velu8_plan *plan = make_plan(&all, 1);
    for (int layout = 0; layout < VELU8_LAYOUTS; layout++) {
        memset(plan->cheapest, layout, sizeof plan->cheapest);
        check_batch(&all, plan, NULL);
    }
    velu8_plan_destroy(plan);
}

/* Runs a test on an odd and an even power of 2 over Fp2, on odd degrees over both fields, and on
 * square-root Velu. */
static void on_each_kind(void (*test)(uint32_t ell, uint32_t e))
{
    static const struct {
        const char *prime;
        unsigned degree;
        uint32_t ell, e;
        bool on_a_grid;
    } kinds[] = {{"p434", 2, 2, 5, false},     {"p434", 1, 3, 2, false},
                 {"p434", 2, 2, 6, false},     {"p434", 2, 3, 4, false},
                 {"csidh512", 1, 7, 1, false}, {"csidh512", 1, 17, 1, true},
                 {"p697", 2, 5, 2, false}};
    for (size_t k = 0; k < (short_run ? 2 : LENGTH(kinds)); k++) {
        choose_field(kinds[k].prime, kinds[k].degree);
        on_a_grid = kinds[k].on_a_grid;
        test(kinds[k].ell, kinds[k].e);
        on_a_grid = false;
        release_buffers(NULL);
    }
}

#define TEST_EACH_KIND(name)                                                                       \
    static void name##_for(uint32_t ell, uint32_t e);                                              \
    TEST(name)                                                                                     \
    {                                                                                              \
        on_each_kind(name##_for);                                                                  \
    }                                                                                              \
    static void name##_for(uint32_t ell, uint32_t e)

TEST_EACH_KIND(any_count_works)
{
    batch b = make_batch(ell, e, 11, 2);
    velu8_plan *plan = make_plan(&b, 1);
    for (size_t count = 0; count <= (short_run ? 17 : 300); count += count < 17 ? 1 : count / 2) {
        batch part = slice(&b, count, count);
        check_batch(&part, plan, NULL);
    }
    velu8_plan_destroy(plan);
}

TEST_EACH_KIND(any_number_of_points_works)
{
    const size_t numbers[] = {0, 1, 9, 70, 3, 4, 7, 8, 16, 17, 33, 64, 65, 129, 257, 700};
    for (size_t n = 0; n < (short_run ? 4 : LENGTH(numbers)); n++) {
        batch b = make_batch(ell, e, short_run ? 2 : 3, numbers[n]);
        const size_t counts[] = {1, 9, 2, 4};
        for (size_t k = 0; k < (short_run ? 2 : LENGTH(counts)); k++) {
            batch part = slice(&b, k, counts[k]);
            check_once(&part);
        }
    }
}

TEST_EACH_KIND(outputs_may_be_the_inputs_and_need_no_alignment)
{
    const size_t counts[] = {1, 10, 2, 3, 19}, numbers[] = {1, 300, 3};
    for (size_t n = 0; n < (short_run ? 1 : LENGTH(numbers)); n++) {
        batch all = make_batch(ell, e, 3, numbers[n]);
        velu8_plan *plan = make_plan(&all, 2);
        fake_pool fake = make_fake_pool(2);
        for (size_t k = 0; k < (short_run ? 2 : LENGTH(counts)) * 4; k++) {
            batch b = slice(&all, 0, counts[k / 4]);
            size_t size = b.count * element_bytes, offset = k % 8;
            uint8_t *inputs[] = {b.curves, b.kernels, b.xs};
            for (size_t j = 0; j < LENGTH(inputs); j++) {
                size_t bytes = j == 2 ? size * b.points : size;
                inputs[j] = memcpy((uint8_t *)buffer(bytes + 8) + offset, inputs[j], bytes);
            }
            /* With one point, all five arrays have one size. */
            size_t first = k % 2, second = b.points == 1 && k / 2 % 2 ? 1 - first : 2;
            velu8_status status =
                velu8_isogeny(plan, b.count, inputs[first], inputs[second], inputs[0], inputs[1],
                              inputs[2], NULL, k / 2 % 2 ? &fake.pool : NULL);
            assert_int_equal(status, VELU8_OK);
            assert_memory_equal(inputs[first], b.codomains, size);
            assert_memory_equal(inputs[second], b.images, size * b.points);
        }
        velu8_plan_destroy(plan);
    }
}

/* ---- Errors ---- */

TEST(a_refused_call_writes_nothing)
{
    choose_field("p434", 2);
    batch b = make_batch(3, 2, 1, 2);
    velu8_plan *plan = make_plan(&b, 1);
    uint8_t *room = buffer(4 * element_bytes);
    velu8_status *each = buffer(sizeof *each);
    const size_t counts[] = {1, 1, 1, 1, 1, 1, SIZE_MAX, SIZE_MAX / element_bytes / 2 + 1};
    for (size_t bad = 0; bad < LENGTH(counts); bad++) {
        velu8_status status =
            velu8_isogeny(bad == 0 ? NULL : plan, counts[bad], bad == 1 ? NULL : room,
                          bad == 2 ? NULL : element(room, 1), bad == 3 ? NULL : b.curves,
                          bad == 4 ? NULL : b.kernels, bad == 5 ? NULL : b.xs, each, NULL);
        assert_int_equal(status, VELU8_ERR_ARGUMENT);
        assert_true(is_filled(room, 4 * element_bytes, UNTOUCHED));
        assert_true(is_filled(each, sizeof *each, UNTOUCHED));
    }
    assert_int_equal(velu8_isogeny(plan, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL), VELU8_OK);
    velu8_plan_destroy(plan);
}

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
    doom(b, item, status);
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
        doom(b, item, VELU8_ERR_KERNEL_ORDER);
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

/* ---- Threads ---- */

/* Each plan with each team, in both orders, and with teams smaller than the pool promises. */
static void check_on_teams(const batch *b, size_t step)
{
    for (size_t p = 0; p < LENGTH(team_sizes); p += step) {
        velu8_plan *plan = make_plan(b, team_sizes[p]);
        check_batch(b, plan, NULL);
        for (size_t t = 0; t < LENGTH(team_sizes); t++) {
            if (step > 1 && t != p)
                continue;
            fake_pool fake = make_fake_pool(team_sizes[t]);
            check_batch(b, plan, &fake.pool);
            fake.backwards = true;
            check_batch(b, plan, &fake.pool);
            fake.granted = (team_sizes[t] + 1) / 2;
            check_batch(b, plan, &fake.pool);
        }
        velu8_plan_destroy(plan);
    }
}

TEST(results_depend_on_neither_plan_nor_team)
{
    const size_t counts[] = {1, 2, 3, 4, 9, 41};
    choose_field("p434", 2);
    for (uint32_t ell = 2; ell <= (short_run ? 2u : 3u); ell++) {
        batch all = make_batch(ell, ell == 2 ? 25 : 12, short_run ? 2 : 11, 3);
        for (size_t n = 0; n < (short_run ? 2 : LENGTH(counts)); n++) {
            batch b = slice(&all, 1, counts[n]);
            check_on_teams(&b, short_run ? 3 : 1);
        }
    }
}

TEST(a_large_degree_depends_on_neither_plan_nor_team)
{
    choose_field("p697", 2);
    for (uint32_t e = 1; e <= (short_run ? 1 : 2); e++) {
        batch all = make_batch(e == 1 ? 19 : 5, e, 1, short_run ? 9 : 40);
        check_on_teams(&all, short_run ? 3 : 1);
    }
}

TEST(one_long_chain_is_shared_by_a_team)
{
    choose_field("p434", 2);
    for (uint32_t ell = 2; ell <= (short_run ? 2u : 3u); ell++) {
        batch all = make_batch(ell, short_run ? 41 : longest_chain(ell) - 1, 2, 3);
        batch b = slice(&all, 1, 1);
        fake_pool fake = make_fake_pool(4);
        velu8_plan *plan = make_plan(&b, 4);
        check_batch(&b, plan, &fake.pool);
        velu8_plan_destroy(plan);
        assert_true(fake.largest > 1);
        if (!short_run)
            check_on_teams(&b, 1);
    }
}

TEST(a_batch_is_shared_by_a_team)
{
    choose_field("p434", 2);
    batch all = make_batch(3, 4, 3, 1), b = slice(&all, 0, 35);
    fake_pool fake = make_fake_pool(4);
    velu8_plan *plan = make_plan(&b, 1);
    check_batch(&b, plan, &fake.pool);
    velu8_plan_destroy(plan);
    assert_int_equal(fake.largest, 4);
}

typedef struct {
    batch b;
    const velu8_plan *plan;
    velu8_pool *pool;
    uint8_t *codomains, *images;
    size_t right;
} caller;

#define CALLS 60

static void *call_often(void *argument)
{
    caller *c = argument;
    for (size_t call = 0; call < CALLS; call++) {
        size_t count = call % 2 ? 1 : c->b.count, size = count * element_bytes;
        memset(c->codomains, 0, size);
        velu8_status status = velu8_isogeny(c->plan, count, c->codomains, c->images, c->b.curves,
                                            c->b.kernels, c->b.xs, NULL, c->pool);
        c->right += status == VELU8_OK && memcmp(c->codomains, c->b.codomains, size) == 0 &&
                    memcmp(c->images, c->b.images, size) == 0;
    }
    return NULL;
}

TEST(two_real_threads_share_a_plan_and_a_pool)
{
    choose_field("p434", 2);
    batch all = make_batch(2, 31, 11, 1);
    velu8_plan *plan = make_plan(&all, 2);
    velu8_pool *pool = NULL;
    assert_int_equal(velu8_pool_create(&pool, 2), VELU8_OK);
    caller callers[2];
    for (size_t k = 0; k < LENGTH(callers); k++)
        callers[k] = (caller){slice(&all, 3 * k, 18),     plan, pool, buffer(18 * element_bytes),
                              buffer(18 * element_bytes), 0};
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, call_often, &callers[1]), 0);
    call_often(&callers[0]);
    assert_int_equal(pthread_join(other, NULL), 0);
    assert_int_equal(callers[0].right + callers[1].right, 2 * CALLS);
    velu8_pool_destroy(pool);
    velu8_plan_destroy(plan);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest each[] = {
        ENTRY(a_plan_goes_up_to_the_hasse_bound),
        ENTRY(short_chains_have_the_stated_model),
    };
    const struct CMUnitTest once[] = {
        ENTRY(a_plan_names_its_refusals),
        ENTRY(every_odd_degree_has_the_stated_model),
        ENTRY(a_large_degree_works_in_every_layout_on_any_cpu),
        ENTRY(any_count_works),
        ENTRY(any_number_of_points_works),
        ENTRY(outputs_may_be_the_inputs_and_need_no_alignment),
        ENTRY(a_refused_call_writes_nothing),
        ENTRY(a_bad_item_fails_alone_in_each_position),
        ENTRY(the_first_bad_item_gives_the_status),
        ENTRY(an_order_that_is_off_by_a_small_factor_is_refused),
        ENTRY(a_large_degree_refuses_every_other_order),
        ENTRY(a_large_degree_depends_on_neither_plan_nor_team),
        ENTRY(results_depend_on_neither_plan_nor_team),
        ENTRY(one_long_chain_is_shared_by_a_team),
        ENTRY(a_batch_is_shared_by_a_team),
    };
    const struct CMUnitTest threaded[] = {ENTRY(two_real_threads_share_a_plan_and_a_pool)};
    read_arguments(argc, argv);
    int failures = run_on_each_field(each, LENGTH(each)) + run_once(once, LENGTH(once));
    return failures + (short_run ? 0 : run_once(threaded, LENGTH(threaded))) != 0;
}
