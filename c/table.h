/* What the glue knows of a field: one table of kernels per prime, back end, degree and layout.
 *
 * asm/kernels.def lists the kernels, for C and NASM alike; each one's contract stands above its
 * code.  A table holds NULL for a kernel that it lacks. */
#ifndef VELU8_TABLE_H
#define VELU8_TABLE_H

#include <stdbool.h>
#include <velu8/field.h>

/* An element is `size` bytes: `size / (8 * limbs * lanes)` vectors of `limbs` limbs, where a limb
 * is `lanes` 64-bit words.  Points, curves and fractions are two elements back to back, a map is
 * three.  A lane holds x * 2^(radix * limbs) mod p, as a sum of limbs times powers of 2^radix.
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

/* From the slowest to the fastest. */
typedef enum { VELU8_BASE, VELU8_ADX, VELU8_FMA, VELU8_IFMA, VELU8_BACKENDS } velu8_backend_id;

/* A vector back end has a table for 1, 2, 4 and 8 items, and borrows the scalar one of adx.  A
 * scalar back end has only that.  A vector core that loops has no narrow tables.
 *
 * In the wide table, item k is lane k, and an element of Fp2 is two vectors.  In a narrow one an
 * element is one vector: lane l holds item (l / 2) mod width, its re if l is even and its im if l
 * is odd.  So an item stands in several lanes, and all its copies are equal. */
typedef enum {
    VELU8_SCALAR,
    VELU8_NARROW1,
    VELU8_NARROW2,
    VELU8_NARROW4,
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

/* The name that VELU8_BACKEND takes. */
const char *velu8_backend_name(velu8_backend_id backend);

/* 1 if this CPU and OS run the back end. */
int velu8_backend_runs(velu8_backend_id backend);

/* The back end in use, or the reason why there is none. */
velu8_status velu8_backend_choose(velu8_backend_id *backend);

#endif
