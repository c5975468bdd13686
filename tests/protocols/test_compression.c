/* Compressed SIKE: counts and pools, bad public keys, and the bases that no known answer reaches.
 * Those are found by the rules of docs/formats.md, on the reference. */
#include "c/base/shake.h"
#include "sage/tools/filters/fake_pool.h"
#include "tests/support/kem.h"
#include "tests/support/torsion.h"

#define SET "SIKEp434_compressed"

/* Where the parts of its public keys and ciphertexts start. */
enum {
    TWOS = 216,
    THREES = 137,
    KEY_RESIDUE = 28,
    KEY_CURVE = 3 * KEY_RESIDUE,
    KEY_NUMBERS = VELU8_SIKEp434_compressed_PUBLICKEYBYTES - 3,
    KEY_FLIPS = KEY_NUMBERS + 2,
    CT_RESIDUE = 27,
    CT_CURVE = 4 * CT_RESIDUE,
    CT_INDEX = VELU8_SIKEp434_compressed_CIPHERTEXTBYTES - VELU8_SIKEp434_compressed_BYTES - 1,
    FLAG = 0x80
};

LONG_TEST(results_depend_on_neither_count_nor_pool)
{
    exchange all = make_exchange(SET, 17);
    run_exchange(&all, NULL);
    const unsigned teams[] = {1, 1, 2, 4, 16, 3};
    const size_t counts[] = {2, 5, 1, 3, 1, 17};
    for (size_t n = 0; n < LENGTH(teams); n++) {
        fake_pool fake = make_fake_pool(teams[n]);
        fake.backwards = n % 2;
        fake.granted -= teams[n] == 4;
        exchange x = same_coins(&all, counts[n]);
        run_exchange(&x, &fake.pool);
        check_prefix(&x, &all);
        assert_true(teams[n] == 1 || fake.largest > 1);
    }
    velu8_pool *pool;
    assert_int_equal(velu8_pool_create(&pool, 2), VELU8_OK);
    for (size_t count = 1; count <= 9; count += 8) {
        exchange x = same_coins(&all, count);
        run_exchange(&x, pool);
        check_prefix(&x, &all);
    }
    velu8_pool_destroy(pool);
}

/* ---- Bad public keys */

#define BAD_KEYS 10

static velu8_status damage_key(uint8_t *pk, size_t way)
{
    mpz_t n;
    switch (way) {
    case 0:
        encode(pk + KEY_CURVE, random_number());
        return VELU8_ERR_KERNEL_ORDER;
    case 1:
        pk[KEY_FLIPS] ^= 3; /* to the twist */
        return VELU8_ERR_KERNEL_ORDER;
    case 2:
        encode(pk + KEY_CURVE, small(-2));
        return VELU8_ERR_SINGULAR;
    case 3:
        encode(pk + KEY_CURVE, small(0)); /* where every candidate is (0, 0) */
        return VELU8_ERR_KERNEL_ORDER;
    case 4:
        spoil(pk + KEY_CURVE, random_below(SPOILS));
        break;
    case 5:
        init_product(n, FACTORS({3, THREES}));
        encode_integer(pk + (size_t)KEY_RESIDUE * random_below(3), KEY_RESIDUE, n);
        mpz_clear(n);
        break;
    case 6:
        pk[KEY_NUMBERS] &= FLAG;
        break;
    case 7:
        pk[KEY_NUMBERS + 1] = 0;
        break;
    case 8:
        encode(pk + KEY_CURVE, small(2));
        pk[KEY_FLIPS] |= 4;
        break;
    default:
        memset(pk, 0xff, KEY_FLIPS + 1);
    }
    return VELU8_ERR_RANGE;
}

/* Damages every other key, from the first, and that one in a given way. */
static void check_bad_keys(const exchange *good, size_t count, size_t way)
{
    exchange x = same_coins(good, count);
    velu8_status expected[2 * BAD_KEYS] = {VELU8_OK};
    memcpy(x.pk.bytes, good->pk.bytes, x.pk.size);
    for (size_t k = 0; k < count; k += 2)
        expected[k] = damage_key(item_of(&x.pk, k), way + k / 2);
    check_encaps(&x, good, expected);
}

TEST(a_bad_public_key_fails_alone)
{
    exchange good = make_exchange(SET, short_run ? 2 : 2 * BAD_KEYS);
    run_exchange(&good, NULL);
    check_bad_keys(&good, good.count, 0);
    for (size_t way = 0; !short_run && way < BAD_KEYS; way++)
        check_bad_keys(&good, 1, way);
}

/* ---- Other bases for the same two points */

static point_pair times_power(point_pair two, uint32_t ell, uint32_t e)
{
    mpz_t n;
    init_product(n, FACTORS({ell, e}));
    two = (point_pair){two.e, long_multiple(two.e, two.p, n), long_multiple(two.e, two.q, n)};
    mpz_clear(n);
    return two;
}

/* Takes four residues from one basis to another, by velu8_torsion_log.  False if that is none. */
static bool change_basis(uint8_t *matrix, velu8_factors order, point_pair from, point_pair to)
{
    const torsion_batch b = allocate_torsion_batch(order, 1);
    const size_t size = b.sizes[LOG] / 4;
    mpz_t m[4];
    for (size_t k = 0; k < 4; k++) {
        mpz_init(m[k]);
        mpz_import(m[k], size, -1, 1, 0, 0, matrix + k * size);
    }
    encode(b.arrays[CURVES], from.e.a);
    encode_pair(b.arrays[BASES], to);
    encode_pair(b.arrays[PAIRS],
                (point_pair){from.e, combination(from, m[0], m[1]), combination(from, m[2], m[3])});
    mpz_clears(m[0], m[1], m[2], m[3], NULL);
    const velu8_status status = run_torsion(&b, LOG, b.arrays[LOG], NULL, NULL);
    velu8_torsion_destroy(b.torsion);
    if (status == VELU8_OK)
        memcpy(matrix, b.arrays[LOG], 4 * size);
    else
        assert_int_equal(status, VELU8_ERR_NOT_BASIS);
    return status == VELU8_OK;
}

/* ---- Ciphertexts */

static bool is_listed(number a, long r)
{
    return is_square(gaussian_integer(1, 2 * r * r)) != is_square(a);
}

static number entangled_x(number a, long r)
{
    return over(neg(a), gaussian_integer(1, 2 * r * r));
}

/* The listed r at a position, from 0. */
static long listed_r(number a, unsigned position)
{
    long r = 0;
    for (unsigned passed = 0; passed <= position; passed += is_listed(a, r))
        r++;
    return r;
}

static point_pair entangled_basis(number a, long r)
{
    const point p = point_at(a, whole(entangled_x(a, r)));
    const point q = {.x = neg(add(p.x, a)), .y = mul(gaussian_integer(r, r), p.y)};
    return times_power((point_pair){{a, small(1)}, p, q}, 3, THREES);
}

/* Whether it gives the hash of m and the ciphertext. */
static bool is_accepted(const exchange *x)
{
    uint8_t message[VELU8_SIKEp434_compressed_BYTES + VELU8_SIKEp434_compressed_CIPHERTEXTBYTES];
    uint8_t expected[VELU8_SIKEp434_compressed_BYTES];
    memcpy(mempcpy(message, x->encaps_coins.bytes, sizeof expected), x->ct.bytes, x->ct.each);
    velu8_shake256(expected, sizeof expected, message, sizeof message);
    assert_int_equal(run_decaps(x, NULL), VELU8_OK);
    return memcmp(x->received.bytes, expected, sizeof expected) == 0;
}

LONG_TEST(an_index_past_the_17_listed_counts_every_r)
{
    for (unsigned round = 0; round < 4; round++) {
        exchange x = make_exchange(SET, 1);
        run_exchange(&x, NULL);
        const number a = decode(x.ct.bytes + CT_CURVE);
        const long last = listed_r(a, 16);
        long r = last + 1 + (round % 2 ? 150 : 0);
        while (!is_listed(a, r) || !is_square(y_squared(a, entangled_x(a, r))))
            r++;
        assert_true(change_basis(x.ct.bytes, FACTORS({2, TWOS}),
                                 entangled_basis(a, listed_r(a, x.ct.bytes[CT_INDEX])),
                                 entangled_basis(a, r)));
        assert_false(is_accepted(&x));
        x.ct.bytes[CT_INDEX] = (uint8_t)(16 + r - last);
        assert_true(is_accepted(&x));
    }
}

/* ---- Public keys */

/* Of two candidates, with U = 2 + i.  Sets their flips. */
static point_pair key_basis(uint8_t *pk, long first, long second)
{
    const number a = decode(pk + KEY_CURVE);
    number xs[2];
    pk[KEY_FLIPS] = 0;
    for (unsigned n = 0; n < 2; n++) {
        const long k = n ? second : first;
        xs[n] = over(neg(a), gaussian_integer(1 + 2 * k * k, k * k));
        if (!is_square(y_squared(a, xs[n]))) {
            xs[n] = neg(add(xs[n], a));
            pk[KEY_FLIPS] |= 1 << n;
        }
    }
    return times_power(pair_at(a, whole(xs[0]), whole(xs[1])), 2, TWOS);
}

/* Divides by a0, or with the flag by b0, and writes the other three.  Returns the flag. */
static uint8_t write_residues(uint8_t *pk, const uint8_t *matrix)
{
    mpz_t n, unit, residue;
    init_product(n, FACTORS({3, THREES}));
    mpz_inits(unit, residue, NULL);
    mpz_import(unit, KEY_RESIDUE, -1, 1, 0, 0, matrix);
    const size_t flag = mpz_divisible_ui_p(unit, 3) != 0, others[] = {1 - flag, 2, 3};
    mpz_import(unit, KEY_RESIDUE, -1, 1, 0, 0, matrix + flag * KEY_RESIDUE);
    assert_true(mpz_invert(unit, unit, n));
    for (size_t k = 0; k < 3; k++) {
        mpz_import(residue, KEY_RESIDUE, -1, 1, 0, 0, matrix + others[k] * KEY_RESIDUE);
        mpz_mul(residue, residue, unit);
        mpz_mod(residue, residue, n);
        encode_integer(pk + k * KEY_RESIDUE, KEY_RESIDUE, residue);
    }
    mpz_clears(n, unit, residue, NULL);
    return flag ? FLAG : 0;
}

/* Whether an exchange works once the secret key holds this public key too. */
static bool is_usable(const exchange *x)
{
    memcpy(x->sk.bytes + x->keygen_coins.each, x->pk.bytes, x->pk.each);
    return run_encaps(x, NULL) == VELU8_OK && is_accepted(x);
}

LONG_TEST(a_number_past_20_is_one_more_than_its_candidate)
{
    const long starts[] = {20, 21, 100};
    for (size_t n = 0; n < LENGTH(starts); n++) {
        exchange x = make_exchange(SET, 1);
        assert_int_equal(run_keygen(&x, NULL), VELU8_OK);
        uint8_t *pk = x.pk.bytes, *numbers = pk + KEY_NUMBERS, matrix[4][KEY_RESIDUE] = {{0}};
        const size_t flag = numbers[0] / FLAG;
        matrix[flag][0] = 1;
        memcpy(matrix[1 - flag], pk, KEY_RESIDUE);
        memcpy(&matrix[2], pk + KEY_RESIDUE, 2 * sizeof *matrix);
        const point_pair old = key_basis(pk, numbers[0] % FLAG, numbers[1]);
        long k = starts[n];
        while (!change_basis((uint8_t *)matrix, FACTORS({3, THREES}), old, key_basis(pk, k, 2 * k)))
            assert_true(++k < FLAG - 1);
        numbers[0] = (uint8_t)(write_residues(pk, (uint8_t *)matrix) + k + (k > 20));
        numbers[1] = (uint8_t)(2 * k);
        assert_false(is_usable(&x));
        numbers[1]++;
        assert_true(is_usable(&x));
    }
}
