/* What the glue knows of a field: one table of kernels per prime, back end, degree and layout.
 *
 * asm/kernels.def lists the kernels, for C and NASM alike; each one's contract stands above its
 * code.  A table holds NULL for a kernel that it lacks. */
#ifndef VELU8_TABLE_H
#define VELU8_TABLE_H

#include "backend.h"

#include <stdbool.h>
#include <velu8/field.h>

/* An element is `size` bytes: one or two vectors of `limbs` limbs, where a limb is `lanes` integers
 * of `lane_bytes`.  Points, curves and fractions are two elements back to back, a map is three.  A
 * lane holds x * 2^(radix * limbs) mod p, as a sum of limbs times powers of 2^radix.  Lanes of 32
 * bits lie in the order 0, 4, 1, 5, 2, 6, 3, 7.
 *
 * A `wide` value is 2 * limbs columns of `lanes` 64-bit integers, and a `sum` is two elements.
 *
 * A value of weight w lies in [0, w * unit * p), in unsigned limbs below 2^radix.  Where limbs are
 * doubles, it lies in [-w * p, w * p], and every limb but the top one is an integer of magnitude
 * 2^(radix-1) + VELU8_LIMB_SLACK at most.  Kernels take and return weight 1, except as stated for
 * the limits below.
 *
 * A mask has one bit per item.  `words` arguments are plain integers, laid out as
 * uint64_t[vector][word][lane].  Vector tables need operands aligned to 64. */
typedef struct velu8_table {
    uint32_t width;  /* items per call */
    uint32_t lanes;  /* 1 in a scalar table, else 8 */
    uint32_t narrow; /* 1 if an item stands in several lanes */
    uint32_t lane_bytes;
    uint32_t degree; /* of the field over Fp */
    uint32_t size;
    uint32_t words; /* of p */
    uint32_t limbs;
    uint32_t radix;
    uint32_t doubles; /* 1 if limbs are doubles */
    uint32_t unit;
    uint32_t settle_limit;  /* the greatest weight that settle takes */
    uint32_t operand_limit; /* the greatest weight of an operand of a multiplication */
    uint32_t product_limit; /* the greatest product of weights; for muladd, plus that of `wide` */
    uint32_t stack;         /* the most that a kernel takes, in bytes */
    uint32_t modulus_limbs; /* the non-zero ones, which a reduction multiplies by */
#define ROW(name, result, parameters) result(*name) parameters; /* NOLINT(bugprone-macro-*) */
#include "../asm/kernels.def"
#undef ROW
} velu8_table;

#define VELU8_LIMB_SLACK 64

/* Every back end has a scalar table, its own or a borrowed one, and every vector back end has the
 * wide one.  There item k is lane k, and an element of Fp2 is two vectors.
 *
 * avx2 adds the half table.  That is the wide one for four items: it takes any values in the upper
 * lanes, and leaves any there.
 *
 * An AVX-512 core that does not loop adds narrow tables for 1, 2 and 4 items.  There an element is
 * one vector: lane l holds item (l / 2) mod width, its re if l is even and its im if l is odd.  So
 * an item stands in several lanes, and all its copies are equal. */
typedef enum {
    VELU8_SCALAR,
    VELU8_NARROW1,
    VELU8_NARROW2,
    VELU8_NARROW4,
    VELU8_HALF,
    VELU8_WIDE,
    VELU8_LAYOUTS
} velu8_layout;

typedef struct velu8_prime {
    const char *name;
    uint32_t bits;
    const uint64_t *p;
    const uint64_t *hasse[2]; /* the most points of a curve over Fp and Fp2: 2 * words + 1 words */
} velu8_prime;

struct velu8_field {
    const velu8_prime *prime;
    velu8_backend_id backend;
    const velu8_table *table; /* behind the public kernels: the wide one, else the scalar one */
    const velu8_table *layouts[VELU8_LAYOUTS];
};

/* Every field of the build, by prime, back end and degree - 1, whether or not this CPU runs it.
 * For p = 1 mod 4, the entry of Fp2 has its prime and no tables. */
extern const velu8_field (*const velu8_fields[])[2];
extern const size_t velu8_prime_count;

/* The field on the back end in use, from a row of velu8_fields.  NULL is an unknown prime. */
velu8_status velu8_field_choose(const velu8_field **field, const velu8_field fields[][2],
                                unsigned degree);

#endif
