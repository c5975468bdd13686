/* velu8_field_create: its statuses, its test of primes against GMP's, and its memory. */
#include "c/runtime/classes.h"
#include "tests/support/api.h"
#include "tests/support/heap.h"

#include <pthread.h>

static void need_classes(void)
{
    if (!velu8_size_classes[0][0])
        skip();
}

/* From exactly the bytes of n, and so many zeros above them. */
static velu8_status create(velu8_field **made, const mpz_t n, size_t zeros, unsigned degree)
{
    const size_t bytes = (mpz_sgn(n) ? mpz_sizeinbase(n, 256) : 0) + zeros;
    uint8_t p[bytes + 1];
    memset(p, 0, sizeof p);
    mpz_export(p, NULL, -1, 1, 0, 0, n);
    p[bytes] = 0xff;
    *made = (velu8_field *)p;
    const velu8_status status = velu8_field_create(made, p, bytes, degree);
    assert_int_equal(*made != NULL, status == VELU8_OK);
    return status;
}

static velu8_status status_of(const mpz_t n, unsigned degree)
{
    velu8_field *made;
    const velu8_status status = create(&made, n, 0, degree);
    velu8_field_destroy(made);
    return status;
}

static velu8_status by_gmp(const mpz_t n)
{
    return mpz_cmp_ui(n, 5) < 0 || mpz_sizeinbase(n, 2) > 9216 ? VELU8_ERR_PRIME_SIZE
           : mpz_even_p(n)                                     ? VELU8_ERR_PRIME_EVEN
           : mpz_probab_prime_p(n, 25)                         ? VELU8_OK
                                                               : VELU8_ERR_PRIME_COMPOSITE;
}

/* Of `count` numbers from 2^bits + offset.  Returns how many are primes. */
static unsigned check_range(unsigned bits, long offset, unsigned count)
{
    unsigned primes = 0;
    mpz_t n;
    mpz_init_set_si(n, offset);
    if (bits) {
        mpz_ui_pow_ui(n, 2, bits);
        (offset < 0 ? mpz_sub_ui : mpz_add_ui)(n, n, (unsigned long)labs(offset));
    }
    for (; count--; mpz_add_ui(n, n, 1)) {
        const velu8_status status = status_of(n, 1);
        assert_int_equal(status, by_gmp(n));
        primes += status == VELU8_OK;
    }
    mpz_clear(n);
    return primes;
}

TEST(every_number_gets_the_status_that_gmp_gives_it)
{
    need_classes();
    assert_int_equal(check_range(0, 0, 1000), 166);
    assert_true(check_range(20, -3000, 6000) > 400); /* where trial division stops deciding */
    assert_true(check_range(64, -500, 1000) > 10);
    assert_true(check_range(374, -70, 600) > 1);
    check_range(9216, -2, 4);
}

/* None has a factor that trial division finds. */
TEST(a_pseudoprime_for_either_half_of_the_test_is_composite)
{
    need_classes();
    const char *const numbers[] = {/* Strong ones to base 2, two of them squares. */
                                   "1194649", "12327121", "25326001", "2152302898747",
                                   "3825123056546413051", "3317044064679887385961981",
                                   "340282366920938463463374607431768211457",
                                   /* Strong Lucas ones. */
                                   "2263127", "2518889", "2662277", "2738969"};
    for (size_t k = 0; k < LENGTH(numbers); k++) {
        mpz_t n;
        mpz_init_set_str(n, numbers[k], 10);
        assert_int_equal(by_gmp(n), VELU8_ERR_PRIME_COMPOSITE);
        assert_int_equal(status_of(n, 1), VELU8_ERR_PRIME_COMPOSITE);
        assert_int_equal(status_of(n, 2), VELU8_ERR_PRIME_COMPOSITE);
        mpz_clear(n);
    }
}

TEST(bad_arguments_and_degrees_are_refused)
{
    need_classes();
    velu8_field *made = buffer(1);
    assert_int_equal(velu8_field_create(NULL, (uint8_t[]){7}, 1, 1), VELU8_ERR_ARGUMENT);
    assert_int_equal(velu8_field_create(&made, NULL, 1, 1), VELU8_ERR_ARGUMENT);
    assert_null(made);
    assert_int_equal(velu8_field_create(&made, (uint8_t[]){7}, 1, 0), VELU8_ERR_FIELD_DEGREE);
    assert_int_equal(velu8_field_create(&made, (uint8_t[]){7}, 1, 3), VELU8_ERR_FIELD_DEGREE);
    assert_int_equal(velu8_field_create(&made, (uint8_t[]){13}, 1, 2), VELU8_ERR_NO_FP2);
    uint8_t *huge = buffer(100000);
    assert_int_equal(velu8_field_create(&made, huge, 100000, 1), VELU8_ERR_PRIME_SIZE);
    velu8_field_destroy(NULL);
}

TEST(a_build_without_size_classes_says_so)
{
    velu8_field *made;
    assert_int_equal(velu8_field_create(&made, (uint8_t[]){7}, 1, 1),
                     velu8_size_classes[0][0] ? VELU8_OK : VELU8_ERR_NO_RUNTIME);
    velu8_field_destroy(made);
}

FIELD_TEST(a_prime_of_the_build_gets_its_own_field_which_is_never_freed)
{
    if (field->table->context)
        return;
    velu8_field *made;
    assert_int_equal(create(&made, modulus, 3, field_degree), VELU8_OK);
    assert_ptr_equal(made, field);
    velu8_field_destroy(made);
}

/* Floor(2 sqrt(p)) is where a bound could be one off. */
static void check_hasse_bounds(const velu8_field *made, const mpz_t p)
{
    mpz_t q, bound, view;
    mpz_inits(q, bound, NULL);
    for (unsigned degree = 1; degree <= 2; degree++) {
        mpz_pow_ui(q, p, degree);
        mpz_mul_ui(bound, q, 4);
        mpz_sqrt(bound, bound);
        mpz_add(bound, bound, q);
        mpz_add_ui(bound, bound, 1);
        mpz_roinit_n(view, made->prime->hasse[degree - 1], 2 * made->table->words + 1);
        assert_int_equal(mpz_cmp(view, bound), 0);
    }
    mpz_clears(q, bound, NULL);
}

TEST(a_field_knows_its_prime_whatever_zeros_lie_above_it)
{
    need_classes();
    const unsigned lengths[] = {3, 8, 9, 63, 64, 65, 127, 128, 374, 375, 512};
    mpz_t p;
    mpz_init(p);
    for (size_t k = 0; k < LENGTH(lengths); k++) {
        mpz_ui_pow_ui(p, 2, lengths[k] - 1);
        mpz_nextprime(p, p);
        velu8_field *made;
        assert_int_equal(create(&made, p, 700 * (k % 3), 1), VELU8_OK);
        const size_t bytes = (lengths[k] + 7) / 8;
        uint8_t *found = buffer(bytes);
        velu8_field_prime(made, found);
        assert_memory_equal(found, mpz_limbs_read(p), bytes);
        assert_int_equal(velu8_field_bits(made), lengths[k]);
        assert_int_equal(velu8_field_bytes(made), bytes);
        check_hasse_bounds(made, p);
        velu8_field_destroy(made);
    }
    mpz_clear(p);
}

TEST(a_field_is_one_allocation_which_may_fail_and_is_freed_whole)
{
    need_classes();
    const struct {
        uint8_t p;
        uint8_t failing_call;
        velu8_status status;
    } cases[] = {{251, 0, VELU8_OK},
                 {251, 1, VELU8_ERR_MEMORY},
                 {251, 2, VELU8_OK},
                 {249, 0, VELU8_ERR_PRIME_COMPOSITE},
                 {241, 0, VELU8_ERR_NO_FP2}};
    for (size_t k = 0; k < LENGTH(cases); k++) {
        velu8_field *made;
        watch_heap(cases[k].failing_call);
        assert_int_equal(velu8_field_create(&made, &cases[k].p, 1, 2), cases[k].status);
        heap.failing_call = 0;
        velu8_field_destroy(made);
        assert_int_equal(heap.live, 0);
    }
}

TEST(destroying_a_field_with_fewer_lanes_frees_nothing)
{
    need_classes();
    velu8_field *made;
    const velu8_field *single;
    watch_heap(0);
    assert_int_equal(velu8_field_create(&made, (uint8_t[]){251}, 1, 2), VELU8_OK);
    assert_int_equal(velu8_field_with_lanes(&single, made, 1), VELU8_OK);
    velu8_field_destroy((velu8_field *)single);
    assert_int_not_equal(heap.live, 0);
    velu8_field_destroy(made);
    assert_int_equal(heap.live, 0);
}

/* Counts the primes from 5 to 250 in whose field 2^(p - 1) is 1. */
static void *count_fields(void *result)
{
    for (uint8_t p = 5; p < 250; p += 2) {
        velu8_field *made;
        const velu8_field *one;
        if (velu8_field_create(&made, &p, 1, 1) != VELU8_OK)
            continue;
        velu8_field_with_lanes(&one, made, 1);
        _Alignas(VELU8_ALIGNMENT) char x[velu8_vec_size(one)];
        uint8_t power = 0;
        velu8_set_int(one, (velu8_vec *)x, 2);
        velu8_pow(one, (velu8_vec *)x, (velu8_vec *)x, &(uint8_t){(uint8_t)(p - 1)}, 8);
        velu8_store(one, &power, (velu8_vec *)x, 1);
        *(unsigned *)result += power == 1;
        velu8_field_destroy(made);
    }
    return NULL;
}

TEST(many_threads_make_and_use_fields_at_once)
{
    need_classes();
    pthread_t threads[8];
    unsigned counts[LENGTH(threads)] = {0};
    for (size_t k = 0; k < LENGTH(threads); k++)
        assert_int_equal(pthread_create(&threads[k], NULL, count_fields, &counts[k]), 0);
    for (size_t k = 0; k < LENGTH(threads); k++) {
        assert_int_equal(pthread_join(threads[k], NULL), 0);
        assert_int_equal(counts[k], 51);
    }
}
