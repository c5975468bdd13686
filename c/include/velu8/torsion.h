/* The N-torsion of curves over Fp2 that have (p + 1)^2 points: bases, pairings and logarithms.
 *
 * A pair is x(P) || x(Q) || x(P - Q), which fixes (P, Q) up to one common sign.  Any of the three
 * may be infinity.  A basis is a pair that generates E[N].  A scalar is below N, and little-endian
 * in velu8_torsion_scalar_bytes() bytes.
 *
 * An item fails with the first that applies of:
 *
 *   VELU8_ERR_RANGE         an element is p or more, or a scalar N or more
 *   VELU8_ERR_SINGULAR      A = 2 or A = -2
 *   VELU8_ERR_POINT_COUNT   the curve has another number of points: it is ordinary
 *   VELU8_ERR_NOT_TORSION   a pair's third x is no difference of the others, or it is not in E[N]
 *   VELU8_ERR_NOT_BASIS     a basis is a pair in E[N], but does not generate it
 *
 * The points are counted by a test that a wrong curve passes with a chance below 2^-100, and for p
 * below 128 never.  Curves, points, scalars and results are secret, except in velu8_torsion_basis.
 */
#ifndef VELU8_TORSION_H
#define VELU8_TORSION_H

#include <velu8/isogeny.h>

/* For an N of at least 3 that divides p + 1, and whose primes are below 2^24.  The field has
 * degree 2.  The object can be shared between threads.  On failure *torsion is NULL, and the status
 * is the first that applies of VELU8_ERR_ARGUMENT, _NEEDS_FP2, _ELL_COMPOSITE, _ELL_REPEATED,
 * _TORSION_ORDER and _ELL_UNSUPPORTED. */
typedef struct velu8_torsion velu8_torsion;
VELU8_API velu8_status velu8_torsion_create(velu8_torsion **torsion, const velu8_field *field,
                                            const velu8_factor *order, size_t factors);

/* NULL is ignored. */
VELU8_API void velu8_torsion_destroy(velu8_torsion *torsion);

/* The bytes of N - 1. */
VELU8_API size_t velu8_torsion_scalar_bytes(const velu8_torsion *torsion);

/* A basis that depends on the curve and N alone.  Its time depends on the curve, which is public.
 *
 * Take the points of the curve with x = a + bi, for a = 1, 2, 3 and so on, and for each a with b
 * from 1 to 4.  Let P_1, P_2, ... be those whose x is no square, and Q_1, Q_2, ... those whose x is
 * a square and that are not twice a point.  With h = (p + 1)/N, the basis is P = [h]P_j and
 * Q = [h]Q_j for the first j that gives one.  x(P - Q) is what velu8_xdifference returns.  So for
 * an even N, [N/2]Q = (0, 0).  Later releases keep this rule.
 *
 * For p below 2^14, a and b count mod p.  After a = p, a starts again at 1, with the next four b.
 *
 * The search ends after 2^16 values of x, with VELU8_ERR_NOT_BASIS.  No curve is known to get that
 * far. */
VELU8_API velu8_status velu8_torsion_basis(const velu8_torsion *torsion, size_t count,
                                           uint8_t *bases, const uint8_t *curves,
                                           velu8_status *each, velu8_pool *pool);

/* x([a]P + [b]Q), for a basis and the scalars a || b. */
VELU8_API velu8_status velu8_torsion_combine(const velu8_torsion *torsion, size_t count,
                                             uint8_t *xs, const uint8_t *curves,
                                             const uint8_t *bases, const uint8_t *scalars,
                                             velu8_status *each, velu8_pool *pool);

/* One element for each pair in E[N].  The Weil pairing is Sage's P.weil_pairing(Q, N).  The reduced
 * Tate pairing is f(Q)^((p^2 - 1)/N), for a function f with the divisor N(P) - N(O).  On these
 * curves it is a power of the Weil pairing, and so degenerate if N and (p + 1)/N share a factor. */
VELU8_API velu8_status velu8_weil_pairing(const velu8_torsion *torsion, size_t count,
                                          uint8_t *values, const uint8_t *curves,
                                          const uint8_t *pairs, velu8_status *each,
                                          velu8_pool *pool);
VELU8_API velu8_status velu8_tate_pairing(const velu8_torsion *torsion, size_t count,
                                          uint8_t *values, const uint8_t *curves,
                                          const uint8_t *pairs, velu8_status *each,
                                          velu8_pool *pool);

/* The scalars a || b || c || d with R = [a]P + [b]Q and S = [c]P + [d]Q, for a basis (P, Q) and any
 * pair (R, S) in E[N].  The four are known only up to one common sign.  It is such that the first
 * of them that is not its own negative mod N is below N/2. */
VELU8_API velu8_status velu8_torsion_log(const velu8_torsion *torsion, size_t count,
                                         uint8_t *matrices, const uint8_t *curves,
                                         const uint8_t *bases, const uint8_t *pairs,
                                         velu8_status *each, velu8_pool *pool);

#endif
