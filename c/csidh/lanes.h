/* Scalar multiples and isogenies whose degree each item chooses in secret, on a table of any width.
 *
 * The time depends only on the primes that could have been chosen. */
#pragma once

#include "c/base/workers.h"
#include "c/field/lanes.h"
#include "set.h"

enum {
    VELU8_CSIDH_POINTS = 16, /* the most that an isogeny pushes */
    VELU8_CSIDH_THREADS = 8, /* on one action, which gains little from more */
    VELU8_CSIDH_AT_ONCE = 4  /* the most points of one multiplication */
};

/* How to multiply so many points of each item at once. */
typedef struct velu8_csidh_chains {
    const velu8_table *across; /* takes a single item's points in one element, or NULL */
    uint32_t cost;             /* in eighths of that of one point on the lanes' own table */
} velu8_csidh_chains;

/* The tables and threads that some items run on. */
typedef struct velu8_csidh_lanes {
    const velu8_field *field;
    const velu8_table *table;
    const velu8_table *doubled; /* one that takes two points of each item at once, or NULL */
    velu8_csidh_chains chains[VELU8_CSIDH_AT_ONCE + 1]; /* [n]: for n points */
    const velu8_table *wide; /* where a single item spreads Velu's products, or NULL */
    uint32_t spread_from;    /* the least degree that is worth spreading */
    uint32_t wide_cost;      /* of a multiplication there, in eighths of one on `table` */
    velu8_workers *workers;  /* or NULL */
    velu8_arena scratch;     /* velu8_csidh_scratch_bytes */
} velu8_csidh_lanes;

/* Sets `doubled` and `chains`, once the lanes have the table of that layout, and their workers. */
void velu8_csidh_choose_chains(velu8_csidh_lanes *lanes, velu8_layout layout);

/* What each thread needs. */
size_t velu8_csidh_scratch_bytes(const velu8_csidh *set, const velu8_field *field);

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

/* A chain for an odd prime below 2^24. */
velu8_csidh_prime velu8_csidh_chain(uint32_t ell);

/* Each of one or two points is multiplied by the cofactor, unless that is NULL.  The result P, of
 * odd order, becomes a generator of <[n]P> for the product n of the factors.  On any curve, what
 * comes out is P times some of the factors. */
typedef struct velu8_csidh_multiples {
    ec_point *points;
    size_t count;
    const velu8_csidh_cofactor *cofactor;
    const velu8_csidh_choice *factors;
    size_t factor_count;
} velu8_csidh_multiples;

void velu8_csidh_multiply(const velu8_csidh_lanes *lanes, const ec_curve *curve,
                          const velu8_csidh_multiples *multiples);

/* Two of those side by side, with their last factors aligned.  lanes->chains must have a table
 * `across` for all their points together.  Of the cofactors, this takes only the doublings of the
 * first, and applies them to every point. */
void velu8_csidh_multiply_both(const velu8_csidh_lanes *lanes, const ec_curve *curve,
                               const velu8_csidh_multiples *both);

/* Fills in the batch's plans, and notes their sizes in the set. */
void velu8_csidh_plan_isogeny(velu8_csidh *set, velu8_csidh_batch *batch);

/* The cost of pushing a point on these lanes, in eighths of a multiplication on their table. */
uint32_t velu8_csidh_push_cost(const velu8_csidh_lanes *lanes, const velu8_csidh_batch *batch,
                               uint32_t greatest);

/* In the items of the secret mask `real`, the curve becomes its quotient by the kernel point, whose
 * order is ell, and the points become their images.  Other items may hold any kernel. */
void velu8_csidh_isogeny(const velu8_csidh_lanes *lanes, ec_curve *curve, ec_point *points,
                         size_t count, const ec_point *kernel, const velu8_csidh_batch *batch,
                         velu8_csidh_choice ell, velu8_mask real);
