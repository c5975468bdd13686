/* The multiples of a point along an arithmetic progression, one after another, as pairs. */
#ifndef VELU8_MULTIPLES_H
#define VELU8_MULTIPLES_H

#include "ring.h"

#define VELU8_MULTIPLES_ELEMENTS 8 /* of scratch */

/* Item k of the table starts at first + k * apart, and all go on by `step`.  The numbers are
 * public, and below 2^31. */
typedef struct velu8_progression {
    uint32_t first, apart, step;
} velu8_progression;

typedef struct velu8_multiples {
    const velu8_table *table;
    const void *base, *curve;
    velu8_progression numbers;
    char *pairs;
    size_t made;
} velu8_multiples;

/* r = [first + k * apart]base in item k, for pairs.  first > 0. */
void velu8_pair_multiple(const velu8_table *table, void *r, const void *base, uint32_t first,
                         uint32_t apart, const void *curve);

/* Takes its room from the ring's scratch. */
velu8_multiples velu8_multiples_of(velu8_ring *ring, const void *base, const void *curve,
                                   velu8_progression numbers);

/* The next pair, which stays until the one after it has been used.  Once an item has reached
 * infinity, its later multiples mean nothing. */
const void *velu8_next_multiple(velu8_multiples *multiples);

#endif
