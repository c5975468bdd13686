/* x-only arithmetic on Montgomery curves y^2 = x^3 + Ax^2 + x and their twists, over Fp or Fp2,
 * eight lanes at a time, or as many as the field has.  Each lane has its own curve.
 *
 * The rules of <velu8/field.h> hold.  A result may alias any operand of its type.  A lane that
 * breaks a stated condition gets a meaningless result and leaves the other lanes alone. */
#ifndef VELU8_CURVE_H
#define VELU8_CURVE_H

#include <velu8/field.h>

/* Eight points (X : Z) or curves (A + 2C : 4C): two vectors back to back, defined only up to scale.
 * The point at infinity has Z = 0.  A map is what evaluation needs to know of eight isogenies.
 * All three live in the caller's memory, aligned to 64. */
typedef struct velu8_point velu8_point;
typedef struct velu8_curve velu8_curve;
typedef struct velu8_map velu8_map;
VELU8_API size_t velu8_point_size(const velu8_field *field);
VELU8_API size_t velu8_curve_size(const velu8_field *field);
VELU8_API size_t velu8_map_size(const velu8_field *field);

/* Pointers to the coordinates.  As with strchr, they may be written if the argument may. */
VELU8_API velu8_vec *velu8_point_x(const velu8_field *field, const velu8_point *p);
VELU8_API velu8_vec *velu8_point_z(const velu8_field *field, const velu8_point *p);
VELU8_API velu8_vec *velu8_curve_a24(const velu8_field *field, const velu8_curve *curve);
VELU8_API velu8_vec *velu8_curve_c24(const velu8_field *field, const velu8_curve *curve);

/* Decodes `lanes` affine x, 0 to 8.  The other lanes become infinity.  So does an x out of range,
 * which gives VELU8_ERR_RANGE. */
VELU8_API velu8_status velu8_point_load(const velu8_field *field, velu8_point *r,
                                        const uint8_t *bytes, size_t lanes);

/* Decodes `lanes` coefficients A, 0 to 8.  The other lanes get A = 0.  So does a bad one; the
 * status is that of the first, VELU8_ERR_RANGE or VELU8_ERR_SINGULAR. */
VELU8_API velu8_status velu8_curve_load(const velu8_field *field, velu8_curve *r,
                                        const uint8_t *bytes, size_t lanes);

/* Encode the first `lanes` affine x or A, at the cost of an inversion; more than 8 counts as 8.
 * Z = 0 or C = 0 gives bytes 0xff. */
VELU8_API void velu8_point_store(const velu8_field *field, uint8_t *bytes, const velu8_point *p,
                                 size_t lanes);
VELU8_API void velu8_curve_store(const velu8_field *field, uint8_t *bytes, const velu8_curve *curve,
                                 size_t lanes);

/* r = [2]p and r = [3]p, for every point. */
VELU8_API void velu8_xdbl(const velu8_field *field, velu8_point *r, const velu8_point *p,
                          const velu8_curve *curve);
VELU8_API void velu8_xtpl(const velu8_field *field, velu8_point *r, const velu8_point *p,
                          const velu8_curve *curve);

/* r = [2^n]p, for every point and a public n. */
VELU8_API void velu8_xdbl_n(const velu8_field *field, velu8_point *r, const velu8_point *p,
                            size_t n, const velu8_curve *curve);

/* Returns the lanes where the points have the same x, or are both infinity. */
VELU8_API uint8_t velu8_point_equal(const velu8_field *field, const velu8_point *p,
                                    const velu8_point *q);

/* Returns the lanes whose point is on the curve, and not only on its twist.  Infinity and the
 * points of order 2 are on both. */
VELU8_API uint8_t velu8_on_curve(const velu8_field *field, const velu8_point *p,
                                 const velu8_curve *curve);

/* r = p + q or p - q, which x alone cannot tell apart.  With their affine x, u and v, it is
 *
 *   (b + s)/(2(u - v)^2)     b = 2((uv + 1)(u + v) + 2Auv)     s^2 = b^2 - 4(u - v)^2(uv - 1)^2
 *
 * for the root s that velu8_sqrt gives.  If u = v it is infinity, and if one point is infinity, the
 * other.  Returns the lanes where s exists, which is unless one point is only on the curve and the
 * other only on its twist.  The other lanes get infinity. */
VELU8_API uint8_t velu8_xdifference(const velu8_field *field, velu8_point *r, const velu8_point *p,
                                    const velu8_point *q, const velu8_curve *curve);

/* r = p + q.  p - q is neither infinity nor (0, 0). */
VELU8_API void velu8_xadd(const velu8_field *field, velu8_point *r, const velu8_point *p,
                          const velu8_point *q, const velu8_point *p_minus_q);

/* The ladder step: twice = [2]p and sum = p + q, two distinct buffers.  p - q is as for xadd. */
VELU8_API void velu8_xdbladd(const velu8_field *field, velu8_point *twice, velu8_point *sum,
                             const velu8_point *p, const velu8_point *q,
                             const velu8_point *p_minus_q, const velu8_curve *curve);

/* r = [k]p, for every point.  scalars: eight little-endian integers of ceil(bits/8) bytes each, of
 * which the low `bits` bits count. */
VELU8_API void velu8_ladder(const velu8_field *field, velu8_point *r, const velu8_point *p,
                            const uint8_t *scalars, size_t bits, const velu8_curve *curve);

/* r = p + [k]q, with scalars as above.  No p + [j]q, for any integer j, is infinity or (0, 0); that
 * holds when p and q are a basis of the n-torsion for an n above 2. */
VELU8_API void velu8_ladder3(const velu8_field *field, velu8_point *r, const velu8_point *p,
                             const velu8_point *q, const velu8_point *p_minus_q,
                             const uint8_t *scalars, size_t bits, const velu8_curve *curve);

/* r = the j-invariant, or 0 for a singular curve. */
VELU8_API void velu8_j_invariant(const velu8_field *field, velu8_vec *r, const velu8_curve *curve);

/* r = the curve on which points P, Q and P - Q have these affine x, none of them zero. */
VELU8_API void velu8_curve_from_x(const velu8_field *field, velu8_curve *r, const velu8_vec *x_p,
                                  const velu8_vec *x_q, const velu8_vec *x_p_minus_q);

/* The isogeny whose kernel a point of order exactly 2, 3 or 4 generates, in the models of the SIKE
 * specification.  The kernel does not hold (0, 0); velu8_isogeny takes those that do. */
VELU8_API void velu8_isog2(const velu8_field *field, velu8_curve *codomain, velu8_map *map,
                           const velu8_point *kernel);
VELU8_API void velu8_isog3(const velu8_field *field, velu8_curve *codomain, velu8_map *map,
                           const velu8_point *kernel);
VELU8_API void velu8_isog4(const velu8_field *field, velu8_curve *codomain, velu8_map *map,
                           const velu8_point *kernel);

/* r = the image of any point p, under a map of the same degree. */
VELU8_API void velu8_eval2(const velu8_field *field, velu8_point *r, const velu8_point *p,
                           const velu8_map *map);
VELU8_API void velu8_eval3(const velu8_field *field, velu8_point *r, const velu8_point *p,
                           const velu8_map *map);
VELU8_API void velu8_eval4(const velu8_field *field, velu8_point *r, const velu8_point *p,
                           const velu8_map *map);

#endif
