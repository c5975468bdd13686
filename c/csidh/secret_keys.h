/* What the ways of drawing a secret key share. */
#pragma once

#include "set.h"

/* The same value, of which the compiler knows nothing.  Otherwise it may turn a mask into a branch,
 * or count a loop from a secret. */
static inline uint64_t velu8_opaque(uint64_t value)
{
    __asm__("" : "+r"(value));
    return value;
}

/* All ones if a < b, else 0.  Both are below 2^63. */
static inline uint64_t velu8_below(uint64_t a, uint64_t b)
{
    return velu8_opaque(-((a - b) >> 63));
}

/* Draws one key.  A null source is the system's.  It is marked VELU8_OWN_FRAME. */
typedef velu8_status velu8_csidh_sampler(const velu8_csidh *set, int8_t *sk,
                                         velu8_random_source *source, void *context);

/* Checks the arguments, draws the keys, spoils them all if one fails, and wipes. */
velu8_status velu8_csidh_keygen_with(velu8_csidh_sampler *sampler, const velu8_csidh *set,
                                     size_t count, int8_t *sk, velu8_random_source *source,
                                     void *context);

/* numbering.c.  The sampler of velu8_csidh_keygen, and the length of a batch's number of keys. */
velu8_csidh_sampler velu8_csidh_draw_by_number;
uint32_t velu8_csidh_key_bits(const velu8_csidh_batch *batch);
