/* What a torsion object holds, all of it public, and the curves that a group of items works on. */
#pragma once

#include "c/base/factors.h"
#include "kernels.h"
#include <velu8/torsion.h>

/* A digit of a logarithm takes as many factors of one prime as stay below this. */
enum { VELU8_SMALL_RADIX = 100 };

typedef struct velu8_number {
    uint64_t *words;
    size_t bits;
} velu8_number;

/* 2^twos * 3^threes * the rest, which stands once for each lane, as the kernel `ladder` takes it.
 */
typedef struct velu8_multiplier {
    uint32_t twos, threes;
    size_t bits;
    uint8_t *rest;
} velu8_multiplier;

/* An order n of pairings.  Their ladders go to n/2, or to an odd n itself. */
typedef struct velu8_order {
    velu8_factors primes;
    bool even;
    velu8_number ladder;
    velu8_number root; /* (n + 1)/2, for an odd n */
} velu8_order;

struct velu8_torsion {
    const velu8_field *field;
    velu8_number n;
    size_t words; /* of N, with a clear top bit: those of a scalar in memory */
    size_t scalar_bytes;
    velu8_order order;
    velu8_order radical; /* the product of N's odd primes, which may be 1 */
    velu8_multiplier by_cofactor, by_order, to_radical;
    velu8_number tate_power; /* (p + 1)/N, or half that for an odd N */
    velu8_factors digits;    /* of a logarithm, whose radices multiply to N */
    uint64_t non_square;     /* the least k > 0 for which k + i is one */
};

/* It passes by value, so what a function takes of the scratch is free again on return. */
typedef struct velu8_curves {
    const velu8_torsion *torsion;
    const velu8_table *table; /* not a narrow one */
    size_t count;             /* of items, which may be fewer than the table has */
    const ec_curve *curve;    /* with c24 = 1 */
    velu8_arena scratch;
} velu8_curves;
