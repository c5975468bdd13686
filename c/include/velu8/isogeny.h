/* Isogenies of any smooth degree, and isomorphisms, in batches. */
#ifndef VELU8_ISOGENY_H
#define VELU8_ISOGENY_H

#include <velu8/curve.h>

/* A plan for isogenies of degree ell^e that push `points` points each.  It holds one schedule per
 * lane layout, tuned for `threads` (at least 1); any pool, or none, runs it correctly.
 *
 * ell is any prime below 2^24, and e = 0 is the identity.  From a degree of about a hundred on, a
 * step takes time in proportion to ell^0.8, and heap in proportion to sqrt(ell) log(ell) at most.
 * Refused: a composite or larger ell, ell^e past the Hasse bound, and ell = 2 over Fp, which
 * velu8_plan_create_smooth takes.  On failure *plan is NULL. */
typedef struct velu8_plan velu8_plan;
VELU8_API velu8_status velu8_plan_create(velu8_plan **plan, const velu8_field *field, uint32_t ell,
                                         uint32_t e, size_t points, unsigned threads);

/* A degree or an order is the product of ell^e over a list of distinct primes, in any order. */
typedef struct {
    uint32_t ell, e;
} velu8_factor;

/* The same for a cyclic kernel of any such degree, with one strategy over the whole chain.  The
 * results are those of one call for each prime, in ascending order.  With no factors the degree is
 * 1.  A prime that is listed twice gives VELU8_ERR_ELL_REPEATED.  Over Fp the degree may be even.
 */
VELU8_API velu8_status velu8_plan_create_smooth(velu8_plan **plan, const velu8_field *field,
                                                const velu8_factor *degree, size_t factors,
                                                size_t points, unsigned threads);

/* NULL is ignored. */
VELU8_API void velu8_plan_destroy(velu8_plan *plan);

/* Item k: the quotient of curves[k] by the point kernels[k], whose order is exactly the plan's
 * degree on the curve or its twist, and the images of its `points` entries of xs.  With no points,
 * xs and images may be NULL.  An item fails with the first that applies of VELU8_ERR_RANGE (its
 * curve, kernel or any point), VELU8_ERR_SINGULAR and VELU8_ERR_KERNEL_ORDER.
 *
 * The codomain's model is part of the contract.  For odd ell it is the one where x = 0 and x = 1
 * map to themselves.  For ell = 2 it is that of the SIKE specification's formulas, up to quadratic
 * twist: one 2-isogeny first if e is odd, then 4-isogenies.  With k the x of the step's kernel:
 *
 *   2-isogeny   x -> x(kx - 1)/(x - k)                                    A' = 2 - 4k^2
 *   4-isogeny   x -> x(k^2x + x - 2k)(kx - 1)^2/((x - k)^2(k^2 + 1 - 2kx))   A' = 4k^4 - 2
 *
 * Those exclude a kernel that holds (0, 0), which only the first step of each degree can meet.
 * Such a step is taken as follows, by masks, and never fails:
 *
 *   4-isogeny, k = 1 or -1   x -> (x + k)^2(x^2 + Ax + 1)/((2k - A)x(x - k)^2)
 *                            A' = 2(A + 6k)/(A - 2k)
 *   2-isogeny, k = 0         x -> (x^2 + bx + 1)/(sx)       A' = (A - 3b)/s
 *
 * For e > 1, b is -2 times the x of the kernel's points of order 4, and s is such that its points
 * of order 8 map to x = 1.  For e = 1, b is the first of -2, 2 and A for which 3b^2 - 2Ab - 4 is a
 * square (one always is), and s is the root that velu8_sqrt returns.
 *
 * Over Fp the codomain is never the twist.  Where the steps above give the twist, the last is
 * followed by an isomorphism.  For p = 3 mod 4 that is x -> -x, with A' = -A.  For p = 1 mod 4 it
 * is x -> (x - t)/s, with A' = (A + 3t)/s and s = sqrt(t^2 - 1).  Here t is the first of
 * (sqrt(A^2 - 4) - A)/2 and its inverse that makes s a non-square, and sqrt is velu8_sqrt.  If
 * there is no such t, or no b above, then the codomain has no model of this form.  The item fails
 * with VELU8_ERR_NO_MODEL, provided that the kernel's order divides the degree and has all of its
 * factors 2.  A curve with j = 1728 may be isomorphic to its twist.  The rule is then the same: the
 * images of points of the curve lie on the codomain. */
VELU8_API velu8_status velu8_isogeny(const velu8_plan *plan, size_t count, uint8_t *codomains,
                                     uint8_t *images, const uint8_t *curves, const uint8_t *kernels,
                                     const uint8_t *xs, velu8_status *each, velu8_pool *pool);

/* The same on the lanes of the plan's field, with no encoding and no inversion but those that the
 * formulas above name.  `points` and `images` are the plan's number of velu8_point, back to back. A
 * result may alias any operand of its type.
 *
 * *failed, unless that is NULL, receives the secret mask of the lanes where velu8_isogeny would
 * fail. Their results are (0 : 0), which is stored as bytes 0xff.  The status is that of the whole
 * call. */
VELU8_API velu8_status velu8_isogeny_lanes(const velu8_plan *plan, velu8_curve *codomain,
                                           velu8_point *images, const velu8_curve *curve,
                                           const velu8_point *kernel, const velu8_point *points,
                                           uint8_t *failed, velu8_pool *pool);

/* Item k: its `points` entries of xs, carried from the curve from[k] to the curve to[k].  With no
 * points, xs and images may be NULL.  An item fails with the first that applies of VELU8_ERR_RANGE,
 * VELU8_ERR_SINGULAR and VELU8_ERR_NOT_ISOMORPHIC.  A curve is not isomorphic to its twist.
 *
 * The map from A to A' is 3x' + A' = u(3x + A), for a square u.  Only j = 0 and j = 1728 leave a
 * choice of u.  For j = 0 it is A'/A.  For j = 1728 it is 1 if A' = A or A' = -A.  Otherwise it is
 * the root of (3 - A'^2)/(3 - A^2) that velu8_sqrt returns if that is a square, and else its
 * negative. */
VELU8_API velu8_status velu8_isomorphism(const velu8_field *field, size_t count, size_t points,
                                         uint8_t *images, const uint8_t *from, const uint8_t *to,
                                         const uint8_t *xs, velu8_status *each);

#endif
