/* A CSIDH parameter set, with all that follows from it.  Everything here is public. */
#ifndef VELU8_CSIDH_SET_H
#define VELU8_CSIDH_SET_H

#include "sizes.h"
#include "table.h"

#include <velu8/csidh.h>

/* A prime, its place among the set's, and its chain: `length` calls of dac_step from (1, 2, 3),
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

/* Consecutive primes whose |exponents| sum to `bound` at most: a batch, in CTIDH's words.  Outside
 * CTIDH each prime is a run of its own. */
typedef struct velu8_csidh_run {
    uint32_t first, count, bound;
    uint32_t multiply_cost;    /* of one point, in multiplications */
    velu8_csidh_plan plans[2]; /* for a table without unreduced sums, and with them */
} velu8_csidh_run;

typedef struct velu8_csidh_runs {
    size_t count;
    bool dummy_free; /* an exponent has the parity of its bound, and 0 is walked as 1 - 1 */
    velu8_csidh_run *at;
    velu8_csidh_prime *by_length; /* the set's primes, each run's from its shortest chain up */
} velu8_csidh_runs;

struct velu8_csidh {
    const velu8_field *field;
    size_t prime_count;
    velu8_csidh_prime *primes;
    velu8_csidh_runs key_space;
    velu8_csidh_runs unbounded; /* a run for each prime, for public exponents */
    uint32_t chains_cost;       /* of multiplying one point by every prime */
    uint32_t most_rows;         /* of any isogeny's grid */
    uint32_t most_babies;       /* of any with polynomials */
    uint8_t *to_key, *from_key; /* 2^(8 bytes) and its inverse, as encoded elements */
};

/* VELU8_OK or VELU8_ERR_KEY_SPACE.  Only that depends on the key. */
velu8_status velu8_csidh_check_key(const velu8_csidh *set, const int8_t *sk);

/* Between a public key and A, an element of a scalar table.  The first returns VELU8_OK or
 * VELU8_ERR_RANGE. */
velu8_status velu8_csidh_decode(const velu8_csidh *set, const velu8_table *table, void *a,
                                const uint8_t *pk);
void velu8_csidh_encode(const velu8_csidh *set, const velu8_table *table, uint8_t *pk,
                        const void *a);

/* Notes an item's status in `each`, and returns the first error so far. */
static inline velu8_status velu8_csidh_note(velu8_status so_far, velu8_status *each, size_t item,
                                            velu8_status status)
{
    if (each)
        each[item] = status;
    return so_far == VELU8_OK ? status : so_far;
}

/* Arrays in one allocation.  A first pass with no memory finds its size. */
typedef struct velu8_csidh_arena {
    char *memory;
    size_t used; /* a multiple of VELU8_ALIGNMENT */
} velu8_csidh_arena;

static inline void *velu8_csidh_carve(velu8_csidh_arena *arena, size_t count, size_t size)
{
    char *array = arena->memory ? arena->memory + arena->used : NULL;
    arena->used += velu8_round_up(count * size);
    return array;
}

#endif
