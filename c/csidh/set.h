/* A CSIDH parameter set, with all that follows from it.  Everything here is public. */
#pragma once

#include "c/base/batch.h"
#include "c/curve/encode.h"
#include "kernels.h"

#include <stdatomic.h>
#include <velu8/csidh.h>

/* A prime, its position among the set's, and its chain: `length` calls of dac_step from (1, 2, 3),
 * where call k swaps if bit k is set. */
typedef struct velu8_csidh_prime {
    uint32_t ell, index, length;
    uint64_t swaps;
} velu8_csidh_prime;

/* How an isogeny takes its products: with so many baby steps, by factors or by polynomials. */
typedef struct velu8_csidh_shape {
    uint8_t babies;
    bool polynomials;
} velu8_csidh_shape;

enum { VELU8_CSIDH_SHAPES = 7 };

typedef struct velu8_csidh_plan {
    velu8_csidh_shape shapes[VELU8_CSIDH_SHAPES]; /* by pushed points; the last for more too */
    uint32_t push_cost;                           /* of one point, in multiplications */
} velu8_csidh_plan;

/* Consecutive primes whose |exponents| sum to `bound` at most: a batch of CTIDH.  In the other key
 * spaces each prime is a batch of its own. */
typedef struct velu8_csidh_batch {
    uint32_t first, count, bound;
    uint32_t key_bits;         /* the length of its number of keys, taken with dummies */
    uint32_t multiply_cost;    /* of one point, in multiplications */
    velu8_csidh_plan plans[2]; /* for a table without unreduced sums, and with them */
} velu8_csidh_batch;

typedef struct velu8_csidh_batches {
    size_t count;
    bool dummy_free; /* an exponent has the parity of its bound, and 0 is walked as 1 - 1 */
    velu8_csidh_batch *at;
    velu8_csidh_prime *by_length; /* the set's primes, each batch's from its shortest chain up */
} velu8_csidh_batches;

typedef enum {
    VELU8_CSIDH_WITH_DUMMIES,
    VELU8_CSIDH_DUMMY_FREE,
    VELU8_CSIDH_HIGHCTIDH, /* with dummies, and one of highctidh's */
    VELU8_CSIDH_CREATED    /* with dummies, and on the heap */
} velu8_csidh_style;

/* p + 1 over the product of the set's primes is 2^doublings times an odd number. */
typedef struct velu8_csidh_cofactor {
    size_t doublings, odd_bits;
    uint64_t *odd;
} velu8_csidh_cofactor;

struct velu8_csidh_walk;

struct velu8_csidh {
    const velu8_field *field;
    velu8_csidh_style style;
    size_t prime_count;
    velu8_csidh_prime *primes;
    velu8_csidh_batches key_space;
    velu8_csidh_batches unbounded; /* a batch for each prime, for public exponents */
    velu8_csidh_cofactor cofactor;
    size_t random_words;        /* that a key takes */
    uint32_t chains_cost;       /* of multiplying one point by (p + 1)/4 */
    uint32_t most_rows;         /* of any isogeny's grid */
    uint32_t most_babies;       /* of any with polynomials */
    uint8_t *to_key, *from_key; /* 2^(8 bytes) and its inverse, as encoded elements */

    /* What takes Elligator's place over a small field, or NULL. */
    void (*sample_points)(struct velu8_csidh_walk *walk);
};

/* VELU8_OK or VELU8_ERR_KEY_SPACE.  Only that depends on the key. */
velu8_status velu8_csidh_check_key(const velu8_csidh *set, const int8_t *sk);

/* Between a public key and A, an element of a scalar table.  The first returns VELU8_OK or
 * VELU8_ERR_RANGE. */
velu8_status velu8_csidh_decode(const velu8_csidh *set, const velu8_table *table, fe *a,
                                const uint8_t *pk);
void velu8_csidh_encode(const velu8_csidh *set, const velu8_table *table, uint8_t *pk, const fe *a);

/* CTIDH batches, run-length encoded: so many of one size and bound. */
typedef struct velu8_csidh_repeat {
    uint16_t repeats, size, bound;
} velu8_csidh_repeat;

/* What a set is made from.  It is valid. */
typedef struct velu8_csidh_parameters {
    const velu8_field *field;
    const uint32_t *ells;                /* or NULL for the least odd primes of p + 1 */
    const velu8_csidh_repeat *key_space; /* from the least prime up, and then zeros */
    velu8_csidh_style style;
} velu8_csidh_parameters;

/* The set starts its room, which has so many bytes and is aligned as malloc's. */
size_t velu8_csidh_room_bytes(const velu8_csidh_parameters *given);
velu8_csidh *velu8_csidh_make(void *room, const velu8_csidh_parameters *given);

enum { VELU8_CSIDH_SETS = 9 };

/* A built-in set. */
typedef struct velu8_csidh_definition {
    const velu8_field *fields; /* on each back end; NULL if the build lacks the prime */
    const velu8_csidh_repeat *key_space;
    velu8_csidh_style style;
    atomic_bool has_room;
    _Atomic(velu8_csidh *) set;
} velu8_csidh_definition;

/* Makes the set on its first use. */
velu8_status velu8_csidh_choose(const velu8_csidh **set, velu8_csidh_definition *definition);

/* A conversion of one item's key, on the batch driver. */
typedef velu8_status velu8_csidh_converter(const velu8_csidh *set, uint8_t *out, const uint8_t *in);
velu8_status velu8_csidh_convert(const velu8_csidh *set, size_t count, velu8_array out,
                                 velu8_array in, velu8_status *each,
                                 velu8_csidh_converter *converter);
