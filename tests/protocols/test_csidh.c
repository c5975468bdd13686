/* The rules of <velu8/csidh.h>.  test_csidh.py checks the action's values, and
 * constant_time/buffers.c the refusals of a whole call. */
#include "bench/model/model_tables.h"
#include "c/csidh/method.h"
#include "c/csidh/set.h"
#include "sage/tools/filters/fake_pool.h"
#include "tests/support/api.h"

#define PK ((size_t)64)
#define SK ((size_t)74)
#define NIBBLES (SK / 2)

static const char *const names[] = {"ctidh511", "csidh512-dummyfree", "ctidh512", "csidh512",
                                    "csidh512-oayt"};
static const velu8_csidh *set;

static void choose_set(const char *name)
{
    choose_field("csidh512", 1);
    assert_int_equal(velu8_csidh_find(&set, name), VELU8_OK);
}

/* Fails once its calls have run out.  Unless `byte` is negative, it gives nothing else. */
typedef struct {
    size_t calls;
    int byte;
} source;

static int draw(void *context, uint8_t *bytes, size_t count)
{
    source *s = context;
    if (s->calls == 0)
        return -1;
    s->calls--;
    if (s->byte < 0)
        random_bytes(bytes, count);
    else
        memset(bytes, s->byte, count);
    return 0;
}

static int8_t *make_keys(size_t count)
{
    int8_t *sk = buffer(count * SK);
    assert_int_equal(velu8_csidh_keygen_from(set, count, sk, draw, &(source){SIZE_MAX, -1}),
                     VELU8_OK);
    return sk;
}

static uint8_t *start_curves(size_t count)
{
    return memset(buffer(count * PK), 0, count * PK);
}

/* ---- Sets and arguments ---- */

static const struct {
    const char *name, *prime;
    velu8_status (*find)(const velu8_csidh **);
    size_t sk, pk;
} all_sets[] = {{"csidh512", "csidh512", velu8_csidh_find_csidh512, SK, PK},
                {"csidh512-oayt", "csidh512", velu8_csidh_find_csidh512_oayt, SK, PK},
                {"csidh512-dummyfree", "csidh512", velu8_csidh_find_csidh512_dummyfree, SK, PK},
                {"ctidh511", "csidh512", velu8_csidh_find_ctidh511, SK, PK},
                {"ctidh512", "csidh512", velu8_csidh_find_ctidh512, SK, PK},
                {"ctidh1024", "ctidh1024", velu8_csidh_find_ctidh1024, 130, 128},
                {"ctidh2048", "ctidh2048", velu8_csidh_find_ctidh2048, 231, 256},
                {"sqale4096", "sqale4096", velu8_csidh_find_sqale4096, 417, 512},
                {"sqale9216", "sqale9216", velu8_csidh_find_sqale9216, 838, 1152}};
_Static_assert(LENGTH(all_sets) == VELU8_CSIDH_SETS, "every set is listed");

static void check_primes(size_t count)
{
    number product = small(4);
    for (size_t k = 0; k < count; k++) {
        assert_true(k == 0 || velu8_csidh_ell(set, k - 1) < velu8_csidh_ell(set, k));
        product = times(velu8_csidh_ell(set, k), product);
    }
    assert_true(equal(product, small(1)));
    assert_int_equal(velu8_csidh_ell(set, count), 0);
    assert_int_equal(velu8_csidh_ell(set, SIZE_MAX), 0);
}

/* A key of the 511-bit sets need not fit nibbles. */
static void check_conversions(size_t primes)
{
    uint8_t *a = buffer(element_bytes), *key = buffer(element_bytes);
    encode(a, small(6));
    assert_int_equal(velu8_csidh_pk_from_a(set, 1, key, a, NULL), VELU8_OK);
    assert_true(equal(decode(key), times(6, key_factor())));
    assert_int_equal(velu8_csidh_pk_to_a(set, 1, key, key, NULL), VELU8_OK);
    assert_memory_equal(key, a, element_bytes);
    if (primes == SK)
        return;
    int8_t *sk = buffer(2 * primes), *back = buffer(2 * primes);
    uint8_t *nibbles = buffer(2 * ((primes + 1) / 2));
    assert_int_equal(velu8_csidh_keygen(set, 2, sk), VELU8_OK);
    assert_int_equal(velu8_csidh_sk_to_nibbles(set, 2, nibbles, sk, NULL), VELU8_OK);
    assert_int_equal(velu8_csidh_sk_from_nibbles(set, 2, back, nibbles, NULL), VELU8_OK);
    assert_memory_equal(back, sk, 2 * primes);
}

TEST(a_set_exists_if_its_prime_does_with_the_primes_of_p_and_converts_its_keys)
{
    for (size_t n = 0; n < LENGTH(all_sets); n++) {
        const velu8_status status = velu8_field_find(&field, all_sets[n].prime, 1);
        assert_int_equal(velu8_csidh_find(&set, all_sets[n].name), status);
        assert_int_equal(status, set ? VELU8_OK : VELU8_ERR_NAME);
        if (!set)
            continue;
        choose_field(all_sets[n].prime, 1);
        assert_int_equal(velu8_csidh_sk_bytes(set), all_sets[n].sk);
        assert_int_equal(velu8_csidh_pk_bytes(set), all_sets[n].pk);
        check_primes(all_sets[n].sk);
        check_conversions(all_sets[n].sk);
    }
}

TEST(a_set_from_a_direct_accessor_is_that_of_the_name)
{
    for (size_t n = 0; n < LENGTH(all_sets); n++) {
        const velu8_csidh *direct = buffer(1);
        assert_int_equal(all_sets[n].find(&direct), velu8_csidh_find(&set, all_sets[n].name));
        assert_ptr_equal(direct, set);
        assert_int_equal(all_sets[n].find(NULL), VELU8_ERR_ARGUMENT);
    }
}

TEST(an_unknown_set_is_refused)
{
    const char *const unknown[] = {"", "csidh", "CSIDH512", "csidh512-", "ctidh5120", NULL};
    for (size_t n = 0; n < LENGTH(unknown); n++) {
        choose_set("ctidh512");
        assert_int_equal(velu8_csidh_find(&set, unknown[n]),
                         unknown[n] ? VELU8_ERR_NAME : VELU8_ERR_ARGUMENT);
        assert_null(set);
    }
    assert_int_equal(velu8_csidh_find(NULL, "ctidh512"), VELU8_ERR_ARGUMENT);
}

/* ---- Random sources ---- */

TEST(a_null_source_is_refused)
{
    choose_set("ctidh512");
    int8_t *sk = buffer(SK);
    assert_int_equal(velu8_csidh_keygen_from(set, 1, sk, NULL, NULL), VELU8_ERR_ARGUMENT);
    assert_true(is_filled(sk, SK, UNTOUCHED));
}

TEST(a_failing_source_leaves_no_key)
{
    for (size_t n = 0; n < LENGTH(names); n++) {
        choose_set(names[n]);
        int8_t *sk = buffer(3 * SK);
        size_t calls = 0;
        for (velu8_status status;
             (status = velu8_csidh_keygen_from(set, 3, sk, draw, &(source){calls, -1})); calls++) {
            assert_int_equal(status, VELU8_ERR_RANDOM);
            assert_true(is_filled(sk, 3 * SK, 0x80));
        }
        assert_true(calls > 0);
    }
}

TEST(a_stuck_source_makes_no_call_loop)
{
    for (size_t n = 0; n < LENGTH(names); n++)
        for (int byte = 0; byte <= 0xff; byte += 0x55) {
            choose_set(names[n]);
            source stuck = {1000000, byte};
            int8_t *sk = buffer(SK);
            velu8_status status = velu8_csidh_keygen_from(set, 1, sk, draw, &stuck);
            assert_true(stuck.calls > 0);
            assert_int_equal(status, is_filled(sk, SK, 0x80) ? VELU8_ERR_RANDOM : VELU8_OK);
        }
}

TEST(an_action_needs_a_seed_and_does_not_depend_on_it)
{
    choose_set("ctidh511");
    const int8_t *sk = make_keys(1);
    uint8_t *expected = buffer(PK);
    assert_int_equal(velu8_csidh_public(set, 1, expected, sk, NULL, NULL), VELU8_OK);
    source sources[] = {{0, 0}, {SIZE_MAX, 0}, {SIZE_MAX, 0xff}};
    for (size_t k = 0; k < LENGTH(sources); k++) {
        const velu8_csidh_options options = {.source = draw, .context = &sources[k]};
        uint8_t *pk = buffer(PK);
        assert_int_equal(velu8_csidh_action_with(set, &options, 1, pk, NULL, sk, NULL, NULL),
                         k ? VELU8_OK : VELU8_ERR_RANDOM);
        assert_memory_equal(pk, k ? expected : buffer(PK), PK);
    }
}

/* ---- Bad items ---- */

enum { SOUND, AT_P, PLUS_TWO, BAD_KEY, ORDINARY, ALL_ONES, MINUS_TWO, RANGE_AND_KEY, KINDS };

/* Item k has the kind (k + shift) mod KINDS. */
typedef struct {
    uint8_t *pk;
    int8_t *sk;
    velu8_status *expected;
} items;

static items make_items(size_t count, const int8_t *key, unsigned shift)
{
    static const velu8_status statuses[KINDS] = {
        VELU8_OK,           VELU8_ERR_RANGE, VELU8_ERR_SINGULAR, VELU8_ERR_KEY_SPACE,
        VELU8_ERR_ORDINARY, VELU8_ERR_RANGE, VELU8_ERR_SINGULAR, VELU8_ERR_RANGE};
    items b = {start_curves(count), buffer(count * SK), buffer(count * sizeof(velu8_status))};
    for (size_t k = 0; k < count; k++) {
        const size_t kind = (k + shift) % KINDS;
        uint8_t *pk = b.pk + k * PK;
        memcpy(b.sk + k * SK, key, SK);
        if (kind == AT_P || kind == RANGE_AND_KEY)
            spoil(pk, 0);
        if (kind == ALL_ONES)
            memset(pk, 0xff, PK);
        if (kind == PLUS_TWO || kind == MINUS_TWO)
            encode_key(pk, small(kind == PLUS_TWO ? 2 : -2));
        if (kind == ORDINARY || (kind == BAD_KEY && k % 2))
            encode_key(pk, random_number());
        if (kind == BAD_KEY || kind == RANGE_AND_KEY || kind == MINUS_TWO)
            b.sk[k * SK + random_below(SK)] = random_below(2) ? INT8_MIN : 19;
        b.expected[k] = statuses[kind];
    }
    return b;
}

static velu8_status first_of(const velu8_status *each, size_t count)
{
    for (size_t k = 0; k < count; k++)
        if (each[k] != VELU8_OK)
            return each[k];
    return VELU8_OK;
}

static void check_action(const velu8_csidh_options *options, size_t count, unsigned shift,
                         velu8_pool *pool)
{
    const int8_t *key = make_keys(1);
    uint8_t *sound = buffer(PK);
    assert_int_equal(velu8_csidh_public(set, 1, sound, key, NULL, NULL), VELU8_OK);
    const items b = make_items(count, key, shift);
    velu8_status *each = buffer(count * sizeof *each);
    assert_int_equal(velu8_csidh_action_with(set, options, count, b.pk, b.pk, b.sk, each, pool),
                     first_of(b.expected, count));
    assert_memory_equal(each, b.expected, count * sizeof *each);
    for (size_t k = 0; k < count; k++)
        if (each[k] == VELU8_OK)
            assert_memory_equal(b.pk + k * PK, sound, PK);
        else
            assert_true(is_filled(b.pk + k * PK, PK, 0xff));
}

TEST(a_bad_item_fails_alone_in_an_action)
{
    for (unsigned n = 0; n < (short_run ? 2 : LENGTH(names)); n++) {
        choose_set(names[n]);
        fake_pool fake = make_fake_pool(3);
        fake.backwards = true;
        check_action(&(velu8_csidh_options){0}, 11, n, n % 2 ? NULL : &fake.pool);
    }
}

LONG_TEST(a_bad_item_fails_alone_on_modelled_lanes)
{
    for (unsigned method = 0; method < VELU8_CSIDH_METHODS; method++) {
        choose_set(names[(method + 1) % LENGTH(names)]);
        velu8_csidh_options options = {(velu8_csidh_method)method, model_field(),
                                       .fix_layout = true, .layout = VELU8_WIDE};
        check_action(&options, 9, 3 * method, NULL);
    }
}

TEST(a_failed_exchange_gives_random_bytes)
{
    choose_set("ctidh511");
    const int8_t *key = make_keys(1);
    const items b = make_items(KINDS, key, 0);
    uint8_t *sound = buffer(PK), *ss = buffer(KINDS * PK), *again = copy_of(b.pk, KINDS * PK);
    velu8_status *each = buffer(KINDS * sizeof *each);
    assert_int_equal(velu8_csidh_public(set, 1, sound, key, NULL, NULL), VELU8_OK);
    assert_int_equal(velu8_csidh_shared(set, KINDS, ss, b.pk, b.sk, each, NULL), VELU8_ERR_RANGE);
    assert_int_equal(velu8_csidh_shared(set, KINDS, again, again, b.sk, NULL, NULL),
                     VELU8_ERR_RANGE);
    assert_memory_equal(each, b.expected, KINDS * sizeof *each);
    assert_memory_equal(ss, sound, PK);
    assert_memory_equal(again, sound, PK);
    for (size_t k = 1; k < KINDS; k++)
        for (size_t at = k * PK; at < (k + 1) * PK; at += 8) {
            assert_memory_not_equal(ss + at, again + at, 8);
            assert_memory_not_equal(ss + at, ss + at - PK, 8);
        }
}

/* The exponents of a failed item are the largest, and must cost nothing. */
TEST(validation_and_the_variable_time_action_refuse_the_same_curves)
{
    choose_set("csidh512");
    for (size_t count = 1; count <= 19; count += 3) {
        items b = make_items(count, make_keys(1), (unsigned)count);
        int32_t *exponents = buffer(count * SK * sizeof *exponents);
        for (size_t k = 0; k < count; k++) {
            if (b.expected[k] == VELU8_ERR_KEY_SPACE)
                b.expected[k] = k % 2 ? VELU8_ERR_ORDINARY : VELU8_OK;
            for (size_t j = 0; j < SK; j++)
                exponents[k * SK + j] = b.expected[k] == VELU8_OK ? 0
                                        : j % 2                   ? INT32_MIN
                                                                  : INT32_MAX;
        }
        fake_pool fake = make_fake_pool(2);
        velu8_pool *pool = count % 2 ? &fake.pool : NULL;
        velu8_status *each = buffer(count * sizeof *each), first = first_of(b.expected, count);
        assert_int_equal(velu8_csidh_validate(set, count, b.pk, each, pool), first);
        assert_memory_equal(each, b.expected, count * sizeof *each);
        each = buffer(count * sizeof *each);
        assert_int_equal(velu8_csidh_action_vartime(set, count, b.pk, b.pk, exponents, each, pool),
                         first);
        assert_memory_equal(each, b.expected, count * sizeof *each);
        for (size_t k = 0; k < count; k++)
            assert_true(is_filled(b.pk + k * PK, PK, each[k] == VELU8_OK ? 0 : 0xff));
    }
}

/* ---- Counts and pools ---- */

LONG_TEST(an_exchange_depends_on_neither_count_nor_pool)
{
    const size_t count = 17;
    choose_set("ctidh511");
    velu8_pool *pool = NULL;
    assert_int_equal(velu8_pool_create(&pool, 2), VELU8_OK);
    int8_t *ours = make_keys(count), *theirs = buffer(count * SK);
    uint8_t *sent = buffer(count * PK), *received = buffer(count * PK);
    assert_int_equal(velu8_csidh_keygen(set, count, theirs), VELU8_OK);
    assert_int_equal(velu8_csidh_public(set, count, sent, ours, NULL, pool), VELU8_OK);
    assert_int_equal(velu8_csidh_public(set, count, received, theirs, NULL, NULL), VELU8_OK);
    fake_pool fake = make_fake_pool(4);
    assert_int_equal(velu8_csidh_shared(set, count, received, received, ours, NULL, &fake.pool),
                     VELU8_OK);
    assert_true(fake.largest > 1);
    for (size_t k = 0, n = 1; k < count; k += n, n = n < 5 ? n + 1 : 2)
        assert_int_equal(
            velu8_csidh_shared(set, n, sent + k * PK, sent + k * PK, theirs + k * SK, NULL, pool),
            VELU8_OK);
    assert_memory_equal(sent, received, count * PK);
    velu8_pool_destroy(pool);
}

/* ---- Conversions ---- */

TEST(a_public_key_is_a_in_montgomery_form)
{
    const size_t count = 19, bad = 9;
    choose_set("ctidh512");
    uint8_t *a = buffer(count * PK), *pk = buffer(count * PK);
    for (size_t k = 0; k < count; k++) {
        const number value = k < 5 ? small((long)k - 2) : random_number();
        encode(a + k * PK, value);
        encode_key(pk + k * PK, value);
    }
    memset(a + bad * PK, 0xff, PK);
    memset(pk + bad * PK, 0xff, PK);
    for (unsigned way = 0; way < 2 * SPOILS; way++) {
        uint8_t *bytes = copy_of(way % 2 ? a : pk, count * PK);
        velu8_status *each = buffer(count * sizeof *each);
        spoil(bytes + bad * PK, way / 2);
        assert_int_equal(
            (way % 2 ? velu8_csidh_pk_from_a : velu8_csidh_pk_to_a)(set, count, bytes, bytes, each),
            VELU8_ERR_RANGE);
        assert_memory_equal(bytes, way % 2 ? pk : a, count * PK);
        for (size_t k = 0; k < count; k++)
            assert_int_equal(each[k], k == bad ? VELU8_ERR_RANGE : VELU8_OK);
    }
}

TEST(nibbles_hold_the_first_exponent_high_and_spoil_a_bad_key)
{
    choose_set("csidh512");
    int8_t *sk = make_keys(3), *back = buffer(3 * SK);
    uint8_t *nibbles = buffer(3 * NIBBLES);
    velu8_status each[3];
    const velu8_status expected[] = {VELU8_OK, VELU8_ERR_KEY_SPACE, VELU8_OK};
    sk[2 * SK - 1] = 16; /* a valid nibble, if it were cut short */
    assert_int_equal(velu8_csidh_sk_to_nibbles(set, 3, nibbles, sk, each), VELU8_ERR_KEY_SPACE);
    assert_memory_equal(each, expected, sizeof each);
    for (size_t k = 0; k < 3 * NIBBLES; k++)
        assert_int_equal(nibbles[k],
                         k / NIBBLES == 1 ? 0x88 : (sk[2 * k] & 15) << 4 | (sk[2 * k + 1] & 15));

    memset(nibbles + NIBBLES, 0x06, NIBBLES);
    memset(sk + SK, 0x80, SK);
    assert_int_equal(velu8_csidh_sk_from_nibbles(set, 3, back, nibbles, each), VELU8_ERR_KEY_SPACE);
    assert_memory_equal(each, expected, sizeof each);
    assert_memory_equal(back, sk, 3 * SK);

    choose_set("ctidh512");
    memset(sk, 0, SK);
    sk[0] = 8; /* in the key space, but no nibble */
    assert_int_equal(velu8_csidh_sk_to_nibbles(set, 1, nibbles, sk, NULL), VELU8_ERR_KEY_SPACE);
}
