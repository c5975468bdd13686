/* Comparing secrets. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* 0xff if they differ, else 0, without a branch that the compiler could bring back. */
static inline uint8_t velu8_differ(const uint8_t *a, const uint8_t *b, size_t bytes)
{
    unsigned bits = 0;
    for (size_t i = 0; i < bytes; i++)
        bits |= a[i] ^ b[i];
    __asm__("" : "+r"(bits));
    bits = (0 - bits) >> 8;
    __asm__("" : "+r"(bits));
    return (uint8_t)bits;
}

/* r = a if the mask is 0xff.  If it is 0, r stays. */
static inline void velu8_replace(uint8_t *r, const uint8_t *a, size_t bytes, uint8_t mask)
{
    __asm__("" : "+r"(mask));
    for (size_t i = 0; i < bytes; i++)
        r[i] ^= (r[i] ^ a[i]) & mask;
}
