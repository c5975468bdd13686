/* What the glue knows of a field: for each prime, back end, degree and layout, a table that holds
 * the format of its elements and its modules of kernels.  asm/gen/tables.py writes the tables. */
#pragma once

#include "c/base/backend.h"

#include <velu8/field.h>

/* The operations of a formula, as asm/base/calls.inc counts them.  In a narrow layout, two or four
 * products may be one operation. */
typedef struct velu8_counts {
    uint8_t mul, mul2, mul4, sqr, sqr2;
    uint8_t product; /* without a reduction */
    uint8_t sum_add; /* of two such */
    uint8_t linear;  /* unreduced sums, copies and selections */
} velu8_counts;

/* The start of each module's table, with the stack of its own frames: see asm/base/abi.inc. */
typedef struct velu8_module {
    uint32_t stack, root_stack;
} velu8_module;

/* An element is `size` bytes: one or two vectors of `limbs` limbs, where a limb is `lanes` integers
 * of `lane_bytes`.  A lane holds x * 2^(radix * limbs) mod p, as a sum of limbs times powers of
 * 2^radix.  Lanes of 32 bits lie in the order 0, 4, 1, 5, 2, 6, 3, 7.  Vector tables need operands
 * aligned to 64.
 *
 * A value of magnitude m lies in [0, m * unit * p), in unsigned limbs below 2^radix.  Where limbs
 * are doubles, it lies in [-m * p, m * p], and every limb but the top one is an integer of absolute
 * value 2^(radix-1) + VELU8_LIMB_SLACK at most.  Kernels take and return magnitude 1, but a
 * multiplication takes factors up to the limits below. */
typedef struct velu8_table {
    velu8_backend_id core; /* the back end whose code this is */
    uint32_t width;        /* items per call */
    uint32_t lanes;        /* 1 in a scalar table, else 8 */
    uint32_t narrow;       /* 1 if an item stands in several lanes */
    uint32_t lane_bytes;
    uint32_t degree; /* of the field over Fp */
    uint32_t size;
    uint32_t bits, words; /* of p */
    uint32_t limbs, radix, unit;
    uint32_t doubles;       /* 1 if limbs are doubles */
    uint32_t operand_limit; /* the greatest magnitude of either factor */
    uint32_t product_limit; /* the greatest product of their magnitudes */
    uint32_t modulus_limbs; /* the non-zero ones, which a reduction multiplies by */
    uint32_t stack_limbs;   /* those for which the formulas state their stack */

    const void *context;              /* of a field made at run time: see asm/base/context.inc */
    const struct velu8_table *ground; /* Fp in this layout; the half table if Fp lacks it */
    const struct velu8_field_module *field;
    const struct velu8_curve_module *curve;
    const struct velu8_poly_module *poly;
    const struct velu8_small_module *small; /* NULL in a program that links only CSIDH */
    const struct velu8_isogeny_module *isogeny;
    const struct velu8_csidh_module *csidh;     /* NULL over Fp2 */
    const struct velu8_pairing_module *pairing; /* NULL over Fp */
    const struct velu8_theta_module *theta;     /* the same, and unless asm/gen grants it */
} velu8_table;

#define VELU8_LIMB_SLACK 64

/* Every back end has a scalar table, its own or a borrowed one, and every vector back end has the
 * wide one.  There item k is lane k, and an element of Fp2 is two vectors.
 *
 * avx2 adds the half table.  That is the wide one for four items: it takes any values in the upper
 * lanes, and leaves any there.
 *
 * An AVX-512 core that does not loop adds narrow tables for 1, 2 and 4 items.  avx2 has the first
 * two, over Fp2.  In a narrow table an element is one vector: lane l holds item (l / 2) mod width,
 * its re if l is even and its im if l is odd.  So an item stands in several lanes, and all its
 * copies are equal. */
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
    const char *name; /* NULL if it was given at run time */
    uint32_t bits;
    const uint64_t *p;        /* in the words of its tables */
    const uint64_t *hasse[2]; /* the most points of a curve over Fp and Fp2: 2 * words + 1 words */
} velu8_prime;

struct velu8_field {
    const velu8_prime *prime;
    velu8_backend_id backend;
    unsigned halvings;        /* its public vectors have 8 >> halvings lanes */
    const velu8_table *table; /* the wide one, else the scalar one */
    const velu8_table *layouts[VELU8_LAYOUTS];
};

/* The fields of one prime and degree are an array, in which [halvings * VELU8_BACKENDS + backend]
 * is each one's place. */
enum { VELU8_HALVINGS = 4, VELU8_FIELD_VARIANTS = VELU8_HALVINGS * VELU8_BACKENDS };

/* How far below the glue's public functions the work on a field may leave secrets on the stack. */
size_t velu8_secret_stack_bytes(const velu8_field *field);
