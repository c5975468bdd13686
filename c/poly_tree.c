/* Product trees, reciprocals and scaled remainder trees.
 *
 * A node of n leaves has n / 2 on its left.  Its coefficients stand where its leaves do, in its own
 * level, and `stride` elements lie between two levels. */
#include "poly.h"

#define AT(array, k) velu8_element(ring.table, array, k)

static void add_to(const velu8_table *table, char *r, const char *a, size_t n)
{
    for (size_t at = 0; at < n * table->size; at += table->size)
        table->add(r + at, r + at, a + at);
}

void velu8_poly_product(velu8_ring ring, void *polys, size_t count, size_t degree)
{
    if (count < 2)
        return;
    const size_t left = count / 2, right = count - left;
    char *second = AT(polys, left * (degree + 1));
    velu8_poly_product(ring, polys, left, degree);
    velu8_poly_product(ring, second, right, degree);
    velu8_poly_mul(ring, polys, polys, left * degree + 1, second, right * degree + 1);
}

/* (1 + xa)(1 + xb) = 1 + x(a + b + xab).  Equal siblings go side by side if lanes are spare. */
static void grow(velu8_ring ring, char *node, size_t stride, const char *points, size_t n)
{
    const velu8_table *table = ring.table;
    if (n == 1) {
        table->neg(node, points);
        return;
    }
    const size_t left = n / 2, right = n - left;
    char *a = AT(node, stride), *b = AT(a, left);
    if (ring.span < VELU8_LANES && left == right) {
        velu8_ring both = velu8_ring_spanning(ring, 2 * ring.span);
        char *joined = velu8_ring_take(&both, left);
        velu8_ring_join(&ring, joined, points, AT(points, left), left);
        grow(both, a, stride, joined, left);
        for (size_t level = 0; level < velu8_poly_levels(left); level++)
            velu8_ring_split(&ring, AT(a, level * stride), AT(b, level * stride), left);
    } else {
        grow(ring, a, stride, points, left);
        grow(ring, b, stride, AT(points, left), right);
    }
    velu8_copy(table, node, b, 1);
    velu8_poly_mul(ring, AT(node, 1), a, left, b, right);
    add_to(table, node, a, left);
    add_to(table, AT(node, 1), AT(b, 1), right - 1);
}

/* The values start as the first n coefficients of the fraction f / node, as a series in 1/x.  Times
 * one child, they give those of f / the other child, and at a leaf that is f's value (Bernstein).
 */
static void descend(velu8_ring ring, char *values, const char *node, size_t stride, size_t n)
{
    if (n == 1)
        return;
    const size_t left = n / 2, right = n - left;
    const char *a = AT(node, stride), *b = AT(a, left);
    velu8_ring inner = ring;
    char *next = velu8_ring_take(&inner, n);
    velu8_poly_middle(inner, next, left, b, right, values);
    velu8_poly_middle(inner, AT(next, left), right, a, left, values);
    add_to(ring.table, next, AT(values, right), left);
    add_to(ring.table, AT(next, left), AT(values, left), right);
    velu8_copy(ring.table, values, next, n);
    descend(ring, values, a, stride, left);
    descend(ring, AT(values, left), b, stride, right);
}

void velu8_poly_tree(velu8_ring ring, void *tree, const void *points, size_t n)
{
    grow(ring, tree, n, points, n);
}

/* Newton's iteration: if (1 + xh) r = 1 + x^known e, the next coefficients are those of -er. */
void velu8_poly_reciprocal(velu8_ring ring, void *r, size_t length, const void *h, size_t n)
{
    const velu8_table *table = ring.table;
    char *minus_h = velu8_ring_take(&ring, length), *error = velu8_ring_take(&ring, length / 2);
    velu8_clear(table, minus_h, length);
    for (size_t k = 0; k < n && k < length; k++)
        table->neg(AT(minus_h, k), AT(h, k));
    table->one(r);
    for (size_t known = 1; known < length; known *= 2) {
        const size_t more = velu8_smaller(known, length - known);
        const size_t rows = velu8_smaller(more, n), last = velu8_smaller(known, n);
        velu8_poly_middle(ring, error, rows, AT(r, known - last), last, minus_h);
        velu8_poly_truncated(ring, AT(r, known), error, rows, r, more);
    }
}

void velu8_poly_evaluate(velu8_ring ring, void *values, const void *f, size_t length,
                         const void *tree, const void *reciprocal, size_t n)
{
    velu8_poly_window(ring, values, n, f, reciprocal, length);
    descend(ring, values, tree, n, n);
}
