/* The bases that hints name, and the multiples of them that a verification needs.  All is public.
 *
 * One item alone has its independent ladders side by side, on a wider table. */
#pragma once

#include "set.h"

/* The items of a group, on their own table.  It passes by value, as velu8_curves does. */
typedef struct velu8_sqisign_items {
    const velu8_sqisign_plans *plans;
    const velu8_table *table;
    size_t count;
    velu8_arena scratch;
} velu8_sqisign_items;

/* A curve and a basis on it.  The caller provides the memory, and writes `a`. */
typedef struct velu8_hinted {
    fe a;
    ec_curve curve; /* with c24 = 1 */
    ec_basis basis;
} velu8_hinted;

#define VELU8_BASES_ELEMENTS 40 /* of scratch, on the field's widest table */

/* Finds the curve, and two points of E[2^f] if the hints are honest.  Only the items of `alive`
 * search for a hint that is zero.  Returns those where the curve is singular, or that search fails.
 */
velu8_mask velu8_basis_begin(velu8_sqisign_items on, velu8_hinted *hinted, const uint8_t *hints,
                             velu8_mask alive);

/* Doubles the points of one or two bases that have begun. */
void velu8_basis_double(velu8_sqisign_items on, velu8_hinted *both, size_t count, uint32_t times);

/* Makes those two points a pair (P, Q, P - Q). */
void velu8_basis_end(velu8_sqisign_items on, velu8_hinted *hinted);

/* r = [m00]P + [m10]Q and [m01]P + [m11]Q, for each item's matrix by rows. */
void velu8_basis_apply(velu8_sqisign_items on, ec_point *r, const velu8_hinted *hinted,
                       const uint8_t *const *matrices);
