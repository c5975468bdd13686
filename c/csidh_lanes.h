/* Scalar multiples and isogenies whose degree each item chooses in secret, on a table of any width.
 *
 * The time depends only on the primes that could have been chosen. */
#ifndef VELU8_CSIDH_LANES_H
#define VELU8_CSIDH_LANES_H

#include "csidh_set.h"
#include "encode.h"

enum {
    VELU8_CSIDH_POINTS = 16, /* the most that an isogeny pushes */
    VELU8_CSIDH_STEPS = 32,  /* the most baby steps, and the most giant steps */
    VELU8_CSIDH_SCRATCH = 8 * VELU8_CSIDH_STEPS + 11 * VELU8_CSIDH_POINTS + 32 /* elements */
};

/* The tables that some items run on. */
typedef struct velu8_csidh_lanes {
    const velu8_field *field;
    const velu8_table *table;
    const velu8_table *twin; /* one twice as wide that shares its limbs, or NULL */
    const velu8_table *wide; /* where a single item spreads Velu's products, or NULL */
    uint32_t spread_from;    /* the least degree that is worth spreading */
    char *scratch;           /* VELU8_CSIDH_SCRATCH elements of the field's widest table */
} velu8_csidh_lanes;

/* The items of the secret mask chosen[k] take primes[k].  A single prime needs no mask. */
typedef struct velu8_csidh_choice {
    const velu8_csidh_prime *primes;
    size_t count;
    const uint8_t *chosen;
} velu8_csidh_choice;

/* The k-th of several points, or other things of two elements. */
static inline char *velu8_pair(const velu8_table *table, const void *pairs, size_t k)
{
    return velu8_element(table, pairs, 2 * k);
}

/* A shortest chain for an odd prime. */
velu8_csidh_prime velu8_csidh_chain(uint32_t ell);

/* Each of one or two points P of odd order becomes a generator of <[ell]P>. */
void velu8_csidh_multiply(const velu8_csidh_lanes *lanes, void *points, size_t count,
                          const void *curve, velu8_csidh_choice ell);

/* Fills in the run's baby steps and the cost of a push. */
void velu8_csidh_plan_isogeny(velu8_csidh_run *run, const velu8_csidh_prime *primes);

/* In the items of the secret mask `real`, the curve becomes its quotient by the kernel point, whose
 * order is ell, and the points become their images.  Other items may hold any kernel. */
void velu8_csidh_isogeny(const velu8_csidh_lanes *lanes, void *curve, void *points, size_t count,
                         const void *kernel, velu8_csidh_choice ell, uint32_t babies,
                         unsigned real);

#endif
