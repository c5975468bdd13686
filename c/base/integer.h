/* Plain integers, as little-endian words.  asm/util/integer.asm has the arithmetic on secrets. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* x *= factor, and x += a * factor.  Each returns the word that does not fit. */
uint64_t velu8_integer_scale(uint64_t *x, size_t words, uint64_t factor);
uint64_t velu8_integer_add_multiple(uint64_t *x, size_t words, uint64_t factor, const uint64_t *a);

/* r = a - b.  Returns all ones if a < b, else 0. */
uint64_t velu8_integer_sub(uint64_t *r, const uint64_t *a, const uint64_t *b, size_t words);

/* r = x mod m, in constant time.  r starts as zero, and the top bit of m's words is clear. */
void velu8_integer_remainder(uint64_t *r, const uint8_t *x, size_t bits, const uint64_t *m,
                             size_t words);

/* Of count > 0 entries, numbered from `first`, the last that equals the key, or else 0.  The key
 * and each entry are two words. */
uint64_t velu8_integer_find(const uint64_t *key, const uint64_t *entries, size_t count,
                            size_t first);

/* x += ab, as far as the words of x go.  a has as many, and b has no more. */
static inline void velu8_integer_add_product(uint64_t *x, size_t words, const uint64_t *a,
                                             const uint64_t *b, size_t b_words)
{
    for (size_t k = 0; k < b_words; k++)
        velu8_integer_add_multiple(x + k, words - k, b[k], a);
}

/* ---- For public integers only */

size_t velu8_integer_bits(const uint64_t *x, size_t words);

/* x may be bytes or words, since both are little-endian. */
static inline unsigned velu8_integer_bit(const void *x, size_t index)
{
    return ((const uint8_t *)x)[index / 8] >> index % 8 & 1;
}

/* x + 1 must fit. */
static inline void velu8_integer_increment(uint64_t *x)
{
    while (!++*x)
        x++;
}

/* Returns x mod d.  The quotient goes to q, which may be x or NULL. */
uint64_t velu8_integer_divide(uint64_t *q, const uint64_t *x, size_t words, uint64_t d);

/* Whether n is a square mod the odd prime p.  A multiple of p is one. */
bool velu8_integer_is_square(uint64_t n, const uint64_t *p, size_t words);
