/* Sets of one's own, against the reference on GMP.  test_csidh_seeded.py checks their keys. */
#include "c/csidh/method.h"
#include "sage/tools/filters/fake_pool.h"
#include "tests/support/csidh.h"
#include "tests/support/heap.h"

#define ELLS(...) (const uint32_t[]){__VA_ARGS__}, LENGTH(((const uint32_t[]){__VA_ARGS__}))
#define BOUNDS(...)                                                                                \
    (const velu8_csidh_bound[]){__VA_ARGS__}, LENGTH(((const velu8_csidh_bound[]){__VA_ARGS__}))

static velu8_csidh *set;

static void choose_small(unsigned long p)
{
    if (!choose_small_field(p))
        skip();
}

/* The least prime of so many bits for which p + 1 is an odd multiple of the ells and `factor`. */
static void choose_prime(unsigned bits, unsigned long factor, const uint32_t *ells, size_t count)
{
    mpz_t step, p;
    mpz_init_set_ui(step, factor);
    for (size_t k = 0; k < count; k++)
        mpz_mul_ui(step, step, ells[k]);
    mpz_init(p);
    mpz_setbit(p, bits - 1);
    mpz_cdiv_q(p, p, step);
    mpz_setbit(p, 0);
    mpz_mul(p, p, step);
    for (mpz_sub_ui(p, p, 1); !mpz_probab_prime_p(p, 20);)
        mpz_addmul_ui(p, step, 2);
    assert_int_equal(mpz_sizeinbase(p, 2), bits);
    const bool chosen = choose_own_field(p);
    mpz_clears(step, p, NULL);
    if (!chosen)
        skip();
}

static velu8_status create(const uint32_t *ells, size_t count, const velu8_csidh_bound *bounds,
                           size_t bound_count)
{
    set = buffer(1);
    const velu8_status status = velu8_csidh_create(&set, field, ells, count, bounds, bound_count);
    assert_true((set != NULL) == (status == VELU8_OK));
    return status;
}

TEST(threads_wake_for_long_public_exponents_and_not_for_short_ones)
{
    enum { ITEMS = 16 };
    choose_small(419);
    assert_int_equal(create(ELLS(3, 5, 7), BOUNDS({3, 1})), VELU8_OK);
    for (int32_t size = 0; size <= 100; size += 100) {
        int32_t exponents[ITEMS][3] = {{0}};
        for (size_t k = 0; k < ITEMS; k++)
            exponents[k][k % 3] = -size;
        uint8_t curves[ITEMS][2] = {{0}};
        fake_pool fake = make_fake_pool(2);
        fake.pool.wake_cycles = 5000000;
        assert_int_equal(velu8_csidh_action_vartime(set, ITEMS, curves[0], curves[0], exponents[0],
                                                    NULL, &fake.pool),
                         VELU8_OK);
        assert_int_equal(fake.largest == 2, size > 0);
    }
    velu8_csidh_destroy(set);
}

/* ---- Making and freeing ---- */

TEST(bad_parameters_get_their_own_status)
{
    const velu8_csidh_bound one[] = {{1, 1}};
    const uint32_t three[] = {3};
    choose_field("csidh512", 2);
    assert_int_equal(create(three, 1, one, 1), VELU8_ERR_CSIDH_FIELD);
    choose_field("csidh512", 1);
    assert_int_equal(velu8_csidh_create(NULL, field, three, 1, one, 1), VELU8_ERR_ARGUMENT);
    assert_int_equal(velu8_csidh_create(&set, NULL, three, 1, one, 1), VELU8_ERR_ARGUMENT);
    assert_int_equal(create(NULL, 1, one, 1), VELU8_ERR_ARGUMENT);
    assert_int_equal(create(three, 1, NULL, 1), VELU8_ERR_ARGUMENT);
    assert_int_equal(create(three, 0, one, 0), VELU8_ERR_ARGUMENT);
    assert_int_equal(create(three, SIZE_MAX, one, 1), VELU8_ERR_ARGUMENT);
    assert_int_equal(create(three, 1, one, SIZE_MAX), VELU8_ERR_ARGUMENT);

    assert_int_equal(create(ELLS(0), one, 1), VELU8_ERR_ELL_COMPOSITE);
    assert_int_equal(create(ELLS(1), one, 1), VELU8_ERR_ELL_COMPOSITE);
    assert_int_equal(create(ELLS(7, 3, 15), one, 1), VELU8_ERR_ELL_COMPOSITE);
    assert_int_equal(create(ELLS(3, 5, 5), one, 1), VELU8_ERR_ELL_REPEATED);
    assert_int_equal(create(ELLS(2, 16777259), one, 1), VELU8_ERR_ELL_UNSUPPORTED);
    assert_int_equal(create(ELLS(2), one, 1), VELU8_ERR_CSIDH_ELLS);
    assert_int_equal(create(ELLS(5, 3), one, 1), VELU8_ERR_CSIDH_ELLS);
    assert_int_equal(create(ELLS(3, 379), one, 1), VELU8_ERR_CSIDH_ELLS);

    assert_int_equal(create(three, 1, one, 0), VELU8_ERR_CSIDH_BOUNDS);
    assert_int_equal(create(ELLS(3, 5), one, 1), VELU8_ERR_CSIDH_BOUNDS);
    assert_int_equal(create(three, 1, BOUNDS({1, 1}, {1, 1})), VELU8_ERR_CSIDH_BOUNDS);
    assert_int_equal(create(three, 1, BOUNDS({0, 1}, {1, 1})), VELU8_ERR_CSIDH_BOUNDS);
    assert_int_equal(create(three, 1, BOUNDS({UINT32_MAX, 1}, {2, 1})), VELU8_ERR_CSIDH_BOUNDS);
    assert_int_equal(create(three, 1, BOUNDS({1, 128})), VELU8_ERR_CSIDH_BOUNDS);
    choose_small(29);
    assert_int_equal(create(three, 1, one, 1), VELU8_ERR_CSIDH_FIELD);
}

TEST(a_set_reports_each_failed_allocation_and_is_freed_whole)
{
    choose_field("csidh512", 1);
    size_t failing = 1;
    for (;; failing++) {
        watch_heap(failing);
        const velu8_status status = create(ELLS(3, 7, 587), BOUNDS({2, 3}, {1, 1}));
        heap.failing_call = 0;
        assert_int_equal(status, heap.calls < failing ? VELU8_OK : VELU8_ERR_MEMORY);
        velu8_csidh_destroy(set);
        assert_int_equal(heap.live, 0);
        if (status == VELU8_OK)
            break;
    }
    assert_true(failing > 1);
}

TEST(destroying_a_built_in_set_leaves_it)
{
    const velu8_csidh *built_in;
    choose_field("csidh512", 1);
    assert_int_equal(velu8_csidh_find(&built_in, "ctidh511"), VELU8_OK);
    velu8_csidh_destroy((velu8_csidh *)built_in);
    assert_int_equal(velu8_csidh_ell(built_in, 73), 587);
}

/* ---- Every curve over a small field ---- */

static velu8_status status_of(unsigned long a)
{
    return is_singular(small((long)a)) ? VELU8_ERR_SINGULAR
           : has_p_plus_1_points(a)    ? VELU8_OK
                                       : VELU8_ERR_ORDINARY;
}

/* Validation, and the action that does not ask for it. */
static void check_every_status(unsigned long p)
{
    uint8_t *pk = buffer(p * element_bytes), *results = buffer(p * element_bytes);
    velu8_status *expected = buffer(p * sizeof *expected), *each = buffer(p * sizeof *each);
    for (unsigned long a = 0; a < p; a++) {
        encode_key(element(pk, a), small((long)a));
        expected[a] = status_of(a);
    }
    velu8_csidh_validate(set, p, pk, each, NULL);
    assert_memory_equal(each, expected, p * sizeof *each);
    const size_t size = p * velu8_csidh_sk_bytes(set);
    each = buffer(p * sizeof *each);
    velu8_csidh_action(set, p, results, pk, memset(buffer(size), 0, size), each, NULL);
    assert_memory_equal(each, expected, p * sizeof *each);
}

/* Past 2^12 the points are hashed. */
TEST(exactly_the_supersingular_curves_are_valid)
{
    for (unsigned long p = 11; p < 4200; p += 4) {
        const bool wanted = p < (short_run ? 100 : 500) || (!short_run && (p == 4091 || p == 4159));
        if (!wanted || !mpz_probab_prime_p(mpz_roinit_n((mpz_t){{0}}, &p, 1), 20))
            continue;
        choose_small(p);
        if ((set = make_least_set(1)))
            check_every_status(p);
        velu8_csidh_destroy(set);
    }
}

/* Cases for every way to call the action. */
typedef struct {
    size_t count;
    uint8_t *curves, *results;
    int8_t *keys;
    int32_t *exponents;
} actions;

static actions room_for(size_t most)
{
    const size_t primes = velu8_csidh_sk_bytes(set);
    return (actions){0, buffer(most * element_bytes), buffer(most * element_bytes),
                     buffer(most * primes), buffer(most * primes * sizeof(int32_t))};
}

/* Returns the result. */
static number add_action(actions *all, number a, const int8_t *key)
{
    const size_t primes = velu8_csidh_sk_bytes(set), at = all->count++;
    memcpy(all->keys + at * primes, key, primes);
    for (size_t k = at * primes; k < (at + 1) * primes; k++)
        all->exponents[k] = (int32_t)all->keys[k];
    const number result = act(set, a, all->exponents + at * primes);
    encode_key(element(all->curves, at), a);
    encode_key(element(all->results, at), result);
    return result;
}

static void check_with(const actions *all, size_t count, velu8_csidh_options options,
                       velu8_pool *pool)
{
    uint8_t *found = buffer(count * element_bytes);
    assert_int_equal(
        velu8_csidh_action_with(set, &options, count, found, all->curves, all->keys, NULL, pool),
        VELU8_OK);
    assert_memory_equal(found, all->results, count * element_bytes);
}

static void check_calls(const actions *all)
{
    const size_t size = all->count * element_bytes;
    uint8_t *shared = buffer(size), *vartime = buffer(size);
    fake_pool fake = make_fake_pool(3);
    assert_int_equal(
        velu8_csidh_shared(set, all->count, shared, all->curves, all->keys, NULL, &fake.pool),
        VELU8_OK);
    assert_memory_equal(shared, all->results, size);
    assert_int_equal(velu8_csidh_action_vartime(set, all->count, vartime, all->curves,
                                                all->exponents, NULL, NULL),
                     VELU8_OK);
    assert_memory_equal(vartime, all->results, size);
    check_with(all, 1, (velu8_csidh_options){0}, NULL);
    check_with(all, 1, (velu8_csidh_options){.fix_layout = true}, &fake.pool);
}

static void check_methods_and_layouts(const actions *all)
{
    const size_t count = all->count < 40 ? all->count : 40;
    for (unsigned method = 0; method < VELU8_CSIDH_METHODS; method++)
        check_with(all, count, (velu8_csidh_options){.method = (velu8_csidh_method)method}, NULL);
    for (velu8_layout layout = VELU8_SCALAR; layout < VELU8_LAYOUTS; layout++)
        if (field->layouts[layout])
            check_with(all, count, (velu8_csidh_options){.fix_layout = true, .layout = layout},
                       NULL);
}

/* Key `index` of the box |e| <= 2, if make_least_set has it. */
static bool key_at(int8_t *key, unsigned index)
{
    const size_t primes = velu8_csidh_sk_bytes(set);
    memset(key, 0, 3);
    for (size_t k = 0; k < primes; k++, index /= 5)
        key[k] = (int8_t)((int)(index % 5) - 2);
    return index == 0 && abs(key[0]) + abs(key[1]) <= 2 && abs(key[2]) <= 1;
}

/* Primes of 3 and 7 mod 8, with ells that divide the cofactor, and with one byte that p nearly
 * fills. */
TEST(every_key_acts_on_every_valid_curve)
{
    static const unsigned long primes[] = {11, 23, 19, 59, 71, 251, 239, 419, 431};
    for (size_t n = 0; n < (short_run ? 2 : LENGTH(primes)); n++) {
        choose_small(primes[n]);
        set = make_least_set(3);
        actions all = room_for(primes[n] * 39);
        int8_t key[3];
        for (unsigned index = 0; index < 125; index++)
            for (unsigned long a = 0; key_at(key, index) && a < primes[n]; a++)
                if (status_of(a) == VELU8_OK)
                    add_action(&all, small((long)a), key);
        check_calls(&all);
        check_methods_and_layouts(&all);
        velu8_csidh_destroy(set);
    }
}

/* The class numbers of Z[sqrt(-p)] are 27 and 21, and a prime above 3 generates either group. */
TEST(the_orbit_of_0_is_the_curves_with_one_point_of_order_2)
{
    static const unsigned long primes[] = {419, 431}, class_numbers[] = {27, 21};
    for (size_t n = 0; n < LENGTH(primes); n++) {
        const unsigned long p = primes[n];
        choose_small(p);
        assert_int_equal(create(ELLS(3), BOUNDS({1, 13})), VELU8_OK);
        bool *reached = memset(buffer(p), 0, p);
        for (int8_t e = -13; e <= 13; e++) {
            uint8_t a[2];
            assert_int_equal(velu8_csidh_public(set, 1, a, &e, NULL, NULL), VELU8_OK);
            assert_int_equal(velu8_csidh_pk_to_a(set, 1, a, a, NULL), VELU8_OK);
            reached[a[0] + 256 * a[1]] = true;
        }
        unsigned long orbit = 0, valid = 0;
        for (unsigned long a = 0; a < p; a++) {
            const bool supersingular = status_of(a) == VELU8_OK;
            assert_int_equal(reached[a], supersingular && !is_square(small((long)(a * a) - 4)));
            orbit += reached[a];
            valid += supersingular;
        }
        assert_int_equal(orbit, class_numbers[n]);
        assert_int_equal(valid, p % 8 == 3 ? orbit : 3 * orbit);
        velu8_csidh_destroy(set);
    }
}

TEST(exponents_reach_127)
{
    choose_small(419);
    assert_int_equal(create(ELLS(3, 5, 7), BOUNDS({2, 127}, {1, 127})), VELU8_OK);
    actions all = room_for(2);
    add_action(&all, small(0), (const int8_t[]){0, -127, 127});
    add_action(&all, small(0), (const int8_t[]){100, 27, -127});
    check_calls(&all);
    const int8_t outside[] = {0, 0, -128, 64, -64, 0};
    velu8_status each[2];
    velu8_csidh_public(set, 2, all.results, outside, each, NULL);
    assert_true(each[0] == VELU8_ERR_KEY_SPACE && each[1] == VELU8_ERR_KEY_SPACE);
    velu8_csidh_destroy(set);
}

/* ---- Larger fields ---- */

static void check_ordinary_curves(void)
{
    enum { COUNT = 5 };
    const size_t size = COUNT * velu8_csidh_sk_bytes(set);
    uint8_t *pk = buffer(COUNT * element_bytes);
    velu8_status validated[COUNT], acted[COUNT];
    for (size_t k = 0; k < COUNT; k++)
        encode_key(element(pk, k),
                   k % 2 ? random_number() : curve_with_kernel(ISOGENY_3, random_number()));
    velu8_csidh_validate(set, COUNT, pk, validated, NULL);
    velu8_csidh_action(set, COUNT, pk, pk, memset(buffer(size), 0, size), acted, NULL);
    for (size_t k = 0; k < COUNT; k++)
        assert_true(validated[k] == VELU8_ERR_ORDINARY && acted[k] == VELU8_ERR_ORDINARY);
}

/* A path of random keys from a curve.  It destroys the set. */
static void check_set(number a, size_t count)
{
    actions all = room_for(count);
    int8_t *key = buffer(velu8_csidh_sk_bytes(set));
    while (all.count < count) {
        assert_int_equal(velu8_csidh_keygen_from(set, 1, key, draw_for_tests, NULL), VELU8_OK);
        a = add_action(&all, a, key);
    }
    check_calls(&all);
    check_methods_and_layouts(&all);
    check_ordinary_curves();
    velu8_csidh_destroy(set);
}

/* Elligator starts at 64 bits.  The factors bring powers of 2, listed primes and unlisted ones. */
TEST(any_cofactor_serves)
{
    static const uint32_t ells[] = {3, 5, 11, 13, 211};
    static const struct {
        unsigned bits;
        unsigned long factor;
    } cases[] = {{63, 4UL * 7}, {64, 8UL * 9}, {65, 4UL * 25 * 17}, {130, 1UL << 63}, {257, 4}};
    for (size_t n = 0; n < (short_run ? 2 : LENGTH(cases)); n++) {
        choose_prime(cases[n].bits, cases[n].factor, ells, LENGTH(ells));
        assert_int_equal(create(ells, LENGTH(ells), BOUNDS({2, 3}, {1, 2}, {2, 2})), VELU8_OK);
        check_set(small(0), 9);
    }
}

/* p + 1 = 2^216 * 3^137, and A = 6 has three points of order 2. */
TEST(the_prime_of_sike_serves_on_either_kind_of_curve)
{
    choose_field("p434", 1);
    for (long a = 0; a <= 6; a += 6) {
        assert_int_equal(create(ELLS(3), BOUNDS({1, 3})), VELU8_OK);
        check_set(small(a), 3);
    }
}

TEST(some_primes_of_a_built_in_set_serve)
{
    choose_field("csidh512", 1);
    assert_int_equal(create(ELLS(3, 31, 37, 373, 587), BOUNDS({1, 0}, {3, 2}, {1, 1})), VELU8_OK);
    check_set(small(0), 3);
}

TEST(a_set_without_steps_still_refuses_ordinary_curves)
{
    choose_field("csidh512", 1);
    assert_int_equal(create(ELLS(3, 5), BOUNDS({2, 0})), VELU8_OK);
    check_set(small(0), 1);
}

/* The last needs more than 16 bits, and shares its batch with the least. */
LONG_TEST(large_degrees_serve)
{
    static const uint32_t ells[] = {3, 32749, 65539};
    choose_prime(100, 4, ells, LENGTH(ells));
    assert_int_equal(create(ells, LENGTH(ells), BOUNDS({3, 2})), VELU8_OK);
    actions all = room_for(3);
    const number a = add_action(&all, small(0), (const int8_t[]){0, 1, -1});
    add_action(&all, a, (const int8_t[]){-2, 0, 0});
    add_action(&all, a, (const int8_t[]){1, 0, 0});
    check_calls(&all);
    check_with(&all, 3, (velu8_csidh_options){0}, NULL);
    velu8_csidh_destroy(set);
}

/* Validation runs the chain of each prime, and a wrong one would leave a point of that order. */
TEST(the_greatest_degree_has_its_chain)
{
    static const uint32_t ells[] = {10753, 1000003, 16777213};
    choose_prime(90, 4, ells, LENGTH(ells));
    assert_int_equal(create(ells, LENGTH(ells), BOUNDS({3, 1})), VELU8_OK);
    const uint8_t *zero = memset(buffer(element_bytes), 0, element_bytes);
    assert_int_equal(velu8_csidh_validate(set, 1, zero, NULL, NULL), VELU8_OK);
    velu8_csidh_destroy(set);
}
