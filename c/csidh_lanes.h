/* Scalar multiples and isogenies whose degree each item chooses in secret, on a table of any width.
 *
 * The time depends only on the primes that could have been chosen. */
#ifndef VELU8_CSIDH_LANES_H
#define VELU8_CSIDH_LANES_H

#include "csidh_crew.h"
#include "csidh_set.h"
#include "encode.h"

enum { VELU8_CSIDH_POINTS = 16 }; /* the most that an isogeny pushes */

/* The tables and threads that some items run on. */
typedef struct velu8_csidh_lanes {
    const velu8_field *field;
    const velu8_table *table;
    const velu8_table *twin;       /* one that takes two points of each item at once, or NULL */
    const velu8_table *wide;       /* where a single item spreads Velu's products, or NULL */
    uint32_t spread_from;          /* the least degree that is worth spreading */
    uint32_t twin_cost, wide_cost; /* of a multiplication there, in eighths of one on `table` */
    velu8_csidh_crew *crew;        /* or NULL */
    char *scratch;                 /* velu8_csidh_scratch_bytes */
} velu8_csidh_lanes;

/* What each thread needs, a multiple of VELU8_ALIGNMENT. */
size_t velu8_csidh_scratch_bytes(const velu8_csidh *set, const velu8_field *field);

/* Takes elements from the scratch memory. */
static inline char *velu8_csidh_take(const velu8_table *table, char **scratch, size_t elements)
{
    char *taken = *scratch;
    *scratch += velu8_round_up(elements * table->size);
    return taken;
}

/* Between the items' table and a wider one, which has a place for each of several pairs or
 * elements.  Places that get no pair repeat the first, and a null element is left out. */
void velu8_csidh_to_lanes(const velu8_csidh_lanes *lanes, const velu8_table *wider, char *pair,
                          const char *const *pairs, size_t count, char *scratch);
void velu8_csidh_from_lanes(const velu8_csidh_lanes *lanes, char *const elements[VELU8_LANES],
                            const velu8_table *wider, const char *element, char *scratch);

/* The items of the secret mask chosen[k] take primes[k].  Only a multiplication by a single prime
 * needs no mask. */
typedef struct velu8_csidh_choice {
    const velu8_csidh_prime *primes;
    size_t count;
    const uint8_t *chosen;
} velu8_csidh_choice;

/* The prime that an item has chosen, which is secret. */
static inline uint32_t velu8_csidh_degree(velu8_csidh_choice ell, size_t item)
{
    uint32_t degree = 0;
    for (size_t k = 0; k < ell.count; k++)
        degree |= ell.primes[k].ell & -(uint32_t)(ell.chosen[k] >> item & 1);
    return degree;
}

/* A shortest chain for an odd prime. */
velu8_csidh_prime velu8_csidh_chain(uint32_t ell);

/* Each of one or two points P of odd order becomes a generator of <[n]P>, for the product n of the
 * factors. */
void velu8_csidh_multiply(const velu8_csidh_lanes *lanes, void *points, size_t count,
                          const void *curve, const velu8_csidh_choice *factors,
                          size_t factor_count);

/* Fills in the run's plans, and notes their sizes in the set. */
void velu8_csidh_plan_isogeny(velu8_csidh *set, velu8_csidh_run *run);

/* The cost of pushing a point on these lanes, in eighths of a multiplication on their table. */
uint32_t velu8_csidh_push_cost(const velu8_csidh_lanes *lanes, const velu8_csidh_run *run,
                               uint32_t greatest);

/* In the items of the secret mask `real`, the curve becomes its quotient by the kernel point, whose
 * order is ell, and the points become their images.  Other items may hold any kernel. */
void velu8_csidh_isogeny(const velu8_csidh_lanes *lanes, void *curve, void *points, size_t count,
                         const void *kernel, const velu8_csidh_run *run, velu8_csidh_choice ell,
                         unsigned real);

#endif
