/* The large sets' sizes and conversions.  test_csidh_large.py checks the action's values. */
#include <velu8/csidh.h>

#include "../support/api.h"

static const struct {
    const char *name;
    size_t sk, pk;
    uint32_t greatest;
} sets[] = {{"ctidh1024", 130, 128, 983},
            {"ctidh2048", 231, 256, 3413},
            {"sqale4096", 417, 512, 2897},
            {"sqale9216", 838, 1152, 6481}};

static void check_nibbles(const velu8_csidh *set, size_t primes)
{
    int8_t *sk = buffer(2 * primes), *back = buffer(2 * primes);
    uint8_t *nibbles = buffer(2 * ((primes + 1) / 2));
    assert_int_equal(velu8_csidh_keygen(set, 2, sk), VELU8_OK);
    assert_int_equal(velu8_csidh_sk_to_nibbles(set, 2, nibbles, sk, NULL), VELU8_OK);
    assert_int_equal(velu8_csidh_sk_from_nibbles(set, 2, back, nibbles, NULL), VELU8_OK);
    assert_memory_equal(back, sk, 2 * primes);
}

static void check_montgomery_form(const velu8_csidh *set, const velu8_prime *prime, size_t bytes)
{
    mpz_t p, expected, found;
    mpz_inits(p, expected, found, NULL);
    uint8_t *a = memset(buffer(bytes), 0, bytes), *key = buffer(bytes);
    a[0] = 6;
    mpz_import(p, bytes, -1, 1, 0, 0, prime->p);
    mpz_set_ui(expected, a[0]);
    mpz_mul_2exp(expected, expected, 8 * bytes);
    mpz_mod(expected, expected, p);
    assert_int_equal(velu8_csidh_pk_from_a(set, 1, key, a, NULL), VELU8_OK);
    mpz_import(found, bytes, -1, 1, 0, 0, key);
    assert_int_equal(mpz_cmp(found, expected), 0);
    assert_int_equal(velu8_csidh_pk_to_a(set, 1, key, key, NULL), VELU8_OK);
    assert_memory_equal(key, a, bytes);
    mpz_clears(p, expected, found, NULL);
}

TEST(a_set_exists_if_its_prime_does_and_converts_its_keys)
{
    for (size_t n = 0; n < LENGTH(sets); n++) {
        const velu8_field *its_field;
        const velu8_csidh *set;
        const velu8_status status = velu8_field_find(&its_field, sets[n].name, 1);
        assert_int_equal(velu8_csidh_find(&set, sets[n].name), status);
        if (status != VELU8_OK) {
            assert_int_equal(status, VELU8_ERR_NAME);
            assert_null(set);
            continue;
        }
        assert_int_equal(velu8_csidh_sk_bytes(set), sets[n].sk);
        assert_int_equal(velu8_csidh_pk_bytes(set), sets[n].pk);
        assert_int_equal(velu8_csidh_ell(set, sets[n].sk - 1), sets[n].greatest);
        assert_int_equal(velu8_csidh_ell(set, sets[n].sk), 0);
        check_nibbles(set, sets[n].sk);
        check_montgomery_form(set, its_field->prime, sets[n].pk);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {ENTRY(a_set_exists_if_its_prime_does_and_converts_its_keys)};
    read_arguments(argc, argv);
    return run_once(tests, LENGTH(tests)) != 0;
}
