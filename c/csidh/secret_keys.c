/* Secret keys: drawing them, checking them, and their packed form.  Nothing branches on a key. */
#include "c/base/declassify.h"
#include "c/base/erase.h"
#include "c/base/integer.h"
#include "c/base/random.h"
#include "set.h"

/* Exponents that no key space holds. */
enum { INVALID_BYTE = 0x80, INVALID_NIBBLES = 0x88, NIBBLE_BOUND = 7 };

/* The same value, of which the compiler knows nothing.  Otherwise it may turn a mask into a branch,
 * or count a loop from a secret. */
static uint64_t opaque(uint64_t value)
{
    __asm__("" : "+r"(value));
    return value;
}

/* All ones if a < b, else 0.  Both are below 2^63. */
static uint64_t below(uint64_t a, uint64_t b)
{
    return opaque(-((a - b) >> 63));
}

static uint64_t magnitude(int8_t exponent)
{
    const uint64_t bits = (uint64_t)(int64_t)exponent, sign = -(bits >> 63);
    return (bits ^ sign) - sign;
}

static velu8_status check(const velu8_csidh *set, const int8_t *sk, uint64_t greatest)
{
    uint64_t bad = 0;
    for (size_t r = 0; r < set->key_space.count; r++) {
        const velu8_csidh_batch *batch = &set->key_space.at[r];
        uint64_t sum = 0;
        for (size_t k = batch->first; k < batch->first + batch->count; k++) {
            sum += magnitude(sk[k]);
            bad |= below(greatest, magnitude(sk[k]));
        }
        bad |= below(batch->bound, sum) | (set->key_space.dummy_free ? sum ^ batch->bound : 0);
    }
    /* Public: this is the item's status, and is the same for every key that the call takes. */
    return velu8_declassify(bad & 1) ? VELU8_ERR_KEY_SPACE : VELU8_OK;
}

velu8_status velu8_csidh_check_key(const velu8_csidh *set, const int8_t *sk)
{
    return check(set, sk, INT8_MAX);
}

/* ---- Drawing
 *
 * Random words as long as p are a fraction in [0, 1).  Times the number of a batch's keys, its
 * whole part picks one, and the rest goes on to the next batch.  So nothing is rejected, and as
 * there are about sqrt(p) keys at most, they are within about 1/sqrt(p) of uniform. */

static void draw_batch(int8_t *exponents, const velu8_csidh_batch *batch, uint64_t *fraction,
                       size_t words)
{
    /* ways[n][m] vectors of n integers have magnitudes that sum to m at most. */
    uint64_t ways[batch->count + 1][batch->bound + 1];
    for (size_t n = 0; n <= batch->count; n++)
        for (size_t m = 0; m <= batch->bound; m++)
            ways[n][m] = n && m ? ways[n - 1][m] + ways[n][m - 1] + ways[n - 1][m - 1] : 1;

    /* Each exponent in turn tries every budget that it might leave, with either sign. */
    uint64_t rank = velu8_integer_scale(fraction, words, ways[batch->count][batch->bound]);
    uint64_t budget = batch->bound;
    for (size_t n = batch->count; n-- > 0;) {
        uint64_t open = UINT64_MAX, exponent = 0, next = 0;
        for (uint64_t left = 0; left <= batch->bound; left++) {
            const uint64_t spent = budget - opaque(left);
            for (uint64_t negative = 0; negative < 2; negative++) {
                const uint64_t size = ways[n][left] & below(opaque(left + negative), budget + 1);
                const uint64_t hit = open & below(rank, size);
                exponent |= hit & (negative ? -spent : spent);
                next |= hit & left;
                open &= ~hit;
                rank -= open & size;
            }
        }
        exponents[n] = (int8_t)exponent;
        budget = next;
    }
}

static void draw_key(const velu8_csidh *set, int8_t *sk, uint64_t *fraction, size_t words)
{
    for (size_t r = 0; r < set->key_space.count; r++) {
        const velu8_csidh_batch *batch = &set->key_space.at[r];
        if (set->key_space.dummy_free)
            sk[batch->first] =
                (int8_t)(2 * velu8_integer_scale(fraction, words, batch->bound + 1) - batch->bound);
        else
            draw_batch(sk + batch->first, batch, fraction, words);
    }
}

VELU8_OWN_FRAME static velu8_status draw_keys(const velu8_csidh *set, size_t count, int8_t *sk,
                                              velu8_random_source *source, void *context)
{
    const size_t words = set->field->table->words;
    uint64_t fraction[words];
    size_t done = 0;
    for (; done < count &&
           velu8_random_from(source, context, (uint8_t *)fraction, sizeof fraction) == VELU8_OK;
         done++)
        draw_key(set, sk + done * set->prime_count, fraction, words);
    if (done == count)
        return VELU8_OK;
    memset(sk, INVALID_BYTE, count * set->prime_count);
    return VELU8_ERR_RANDOM;
}

static velu8_status keygen(const velu8_csidh *set, size_t count, int8_t *sk,
                           velu8_random_source *source, void *context)
{
    if (!set || (count && !sk) || count > SIZE_MAX / set->prime_count)
        return VELU8_ERR_ARGUMENT;
    const velu8_status status = draw_keys(set, count, sk, source, context);
    velu8_wipe(set->field);
    return status;
}

velu8_status velu8_csidh_keygen_from(const velu8_csidh *set, size_t count, int8_t *sk,
                                     velu8_random_source *source, void *context)
{
    return source ? keygen(set, count, sk, source, context) : VELU8_ERR_ARGUMENT;
}

velu8_status velu8_csidh_keygen(const velu8_csidh *set, size_t count, int8_t *sk)
{
    return keygen(set, count, sk, NULL, NULL);
}

/* ---- Nibbles */

static unsigned nibble_shift(size_t k)
{
    return k % 2 ? 0 : 4;
}

static velu8_array keys_at(const velu8_csidh *set, const void *start, bool packed)
{
    return (velu8_array){start, !set ? 0 : packed ? (set->prime_count + 1) / 2 : set->prime_count};
}

static velu8_status pack_key(const velu8_csidh *set, uint8_t *nibbles, const uint8_t *sk)
{
    const velu8_status status = check(set, (const int8_t *)sk, NIBBLE_BOUND);
    memset(nibbles, status == VELU8_OK ? 0 : INVALID_NIBBLES, (set->prime_count + 1) / 2);
    for (size_t k = 0; status == VELU8_OK && k < set->prime_count; k++)
        nibbles[k / 2] |= (uint8_t)((sk[k] & 0xfU) << nibble_shift(k));
    return status;
}

static velu8_status unpack_key(const velu8_csidh *set, uint8_t *sk, const uint8_t *nibbles)
{
    for (size_t k = 0; k < set->prime_count; k++)
        sk[k] = (uint8_t)(((nibbles[k / 2] >> nibble_shift(k) & 0xf) ^ 8) - 8);
    const velu8_status status = check(set, (const int8_t *)sk, NIBBLE_BOUND);
    if (status != VELU8_OK)
        memset(sk, INVALID_BYTE, set->prime_count);
    return status;
}

velu8_status velu8_csidh_sk_to_nibbles(const velu8_csidh *set, size_t count, uint8_t *nibbles,
                                       const int8_t *sk, velu8_status *each)
{
    return velu8_csidh_convert(set, count, keys_at(set, nibbles, true), keys_at(set, sk, false),
                               each, pack_key);
}

velu8_status velu8_csidh_sk_from_nibbles(const velu8_csidh *set, size_t count, int8_t *sk,
                                         const uint8_t *nibbles, velu8_status *each)
{
    return velu8_csidh_convert(set, count, keys_at(set, sk, false), keys_at(set, nibbles, true),
                               each, unpack_key);
}
