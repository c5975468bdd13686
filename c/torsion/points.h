/* Points on a group's curves.  An affine point is (x : 1) or (1 : 0). */
#pragma once

#include "torsion.h"

/* Decodes the curves, as c/field/encode.h has its items.  Those out of range get A = 0, and go to
 * *out_of_range unless that is NULL. */
velu8_curves velu8_curves_of(const velu8_torsion *torsion, const velu8_table *table, size_t count,
                             const uint8_t *const *items, velu8_arena scratch,
                             velu8_mask *out_of_range);

/* In place, for every point. */
void velu8_multiply_by(const velu8_curves *on, ec_point *p, const velu8_multiplier *multiplier);

/* In place, for one inversion. */
void velu8_make_affine(const velu8_curves *on, ec_point *points, size_t count);

/* Writes their x one after another.  It leaves them affine. */
void velu8_encode_points(const velu8_curves *on, uint8_t *const *items, ec_point *points,
                         size_t count);

/* Gives a pair the difference that the kernel xdifference finds, and leaves all three affine. */
void velu8_complete_pair(const velu8_curves *on, ec_basis *pair);

/* The items whose curve does not have (p + 1)^2 points, or whose point is not in E[N].  Both take
 * one ladder together.  The point is NULL, or affine with these bytes.  No curve is singular. */
velu8_mask velu8_outside_torsion(velu8_curves on, const uint8_t *const *curves,
                                 const ec_point *point, const uint8_t *const *point_bytes);

/* r = P - R, P - S, Q - R and Q - S, for affine pairs (P, Q) and (R, S) on the curve. */
void velu8_cross_differences(velu8_curves on, ec_point *r, const ec_basis *first,
                             const ec_basis *second);
