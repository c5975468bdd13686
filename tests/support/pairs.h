/* The reference for points with their y, on y^2 = x^3 + Ax^2 + x: pairs, and Miller's pairings. */
#pragma once

#include "api.h"

typedef struct {
    affine_curve e;
    point p, q;
} point_pair;

/* What velu8_xdifference gives.  False if there is none. */
bool x_difference(ratio *r, number a, ratio u, ratio v);

/* A point with this x, which is on the curve. */
point point_at(number a, ratio x);

/* Two points with these x, whose difference has the x that velu8_xdifference gives. */
point_pair pair_at(number a, ratio u, ratio v);

/* x(P) || x(Q) || x(P - Q) */
void encode_pair(uint8_t *bytes, point_pair two);

/* [a]P + [b]Q */
point combination(point_pair two, const mpz_t a, const mpz_t b);

/* For points in E[n].  Where they are dependent, each gives 0 or the pairing. */
number weil_pairing(point_pair two, const mpz_t n);
number tate_pairing(point_pair two, const mpz_t n);

void encode_integer(uint8_t *bytes, size_t size, const mpz_t n);
