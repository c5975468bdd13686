/* The reference for curves By^2 = x^3 + Ax^2 + x: chords and tangents, and isogenies as the
 * rational functions that <velu8/isogeny.h> states. */
#pragma once

#include "number.h"

typedef struct {
    number a, b;
} affine_curve;

/* Infinity has x = y = 0. */
typedef struct {
    number x, y;
    bool infinite;
} point;

/* A value of the projective line; bottom = 0 is infinity. */
typedef struct {
    number top, bottom;
} ratio;

ratio whole(number a);
ratio x_infinity(void);
ratio x_of(point p);
number value_of(ratio r);
/* False if either is (0 : 0). */
bool same_ratio(ratio r, ratio s);

/* Between A and (A + 2 : 4). */
ratio curve_ratio(number a);
number coefficient_of(ratio r);

bool is_singular(number a);
ratio j_invariant(number a);

/* x^3 + Ax^2 + x */
number y_squared(number a, number x);

/* A point with this x, and the twist of the curve A that it lies on. */
point lift(affine_curve *twist, number a, ratio x);
/* The curve through two points whose coordinates are not zero.  False if there is none. */
bool curve_through(affine_curve *e, point p, point q);

point negate(point p);
point chord(affine_curve e, point p, point q);
/* [k]p, for the low `bits` bits of a little-endian k. */
point multiple(affine_curve e, point p, const uint8_t *k, size_t bits);
point long_multiple(affine_curve e, point p, const mpz_t k);

typedef enum { ISOGENY_2, ISOGENY_3, ISOGENY_4, ORIGIN_2, ORIGIN_4, ISOGENY_ODD } isogeny_kind;

/* k is the x of the kernel.  ORIGIN_2 has b and s instead.  ISOGENY_ODD has a degree. */
typedef struct {
    isogeny_kind kind;
    uint32_t degree;
    number a, k, b, s;
} isogeny;

/* The A on which x = k has order 2, 3 or 4, for k not zero. */
number curve_with_kernel(isogeny_kind kind, number k);
/* The A on which a point with x = k, not zero, doubles to x = twice, not zero. */
number curve_with_double(number k, number twice);

/* The 2-isogeny with kernel (0, 0): of a chain with e = 1, and of a longer one, given the x of the
 * kernel's points of order 8 and 4.  Over Fp the first may have no model, and then s = 0. */
isogeny origin_alone(number a);
isogeny origin_in_chain(number a, number order8, number order4);

number codomain(const isogeny *phi);
ratio image(const isogeny *phi, ratio x);
