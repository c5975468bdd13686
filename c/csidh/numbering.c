/* Uniform secret keys without rejection, in constant time.  docs/formats.md states the mapping,
 * which never changes.
 *
 * Random words are a fraction in [0, 1).  Times the number of a batch's keys, its whole part picks
 * one, and the rest goes on to the next batch. */
#include "c/base/erase.h"
#include "c/base/integer.h"
#include "c/base/random.h"
#include "secret_keys.h"

/* Fewer than 1,000 primes divide any p + 1, and with a bound of 127 they have under 2^700 keys. */
enum { MOST_WORDS = 12, BOUND_BITS = 7 };

/* ---- Counting, which is public */

/* `now` is D(n, m), the number of vectors of n integers whose magnitudes sum to m at most. */
typedef struct {
    uint64_t n, m;
    size_t words; /* with BOUND_BITS to spare */
    uint64_t now[MOST_WORDS], before[MOST_WORDS];
} delannoy;

/* (m + 1) D(n, m + 1) = (2n + 1) D(n, m) + m D(n, m - 1) */
static void raise_bound(delannoy *d)
{
    velu8_integer_scale(d->before, d->words, d->m);
    velu8_integer_add_multiple(d->before, d->words, 2 * d->n + 1, d->now);
    velu8_integer_divide(d->before, d->before, d->words, ++d->m);
    for (size_t k = 0; k < d->words; k++) {
        const uint64_t next = d->before[k];
        d->before[k] = d->now[k];
        d->now[k] = next;
    }
}

static delannoy count_vectors(size_t n, uint32_t m, size_t words)
{
    delannoy d = {n, .words = words, .now = {1}};
    while (d.m < m)
        raise_bound(&d);
    return d;
}

uint32_t velu8_csidh_key_bits(const velu8_csidh_batch *batch)
{
    const delannoy keys = count_vectors(batch->count, batch->bound, MOST_WORDS);
    return (uint32_t)velu8_integer_bits(keys.now, MOST_WORDS);
}

/* ---- Drawing */

/* whole + fraction = fraction * the batch's number of keys. */
static void take_digit(uint64_t *whole, uint64_t *fraction, size_t words, const delannoy *keys)
{
    uint64_t product[words + keys->words];
    memset(product, 0, sizeof product);
    for (size_t k = 0; k < keys->words; k++)
        product[words + k] = velu8_integer_add_multiple(product + k, words, keys->now[k], fraction);
    memcpy(fraction, product, words * sizeof *fraction);
    memcpy(whole, product + words, keys->words * sizeof *whole);
}

/* Each exponent in turn tries every budget that it might leave, with either sign. */
static void draw_batch(int8_t *exponents, const velu8_csidh_batch *batch, uint64_t *fraction,
                       size_t fraction_words)
{
    const size_t words = velu8_shares(batch->key_bits + BOUND_BITS, 64);
    uint64_t rank[MOST_WORDS] = {0}, rest[MOST_WORDS], budget = batch->bound;
    delannoy ways = count_vectors(batch->count, batch->bound, words);
    take_digit(rank, fraction, fraction_words, &ways);
    for (size_t n = batch->count; n-- > 0;) {
        uint64_t open = UINT64_MAX, exponent = 0, next = 0;
        for (ways = count_vectors(n, 0, words);; raise_bound(&ways)) {
            const uint64_t left = ways.m, spent = budget - velu8_opaque(left);
            for (uint64_t negative = 0; negative < 2; negative++) {
                const uint64_t tried =
                    open & velu8_below(velu8_opaque(left + negative), budget + 1);
                const uint64_t hit = tried & velu8_integer_sub(rest, rank, ways.now, words);
                exponent |= hit & (negative ? -spent : spent);
                next |= hit & left;
                open &= ~hit;
                for (size_t k = 0; k < words; k++)
                    rank[k] ^= (rank[k] ^ rest[k]) & tried & open;
            }
            if (left == batch->bound)
                break;
        }
        exponents[n] = (int8_t)exponent;
        budget = next;
    }
}

VELU8_OWN_FRAME velu8_status velu8_csidh_draw_by_number(const velu8_csidh *set, int8_t *sk,
                                                        velu8_random_source *source, void *context)
{
    const size_t words = set->random_words;
    uint64_t fraction[words];
    if (velu8_random_from(source, context, (uint8_t *)fraction, sizeof fraction) != VELU8_OK)
        return VELU8_ERR_RANDOM;
    for (size_t r = 0; r < set->key_space.count; r++) {
        const velu8_csidh_batch *batch = &set->key_space.at[r];
        if (set->key_space.dummy_free)
            sk[batch->first] =
                (int8_t)(2 * velu8_integer_scale(fraction, words, batch->bound + 1) - batch->bound);
        else
            draw_batch(sk + batch->first, batch, fraction, words);
    }
    return VELU8_OK;
}
