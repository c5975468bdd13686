/* The rules of <velu8/sqisign.h>.  test_sqisign.py has the verdicts on damaged signatures, and
 * test_sqisign_limits.c the stack and the heap. */
#include "bench/model/model_tables.h"
#include "c/curve/encode.h"
#include "c/sqisign/challenge.h"
#include "c/sqisign/set.h"
#include "sage/tools/filters/fake_pool.h"
#include "tests/support/signed.h"

#define LEVEL_1 "SQIsign_p324_3"

/* clang-format off */
#define SET(name, pk, signature)                                                                   \
    {#name, {pk, VELU8_##name##_PUBLICKEYBYTES}, {signature, VELU8_##name##_BYTES},                \
     velu8_sqisign_find_##name, velu8_crypto_sign_open_##name}
/* clang-format on */

static const struct {
    const char *name;
    size_t pk[2], signature[2]; /* as the scheme has them, and as the header does */
    velu8_status (*find)(const velu8_sqisign **);
    int (*open)(unsigned char *, unsigned long long *, const unsigned char *, unsigned long long,
                const unsigned char *);
} sets[] = {SET(SQIsign_p324_3, 83, 200), SET(SQIsign_p500_27, 129, 306),
            SET(SQIsign_p664_17, 169, 406)};

/* ---- Sets */

TEST(find_names_its_refusals)
{
    const char *const names[] = {
        NULL, "", "p324", "SQIsign_p324", "SQIsign_p324_30", "sqisign_p324_3", "SIKEp434"};
    for (size_t k = 0; k < LENGTH(names); k++) {
        const velu8_sqisign *set = buffer(1);
        assert_int_equal(velu8_sqisign_find(&set, names[k]),
                         k ? VELU8_ERR_NAME : VELU8_ERR_ARGUMENT);
        assert_null(set);
    }
    assert_int_equal(velu8_sqisign_find(NULL, LEVEL_1), VELU8_ERR_ARGUMENT);
}

TEST(a_direct_accessor_finds_what_the_name_does_if_the_build_has_the_prime)
{
    const char *const primes[] = {"p324", "p500", "p664"};
    for (size_t k = 0; k < LENGTH(sets); k++) {
        const velu8_sqisign *direct = buffer(1), *named = buffer(1);
        const velu8_status built = velu8_field_find(&field, primes[k], 2);
        assert_int_equal(sets[k].find(&direct), built);
        assert_int_equal(velu8_sqisign_find(&named, sets[k].name), built);
        assert_ptr_equal(direct, named);
        assert_int_equal(direct != NULL, built == VELU8_OK);
        assert_int_equal(sets[k].find(NULL), VELU8_ERR_ARGUMENT);
    }
}

TEST(sizes_are_those_of_the_scheme)
{
    for (size_t k = 0; k < LENGTH(sets); k++) {
        const velu8_sqisign *set = make_signed(sets[k].name, 0, 0).set;
        for (size_t source = 0; source < 2; source++) {
            assert_int_equal(velu8_sqisign_pk_bytes(set), sets[k].pk[source]);
            assert_int_equal(velu8_sqisign_signature_bytes(set), sets[k].signature[source]);
        }
    }
}

/* ---- Batches */

/* The items of the mask are spoiled, each so that another stage rejects it. */
static void check_verdicts(signed_batch b, uint32_t spoiled, velu8_pool *pool)
{
    for (size_t k = 0, way = b.count; k < b.count; k++) {
        uint8_t *signature = signature_of(&b, k);
        if (!(spoiled >> k & 1))
            continue;
        if (way % 4 == 0)
            memset(signature, 0xff, b.signature_bytes);
        else if (way % 4 == 1)
            key_of(&b, k)[1] ^= 1;
        else if (way % 4 == 2)
            signature[element_bytes] ^= 2;
        else
            b.messages[k] = buffer(++b.message_bytes[k]);
        way++;
    }
    assert_int_equal(run_verify(&b, pool), spoiled ? VELU8_ERR_SIGNATURE : VELU8_OK);
    for (size_t k = 0; k < b.count; k++)
        assert_int_equal(b.each[k], spoiled >> k & 1 ? VELU8_ERR_SIGNATURE : VELU8_OK);
}

TEST(a_bad_item_in_any_place_changes_no_other_verdict)
{
    for (size_t place = short_run ? 7 : 0; place < 9; place++)
        check_verdicts(make_signed(LEVEL_1, 2 * place, 9), 1U << place, NULL);
    check_verdicts(make_signed(LEVEL_1, 0, 9), 0x1ff & ~(1U << 5), NULL);
    check_verdicts(make_signed(LEVEL_1, 0, 9), 0xff, NULL);
}

LONG_TEST(verdicts_do_not_depend_on_the_pool)
{
    const unsigned teams[] = {2, 3, 16};
    const size_t counts[] = {1, 3, 19};
    for (size_t t = 0; t < LENGTH(teams); t++)
        for (size_t n = 0; n < LENGTH(counts); n++) {
            fake_pool fake = make_fake_pool(teams[t]);
            fake.backwards = (t + n) % 2;
            fake.granted -= teams[t] == 3;
            const uint32_t spoiled = 0x40a12 & ((1U << counts[n]) - 1);
            check_verdicts(make_signed(LEVEL_1, t, counts[n]), spoiled, &fake.pool);
            assert_true(counts[n] < 19 || fake.largest > 1);
        }
}

/* The model has the layouts of AVX-512 on any CPU.  The hash stays with this CPU's back end. */
LONG_TEST(the_layouts_of_avx512_give_the_same_verdicts)
{
    static velu8_cache cache;
    static velu8_field fields[VELU8_BACKENDS];
    velu8_sqisign set = *make_signed(LEVEL_1, 0, 0).set;
    if (!on_backend(VELU8_IFMA)->table || !on_backend(VELU8_BASE)->table)
        skip();
    const velu8_backend_id backend = field->backend;
    fields[backend] = *model_field_of(on_backend(VELU8_BASE));
    fields[backend].backend = backend;
    set.fp2 = fields;
    set.cache = &cache;
    for (size_t count = 1; count <= 9; count++)
        for (size_t first = 0; first < (count == 1 ? 6 : 1); first++) {
            signed_batch b = make_signed(LEVEL_1, first + count, count);
            b.set = &set;
            check_verdicts(b, count == 1 ? first == 0 : 1U << count / 2, NULL);
        }
    velu8_sqisign_empty_cache(&set);
}

TEST(statuses_are_optional)
{
    signed_batch b = make_signed(LEVEL_1, 0, 2);
    b.each = NULL;
    assert_int_equal(run_verify(&b, NULL), VELU8_OK);
    signature_of(&b, 1)[0] ^= 1;
    assert_int_equal(run_verify(&b, NULL), VELU8_ERR_SIGNATURE);
}

TEST(an_empty_message_is_null_or_any_address_and_is_not_read)
{
    const signed_batch b = make_signed(LEVEL_1, 1, 1);
    assert_null(b.messages[0]);
    check_verdicts(b, 0, NULL);
    b.messages[0] = buffer(0);
    check_verdicts(b, 0, NULL);
}

TEST(an_empty_batch_needs_only_its_set)
{
    assert_int_equal(run_verify(&(signed_batch){.set = make_signed(LEVEL_1, 0, 0).set}, NULL),
                     VELU8_OK);
    assert_int_equal(run_verify(&(signed_batch){NULL}, NULL), VELU8_ERR_ARGUMENT);
}

TEST(a_bad_argument_fails_the_whole_call_and_writes_no_status)
{
    signed_batch bad[9];
    for (size_t k = 0; k < LENGTH(bad); k++)
        bad[k] = make_signed(LEVEL_1, 0, 9);
    bad[0].set = NULL;
    bad[1].signatures = NULL;
    bad[2].pk = NULL;
    bad[3].messages = NULL;
    bad[4].message_bytes = NULL;
    bad[5].messages[8] = NULL;
    bad[6].message_bytes[8] = (size_t)PTRDIFF_MAX + 1;
    bad[7].count = SIZE_MAX;
    bad[8].count = PTRDIFF_MAX / bad[8].signature_bytes + 1;
    for (size_t k = 0; k < LENGTH(bad); k++) {
        assert_int_equal(run_verify(&bad[k], NULL), VELU8_ERR_ARGUMENT);
        assert_true(is_filled(bad[k].each, 9 * sizeof *bad[k].each, UNTOUCHED));
    }
}

/* ---- The checks of a challenge.  Those of the response hide them from a verdict. */

/* Of K = P on y^2 = x^3 + x, whose points have orders that divide 3 * 2^324. */
static bool challenge_fails(point p)
{
    const velu8_sqisign *set = make_signed(LEVEL_1, 0, 0).set;
    const velu8_chain *chain = &velu8_sqisign_plans_of(set)->challenges[VELU8_SCALAR];
    const velu8_table *t = chain->table;
    uint8_t *bytes = memset(buffer(element_bytes), 0, element_bytes), k[16] = {0};
    LOCAL(t, ec_curve, curve, 1);
    LOCAL(t, ec_basis, basis, 1);
    LOCAL(t, fe, a, 1);
    velu8_decode_curve(t, curve, &(const uint8_t *){bytes}, 0);
    encode_x(bytes, x_of(p));
    for (size_t n = 0; n < 3; n++)
        velu8_decode_point(t, NTH(t, (ec_point *)basis, n), &(const uint8_t *){bytes}, 0);
    const size_t size = velu8_round_up(velu8_challenge_bytes(chain, t));
    const bool fails =
        velu8_challenge(chain, t, (velu8_arena){buffer(size), .size = size}, a, basis, curve, k) &
        1;
    velu8_cache_return(set->cache);
    return fails;
}

TEST(a_challenge_needs_its_exact_order_and_must_not_lie_above_the_origin)
{
    enum { ORDER = 130, FULL = 324 };
    choose_field("p324", 2);
    bool seen[2] = {false, false};
    for (long re = 2; !seen[0] || !seen[1]; re++) {
        affine_curve e = {small(0), small(1)};
        const number x = gaussian_integer(re, 1);
        point multiples[FULL + 1] = {lift(&e, e.a, whole(x))};
        if (!is_square(y_squared(e.a, x)))
            continue;
        multiples[0] = multiple(e, multiples[0], &(uint8_t){3}, 2);
        size_t order = 0;
        for (; !multiples[order].infinite; order++)
            multiples[order + 1] = chord(e, multiples[order], multiples[order]);
        const bool above_origin = is_zero(multiples[order - 1].x);
        seen[above_origin] = true;
        assert_int_equal(challenge_fails(multiples[order - ORDER]), above_origin);
        assert_true(challenge_fails(multiples[order - ORDER - 1]));
        assert_true(challenge_fails(multiples[order - ORDER + 1]));
    }
}

/* ---- NIST's function */

/* Writes the signed message of the first item, and returns its length. */
static size_t join(uint8_t *sm, const signed_batch *b)
{
    memcpy(sm, b->signatures, b->signature_bytes);
    if (b->message_bytes[0])
        memcpy(sm + b->signature_bytes, b->messages[0], b->message_bytes[0]);
    return b->signature_bytes + b->message_bytes[0];
}

TEST(open_gives_the_message_in_every_set)
{
    for (size_t k = 0; k < (short_run ? 1 : LENGTH(sets)); k++) {
        const signed_batch b = make_signed(sets[k].name, 0, 1);
        const size_t bytes = b.message_bytes[0];
        uint8_t *sm = buffer(b.signature_bytes + bytes), *m = buffer(bytes);
        unsigned long long mlen = 1;
        assert_int_equal(sets[k].open(m, &mlen, sm, join(sm, &b), b.pk), 0);
        assert_int_equal(mlen, bytes);
        assert_memory_equal(m, b.messages[0], bytes);
    }
}

TEST(open_may_write_over_the_signed_message)
{
    const signed_batch b = make_signed(LEVEL_1, 2, 1);
    const size_t bytes = b.message_bytes[0], at = b.signature_bytes;
    const size_t places[] = {0, 1, at, at + 1, at + 2}; /* sm starts at 1 */
    for (size_t k = 0; k < LENGTH(places); k++) {
        uint8_t *room = buffer(at + bytes + 2), *m = room + places[k];
        unsigned long long mlen;
        assert_int_equal(sets[0].open(m, &mlen, room + 1, join(room + 1, &b), b.pk), 0);
        assert_int_equal(mlen, bytes);
        assert_memory_equal(m, b.messages[0], bytes);
    }
}

TEST(open_needs_no_buffer_for_an_empty_message)
{
    const signed_batch b = make_signed(LEVEL_1, 1, 1);
    unsigned long long mlen = 1;
    assert_int_equal(sets[0].open(NULL, &mlen, b.signatures, b.signature_bytes, b.pk), 0);
    assert_int_equal(mlen, 0);
}

static void check_refusal(uint8_t *m, const uint8_t *sm, size_t smlen, const uint8_t *pk)
{
    unsigned long long mlen = 1;
    assert_int_equal(sets[0].open(m, &mlen, sm, smlen, pk), -1);
    assert_int_equal(mlen, 0);
}

TEST(a_failed_open_gives_no_length_and_writes_no_message)
{
    const signed_batch b = make_signed(LEVEL_1, 0, 1);
    const size_t bytes = b.message_bytes[0], at = b.signature_bytes;
    uint8_t *sm = buffer(at + bytes), *m = buffer(bytes);
    const size_t smlen = join(sm, &b), cut[] = {0, 1, at - 1, at, smlen - 1};
    for (size_t k = 0; k < LENGTH(cut); k++)
        check_refusal(m, copy_of(sm, cut[k]), cut[k], b.pk);
    check_refusal(m, sm, SIZE_MAX, b.pk);
    check_refusal(NULL, sm, smlen, b.pk);
    check_refusal(m, NULL, smlen, b.pk);
    check_refusal(m, sm, smlen, NULL);
    assert_int_equal(sets[0].open(m, NULL, sm, smlen, b.pk), -1);
    assert_true(is_filled(m, bytes, UNTOUCHED));

    sm[smlen - 1] ^= 1;
    const uint8_t *before = copy_of(sm, smlen);
    check_refusal(sm, sm, smlen, b.pk);
    assert_memory_equal(sm, before, smlen);
}
