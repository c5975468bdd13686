/* Karatsuba's product and its transpose, the middle product, down to the kernels of asm/poly/.
 * They write unreduced sums, which take two elements each. */
#include "poly.h"

#define AT(array, k) velu8_element(ring.table, array, k)
#define SUM(array, k) velu8_element(ring.table, array, 2 * (size_t)(k))

typedef void operation(void *r, const void *a, const void *b);

/* On arrays of n things of `bytes` bytes. */
static void each(operation *kernel, size_t bytes, char *r, const char *a, const char *b, size_t n)
{
    for (size_t at = 0; at < n * bytes; at += bytes)
        kernel(r + at, a + at, b + at);
}

static void add_sums(const velu8_table *table, char *r, const char *a, size_t n)
{
    each(table->sum_add, 2 * (size_t)table->size, r, r, a, n);
}

static void reduce(const velu8_table *table, void *r, const char *sums, size_t n)
{
    for (size_t k = 0; k < n; k++)
        table->sum_reduce(velu8_element(table, r, k), velu8_element(table, sums, 2 * k));
}

/* r = whole + part, where `part` is no longer and lines up with the elements from `at`. */
static void add_part(const velu8_table *table, char *r, const char *whole, size_t n,
                     const char *part, size_t at, size_t length)
{
    velu8_copy(table, r, whole, at);
    each(table->add, table->size, velu8_element(table, r, at), velu8_element(table, whole, at),
         part, length);
    velu8_copy(table, velu8_element(table, r, at + length),
               velu8_element(table, whole, at + length), n - at - length);
}

/* r holds L, a gap and then the `high` sums of H, and becomes L + x^h (M - L - H) + x^2h H.  The
 * upper half of L and the lower one of H share a difference. */
static void interpolate(const velu8_table *table, char *r, const char *m, size_t h, size_t high)
{
    const size_t sum = 2 * (size_t)table->size, half = h * sum;
    for (size_t k = 0; k + 1 < h; k++, r += sum, m += sum) {
        char *second = r + half, *third = second + half;
        table->sum_sub(second, second, third);
        table->sum_sub(third, m + half, second);
        if (h + k < high)
            table->sum_sub(third, third, third + half);
        table->sum_add(second, second, m);
        table->sum_sub(second, second, r);
    }
    table->sum_sub(r + half, m, r);
    if (h <= high)
        table->sum_sub(r + half, r + half, r + 2 * half);
}

static void product(velu8_ring ring, char *r, const char *a, size_t na, const char *b, size_t nb)
{
    const velu8_table *table = ring.table;
    const size_t h = (na + 1) / 2;
    if (na < nb) {
        product(ring, r, b, nb, a, na);
    } else if (na == nb && na <= VELU8_POLY_LEAF) {
        (na == 1 ? table->sum_product : na == 2 ? table->poly_mul2 : table->poly_mul3)(r, a, b);
    } else if (nb <= h) {
        const size_t first = h / nb * nb;
        product(ring, r, a, first, b, nb);
        char *overlap = velu8_ring_take(&ring, 2 * (nb - 1));
        velu8_copy(table, overlap, SUM(r, first), 2 * (nb - 1));
        product(ring, SUM(r, first), AT(a, first), na - first, b, nb);
        add_sums(table, SUM(r, first), overlap, nb - 1);
    } else {
        product(ring, SUM(r, 2 * h), AT(a, h), na - h, AT(b, h), nb - h);
        char *m = velu8_ring_take(&ring, 4 * h - 2);
        char *a_sum = velu8_ring_take(&ring, h), *b_sum = velu8_ring_take(&ring, h);
        add_part(table, a_sum, a, h, AT(a, h), 0, na - h);
        add_part(table, b_sum, b, h, AT(b, h), 0, nb - h);
        if (ring.span < VELU8_LANES) {
            velu8_ring_join(&ring, a_sum, a, a_sum, h);
            velu8_ring_join(&ring, b_sum, b, b_sum, h);
            product(velu8_ring_spanning(ring, 2 * ring.span), r, a_sum, h, b_sum, h);
            velu8_ring_split(&ring, r, m, 4 * h - 2);
        } else {
            product(ring, r, a, h, b, h);
            product(ring, m, a_sum, h, b_sum, h);
        }
        interpolate(table, r, m, h, na + nb - 2 * h - 1);
    }
}

/* r[k] = the sum of a[j] c[k + na - 1 - j].  With a = (a0, a1) and d[k] = c[k] - c[k + h], the
 * halves of r are m + a1 d and m - a0 (d from h on), for the one product m = (a0 + a1)(c from h on)
 * (Hanrot, Quercia and Zimmermann). */
static void middle(velu8_ring ring, char *r, size_t rows, const char *a, size_t na, const char *c)
{
    const velu8_table *table = ring.table;
    const size_t h = ((rows > na ? rows : na) + 1) / 2;
    if (rows == na && na <= VELU8_POLY_LEAF) {
        (na == 1   ? table->sum_product
         : na == 2 ? table->poly_middle2
                   : table->poly_middle3)(r, a, c);
    } else if (na <= h) {
        const size_t first = h / na * na;
        middle(ring, r, first, a, na, c);
        middle(ring, SUM(r, first), rows - first, a, na, AT(c, first));
    } else if (rows <= h) {
        const size_t first = h / rows * rows; /* NOLINT(*DivideZero): no length is 0 */
        middle(ring, r, rows, AT(a, first), na - first, c);
        char *other = velu8_ring_take(&ring, 2 * rows);
        middle(ring, other, rows, a, first, AT(c, na - first));
        add_sums(table, r, other, rows);
    } else {
        const size_t differences = rows + na - 1 - h;
        const char *a1 = AT(a, na - h);
        char *d = velu8_ring_take(&ring, differences);
        each(table->sub, table->size, d, c, AT(c, h), differences);
        middle(ring, SUM(r, h), rows - h, a, na - h, AT(d, h));
        char *m = velu8_ring_take(&ring, 2 * h), *a_sum = velu8_ring_take(&ring, h);
        add_part(table, a_sum, a1, h, a, 2 * h - na, na - h);
        if (ring.span < VELU8_LANES) {
            velu8_ring_join(&ring, a_sum, a1, a_sum, h);
            velu8_ring_join(&ring, d, d, AT(c, h), 2 * h - 1);
            middle(velu8_ring_spanning(ring, 2 * ring.span), r, h, a_sum, h, d);
            velu8_ring_split(&ring, r, m, 2 * h);
        } else {
            middle(ring, r, h, a1, h, d);
            middle(ring, m, h, a_sum, h, AT(c, h));
        }
        add_sums(table, r, m, h);
        each(table->sum_sub, 2 * (size_t)table->size, SUM(r, h), m, SUM(r, h), rows - h);
    }
}

/* The first n sums of the product. */
static void truncated(velu8_ring ring, char *r, const char *a, const char *b, size_t n)
{
    const size_t whole = velu8_poly_whole_part(n);
    char *part = velu8_ring_take(&ring, 4 * whole - 2);
    product(ring, part, a, whole, b, whole);
    velu8_copy(ring.table, r, part, 2 * n);
    for (unsigned side = 0; side < 2 && whole < n; side++) {
        truncated(ring, part, AT(side ? a : b, whole), side ? b : a, n - whole);
        add_sums(ring.table, SUM(r, whole), part, n - whole);
    }
}

void velu8_poly_mul(velu8_ring ring, void *r, const void *a, size_t na, const void *b, size_t nb)
{
    char *sums = velu8_ring_take(&ring, 2 * (na + nb - 1));
    product(ring, sums, a, na, b, nb);
    reduce(ring.table, r, sums, na + nb - 1);
}

void velu8_poly_middle(velu8_ring ring, void *r, size_t rows, const void *a, size_t na,
                       const void *c)
{
    char *sums = velu8_ring_take(&ring, 2 * rows);
    middle(ring, sums, rows, a, na, c);
    reduce(ring.table, r, sums, rows);
}

void velu8_poly_truncated(velu8_ring ring, void *r, const void *a, size_t na, const void *b,
                          size_t n)
{
    char *sums = velu8_ring_take(&ring, 2 * n);
    truncated(ring, sums, a, b, na);
    if (na < n)
        middle(ring, SUM(sums, na), n - na, a, na, AT(b, 1));
    reduce(ring.table, r, sums, n);
}

void velu8_poly_window(velu8_ring ring, void *r, size_t rows, const void *a, const void *b,
                       size_t n)
{
    const size_t everywhere = n - rows + 1; /* the coefficients of a that reach every row */
    char *sums = velu8_ring_take(&ring, 2 * rows);
    velu8_clear(ring.table, sums, 2);
    if (rows > 1)
        truncated(ring, SUM(sums, 1), AT(a, everywhere), b, rows - 1);
    char *other = velu8_ring_take(&ring, 2 * rows);
    middle(ring, other, rows, a, everywhere, b);
    add_sums(ring.table, sums, other, rows);
    reduce(ring.table, r, sums, rows);
}
