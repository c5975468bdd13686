/* Values of several polynomials at one point, by Winograd's dot product.  For odd k it takes
 * c[k] t^k + c[k + 1] t^(k + 1) in one multiplication: (c[k] + t^(k + 1))(c[k + 1] + t^k), less
 * c[k] c[k + 1], which depends on the polynomial alone, and t^(2k + 1), which depends on t alone.
 */
#include "poly.h"

#define AT(array, k) NTH(ws.table, array, k)

/* r = the sum of n products of elements that lie `step` apart. */
static void dot(velu8_workspace ws, fe *r, const fe *a, const fe *b, size_t n, size_t step)
{
    fe_sum *total = TAKE(ws.table, &ws.scratch, fe_sum, 2), *term = AT(total, 1);
    fe_sum_product(ws.table, total, a, b);
    for (size_t k = 1; k < n; k++) {
        fe_sum_product(ws.table, term, AT(a, k * step), AT(b, k * step));
        fe_sum_add(ws.table, total, total, term);
    }
    fe_sum_reduce(ws.table, r, total);
}

void velu8_poly_prepare(velu8_workspace ws, fe *c, size_t n)
{
    fe *correction = TAKE(ws.table, &ws.scratch, fe, 1);
    dot(ws, correction, AT(c, 1), AT(c, 2), n / 2, 2);
    fe_sub(ws.table, c, c, correction);
}

/* powers[0] is the sum of the t^(2k + 1).  Those above t^n share one multiplication by it. */
void velu8_poly_powers(velu8_workspace ws, fe *powers, size_t n)
{
    const velu8_table *table = ws.table;
    fe *above = TAKE(table, &ws.scratch, fe, 1);
    for (size_t k = 2; k <= n; k++) {
        if (k % 2)
            fe_mul(table, AT(powers, k), AT(powers, k - 1), AT(powers, 1));
        else
            fe_sqr(table, AT(powers, k), AT(powers, k / 2));
    }
    CLEAR(table, powers, 1);
    CLEAR(table, above, 1);
    for (size_t k = 1; k < n; k += 2) {
        fe *sum = 2 * k + 1 <= n ? powers : above;
        fe_add(table, sum, sum, AT(powers, 2 * k + 1 <= n ? 2 * k + 1 : 2 * k + 1 - n));
    }
    fe_mul(table, above, above, AT(powers, n));
    fe_add(table, powers, powers, above);
}

void velu8_poly_value(velu8_workspace ws, fe *r, const fe *c, size_t degree, const fe *powers,
                      size_t n)
{
    const velu8_table *table = ws.table;
    fe *x = TAKE(table, &ws.scratch, fe, n / 2 + 1), *y = TAKE(table, &ws.scratch, fe, n / 2 + 1);
    size_t terms = 0;
    for (size_t k = 1; k < n; k += 2, terms++) {
        fe_add(table, AT(x, terms), AT(c, k), AT(powers, k + 1));
        fe_add(table, AT(y, terms), AT(c, k + 1), AT(powers, k));
    }
    if (n % 2 && degree == n) {
        COPY(table, AT(x, terms), AT(c, n), 1);
        COPY(table, AT(y, terms), AT(powers, n), 1);
        terms++;
    }
    dot(ws, r, x, y, terms, 1);
    fe_add(table, r, r, c);
    fe_sub(table, r, r, powers);
}
