/* The targets for SIKE and CSIDH. */
#include "c/base/shake.h"
#include "c/csidh/set.h"
#include "c/sike/set.h"
#include "fuzz.h"
#include "tests/support/chain.h"

/* ---- SIKE: an exchange with a damaged public key, ciphertext or secret key */

/* With room for either set.  Both have secrets of one size. */
typedef struct {
    uint8_t pk[VELU8_SIKEp377_PUBLICKEYBYTES], sk[VELU8_SIKEp434_compressed_SECRETKEYBYTES];
    uint8_t ct[VELU8_SIKEp377_CIPHERTEXTBYTES];
    uint8_t sent[VELU8_SIKEp377_BYTES], received[VELU8_SIKEp377_BYTES];
} exchange;

/* A set, and the elements in its public key and its ciphertext. */
typedef struct {
    const char *name, *prime;
    size_t elements, key_offset, ciphertext_offset;
    velu8_cache caches[MOST_BACKENDS]; /* plans are for one back end */
} format;

/* Also picks on the two bytes after the elements, which with compression choose the basis. */
static bool take_damaged(const format *f, uint8_t *bytes, size_t size, size_t offset)
{
    const uint8_t *before = copy_of(bytes, size);
    for (unsigned replaced = take_below(8), k = 0; k < f->elements; k++)
        if (replaced >> k & 1)
            take_element(element(bytes + offset, k));
    take_damage(bytes, size);
    if (offset)
        take_damage(element(bytes + offset, 1), 2);
    return memcmp(bytes, before, size) != 0;
}

static void check_rejection(const exchange *x, const uint8_t *ct, size_t size)
{
    uint8_t expected[sizeof x->received];
    uint8_t message[sizeof expected + sizeof x->ct];
    memcpy(mempcpy(message, x->sk, sizeof expected), ct, size);
    velu8_shake256(expected, sizeof expected, message, sizeof expected + size);
    INSIST(memcmp(x->received, expected, sizeof expected) == 0);
}

static bool is_key_in_range(const format *f, const uint8_t *pk)
{
    if (!f->key_offset)
        return is_in_range(pk) && is_in_range(element(pk, 1)) && is_in_range(element(pk, 2));
    const uint8_t *last = element(pk + f->key_offset, 1);
    bool in_range = is_in_range(pk + f->key_offset) && last[0] % 128 && last[1] && last[2] < 4;
    mpz_t order, residue;
    mpz_inits(order, residue, NULL);
    mpz_ui_pow_ui(order, 3, longest_chain(3));
    for (size_t k = 0, size = f->key_offset / 3; k < 3; k++) {
        mpz_import(residue, size, -1, 1, 0, 0, pk + k * size);
        in_range &= mpz_cmp(residue, order) < 0;
    }
    mpz_clears(order, residue, NULL);
    return in_range;
}

static void fuzz_exchange(format *f)
{
    const velu8_sike *usual;
    if (!choose_built_field(f->prime, 2) || velu8_sike_find(&usual, f->name) != VELU8_OK)
        return;
    const velu8_sike_sizes bytes = velu8_sike_sizes_of(usual);
    uint8_t coins[64], *pk = NULL, *ct = NULL, *sk = NULL;
    const unsigned victim = take_below(3);
    take(coins, sizeof coins);
    bool damaged = false;
    exchange first, x = {0};
    FOR_EACH_BACKEND (way) {
        velu8_sike set = *usual;
        set.cache = &f->caches[way];
        INSIST(velu8_sike_keygen(&set, 1, x.pk, x.sk, coins, NULL) == VELU8_OK);
        if (way == 0) {
            pk = copy_of(x.pk, bytes.pk);
            sk = copy_of(x.sk, bytes.sk);
            damaged = victim == 0 ? take_damaged(f, pk, bytes.pk, f->key_offset)
                                  : victim == 1 && take_damage(sk, bytes.sk);
        }
        const velu8_status status = velu8_sike_encaps(&set, 1, x.ct, x.sent, pk, coins, NULL, NULL);
        INSIST((status == VELU8_ERR_RANGE) == !is_key_in_range(f, pk));
        INSIST(status == VELU8_OK || (damaged && is_filled(x.ct, bytes.ct, 0xff)));
        if (status != VELU8_OK)
            memset(x.sent, 0, sizeof x.sent); /* it is random */
        if (way == 0) {
            ct = copy_of(x.ct, bytes.ct);
            damaged |= victim == 2 && take_damaged(f, ct, bytes.ct, f->ciphertext_offset);
        }
        INSIST(velu8_sike_decaps(&set, 1, x.received, ct, sk, NULL) == VELU8_OK);
        agree(way, &first, &x, sizeof x);
    }
    /* A kernel has several spellings in residues, so damage to those alone may be accepted. */
    const size_t from = f->ciphertext_offset;
    if (!damaged)
        INSIST(memcmp(x.sent, x.received, sizeof x.sent) == 0);
    else if (victim == 2 && memcmp(ct + from, x.ct + from, bytes.ct - from) != 0)
        check_rejection(&x, ct, bytes.ct);
}

void fuzz_sike(void)
{
    static format plain = {"SIKEp377", "p377", .elements = 3};
    fuzz_exchange(&plain);
}

void fuzz_compressed(void)
{
    static format compressed = {"SIKEp434_compressed", "p434", 1, .key_offset = 84,
                                .ciphertext_offset = 108};
    fuzz_exchange(&compressed);
}

/* ---- CSIDH */

static const velu8_csidh *take_set(unsigned among)
{
    static const char *const names[] = {"ctidh511",  "csidh512-dummyfree", "ctidh512",
                                        "csidh512",  "csidh512-oayt",      "ctidh1024",
                                        "ctidh2048", "sqale4096"};
    const velu8_csidh *set;
    if (velu8_csidh_find(&set, names[take_below(among ? among : LENGTH(names))]) != VELU8_OK)
        return NULL;
    choose_built_field(set->field->prime->name, 1);
    return set;
}

static bool is_key(const velu8_csidh *set, const int8_t *sk, int greatest)
{
    for (size_t r = 0; r < set->key_space.count; r++) {
        const velu8_csidh_batch *batch = &set->key_space.at[r];
        int left = (int)batch->bound;
        for (size_t k = batch->first; k < batch->first + batch->count; k++)
            left -= abs(sk[k]) > greatest ? 1000 : abs(sk[k]);
        if (left < 0 || (set->key_space.dummy_free && left % 2))
            return false;
    }
    return true;
}

static int from_input(void *context, uint8_t *bytes, size_t count)
{
    (void)context;
    take(bytes, count);
    return 0;
}

static int8_t *take_key(const velu8_csidh *set)
{
    int8_t *sk = buffer(set->prime_count);
    INSIST(velu8_csidh_keygen_from(set, 1, sk, from_input, NULL) == VELU8_OK);
    INSIST(is_key(set, sk, INT8_MAX));
    take_damage((uint8_t *)sk, set->prime_count);
    return sk;
}

/* Zeros, as past the input's end, would be rejected for ever. */
static int then_random(void *context, uint8_t *bytes, size_t count)
{
    from_input(context, bytes, count);
    if (is_filled(bytes, count, 0))
        random_bytes(bytes, count);
    return 0;
}

static void check_highctidh(const velu8_csidh *set)
{
    int8_t *sk = buffer(set->prime_count);
    const velu8_status status = velu8_csidh_keygen_highctidh(set, 1, sk, then_random, NULL);
    INSIST(status == (set->style == VELU8_CSIDH_HIGHCTIDH ? VELU8_OK : VELU8_ERR_NOT_CTIDH));
    INSIST(status ? is_filled(sk, set->prime_count, UNTOUCHED) : is_key(set, sk, INT8_MAX));
}

static void check_nibbles(const velu8_csidh *set)
{
    const size_t primes = set->prime_count, size = (primes + 1) / 2;
    const int8_t *sk = take_key(set);
    int8_t *back = buffer(primes);
    uint8_t *nibbles = buffer(size);
    const velu8_status status = is_key(set, sk, 7) ? VELU8_OK : VELU8_ERR_KEY_SPACE;
    INSIST(velu8_csidh_sk_to_nibbles(set, 1, nibbles, sk, NULL) == status);
    INSIST(velu8_csidh_sk_from_nibbles(set, 1, back, nibbles, NULL) == status);
    INSIST(status ? is_filled(back, primes, 0x80) : memcmp(back, sk, primes) == 0);

    take_damage(nibbles, size);
    int8_t *plain = buffer(primes);
    for (size_t k = 0; k < primes; k++)
        plain[k] = (int8_t)((int8_t)(nibbles[k / 2] << k % 2 * 4) >> 4);
    const bool fits = velu8_csidh_sk_from_nibbles(set, 1, back, nibbles, NULL) == VELU8_OK;
    INSIST(fits == is_key(set, plain, 7));
    INSIST(!fits || memcmp(back, plain, primes) == 0);
}

/* Any bytes, or the key of an A, which the input can then make 0, 2 or 6. */
static uint8_t *take_public_key(void)
{
    uint8_t *pk = buffer(element_bytes);
    take_element(pk);
    if (take_below(2) && is_in_range(pk))
        encode_key(pk, decode(pk));
    return pk;
}

void fuzz_csidh_bytes(void)
{
    const velu8_csidh *usual = take_set(0);
    if (!usual)
        return;
    const uint8_t *pk = take_public_key();
    check_nibbles(usual);
    check_highctidh(usual);
    uint8_t *a = buffer(element_bytes), *back = buffer(element_bytes);
    const velu8_status status = is_in_range(pk) ? VELU8_OK : VELU8_ERR_RANGE;
    FOR_EACH_BACKEND (way) {
        velu8_csidh set = *usual;
        set.field = field;
        INSIST(velu8_csidh_pk_to_a(&set, 1, a, pk, NULL) == status);
        INSIST(velu8_csidh_pk_from_a(&set, 1, back, a, NULL) == status);
        INSIST(status ? is_filled(a, element_bytes, 0xff) : memcmp(back, pk, element_bytes) == 0);
        INSIST(status || equal(mul(decode(a), key_factor()), decode(pk)));
    }
}

/* One point of order p + 1, or a divisor, is no proof; but a random curve has none. */
static velu8_status judge(const uint8_t *pk)
{
    if (!is_in_range(pk))
        return VELU8_ERR_RANGE;
    const number a = over(decode(pk), key_factor());
    if (is_singular(a))
        return VELU8_ERR_SINGULAR;
    affine_curve twist;
    const point p = lift(&twist, a, whole(random_number()));
    const point next =
        chord(twist, p, multiple(twist, p, (const uint8_t *)field->prime->p, field->prime->bits));
    return next.infinite ? VELU8_OK : VELU8_ERR_ORDINARY;
}

/* The variable-time action, on the first back end, is the reference for the others. */
void fuzz_csidh_action(void)
{
    const velu8_csidh *usual = take_set(1);
    if (!usual)
        return;
    const uint8_t *pk = take_public_key();
    const int8_t *sk = take_key(usual);
    const velu8_status of_curve = judge(pk),
                       of_key = is_key(usual, sk, INT8_MAX) ? VELU8_OK : VELU8_ERR_KEY_SPACE;
    const velu8_status status =
        of_key && (!of_curve || of_curve == VELU8_ERR_ORDINARY) ? of_key : of_curve;
    int32_t *exponents = buffer(usual->prime_count * sizeof *exponents);
    for (size_t k = 0; k < usual->prime_count; k++)
        exponents[k] = of_key ? 0 : sk[k];

    uint8_t *expected = buffer(element_bytes), *found = buffer(element_bytes);
    FOR_EACH_BACKEND (way) {
        velu8_csidh set = *usual;
        set.field = field;
        INSIST(velu8_csidh_validate(&set, 1, pk, NULL, NULL) == of_curve);
        if (way == 0)
            INSIST(velu8_csidh_action_vartime(&set, 1, expected, pk, exponents, NULL, NULL) ==
                   of_curve);
        INSIST((way % 2 ? velu8_csidh_action : velu8_csidh_shared)(&set, 1, found, pk, sk, NULL,
                                                                   NULL) == status);
        INSIST(status || memcmp(found, expected, element_bytes) == 0);
        if (way == 0 && is_filled(pk, element_bytes, 0)) {
            INSIST(velu8_csidh_public(&set, 1, found, sk, NULL, NULL) == status);
            INSIST(status || memcmp(found, expected, element_bytes) == 0);
        }
    }
}
