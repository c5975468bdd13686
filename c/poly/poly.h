/* Polynomials over a table's elements: Karatsuba's products, and the trees that evaluate them at
 * many points.  Products stay unreduced until a coefficient is complete.
 *
 * A polynomial is an array of coefficients of magnitude 1, and no length is 0.  Time and addresses
 * depend on the lengths alone.  No result overlaps an operand, except where stated. */
#pragma once

#include "kernels.h"
#include "workspace.h"

/* The elements of scratch that any of these takes, if it multiplies nothing longer than that. */
static inline size_t velu8_poly_scratch(size_t longest)
{
    return 10 * longest + 8 * velu8_bit_length(longest);
}

/* ---- Products (products.c) */

/* r = ab, which has na + nb - 1 coefficients.  It may overlap both. */
void velu8_poly_mul(velu8_workspace ws, fe *r, const fe *a, size_t na, const fe *b, size_t nb);

/* r = the `rows` coefficients of ac to which all of a contributes.  c has na + rows - 1. */
void velu8_poly_middle(velu8_workspace ws, fe *r, size_t rows, const fe *a, size_t na, const fe *c);

/* r = the first n coefficients of ab, where a has na <= n and b has n. */
void velu8_poly_truncated(velu8_workspace ws, fe *r, const fe *a, size_t na, const fe *b, size_t n);

/* r = the last `rows` <= n of the first n coefficients of ab, where both have n. */
void velu8_poly_window(velu8_workspace ws, fe *r, size_t rows, const fe *a, const fe *b, size_t n);

/* ---- Trees (trees.c) */

/* Of `count` polynomials with degree + 1 coefficients each, back to back.  Their product replaces
 * the first count * degree + 1 elements. */
void velu8_poly_product(velu8_workspace ws, fe *polys, size_t count, size_t degree);

/* A product tree has this many levels of n elements. */
static inline size_t velu8_poly_levels(size_t n)
{
    return velu8_bit_length(n - 1) + 1;
}

/* The tree of the n factors 1 - points[k] x.  No node holds its constant 1, so the first n elements
 * are the other coefficients of the whole product. */
void velu8_poly_tree(velu8_workspace ws, fe *tree, const fe *points, size_t n);

/* r = the first `length` coefficients of 1/(1 + x h), where h has n. */
void velu8_poly_reciprocal(velu8_workspace ws, fe *r, size_t length, const fe *h, size_t n);

/* values[k] = f(points[k]) for the tree's n points, by a scaled remainder tree.  f has its leading
 * coefficient first and length >= n, and `reciprocal` is that of the tree, to the same length. */
void velu8_poly_evaluate(velu8_workspace ws, fe *values, const fe *f, size_t length, const fe *tree,
                         const fe *reciprocal, size_t n);

/* ---- Several short polynomials at one point (winograd.c).  Each has n + 1 coefficients, the
 * constant one first, and n is at least 2. */

/* Changes the constant coefficient, as velu8_poly_value needs it. */
void velu8_poly_prepare(velu8_workspace ws, fe *c, size_t n);

/* Fills the n + 1 elements that velu8_poly_value reads, from powers[1] = t. */
void velu8_poly_powers(velu8_workspace ws, fe *powers, size_t n);

/* r = c(t).  The degree is n, or n - 1 if the last coefficient is zero. */
void velu8_poly_value(velu8_workspace ws, fe *r, const fe *c, size_t degree, const fe *powers,
                      size_t n);

/* Products of up to this length are kernels, and fill no spare lanes. */
#define VELU8_POLY_LEAF 3

/* The part of a truncated product that is taken whole (Mulders). */
static inline size_t velu8_poly_whole_part(size_t n)
{
    return 7 * (n + 1) / 10;
}
