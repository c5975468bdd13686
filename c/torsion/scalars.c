#include "scalars.h"
#include "c/base/compare.h"
#include "c/base/integer.h"

unsigned velu8_scalar_read(const velu8_torsion *torsion, uint64_t *r, const uint8_t *bytes)
{
    uint64_t difference[torsion->words];
    memset(r, 0, sizeof difference);
    memcpy(r, bytes, torsion->scalar_bytes);
    return ~velu8_integer_sub(difference, r, torsion->n.words, torsion->words) & 1;
}

void velu8_scalar_muladd(const velu8_torsion *torsion, uint64_t *r, const uint64_t *a,
                         const uint64_t *b, const uint64_t *c)
{
    const size_t words = torsion->words;
    uint64_t sum[2 * words], factor[2 * words];
    memset(sum, 0, sizeof sum);
    memset(factor, 0, sizeof factor);
    memcpy(sum, a, words * sizeof *a);
    memcpy(factor, b, words * sizeof *b);
    velu8_integer_add_product(sum, 2 * words, factor, c, words);
    memset(r, 0, words * sizeof *r);
    velu8_integer_remainder(r, (const uint8_t *)sum, 128 * words, torsion->n.words, words);
}

/* r = -a mod N. */
static void negate(const velu8_torsion *torsion, uint64_t *r, const uint64_t *a)
{
    uint64_t zero[torsion->words];
    memset(zero, 0, sizeof zero);
    const uint64_t nonzero = velu8_integer_sub(r, zero, a, torsion->words);
    velu8_integer_add_multiple(r, torsion->words, nonzero & 1, torsion->n.words);
}

void velu8_matrix_write(const velu8_torsion *torsion, uint8_t *bytes, const uint64_t *entries,
                        size_t stride)
{
    const size_t words = torsion->words;
    uint64_t negatives[4][words], difference[words], flip = 0, decided = 0;
    for (size_t k = 0; k < 4; k++) {
        const uint64_t *entry = entries + k * stride;
        negate(torsion, negatives[k], entry);
        const uint64_t above = velu8_integer_sub(difference, negatives[k], entry, words);
        flip |= above & ~decided;
        decided |= above | velu8_integer_sub(difference, entry, negatives[k], words);
    }
    for (size_t k = 0; k < 4; k++) {
        uint8_t *result =
            memcpy(bytes + k * torsion->scalar_bytes, entries + k * stride, torsion->scalar_bytes);
        velu8_replace(result, (const uint8_t *)negatives[k], torsion->scalar_bytes, (uint8_t)flip);
    }
}
