/* Arithmetic on public counts. */
#pragma once

#include <velu8/field.h>

static inline size_t velu8_smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t velu8_larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* The largest share, when `count` things are divided evenly. */
static inline size_t velu8_shares(size_t count, size_t ways)
{
    /* NOLINTNEXTLINE(*DivideZero): callers have at least one way */
    return (count + ways - 1) / ways;
}

static inline size_t velu8_bit_length(size_t n)
{
    return n ? 64 - (size_t)__builtin_clzll(n) : 0;
}

/* To a whole number of cache lines, so that no two threads write to one. */
static inline size_t velu8_round_up(size_t bytes)
{
    return velu8_shares(bytes, VELU8_ALIGNMENT) * VELU8_ALIGNMENT;
}
