/* Secret keys: drawing them, checking them, and their packed form.  Nothing branches on a key. */
#include "secret_keys.h"
#include "c/base/declassify.h"

/* Exponents that no key space holds. */
enum { INVALID_BYTE = 0x80, INVALID_NIBBLES = 0x88, NIBBLE_BOUND = 7 };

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
            bad |= velu8_below(greatest, magnitude(sk[k]));
        }
        bad |=
            velu8_below(batch->bound, sum) | (set->key_space.dummy_free ? sum ^ batch->bound : 0);
    }
    /* Public: this is the item's status, and is the same for every key that the call takes. */
    return velu8_declassify(bad & 1) ? VELU8_ERR_KEY_SPACE : VELU8_OK;
}

velu8_status velu8_csidh_check_key(const velu8_csidh *set, const int8_t *sk)
{
    return check(set, sk, INT8_MAX);
}

/* ---- Drawing */

velu8_status velu8_csidh_keygen_with(velu8_csidh_sampler *sampler, const velu8_csidh *set,
                                     size_t count, int8_t *sk, velu8_random_source *source,
                                     void *context)
{
    if (!set || (count && !sk) || count > PTRDIFF_MAX / set->prime_count)
        return VELU8_ERR_ARGUMENT;
    velu8_status status = VELU8_OK;
    for (size_t k = 0; k < count && status == VELU8_OK; k++)
        status = sampler(set, sk + k * set->prime_count, source, context);
    if (status != VELU8_OK)
        memset(sk, INVALID_BYTE, count * set->prime_count);
    velu8_wipe(set->field);
    return status;
}

velu8_status velu8_csidh_keygen_from(const velu8_csidh *set, size_t count, int8_t *sk,
                                     velu8_random_source *source, void *context)
{
    if (!source)
        return VELU8_ERR_ARGUMENT;
    return velu8_csidh_keygen_with(velu8_csidh_draw_by_number, set, count, sk, source, context);
}

velu8_status velu8_csidh_keygen(const velu8_csidh *set, size_t count, int8_t *sk)
{
    return velu8_csidh_keygen_with(velu8_csidh_draw_by_number, set, count, sk, NULL, NULL);
}

/* ---- Nibbles */

static velu8_array keys_at(const velu8_csidh *set, const void *start, bool packed)
{
    return (velu8_array){start, !set ? 0 : packed ? (set->prime_count + 1) / 2 : set->prime_count};
}

static velu8_status pack_key(const velu8_csidh *set, uint8_t *nibbles, const uint8_t *sk)
{
    const velu8_status status = check(set, (const int8_t *)sk, NIBBLE_BOUND);
    for (size_t k = 0; k < set->prime_count; k += 2) {
        const unsigned low = k + 1 < set->prime_count ? sk[k + 1] & 0xfU : 0;
        nibbles[k / 2] =
            status == VELU8_OK ? (uint8_t)((unsigned)sk[k] << 4 | low) : INVALID_NIBBLES;
    }
    return status;
}

static velu8_status unpack_key(const velu8_csidh *set, uint8_t *sk, const uint8_t *nibbles)
{
    for (size_t k = 0; k < set->prime_count; k++)
        sk[k] = (uint8_t)(((nibbles[k / 2] >> (k % 2 ? 0 : 4) & 0xf) ^ 8) - 8);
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
