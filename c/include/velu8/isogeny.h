/* Isogenies of degree ell^e, in batches. */
#ifndef VELU8_ISOGENY_H
#define VELU8_ISOGENY_H

#include <velu8/field.h>

/* A plan for isogenies of degree ell^e that push `points` points each.  It holds one schedule per
 * lane layout, tuned for `threads` (at least 1); any pool, or none, runs it correctly.
 *
 * ell is any prime below 2^24, and e = 0 is the identity.  From a degree of about a hundred on, a
 * step takes time in proportion to ell^0.8, and heap in proportion to sqrt(ell) log(ell) at most.
 * Refused: a composite or larger ell, ell^e past the Hasse bound, and ell = 2 over Fp, where the
 * quotient often has no Montgomery model.  On failure *plan is NULL. */
typedef struct velu8_plan velu8_plan;
VELU8_API velu8_status velu8_plan_create(velu8_plan **plan, const velu8_field *field, uint32_t ell,
                                         uint32_t e, size_t points, unsigned threads);

/* NULL is ignored. */
VELU8_API void velu8_plan_destroy(velu8_plan *plan);

/* Item k: the quotient of curves[k] by the point kernels[k], which has order exactly ell^e on the
 * curve or its twist, and the images of its `points` entries of xs.  With no points, xs and images
 * may be NULL.  An item fails with the first that applies of VELU8_ERR_RANGE (its curve, kernel or
 * any point), VELU8_ERR_SINGULAR and VELU8_ERR_KERNEL_ORDER.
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
 * square (one always is), and s is the root that velu8_sqrt returns. */
VELU8_API velu8_status velu8_isogeny(const velu8_plan *plan, size_t count, uint8_t *codomains,
                                     uint8_t *images, const uint8_t *curves, const uint8_t *kernels,
                                     const uint8_t *xs, velu8_status *each, velu8_pool *pool);

#endif
