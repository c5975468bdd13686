/* Plans of any smooth degree: their refusals, and their results on every layout and team. */
#include "bench/model/model_tables.h"
#include "sage/tools/filters/fake_pool.h"
#include "tests/support/smooth.h"

#define LARGE_PRIME ((1u << 24) + 43)

static void check_refusal(velu8_factors degree, unsigned threads, velu8_status expected)
{
    velu8_plan *plan = buffer(1);
    assert_int_equal(velu8_plan_create_smooth(&plan, field, degree.at, degree.count, 0, threads),
                     expected);
    assert_null(plan);
}

/* Each list also has the faults of all later ones. */
TEST(a_plan_names_the_first_of_its_refusals)
{
    choose_field("p434", 1);
    velu8_factor faults[] = {{LARGE_PRIME, 1}, {3, 300}, {LARGE_PRIME, 0}, {9, 0}};
    check_refusal((velu8_factors){faults, 4}, 0, VELU8_ERR_ARGUMENT);
    check_refusal((velu8_factors){faults, 4}, 1, VELU8_ERR_ELL_COMPOSITE);
    check_refusal((velu8_factors){faults, 3}, 1, VELU8_ERR_ELL_REPEATED);
    check_refusal((velu8_factors){faults, 2}, 1, VELU8_ERR_HASSE);
    check_refusal((velu8_factors){faults, 1}, 1, VELU8_ERR_ELL_UNSUPPORTED);

    check_refusal((velu8_factors){NULL, 1}, 1, VELU8_ERR_ARGUMENT);
    check_refusal((velu8_factors){faults, SIZE_MAX}, 1, VELU8_ERR_ARGUMENT);
    check_refusal(FACTORS({3, 1}, {1, 1}), 1, VELU8_ERR_ELL_COMPOSITE);
    check_refusal(FACTORS({0, 0}), 1, VELU8_ERR_ELL_COMPOSITE);
    check_refusal(FACTORS({2, UINT32_MAX}, {3, UINT32_MAX}), 1, VELU8_ERR_HASSE);
    assert_int_equal(velu8_plan_create_smooth(NULL, field, NULL, 0, 0, 1), VELU8_ERR_ARGUMENT);
}

TEST(the_hasse_bound_is_on_the_product)
{
    choose_field("p434", 1);
    velu8_plan_destroy(make_smooth_plan(FACTORS({2, 216}, {3, 137}), 0, 1));
    check_refusal(FACTORS({2, 216}, {3, 136}, {5, 1}), 1, VELU8_ERR_HASSE);
}

/* One item, then two, four and all, which between them take the layouts of the back end. */
static void check_degree(const batch *b, velu8_factors degree)
{
    velu8_plan *plan = make_smooth_plan(degree, b->points, 1);
    for (size_t count = 1; count <= 8; count *= 2) {
        const batch part = slice(b, count - 1, count < 8 ? count : b->count + 8);
        check_batch(&part, plan, NULL);
    }
    velu8_plan_destroy(plan);
}

TEST(factors_may_come_in_any_order_and_with_e_0)
{
    choose_field("csidh512", 1);
    const batch b = make_smooth_batch(FACTORS({3, 1}, {7, 1}, {11, 1}), 2, 1);
    check_degree(&b, FACTORS({11, 1}, {3, 1}, {7, 1}));
    check_degree(&b, FACTORS({7, 1}, {2, 0}, {11, 1}, {101, 0}, {3, 1}));
}

TEST(with_no_factors_the_degree_is_1)
{
    choose_field("p434", 1);
    batch b = make_batch(3, 0, 3, 2);
    encode(element(b.kernels, 1), small(0));
    expect_failure(&b, 1, VELU8_ERR_KERNEL_ORDER);
    check_degree(&b, (velu8_factors){NULL, 0});
    check_degree(&b, FACTORS({2, 0}, {3, 0}));
}

static bool has_a_grid(const velu8_chain *chain)
{
    for (uint32_t k = 0; k < chain->step_count; k++)
        if (chain->steps[k].grid.babies)
            return true;
    return false;
}

/* On the back end's own tables, and then on the models of AVX-512's. */
static void check_every_layout(const batch *b, velu8_factors degree)
{
    const velu8_field *own = field;
    for (int modelled = 0; modelled < 2; modelled++) {
        field = modelled ? model_field_of(own) : own;
        velu8_plan *plan = make_smooth_plan(degree, b->points, 1);
        assert_true(!on_a_grid || has_a_grid(&plan->alone[VELU8_SCALAR]));
        for (int layout = 0; layout < VELU8_LAYOUTS; layout++) {
            memset(plan->cheapest, layout, sizeof plan->cheapest);
            if (plan->alone[layout].table)
                check_batch(b, plan, NULL);
        }
        velu8_plan_destroy(plan);
    }
    field = own;
}

TEST_EACH_DEGREE(every_layout_takes_one_prime_after_another)
{
    const batch b = make_smooth_batch(degree, short_run ? 2 : 9, 3);
    check_every_layout(&b, degree);
}

TEST_EACH_DEGREE(results_depend_on_neither_plan_nor_team)
{
    const batch all = make_smooth_batch(degree, 3, 2);
    const unsigned teams[] = {2, 3, 16};
    for (size_t n = 0; n < (short_run ? 1 : LENGTH(teams)); n++) {
        velu8_plan *plan = make_smooth_plan(degree, all.points, teams[n]);
        /* Single items seem costly, so that the team takes even a short chain. */
        for (size_t count = 1; count <= VELU8_LANES; count++)
            plan->cost[count] = UINT32_MAX;
        for (unsigned way = 0; way < 3; way++) {
            fake_pool fake = make_fake_pool(teams[n]);
            fake.backwards = way == 1;
            fake.granted -= way == 2 && teams[n] > 2;
            const batch b = slice(&all, way, 1 + way / 2);
            check_batch(&b, plan, &fake.pool);
            assert_true(fake.largest > 1);
        }
        velu8_plan_destroy(plan);
    }
}

TEST_EACH_DEGREE(points_may_fill_several_blocks)
{
    const batch b = make_smooth_batch(degree, short_run ? 1 : 3, VELU8_MAX_CHAIN_POINTS + 1);
    velu8_plan *plan = make_smooth_plan(degree, b.points, 1);
    assert_true(plan->block < b.points);
    check_batch(&b, plan, NULL);
    velu8_plan_destroy(plan);
}

TEST_EACH_DEGREE(a_kernel_that_lacks_any_one_prime_fails_alone)
{
    const batch all = make_smooth_batch(degree, 2, 1);
    batch b = slice(&all, 0, 2 * degree.count + 1);
    for (size_t k = 0; k < degree.count; k++) {
        uint8_t *kernel = element(b.kernels, 2 * k);
        mpz_t ell;
        mpz_init_set_ui(ell, degree.at[k].ell);
        encode_x(kernel, ladder_multiple(decode(b.curves), decode(kernel), ell));
        mpz_clear(ell);
        expect_failure(&b, 2 * k, VELU8_ERR_KERNEL_ORDER);
    }
    check_every_layout(&b, degree);
}

TEST_EACH_DEGREE(a_kernel_with_one_factor_too_many_fails_alone)
{
    const batch larger = make_smooth_batch(degree, 1, 1);
    for (size_t k = 0; k < degree.count; k++) {
        batch b = slice(&larger, 0, 3);
        mpz_t ell;
        mpz_init_set_ui(ell, degree.at[k].ell);
        encode_x(element(b.kernels, 1), ladder_multiple(decode(b.curves), decode(b.kernels), ell));
        mpz_clear(ell);
        degree.at[k].e--;
        predict_smooth(&b, 1, degree);
        expect_failure(&b, 0, VELU8_ERR_KERNEL_ORDER);
        expect_failure(&b, 2, VELU8_ERR_KERNEL_ORDER);
        check_degree(&b, degree);
        degree.at[k].e++;
    }
}

LONG_TEST(long_chains_of_many_primes_or_of_two_are_right)
{
    choose_field("p434", 2);
    const velu8_factors two = FACTORS({2, 61}, {3, 40});
    const batch b = make_smooth_batch(two, 1, 1);
    check_degree(&b, two);

    choose_field("csidh512", 1);
    velu8_factors many = factors_of_p_plus_1();
    many.at[15] = many.at[many.count - 1]; /* the first 15 primes, and 587 */
    many.count = 16;
    const batch c = make_smooth_batch(many, 1, 1);
    check_degree(&c, many);
}

/* ---- Even degrees over Fp */

TEST(an_even_degree_over_fp_gives_the_codomain_and_not_its_twist)
{
    choose_field("p434", 1);
    for (uint32_t e = 1; e <= (short_run ? 3 : 6); e++) {
        const batch b = make_smooth_batch(FACTORS({2, e}), short_run ? 2 : 11, 2);
        check_every_layout(&b, FACTORS({2, e}));
    }
}

/* On ordinary curves too, and so for p = 1 mod 4.  Every other kernel holds (0, 0). */
FIELD_TEST(degrees_2_and_4_have_the_stated_model_or_none)
{
    for (uint32_t e = 1; e <= 2; e++) {
        batch b = allocate_batch(2, e, short_run ? 4 : 24, 1);
        for (size_t item = 0; item < b.count; item++) {
            const number k = item % 2 ? random_number() : small(e == 1 ? 0 : item % 4 ? 1 : -1);
            encode(element(b.curves, item),
                   item % 2 ? curve_with_kernel(e == 1 ? ISOGENY_2 : ISOGENY_4, k)
                            : random_number());
            encode(element(b.kernels, item), k);
            encode(element(b.xs, item), random_number());
            predict_smooth(&b, item, FACTORS({2, e}));
        }
        check_every_layout(&b, FACTORS({2, e}));
    }
}

/* For p = 3 mod 8, no supersingular curve with three points of order 2 has this form. */
TEST(a_codomain_without_a_model_fails_unless_the_order_fails_first)
{
    choose_field("csidh512", 1);
    const velu8_factors degree = FACTORS({2, 1}, {3, 1}, {5, 1});
    batch b = make_smooth_batch(degree, 5, 1);
    for (size_t item = 0; item < b.count; item++)
        assert_int_equal(b.each[item], VELU8_ERR_NO_MODEL);
    encode(element(b.kernels, 1), small(0)); /* its order divides the degree, and is even */
    encode(element(b.kernels, 2), small(1));
    encode(element(b.kernels, 3), inv(decode(element(b.kernels, 3)))); /* plus (0, 0): odd */
    expect_failure(&b, 2, VELU8_ERR_KERNEL_ORDER);
    expect_failure(&b, 3, VELU8_ERR_KERNEL_ORDER);
    check_every_layout(&b, degree);
}
