/* asm/util/integer.asm: plain integers, as little-endian words. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* x *= factor.  Returns the word that does not fit. */
uint64_t velu8_integer_scale(uint64_t *x, size_t words, uint64_t factor);

/* r = x mod m, in constant time.  r starts as zero, and the top bit of m's words is clear. */
void velu8_integer_remainder(uint64_t *r, const uint8_t *x, size_t bits, const uint64_t *m,
                             size_t words);
