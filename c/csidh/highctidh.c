/* Secret keys by the sampler of the CTIDH paper, from the bytes that highctidh would take for them.
 * Only whether a try is rejected steers a branch.
 *
 * For a batch of n primes and a bound m, n + m random words are put in order.  The first n words
 * are bars and the others stars, and |e| of prime k is the number of stars with k bars below them.
 * Random bits then give the signs.  Since 0 has two signs, each -0 rejects the try, but for the
 * n - m zeros that every key has. */
#include "c/base/declassify.h"
#include "c/base/erase.h"
#include "c/base/random.h"
#include "secret_keys.h"

enum {
    MOST_WORDS = 32,  /* n + m in the four sets */
    MOST_TRIES = 1024 /* each passes one time in eight at least, so all fail below 2^-190 */
};

static uint64_t equal(uint64_t a, uint64_t b)
{
    return velu8_below(a ^ b, 1);
}

/* A word's place in the order: that of a signed integer, without its lowest bit. */
static uint64_t height(uint32_t word)
{
    return (word ^ UINT32_C(0x80000000)) >> 1;
}

/* Whether two of the n lowest words tie.  highctidh lets higher ties pass. */
static uint64_t has_tie(const uint32_t *words, const velu8_csidh_batch *batch)
{
    const size_t count = batch->count + batch->bound;
    uint64_t tie = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t lower = 0, level = 0;
        for (size_t j = 0; j < count; j++) {
            lower -= velu8_below(height(words[j]), height(words[i]));
            level -= equal(height(words[j]), height(words[i]));
        }
        tie |= velu8_below(1, level) & velu8_below(lower + 1, batch->count);
    }
    return tie;
}

/* A star goes below a bar that it ties with. */
static void count_stars(int8_t *magnitudes, const uint32_t *words, const velu8_csidh_batch *batch)
{
    memset(magnitudes, 0, batch->count);
    for (size_t star = batch->count; star < batch->count + batch->bound; star++) {
        uint64_t bars = 0;
        for (size_t bar = 0; bar < batch->count; bar++)
            bars -= velu8_below(height(words[bar]), height(words[star]));
        for (size_t k = 0; k < batch->count; k++)
            magnitudes[k] = (int8_t)(magnitudes[k] + (int8_t)(equal(bars, velu8_opaque(k)) & 1));
    }
}

/* Returns whether a -0 rejects the try. */
static uint64_t give_signs(int8_t *exponents, uint32_t signs, const velu8_csidh_batch *batch)
{
    uint64_t zeros = 0, reject = 0;
    for (size_t k = 0; k < batch->count; k++) {
        const uint64_t magnitude = (uint8_t)exponents[k], zero = equal(magnitude, 0);
        const uint64_t negative = velu8_opaque(-(uint64_t)(signs >> k & 1));
        zeros -= zero;
        reject |= zero & negative & velu8_below(batch->count, zeros + batch->bound);
        exponents[k] = (int8_t)((magnitude ^ negative) - negative);
    }
    return reject;
}

static velu8_status draw_batch(int8_t *exponents, const velu8_csidh_batch *batch,
                               velu8_random_source *source, void *context)
{
    uint32_t words[MOST_WORDS], signs;
    const size_t bytes = (batch->count + batch->bound) * sizeof *words;
    for (unsigned tries = 0; tries < MOST_TRIES; tries++) {
        if (velu8_random_from(source, context, (uint8_t *)words, bytes) != VELU8_OK)
            break;
        /* Public: a rejected try leaves nothing in the key, and the last one always passes. */
        if (velu8_declassify(has_tie(words, batch) & 1))
            continue;
        count_stars(exponents, words, batch);
        if (velu8_random_from(source, context, (uint8_t *)&signs, sizeof signs) != VELU8_OK)
            break;
        if (!velu8_declassify(give_signs(exponents, signs, batch) & 1))
            return VELU8_OK;
    }
    return VELU8_ERR_RANDOM;
}

VELU8_OWN_FRAME static velu8_status draw_key(const velu8_csidh *set, int8_t *sk,
                                             velu8_random_source *source, void *context)
{
    velu8_status status = VELU8_OK;
    for (size_t r = 0; r < set->key_space.count && status == VELU8_OK; r++) {
        const velu8_csidh_batch *batch = &set->key_space.at[r];
        status = draw_batch(sk + batch->first, batch, source, context);
    }
    return status;
}

velu8_status velu8_csidh_keygen_highctidh(const velu8_csidh *set, size_t count, int8_t *sk,
                                          velu8_random_source *source, void *context)
{
    if (!set || !source)
        return VELU8_ERR_ARGUMENT;
    if (set->style != VELU8_CSIDH_HIGHCTIDH)
        return VELU8_ERR_NOT_CTIDH;
    return velu8_csidh_keygen_with(draw_key, set, count, sk, source, context);
}
