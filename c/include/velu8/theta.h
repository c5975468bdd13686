/* (2^n, 2^n)-isogenies between products of two curves over Fp2, as chains of (2,2)-isogenies.
 *
 * A product is A1 || A2.  A point of it is x1 || y1 || x2 || y2, on y^2 = x^3 + Ax^2 + x.  All
 * bytes 0xff in both x and y is a factor's infinity.  A kernel is two such points T1 || T2.  An
 * image is x1 || x2.  Curves, kernels, points and results are secret.
 *
 * Each factor of the codomain has the greatest of its six Montgomery coefficients: compare their
 * im, and then their re, as integers below p.  The greater factor comes first.  Where a factor has
 * j = 0 or 1728, or the two are equal, the images are right up to one automorphism of the codomain,
 * which the inputs fix.
 *
 * An item fails with the first of these that its chain meets:
 *
 *   VELU8_ERR_RANGE            an element is p or more
 *   VELU8_ERR_SINGULAR         A = 2 or A = -2
 *   VELU8_ERR_OFF_CURVE        a generator or a point is not on the product
 *   VELU8_ERR_KERNEL_ORDER     T1 and T2 do not generate (Z/2^n)^2
 *   VELU8_ERR_NOT_ISOTROPIC    their Weil pairing of order 2^n is not 1
 *   VELU8_ERR_NO_GLUING        the first step leads to a product
 *   VELU8_ERR_PRODUCT_MIDWAY   a later step does, before the last
 *   VELU8_ERR_NO_SPLITTING     the last one does not lead to a product of two curves over Fp2 */
#ifndef VELU8_THETA_H
#define VELU8_THETA_H

#include <velu8/field.h>

/* For n >= 3 and 2^n <= p + 1, and so many pushed points for each item.  The field has degree 2,
 * and its prime has 2^8 dividing p + 1 and 2,048 bits at most.  The plan can be shared between
 * threads. On failure *plan is NULL. */
typedef struct velu8_theta_plan velu8_theta_plan;
VELU8_API velu8_status velu8_theta_plan_create(velu8_theta_plan **plan, const velu8_field *field,
                                               uint32_t n, size_t points);

/* NULL is ignored. */
VELU8_API void velu8_theta_plan_destroy(velu8_theta_plan *plan);

/* Item k: the quotient of products[k] by kernels[k], and the images of its points.  Without points,
 * `images` and `points` may be NULL.  A pool shares out the items. */
VELU8_API velu8_status velu8_theta_isogeny(const velu8_theta_plan *plan, size_t count,
                                           uint8_t *codomains, uint8_t *images,
                                           const uint8_t *products, const uint8_t *kernels,
                                           const uint8_t *points, velu8_status *each,
                                           velu8_pool *pool);

#endif
