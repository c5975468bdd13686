/* The rules of <velu8/sike.h>.  test_sike.py has the known answers and all that needs a hash, and
 * constant_time/buffers.c the refusals of a whole call. */
#include "sage/tools/filters/fake_pool.h"
#include "tests/support/kem.h"

#define SET(name)                                                                                  \
    {                                                                                              \
#name, VELU8_##name##_PUBLICKEYBYTES, VELU8_##name##_SECRETKEYBYTES,                       \
            VELU8_##name##_CIPHERTEXTBYTES, VELU8_##name##_BYTES, velu8_sike_find_##name,          \
            velu8_crypto_kem_keypair_##name, velu8_crypto_kem_enc_##name,                          \
            velu8_crypto_kem_dec_##name                                                            \
    }

static const struct {
    const char *name;
    size_t pk, sk, ct, ss;
    velu8_status (*find)(const velu8_sike **);
    int (*keypair)(unsigned char *, unsigned char *);
    int (*enc)(unsigned char *, unsigned char *, const unsigned char *);
    int (*dec)(unsigned char *, const unsigned char *, const unsigned char *);
} sets[] = {SET(SIKEp377),
            SET(SIKEp434),
            SET(SIKEp503),
            SET(SIKEp546),
            SET(SIKEp610),
            SET(SIKEp697),
            SET(SIKEp751),
            SET(SIKEp434_compressed),
            SET(SIKEp503_compressed),
            SET(SIKEp610_compressed),
            SET(SIKEp751_compressed)};

static bool is_compressed(size_t k)
{
    return strstr(sets[k].name, "_compressed") != NULL;
}

TEST(find_names_its_refusals)
{
    const char *const names[] = {NULL,        "",
                                 "p434",      "SIKEp43",
                                 "SIKEp4340", "SIKEcsidh512",
                                 "SIKEp434_", "SIKEp377_compressed"};
    for (size_t k = 0; k < LENGTH(names); k++) {
        const velu8_sike *set = buffer(1);
        assert_int_equal(velu8_sike_find(&set, names[k]), k ? VELU8_ERR_NAME : VELU8_ERR_ARGUMENT);
        assert_null(set);
    }
    assert_int_equal(velu8_sike_find(NULL, "SIKEp434"), VELU8_ERR_ARGUMENT);
}

TEST(sizes_agree_with_the_constants)
{
    for (size_t k = 0; k < LENGTH(sets); k++) {
        exchange x = make_exchange(sets[k].name, 0);
        assert_int_equal(x.pk.each, sets[k].pk);
        assert_int_equal(x.sk.each, sets[k].sk);
        assert_int_equal(x.ct.each, sets[k].ct);
        assert_int_equal(x.sent.each, sets[k].ss);
        assert_int_equal(x.keygen_coins.each,
                         sets[k].sk - sets[k].pk - (is_compressed(k) ? element_bytes : 0));
        assert_int_equal(x.encaps_coins.each, sets[k].ss);
    }
}

TEST(a_direct_accessor_finds_what_the_name_does)
{
    for (size_t k = 0; k < LENGTH(sets); k++) {
        const velu8_sike *direct = buffer(1), *named = buffer(1);
        assert_int_equal(sets[k].find(&direct), velu8_sike_find(&named, sets[k].name));
        assert_ptr_equal(direct, named);
        assert_int_equal(sets[k].find(NULL), VELU8_ERR_ARGUMENT);
    }
}

/* test_compression.c has the counts of a compressed set. */
LONG_TEST(every_plain_set_gives_the_same_round_trips_at_any_count)
{
    const size_t counts[] = {1, 2, 3, 5, 8};
    for (size_t k = 0; !is_compressed(k); k++) {
        exchange all = make_exchange(sets[k].name, 9);
        run_exchange(&all, NULL);
        for (size_t n = 0; n < LENGTH(counts); n++) {
            exchange x = same_coins(&all, counts[n]);
            run_exchange(&x, NULL);
            check_prefix(&x, &all);
        }
    }
}

/* SIKEp377 has an odd power of 2. */
LONG_TEST(results_do_not_depend_on_the_team)
{
    const unsigned teams[] = {2, 3, 4, 8, 16, 1};
    const size_t counts[] = {1, 2, 3, 19};
    for (size_t k = 0; k < 2; k++) {
        exchange all = make_exchange(sets[k].name, 19);
        run_exchange(&all, NULL);
        for (size_t t = 0; t < LENGTH(teams); t++)
            for (size_t n = 0; n < LENGTH(counts) - (t > 1); n++) {
                fake_pool fake = make_fake_pool(teams[t]);
                fake.backwards = (t + n + k) % 2;
                fake.granted -= teams[t] == 4 && k;
                exchange x = same_coins(&all, counts[n]);
                run_exchange(&x, &fake.pool);
                check_prefix(&x, &all);
            }
    }
}

LONG_TEST(a_pool_of_real_threads_gives_the_same_results)
{
    exchange all = make_exchange("SIKEp434", 17);
    run_exchange(&all, NULL);
    velu8_pool *pool = NULL;
    assert_int_equal(velu8_pool_create(&pool, 3), VELU8_OK);
    for (size_t count = 1; count <= all.count; count += 16) {
        exchange x = same_coins(&all, count);
        run_exchange(&x, pool);
        check_prefix(&x, &all);
    }
    velu8_pool_destroy(pool);
}

/* In SIKEp434, m and the shared secret have one size. */
LONG_TEST(the_secret_may_overwrite_the_coins)
{
    exchange all = make_exchange("SIKEp434", 9);
    run_exchange(&all, NULL);
    for (size_t count = 1; count <= all.count; count += 8) {
        exchange x = same_coins(&all, count);
        x.sent = x.encaps_coins;
        run_exchange(&x, NULL);
        check_prefix(&x, &all);
    }
}

#define BAD_KEYS 6

static velu8_status damage_key(uint8_t *pk, unsigned way)
{
    switch (way % BAD_KEYS) {
    case 0:
        spoil(element(pk, random_below(3)), random_below(SPOILS));
        return VELU8_ERR_RANGE;
    case 1:
        encode(element(pk, random_below(3)), small(0));
        return VELU8_ERR_SINGULAR;
    case 2:
        encode(element(pk, random_below(3)), random_number());
        return VELU8_ERR_KERNEL_ORDER;
    case 3: /* on A = -2 */
        for (size_t k = 0; k < 3; k++)
            encode(element(pk, k), small(1));
        return VELU8_ERR_SINGULAR;
    case 4:
        memset(pk, 0xff, 3 * element_bytes);
        return VELU8_ERR_RANGE;
    default:
        encode(pk, small(0));
        spoil(element(pk, 2), 1);
        return VELU8_ERR_RANGE;
    }
}

/* Damages the keys of the items in `bad`, the first in a given way. */
static void check_bad_keys(const exchange *good, size_t count, unsigned bad, unsigned way)
{
    exchange x = same_coins(good, count);
    velu8_status expected[16] = {VELU8_OK};
    memcpy(x.pk.bytes, good->pk.bytes, x.pk.size);
    for (size_t k = 0; k < count; k++)
        if (bad >> k & 1)
            expected[k] = damage_key(item_of(&x.pk, k), way++);
    check_encaps(&x, good, expected);
}

TEST(a_bad_public_key_fails_alone)
{
    exchange good = make_exchange("SIKEp377", short_run ? 8 : 9);
    assert_int_equal(run_keygen(&good, NULL), VELU8_OK);
    assert_int_equal(run_encaps(&good, NULL), VELU8_OK);
    check_bad_keys(&good, 8, 0xde, 0);
    if (short_run)
        return;
    for (unsigned position = 0; position < good.count; position++) {
        check_bad_keys(&good, good.count, 1u << position, position);
        check_bad_keys(&good, 1, 1, position);
        check_bad_keys(&good, 3, 1u << position % 3, position + position / 3);
    }
}

LONG_TEST(the_secret_of_a_bad_key_does_not_follow_from_the_coins)
{
    exchange x = make_exchange("SIKEp377", 1), y = same_coins(&x, 1);
    memset(x.pk.bytes, 0, x.pk.size);
    y.pk = x.pk;
    assert_int_equal(run_encaps(&x, NULL), VELU8_ERR_SINGULAR);
    assert_int_equal(run_encaps(&y, NULL), VELU8_ERR_SINGULAR);
    assert_memory_not_equal(x.sent.bytes, y.sent.bytes, x.sent.size);
}

LONG_TEST(the_system_gives_each_item_its_own_coins)
{
    exchange x = make_exchange("SIKEp377", 10);
    size_t s_bytes = x.encaps_coins.each;
    x.keygen_coins.bytes = x.encaps_coins.bytes = NULL;
    run_exchange(&x, NULL);
    for (size_t k = 1; k < x.count; k++)
        memcpy(item_of(&x.pk, k), x.pk.bytes, x.pk.each);
    assert_int_equal(run_encaps(&x, NULL), VELU8_OK);
    for (size_t k = 0; k < x.count; k++)
        for (size_t j = 0; j < k; j++) {
            const uint8_t *sk = item_of(&x.sk, k), *other = item_of(&x.sk, j);
            assert_memory_not_equal(sk, other, s_bytes);
            assert_memory_not_equal(sk + s_bytes, other + s_bytes, s_bytes);
            assert_memory_not_equal(item_of(&x.sent, k), item_of(&x.sent, j), x.sent.each);
        }
}

LONG_TEST(nists_functions_work_with_the_batched_ones)
{
    for (size_t k = 0; k < LENGTH(sets); k++) {
        exchange x = make_exchange(sets[k].name, 1), other = same_coins(&x, 1);
        assert_int_equal(sets[k].keypair(other.pk.bytes, other.sk.bytes), 0);
        assert_int_equal(sets[k].keypair(x.pk.bytes, x.sk.bytes), 0);
        assert_memory_not_equal(x.pk.bytes, other.pk.bytes, x.pk.size);

        assert_int_equal(sets[k].enc(x.ct.bytes, x.sent.bytes, x.pk.bytes), 0);
        assert_int_equal(run_decaps(&x, NULL), VELU8_OK);
        assert_memory_equal(x.sent.bytes, x.received.bytes, x.sent.size);

        assert_int_equal(run_encaps(&x, NULL), VELU8_OK);
        assert_int_equal(sets[k].dec(x.received.bytes, x.ct.bytes, x.sk.bytes), 0);
        assert_memory_equal(x.sent.bytes, x.received.bytes, x.sent.size);

        spoil(is_compressed(k) ? x.pk.bytes + x.pk.size - 3 - element_bytes : x.pk.bytes, 0);
        assert_int_equal(sets[k].enc(x.ct.bytes, x.sent.bytes, x.pk.bytes), VELU8_ERR_RANGE);
        assert_int_equal(sets[k].keypair(NULL, x.sk.bytes), VELU8_ERR_ARGUMENT);
    }
}
