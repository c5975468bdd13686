/* Square-root Velu against Velu's formulas, which test_isogeny.c holds to the reference. */
#include <math.h>

#include "bench/model/model_tables.h"
#include "c/isogeny/group.h"
#include "sage/tools/filters/fake_pool.h"
#include "tests/support/chain.h"

#define MIB ((size_t)1 << 20)

static const unsigned team_sizes[] = {1, 2, 3, 4, 8};

static bool divides_order(uint32_t ell)
{
    return mpz_fdiv_ui(modulus, ell) == ell - 1;
}

/* The field itself if it has vectors, or else their model. */
static const velu8_field *with_lanes(void)
{
    return field->table->lanes > 1 ? field : model_field_of(field);
}

/* The vector layout for the fewest items. */
static velu8_layout narrowest(const velu8_field *lanes)
{
    return lanes->layouts[VELU8_NARROW1] ? VELU8_NARROW1 : VELU8_HALF;
}

/* ---- Inputs, on the supersingular curve A = 6 ---- */

/* r = [k]x.  False if that is infinity. */
static bool multiply(uint8_t *r, const uint8_t *x, const mpz_t k)
{
    const ratio given = decode_x(x);
    const ratio product = is_zero(given.bottom) ? given : ladder_multiple(small(6), given.top, k);
    encode_x(r, product);
    return !is_zero(product.bottom);
}

/* Points of these orders, which are distinct primes that divide p + 1. */
static uint8_t *find_kernels(const uint32_t *ells, size_t count)
{
    uint8_t *kernels = buffer(count * element_bytes), *x = buffer(element_bytes);
    memset(kernels, 0xff, count * element_bytes);
    mpz_t order, k;
    mpz_inits(order, k, NULL);
    for (size_t missing = count; missing;) {
        mpz_set_ui(order, 1);
        for (size_t j = 0; j < count; j++)
            if (is_filled(element(kernels, j), element_bytes, 0xff))
                mpz_mul_ui(order, order, ells[j]);
        const number start = random_number();
        if (field_degree == 2 && !is_square(y_squared(small(6), start)))
            continue;
        encode(x, start);
        mpz_add_ui(k, modulus, 1);
        mpz_divexact(k, k, order);
        multiply(x, x, k);
        for (size_t j = 0; j < count; j++)
            if (mpz_tdiv_q_ui(k, order, ells[j]) == 0)
                missing -= multiply(element(kernels, j), x, k);
    }
    mpz_clears(order, k, NULL);
    return kernels;
}

static velu8_plan *plan_with(const velu8_field *where, const batch *b, unsigned threads,
                             velu8_formulas choice, const velu8_grid *grid)
{
    velu8_plan *plan = NULL;
    const velu8_plan_options options = {.formulas = choice, .grid = grid};
    assert_int_equal(velu8_plan_make(&plan, where, b->ell, b->e, b->points, threads, &options),
                     VELU8_OK);
    return plan;
}

/* One isogeny with random points, and what Velu's formulas make of it. */
static batch by_velu(uint32_t ell, uint8_t *kernel, size_t points)
{
    batch b = allocate_batch(ell, 1, 1, points);
    b.kernels = kernel;
    encode(b.curves, small(6));
    for (size_t k = 0; k < points; k++)
        encode(element(b.xs, k), random_number());
    velu8_plan *plan = plan_with(field, &b, 1, VELU8_PLAIN_VELU, NULL);
    assert_int_equal(grid_of(&plan->alone[plan->cheapest[1]]).babies, 0);
    assert_int_equal(
        velu8_isogeny(plan, 1, b.codomains, b.images, b.curves, b.kernels, b.xs, b.each, NULL),
        VELU8_OK);
    velu8_plan_destroy(plan);
    return b;
}

/* ---- Runs ---- */

/* One item on one layout and a grid, the cheapest if that is NULL.  False if it does not fit. */
static bool check_alone(const velu8_field *where, velu8_layout layout, const batch *b,
                        const velu8_grid *grid)
{
    velu8_plan *plan = plan_with(where, b, 1, VELU8_SQRT_VELU, grid);
    const bool fits = grid_of(&plan->alone[layout]).babies;
    memset(plan->cheapest, (int)layout, sizeof plan->cheapest);
    if (fits)
        check_batch(b, plan, NULL);
    velu8_plan_destroy(plan);
    return fits;
}

/* The same on a team, which may be smaller than the plan was promised. */
static bool check_together(const velu8_field *where, const batch *b, const velu8_grid *grid,
                           unsigned workers, unsigned threads, bool backwards)
{
    if (workers == 1)
        return check_alone(where, VELU8_SCALAR, b, grid);
    velu8_plan *plan = plan_with(where, b, workers, VELU8_SQRT_VELU, grid);
    const bool fits = grid_of(&plan->together).babies;
    for (size_t n = 1; n <= VELU8_LANES; n++)
        plan->cost[n] = (uint64_t)1 << 48; /* so that the team takes every item together */
    fake_pool fake = make_fake_pool(workers);
    fake.granted = threads;
    fake.backwards = backwards;
    if (fits) {
        check_batch(b, plan, &fake.pool);
        assert_int_equal(fake.largest, threads);
    }
    velu8_plan_destroy(plan);
    return fits;
}

/* ---- Index sets ---- */

static size_t primes_between(uint32_t *ells, uint32_t least, uint32_t most)
{
    size_t count = 0;
    mpz_t n;
    mpz_init_set_ui(n, least - 1);
    for (mpz_nextprime(n, n); mpz_cmp_ui(n, most) <= 0; mpz_nextprime(n, n))
        ells[count++] = (uint32_t)mpz_get_ui(n);
    mpz_clear(n);
    return count;
}

/* Degree 3 has kernels of its own, and no grid. */
static void check_every_prime(const char *prime, unsigned degree, uint32_t least, uint32_t most)
{
    uint32_t ells[128];
    choose_field(prime, degree);
    const size_t count = primes_between(ells, least, most);
    for (size_t k = 0; k < count; k++)
        assert_true(divides_order(ells[k]));
    uint8_t *kernels = find_kernels(ells, count);
    const velu8_field *lanes = with_lanes();
    for (size_t k = 0; k < count; k++) {
        const batch b = by_velu(ells[k], element(kernels, k), 1);
        assert_true(check_alone(field, VELU8_SCALAR, &b, NULL));
        const unsigned workers = team_sizes[1 + k % 4];
        assert_true(check_together(field, &b, NULL, workers, workers, k % 2) ||
                    ells[k] < 4 * workers * workers);
        const velu8_grid spread = {
            .leaves = 1 + (uint32_t)k % 3 + ells[k] / 200, .trees = 1, .siblings = 1U << k / 3 % 3};
        assert_true(check_alone(lanes, VELU8_SCALAR, &b, &spread) || ells[k] < 100);
    }
}

LONG_TEST(every_odd_prime_below_374_gives_velu_s_isogeny)
{
    check_every_prime("csidh512", 1, 5, 373);
}

LONG_TEST(every_prime_from_374_to_733_gives_velu_s_isogeny)
{
    check_every_prime("ctidh1024", 1, 374, 733);
}

LONG_TEST(every_prime_from_734_to_1000_gives_velu_s_isogeny)
{
    check_every_prime("ctidh2048", 1, 734, 1000);
}

LONG_TEST(small_primes_give_velu_s_isogeny_over_fp2)
{
    check_every_prime("csidh512", 2, 5, 131);
}

LONG_TEST(every_shape_of_grid_gives_the_same_isogeny)
{
    choose_field("csidh512", 1);
    const velu8_field *lanes = with_lanes();
    const uint32_t ell = 587;
    uint8_t *kernel = find_kernels(&ell, 1);
    unsigned turn = 0, runs = 0;
    for (size_t points = 0; points <= 5; points++) {
        const batch b = by_velu(ell, kernel, points);
        for (uint32_t siblings = 0; siblings <= 4; siblings += siblings ? siblings : 1)
            for (uint32_t leaves = 1; leaves <= 12; leaves++, turn++) {
                const velu8_grid grid = {.leaves = leaves,
                                         .trees = 1 + turn / 5 % 3 / (1 + leaves / 4),
                                         .siblings = siblings};
                const unsigned workers = leaves > 6 ? 1 : team_sizes[(turn + points) % 5];
                runs += check_together(lanes, &b, &grid, workers, workers, turn % 2);
            }
    }
    assert_in_range(runs, 150, turn);
}

/* ---- Against the reference ---- */

/* Among the points are infinity, x = 0 and the kernel. */
static batch with_special_points(uint32_t ell, size_t count)
{
    batch b;
    bool found[3];
    do {
        b = make_batch(ell, 1, count, 9);
        memset(found, 0, sizeof found);
        for (size_t k = 0; k < b.points; k++) {
            found[0] |= is_filled(element(b.xs, k), element_bytes, 0xff);
            found[1] |= is_filled(element(b.xs, k), element_bytes, 0);
            found[2] |= memcmp(element(b.xs, k), b.kernels, element_bytes) == 0;
        }
    } while (!found[0] || !found[1] || !found[2]);
    return b;
}

LONG_TEST(the_kernel_and_infinity_and_zero_have_the_right_images_in_every_layout)
{
    for (unsigned degree = 1; degree <= 2; degree++) {
        choose_field("csidh512", degree);
        const batch all = with_special_points(degree == 1 ? 101 : 43, 3), one = slice(&all, 0, 1);
        const batch nine = slice(&all, 0, 9);
        const velu8_field *lanes = with_lanes();
        assert_true(check_alone(lanes, VELU8_WIDE, &nine, NULL));
        assert_true(check_alone(field, VELU8_SCALAR, &all, &(velu8_grid){.leaves = 3, .trees = 1}));
        for (uint32_t siblings = 1; siblings <= 4; siblings *= 2) {
            const velu8_grid grid = {.leaves = 2, .trees = 1, .siblings = siblings};
            assert_true(check_alone(lanes, VELU8_SCALAR, &one, &grid));
            assert_true(check_alone(lanes, narrowest(lanes), &one, &grid));
            if (lanes->layouts[VELU8_HALF] && narrowest(lanes) != VELU8_HALF)
                assert_true(check_alone(lanes, VELU8_HALF, &one, &grid));
        }
    }
}

/* For emulators, where the vector kernels are real and every instruction counts. */
TEST(one_isogeny_fills_the_lanes_and_so_does_a_batch)
{
    for (unsigned degree = 1; degree <= 2; degree++) {
        choose_field("csidh512", degree);
        const uint32_t ell = 131;
        const batch one = by_velu(ell, find_kernels(&ell, 1), 2), two = slice(&one, 0, 2);
        const velu8_grid grid = {.leaves = 4, .trees = 1, .siblings = degree};
        const velu8_field *lanes = with_lanes();
        assert_true(check_alone(lanes, VELU8_SCALAR, &one, &grid));
        assert_true(check_alone(lanes, VELU8_WIDE, &two, &grid));
    }
}

LONG_TEST(a_chain_of_large_steps_runs_on_a_grid)
{
    choose_field("p697", 2);
    const batch all = make_batch(5, 2, 2, 40), one = slice(&all, 0, 1);
    assert_true(check_alone(field, VELU8_SCALAR, &all, NULL));
    const velu8_field *lanes = with_lanes();
    assert_true(check_alone(lanes, VELU8_WIDE, &all, NULL));
    assert_true(check_alone(lanes, narrowest(lanes), &one, NULL));
}

/* ---- Teams ---- */

LONG_TEST(results_are_the_same_on_1_2_3_4_and_8_threads)
{
    for (unsigned degree = 1; degree <= 2; degree++) {
        choose_field("csidh512", degree);
        const uint32_t ell = 587;
        const batch b = by_velu(ell, find_kernels(&ell, 1), degree == 1 ? 35 : 2);
        const velu8_field *where = degree == 1 ? field : with_lanes();
        const velu8_grid grid = {.leaves = 1, .trees = 1, .siblings = 2};
        for (size_t t = 0; t < LENGTH(team_sizes); t++)
            for (unsigned threads = 1; threads <= team_sizes[t]; threads += 1 + threads / 4 * 3)
                for (unsigned order = 0; order < 2 && order < threads; order++)
                    assert_true(check_together(where, &b, degree == 1 ? NULL : &grid, team_sizes[t],
                                               threads, order));
    }
}

LONG_TEST(a_large_field_takes_a_grid_by_itself)
{
    choose_field("p_test", 1);
    const uint32_t ell = 3119;
    const batch b = by_velu(ell, find_kernels(&ell, 1), 2);
    for (int lanes = 0; lanes < 2; lanes++) {
        const velu8_field *where = lanes ? with_lanes() : field;
        velu8_plan *plan = NULL;
        assert_int_equal(velu8_plan_create(&plan, where, ell, 1, 2, 2), VELU8_OK);
        assert_true(grid_of(&plan->alone[plan->cheapest[1]]).babies &&
                    grid_of(&plan->together).babies);
        assert_true(grid_of(&plan->together).siblings > 0 || where->backend != VELU8_IFMA);
        fake_pool fake = make_fake_pool(2);
        check_batch(&b, plan, NULL);
        check_batch(&b, plan, &fake.pool);
        assert_int_equal(fake.largest, 2);
        velu8_plan_destroy(plan);
    }
}

LONG_TEST(real_threads_share_a_grid)
{
    choose_field("csidh512", 1);
    const uint32_t ell = 587;
    const batch b = by_velu(ell, find_kernels(&ell, 1), 3);
    for (unsigned threads = 2; threads <= 3; threads++) {
        velu8_plan *plan = plan_with(field, &b, threads, VELU8_SQRT_VELU, NULL);
        assert_true(grid_of(&plan->together).babies > 0);
        velu8_pool *pool = NULL;
        assert_int_equal(velu8_pool_start(&pool, threads), VELU8_OK);
        for (int call = 0; call < 20; call++)
            check_batch(&b, plan, pool);
        velu8_pool_destroy(pool);
        velu8_plan_destroy(plan);
    }
}

/* ---- Plans, which any CPU can make for any back end ---- */

/* The most bytes of a group, in any layout and on the team. */
static size_t memory_of(const velu8_field *where, uint32_t ell, unsigned threads)
{
    velu8_plan *plan = NULL;
    assert_int_equal(velu8_plan_create(&plan, where, ell, 1, 2, threads), VELU8_OK);
    size_t memory = plan->together.table ? velu8_group_bytes(plan, &plan->together) : 0;
    for (size_t n = 1; n <= VELU8_LANES; n++)
        memory = velu8_larger(memory, velu8_group_bytes(plan, &plan->alone[plan->cheapest[n]]));
    velu8_plan_destroy(plan);
    return memory;
}

LONG_TEST(memory_grows_as_the_square_root_of_the_degree)
{
    const uint32_t ells[] = {3119, 321193, (1U << 24) - 3};
    for (unsigned degree = 1; degree <= 2; degree++) {
        choose_field("p_test", degree);
        for (velu8_backend_id backend = 0; backend < VELU8_BACKENDS; backend++) {
            const velu8_field *where = on_backend(backend);
            for (size_t t = 0; t < LENGTH(team_sizes); t++)
                assert_in_range(memory_of(where, 321193, team_sizes[t]), 1, 256 * MIB);
            for (size_t k = 0; k < LENGTH(ells); k++)
                assert_in_range(memory_of(where, ells[k], 1) / where->table->size, 1,
                                (size_t)(2 * sqrt(ells[k]) * log2(ells[k])));
        }
    }
}

LONG_TEST(costs_stay_in_order_on_the_largest_field)
{
    choose_field("sqale9216", 2);
    const uint32_t ells[] = {5, 263, 65537, (1U << 24) - 3};
    for (velu8_backend_id backend = 0; backend < VELU8_BACKENDS; backend++) {
        uint64_t last = 0;
        for (size_t k = 0; k < LENGTH(ells); k++) {
            velu8_plan *plan = NULL;
            assert_int_equal(velu8_plan_create(&plan, on_backend(backend), ells[k], 2, 300, 3),
                             VELU8_OK);
            assert_in_range(plan->cost[1], last + 1, plan->cost[VELU8_LANES]);
            assert_true(k < 2 || grid_of(&plan->together).babies);
            assert_in_range(velu8_group_cost(&plan->together, 3), 1, plan->cost[1] * 2);
            last = plan->cost[1];
            velu8_plan_destroy(plan);
        }
    }
}
