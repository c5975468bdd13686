/* Multiples of a point by public numbers. */
#pragma once

#include "kernels.h"

/* One small scalar for each item, as the ladder and the codomain of Velu's formulas take them. */
typedef struct velu8_scalars {
    uint8_t bytes[VELU8_LANES * sizeof(uint32_t)];
    size_t bits;
} velu8_scalars;

/* Item k of the table has first + k * apart. */
velu8_scalars velu8_scalars_of(const velu8_table *table, uint32_t first, uint32_t apart);

/* r = [first + k * apart]base in item k.  first > 0. */
void velu8_pair_multiple(const velu8_table *table, ec_pair *r, const ec_pair *base, uint32_t first,
                         uint32_t apart, const ec_curve *curve);

/* Item k starts at first + k * apart, and all go on by `step`.  The numbers are below 2^31. */
typedef struct velu8_progression {
    uint32_t first, apart, step;
} velu8_progression;

/* The multiples along such a progression, one after another. */
typedef struct velu8_multiples {
    const velu8_table *table;
    const ec_pair *base;
    const ec_curve *curve;
    velu8_progression numbers;
    ec_pair *pairs;
    size_t made;
} velu8_multiples;

#define VELU8_MULTIPLES_ELEMENTS 8 /* that this takes from the arena */
velu8_multiples velu8_multiples_of(const velu8_table *table, velu8_arena *arena,
                                   const ec_pair *base, const ec_curve *curve,
                                   velu8_progression numbers);

/* The result stays valid until the one after it has been used.  Once an item has reached infinity,
 * its later multiples mean nothing. */
const ec_pair *velu8_next_multiple(velu8_multiples *multiples);
