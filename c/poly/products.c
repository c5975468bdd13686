/* Karatsuba's product and its transpose, the middle product, down to the kernels of asm/poly/.
 * They write unreduced sums. */
#include "poly.h"

#define AT(array, k) NTH(ws.table, array, k)

static void add_sums(const velu8_table *table, fe_sum *r, const fe_sum *a, size_t n)
{
    for (size_t k = 0; k < n; k++)
        fe_sum_add(table, NTH(table, r, k), NTH(table, r, k), NTH(table, a, k));
}

static void reduce(const velu8_table *table, fe *r, const fe_sum *sums, size_t n)
{
    for (size_t k = 0; k < n; k++)
        fe_sum_reduce(table, NTH(table, r, k), NTH(table, sums, k));
}

/* r = whole + part, where `part` is no longer and starts at coefficient `at`. */
static void add_part(velu8_workspace ws, fe *r, const fe *whole, size_t n, const fe *part,
                     size_t at, size_t length)
{
    COPY(ws.table, r, whole, at);
    for (size_t k = 0; k < length; k++)
        fe_add(ws.table, AT(r, at + k), AT(whole, at + k), AT(part, k));
    COPY(ws.table, AT(r, at + length), AT(whole, at + length), n - at - length);
}

/* r holds L, a gap and then the `high` sums of H, and becomes L + x^h (M - L - H) + x^2h H.  The
 * upper half of L and the lower one of H share a difference. */
static void interpolate(velu8_workspace ws, fe_sum *r, const fe_sum *m, size_t h, size_t high)
{
    const velu8_table *table = ws.table;
    for (size_t k = 0; k + 1 < h; k++) {
        fe_sum *second = AT(r, h + k), *third = AT(second, h);
        fe_sum_sub(table, second, second, third);
        fe_sum_sub(table, third, AT(m, h + k), second);
        if (h + k < high)
            fe_sum_sub(table, third, third, AT(third, h));
        fe_sum_add(table, second, second, AT(m, k));
        fe_sum_sub(table, second, second, AT(r, k));
    }
    fe_sum *gap = AT(r, 2 * h - 1);
    fe_sum_sub(table, gap, AT(m, h - 1), AT(r, h - 1));
    if (h <= high)
        fe_sum_sub(table, gap, gap, AT(gap, h));
}

static void product(velu8_workspace ws, fe_sum *r, const fe *a, size_t na, const fe *b, size_t nb)
{
    const velu8_table *table = ws.table;
    const size_t h = (na + 1) / 2;
    if (na < nb) {
        product(ws, r, b, nb, a, na);
    } else if (na == nb && na <= VELU8_POLY_LEAF) {
        (na == 1 ? fe_sum_product : na == 2 ? fe_poly_mul2 : fe_poly_mul3)(table, r, a, b);
    } else if (nb <= h) {
        const size_t first = h / nb * nb;
        product(ws, r, a, first, b, nb);
        fe_sum *overlap = TAKE(ws.table, &ws.scratch, fe_sum, nb - 1);
        COPY(table, overlap, AT(r, first), nb - 1);
        product(ws, AT(r, first), AT(a, first), na - first, b, nb);
        add_sums(table, AT(r, first), overlap, nb - 1);
    } else {
        product(ws, AT(r, 2 * h), AT(a, h), na - h, AT(b, h), nb - h);
        fe_sum *m = TAKE(ws.table, &ws.scratch, fe_sum, 2 * h - 1);
        fe *a_sum = TAKE(ws.table, &ws.scratch, fe, h), *b_sum = TAKE(ws.table, &ws.scratch, fe, h);
        add_part(ws, a_sum, a, h, AT(a, h), 0, na - h);
        add_part(ws, b_sum, b, h, AT(b, h), 0, nb - h);
        if (ws.span < VELU8_LANES) {
            velu8_join_lanes(&ws, a_sum, a, a_sum, h);
            velu8_join_lanes(&ws, b_sum, b, b_sum, h);
            product(velu8_with_span(ws, 2 * ws.span), r, a_sum, h, b_sum, h);
            velu8_split_lanes(&ws, r, m, 4 * h - 2);
        } else {
            product(ws, r, a, h, b, h);
            product(ws, m, a_sum, h, b_sum, h);
        }
        interpolate(ws, r, m, h, na + nb - 2 * h - 1);
    }
}

/* r[k] = the sum of a[j] c[k + na - 1 - j].  With a = (a0, a1) and d[k] = c[k] - c[k + h], the
 * halves of r are m + a1 d and m - a0 (d from h on), for the one product m = (a0 + a1)(c from h on)
 * (Hanrot, Quercia and Zimmermann). */
static void middle(velu8_workspace ws, fe_sum *r, size_t rows, const fe *a, size_t na, const fe *c)
{
    const velu8_table *table = ws.table;
    const size_t h = ((rows > na ? rows : na) + 1) / 2;
    if (rows == na && na <= VELU8_POLY_LEAF) {
        (na == 1 ? fe_sum_product : na == 2 ? fe_poly_middle2 : fe_poly_middle3)(table, r, a, c);
    } else if (na <= h) {
        /* NOLINTNEXTLINE(*DivideZero): a factor has coefficients */
        const size_t first = h / na * na;
        middle(ws, r, first, a, na, c);
        middle(ws, AT(r, first), rows - first, a, na, AT(c, first));
    } else if (rows <= h) {
        const size_t first = h / rows * rows; /* NOLINT(*DivideZero): no length is 0 */
        middle(ws, r, rows, AT(a, first), na - first, c);
        fe_sum *other = TAKE(ws.table, &ws.scratch, fe_sum, rows);
        middle(ws, other, rows, a, first, AT(c, na - first));
        add_sums(table, r, other, rows);
    } else {
        const size_t differences = rows + na - 1 - h;
        const fe *a1 = AT(a, na - h);
        fe *d = TAKE(ws.table, &ws.scratch, fe, differences);
        for (size_t k = 0; k < differences; k++)
            fe_sub(table, AT(d, k), AT(c, k), AT(c, h + k));
        middle(ws, AT(r, h), rows - h, a, na - h, AT(d, h));
        fe_sum *m = TAKE(ws.table, &ws.scratch, fe_sum, h);
        fe *a_sum = TAKE(ws.table, &ws.scratch, fe, h);
        add_part(ws, a_sum, a1, h, a, 2 * h - na, na - h);
        if (ws.span < VELU8_LANES) {
            velu8_join_lanes(&ws, a_sum, a1, a_sum, h);
            velu8_join_lanes(&ws, d, d, AT(c, h), 2 * h - 1);
            middle(velu8_with_span(ws, 2 * ws.span), r, h, a_sum, h, d);
            velu8_split_lanes(&ws, r, m, 2 * h);
        } else {
            middle(ws, r, h, a1, h, d);
            middle(ws, m, h, a_sum, h, AT(c, h));
        }
        add_sums(table, r, m, h);
        for (size_t k = h; k < rows; k++)
            fe_sum_sub(table, AT(r, k), AT(m, k - h), AT(r, k));
    }
}

/* The first n sums of the product. */
static void truncated(velu8_workspace ws, fe_sum *r, const fe *a, const fe *b, size_t n)
{
    const size_t whole = velu8_poly_whole_part(n);
    fe_sum *part = TAKE(ws.table, &ws.scratch, fe_sum, 2 * whole - 1);
    product(ws, part, a, whole, b, whole);
    COPY(ws.table, r, part, n);
    for (unsigned side = 0; side < 2 && whole < n; side++) {
        truncated(ws, part, AT(side ? a : b, whole), side ? b : a, n - whole);
        add_sums(ws.table, AT(r, whole), part, n - whole);
    }
}

void velu8_poly_mul(velu8_workspace ws, fe *r, const fe *a, size_t na, const fe *b, size_t nb)
{
    fe_sum *sums = TAKE(ws.table, &ws.scratch, fe_sum, na + nb - 1);
    product(ws, sums, a, na, b, nb);
    reduce(ws.table, r, sums, na + nb - 1);
}

void velu8_poly_middle(velu8_workspace ws, fe *r, size_t rows, const fe *a, size_t na, const fe *c)
{
    fe_sum *sums = TAKE(ws.table, &ws.scratch, fe_sum, rows);
    middle(ws, sums, rows, a, na, c);
    reduce(ws.table, r, sums, rows);
}

void velu8_poly_truncated(velu8_workspace ws, fe *r, const fe *a, size_t na, const fe *b, size_t n)
{
    fe_sum *sums = TAKE(ws.table, &ws.scratch, fe_sum, n);
    truncated(ws, sums, a, b, na);
    if (na < n)
        middle(ws, AT(sums, na), n - na, a, na, AT(b, 1));
    reduce(ws.table, r, sums, n);
}

void velu8_poly_window(velu8_workspace ws, fe *r, size_t rows, const fe *a, const fe *b, size_t n)
{
    const size_t everywhere = n - rows + 1; /* the coefficients of a that reach every row */
    fe_sum *sums = TAKE(ws.table, &ws.scratch, fe_sum, rows);
    CLEAR(ws.table, sums, 1);
    if (rows > 1)
        truncated(ws, AT(sums, 1), AT(a, everywhere), b, rows - 1);
    fe_sum *other = TAKE(ws.table, &ws.scratch, fe_sum, rows);
    middle(ws, other, rows, a, everywhere, b);
    add_sums(ws.table, sums, other, rows);
    reduce(ws.table, r, sums, rows);
}
