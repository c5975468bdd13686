/* Product trees, reciprocals and scaled remainder trees.
 *
 * A node of n leaves has n / 2 on its left.  Its coefficients lie where its leaves do, in its own
 * level, and `stride` elements lie between two levels. */
#include "poly.h"

#define AT(array, k) NTH(ws.table, array, k)

static void add_to(const velu8_table *table, fe *r, const fe *a, size_t n)
{
    for (size_t k = 0; k < n; k++)
        fe_add(table, NTH(table, r, k), NTH(table, r, k), NTH(table, a, k));
}

void velu8_poly_product(velu8_workspace ws, fe *polys, size_t count, size_t degree)
{
    if (count < 2)
        return;
    const size_t left = count / 2, right = count - left;
    fe *second = AT(polys, left * (degree + 1));
    velu8_poly_product(ws, polys, left, degree);
    velu8_poly_product(ws, second, right, degree);
    velu8_poly_mul(ws, polys, polys, left * degree + 1, second, right * degree + 1);
}

/* (1 + xa)(1 + xb) = 1 + x(a + b + xab).  Equal siblings go side by side if lanes are spare. */
static void grow(velu8_workspace ws, fe *node, size_t stride, const fe *points, size_t n)
{
    const velu8_table *table = ws.table;
    if (n == 1) {
        fe_neg(table, node, points);
        return;
    }
    const size_t left = n / 2, right = n - left;
    fe *a = AT(node, stride), *b = AT(a, left);
    if (ws.span < VELU8_LANES && left == right) {
        velu8_workspace both = velu8_with_span(ws, 2 * ws.span);
        fe *joined = TAKE(both.table, &both.scratch, fe, left);
        velu8_join_lanes(&ws, joined, points, AT(points, left), left);
        grow(both, a, stride, joined, left);
        for (size_t level = 0; level < velu8_poly_levels(left); level++)
            velu8_split_lanes(&ws, AT(a, level * stride), AT(b, level * stride), left);
    } else {
        grow(ws, a, stride, points, left);
        grow(ws, b, stride, AT(points, left), right);
    }
    COPY(table, node, b, 1);
    velu8_poly_mul(ws, AT(node, 1), a, left, b, right);
    add_to(table, node, a, left);
    add_to(table, AT(node, 1), AT(b, 1), right - 1);
}

/* The values start as the first n coefficients of the fraction f / node, as a series in 1/x.  Times
 * one child, they give those of f / the other child, and at a leaf that is f's value (Bernstein).
 */
static void descend(velu8_workspace ws, fe *values, const fe *node, size_t stride, size_t n)
{
    if (n == 1)
        return;
    const size_t left = n / 2, right = n - left;
    const fe *a = AT(node, stride), *b = AT(a, left);
    velu8_workspace inner = ws;
    fe *next = TAKE(inner.table, &inner.scratch, fe, n);
    velu8_poly_middle(inner, next, left, b, right, values);
    velu8_poly_middle(inner, AT(next, left), right, a, left, values);
    add_to(ws.table, next, AT(values, right), left);
    add_to(ws.table, AT(next, left), AT(values, left), right);
    COPY(ws.table, values, next, n);
    descend(ws, values, a, stride, left);
    descend(ws, AT(values, left), b, stride, right);
}

void velu8_poly_tree(velu8_workspace ws, fe *tree, const fe *points, size_t n)
{
    grow(ws, tree, n, points, n);
}

/* Newton's iteration: if (1 + xh) r = 1 + x^known e, the next coefficients are those of -er. */
void velu8_poly_reciprocal(velu8_workspace ws, fe *r, size_t length, const fe *h, size_t n)
{
    const velu8_table *table = ws.table;
    fe *minus_h = TAKE(ws.table, &ws.scratch, fe, length),
       *error = TAKE(ws.table, &ws.scratch, fe, length / 2);
    CLEAR(table, minus_h, length);
    for (size_t k = 0; k < n && k < length; k++)
        fe_neg(table, AT(minus_h, k), AT(h, k));
    fe_one(table, r);
    for (size_t known = 1; known < length; known *= 2) {
        const size_t more = velu8_smaller(known, length - known);
        const size_t rows = velu8_smaller(more, n), last = velu8_smaller(known, n);
        velu8_poly_middle(ws, error, rows, AT(r, known - last), last, minus_h);
        velu8_poly_truncated(ws, AT(r, known), error, rows, r, more);
    }
}

void velu8_poly_evaluate(velu8_workspace ws, fe *values, const fe *f, size_t length, const fe *tree,
                         const fe *reciprocal, size_t n)
{
    velu8_poly_window(ws, values, n, f, reciprocal, length);
    descend(ws, values, tree, n, n);
}
