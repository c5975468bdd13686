/* The rules of <velu8/csidh.h>.  test_csidh.py checks the action's values. */
#include "../../bench/model/model_tables.h"
#include "../../c/csidh_method.h"
#include "../../sage/tools/filters/fake_pool.h"
#include "../support/api.h"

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

static void encode_key(uint8_t *pk, number a)
{
    for (size_t bit = 0; bit < 8 * PK; bit++)
        a = add(a, a);
    encode(pk, a);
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

TEST(every_set_has_the_primes_of_p)
{
    for (size_t n = 0; n < LENGTH(names); n++) {
        choose_set(names[n]);
        assert_int_equal(velu8_csidh_pk_bytes(set), PK);
        assert_int_equal(velu8_csidh_sk_bytes(set), SK);
        number product = small(4);
        for (size_t k = 0; k < SK; k++) {
            assert_true(k == 0 || velu8_csidh_ell(set, k - 1) < velu8_csidh_ell(set, k));
            product = times(velu8_csidh_ell(set, k), product);
        }
        assert_true(equal(product, small(1)));
        assert_int_equal(velu8_csidh_ell(set, SK), 0);
        assert_int_equal(velu8_csidh_ell(set, SIZE_MAX), 0);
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

/* Calls each function with room for `count` items; `absent` names a null argument, from 1. */
static void call_all(size_t count, int absent, velu8_status expected)
{
    uint8_t *room = buffer(SK), *out = absent == 2 ? NULL : room;
    const velu8_csidh *s = absent == 1 ? NULL : set;
    const void *zeros = start_curves(5), *a = absent == 3 ? NULL : zeros;
    const void *b = absent == 4 ? NULL : zeros, *only = absent > 2 ? NULL : zeros;
    velu8_status *each = buffer(sizeof *each);
    const velu8_status found[] = {
        velu8_csidh_keygen(s, count, absent > 1 ? NULL : (int8_t *)out),
        velu8_csidh_keygen_from(s, count, (int8_t *)out, absent > 2 ? NULL : draw, NULL),
        velu8_csidh_validate(s, count, absent > 1 ? NULL : a, each, NULL),
        velu8_csidh_public(s, count, out, only, each, NULL),
        velu8_csidh_shared(s, count, out, a, b, each, NULL),
        velu8_csidh_action(s, count, out, a, b, each, NULL),
        velu8_csidh_action_vartime(s, count, out, a, b, each, NULL),
        velu8_csidh_pk_to_a(s, count, out, only, each),
        velu8_csidh_pk_from_a(s, count, out, only, each),
        velu8_csidh_sk_to_nibbles(s, count, out, only, each),
        velu8_csidh_sk_from_nibbles(s, count, (int8_t *)out, only, each),
    };
    for (size_t k = 0; k < LENGTH(found); k++)
        if (found[k] != expected)
            fail_msg("function %zu, count %zu, null %d: status %d", k, count, absent, found[k]);
    assert_true(is_filled(room, SK, UNTOUCHED) && is_filled(each, sizeof *each, UNTOUCHED));
}

TEST(a_refused_or_empty_call_writes_nothing)
{
    choose_set("ctidh512");
    for (int absent = 1; absent <= 4; absent++)
        call_all(1, absent, VELU8_ERR_ARGUMENT);
    call_all(SIZE_MAX, 0, VELU8_ERR_ARGUMENT);
    call_all(SIZE_MAX / PK + 1, 0, VELU8_ERR_ARGUMENT);
    call_all(0, 0, VELU8_OK);
    call_all(0, 2, VELU8_OK);
}

/* ---- Random sources ---- */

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

TEST(a_bad_item_fails_alone_on_modelled_lanes)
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

TEST(an_exchange_depends_on_neither_count_nor_pool)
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

int main(int argc, char **argv)
{
    const struct CMUnitTest quick[] = {
        ENTRY(every_set_has_the_primes_of_p),
        ENTRY(an_unknown_set_is_refused),
        ENTRY(a_refused_or_empty_call_writes_nothing),
        ENTRY(a_failing_source_leaves_no_key),
        ENTRY(a_stuck_source_makes_no_call_loop),
        ENTRY(an_action_needs_a_seed_and_does_not_depend_on_it),
        ENTRY(a_bad_item_fails_alone_in_an_action),
        ENTRY(a_failed_exchange_gives_random_bytes),
        ENTRY(validation_and_the_variable_time_action_refuse_the_same_curves),
        ENTRY(a_public_key_is_a_in_montgomery_form),
        ENTRY(nibbles_hold_the_first_exponent_high_and_spoil_a_bad_key),
    };
    const struct CMUnitTest longer[] = {
        ENTRY(a_bad_item_fails_alone_on_modelled_lanes),
        ENTRY(an_exchange_depends_on_neither_count_nor_pool),
    };
    read_arguments(argc, argv);
    int failures = run_once(quick, LENGTH(quick));
    return failures + (short_run ? 0 : run_once(longer, LENGTH(longer))) != 0;
}
