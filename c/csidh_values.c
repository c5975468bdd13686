/* The rows of the grid as values of polynomials: square-root Velu, with the evaluation that suits
 * degrees of up to a few thousand.
 *
 * The giant steps are put over one denominator, as pairs (s : z).  The factors of all b baby steps
 * then multiply to two polynomials of degree b in t = s^2 for the codomain, and to E(t) +- s O(t)
 * for the numerator and denominator of a pushed point.  Each row finds the powers of its t once,
 * and every value is a dot product with them.  No row depends on another, so each has its own mask.
 */
#include "csidh_products.h"
#include "poly.h"

#define AT(array, k) velu8_element(table, array, k)

/* A polynomial is b + 1 coefficients, and the codomain or a point has two. */
static char *polynomial(const velu8_table *table, const velu8_csidh_grid *grid, size_t number)
{
    return AT(grid->polynomials, number * (grid->b + 1));
}

/* r = the sum of n products of elements that lie `step` apart.  The scratch is four elements. */
static void dot(const velu8_table *table, char *r, const char *a, const char *b, size_t n,
                size_t step, char *scratch)
{
    char *total = scratch, *term = AT(scratch, 2);
    table->sum_product(total, a, b);
    for (size_t k = 1; k < n; k++) {
        table->sum_product(term, AT(a, k * step), AT(b, k * step));
        table->sum_add(total, total, term);
    }
    table->sum_reduce(r, total);
}

/* ---- Once for an isogeny */

/* Each giant step's sum becomes its s.  One that the item does not take may be (0 : 0). */
static void share_denominator(const velu8_table *table, const velu8_csidh_grid *grid, char *z,
                              char *spare)
{
    const size_t rows = grid->rows.most;
    table->one(spare);
    for (size_t i = grid->rows.least; i < rows; i++)
        table->select(AT(grid->giants, 2 * i + 1), AT(grid->giants, 2 * i + 1), spare,
                      velu8_csidh_take_row(grid, i));
    for (unsigned backwards = 0; backwards < 2; backwards++) {
        for (size_t k = 0; k < rows; k++) {
            char *sum = velu8_pair(table, grid->giants, backwards ? rows - 1 - k : k);
            if (k == 0) {
                velu8_copy(table, z, AT(sum, 1), 1);
                continue;
            }
            table->mul(sum, sum, z);
            table->mul(z, z, AT(sum, 1));
        }
    }
}

/* For each baby step, the linear factors in t of the codomain's dif and sum: first their constant
 * coefficients, then their leading ones (asm/curve/csidh.inc). */
static void find_factors(const velu8_table *table, const velu8_csidh_grid *grid, char *factors,
                         const char *z, char *square)
{
    table->sqr(square, z);
    for (size_t j = 0; j < grid->b; j++) {
        const char *baby = velu8_csidh_terms(table, grid->baby_terms, j);
        const char *of_u = AT(baby, VELU8_CSIDH_U);
        char *r = velu8_csidh_terms(table, factors, j);
        table->mul(r, of_u, square);
        table->add(AT(r, 1), of_u, AT(baby, 1));
        table->mul(AT(r, 1), AT(r, 1), square);
        table->add(AT(r, 2), of_u, baby);
        velu8_copy(table, AT(r, 3), of_u, 1);
    }
}

/* Winograd's dot product takes c[k] t^k + c[k + 1] t^(k + 1), for odd k, in one multiplication:
 * (c[k] + t^(k + 1))(c[k + 1] + t^k), less c[k] c[k + 1] and t^(2k + 1).  This takes the first of
 * those out of the constant coefficient. */
static void adjust(const velu8_table *table, char *c, size_t b, char *scratch)
{
    dot(table, scratch, AT(c, 1), AT(c, 2), b / 2, 2, AT(scratch, 1));
    table->sub(c, c, scratch);
}

typedef struct {
    const velu8_table *table;
    const velu8_csidh_grid *grid;
    const char *factors, *z;
} recipe;

static void multiply_linear_factors(const recipe *r, velu8_ring ring)
{
    const velu8_table *table = r->table;
    const size_t b = r->grid->b;
    char *list = velu8_ring_take(&ring, 2 * b);
    for (size_t dif = 0; dif < 2; dif++) {
        for (size_t k = 0; k < 2 * b; k++)
            velu8_copy(table, AT(list, k), AT(r->factors, 2 * k + !dif), 1);
        velu8_poly_product(ring, list, b, 1);
        velu8_copy(table, polynomial(table, r->grid, dif), list, b + 1);
    }
}

/* The point's factor at a baby step is S dif + D sum + (2c W Wq z) s, a quadratic in s. */
static void multiply_quadratics(const recipe *r, size_t point, velu8_ring ring)
{
    const velu8_table *table = r->table;
    const velu8_csidh_grid *grid = r->grid;
    const char *terms = velu8_csidh_terms(table, grid->point_terms, point);
    char *list = velu8_ring_take(&ring, 3 * (size_t)grid->b), *w = velu8_ring_take(&ring, 1);
    table->mul(w, AT(terms, VELU8_CSIDH_W), r->z);
    for (size_t j = 0; j < grid->b; j++) {
        const char *factors = velu8_csidh_terms(table, r->factors, j);
        dot(table, AT(list, 3 * j), terms, factors, 2, 1, ring.scratch);
        table->mul(AT(list, 3 * j + 1), w,
                   AT(velu8_csidh_terms(table, grid->baby_terms, j), VELU8_CSIDH_W));
        dot(table, AT(list, 3 * j + 2), terms, AT(factors, 2), 2, 1, ring.scratch);
    }
    velu8_poly_product(ring, list, grid->b, 2);
    velu8_clear(table, AT(list, 2 * (size_t)grid->b + 1), 1);
    for (size_t k = 0; k < 2 * (size_t)grid->b + 2; k++)
        velu8_copy(table, AT(polynomial(table, grid, 2 * point + 2 + k % 2), k / 2), AT(list, k),
                   1);
}

/* Number 0 is the codomain's. */
static void find_polynomials(void *context, size_t number, char *scratch)
{
    const recipe *r = context;
    if (number == 0)
        multiply_linear_factors(r, velu8_ring_of(r->table, scratch));
    else
        multiply_quadratics(r, number - 1, velu8_ring_of(r->table, scratch));
    for (size_t k = 0; k < 2; k++)
        adjust(r->table, polynomial(r->table, r->grid, 2 * number + k), r->grid->b, scratch);
}

size_t velu8_csidh_polynomial_elements(size_t b)
{
    const size_t polynomials = 2 * (b + 1) * (VELU8_CSIDH_POINTS + 1);
    return polynomials + (2 + VELU8_CSIDH_TERMS * b) + (3 * b + 1) + velu8_poly_scratch(b + 2);
}

void velu8_csidh_find_polynomials(const velu8_csidh_lanes *lanes, const velu8_csidh_grid *grid,
                                  char *scratch)
{
    const velu8_table *table = lanes->table;
    char *z = velu8_csidh_take(table, &scratch, 2);
    char *factors = velu8_csidh_take(table, &scratch, VELU8_CSIDH_TERMS * (size_t)grid->b);
    share_denominator(table, grid, z, AT(z, 1));
    find_factors(table, grid, factors, z, AT(z, 1));
    velu8_csidh_share(lanes->crew, grid->count + 1, find_polynomials,
                      &(recipe){table, grid, factors, z}, scratch);
}

/* ---- Once for a row */

/* powers[k] = t^k for k from 1 to b, and powers[0] = the sum of Winograd's t^(2k + 1). */
static void find_powers(const velu8_table *table, char *powers, size_t b, const char *s,
                        char *spare)
{
    table->sqr(AT(powers, 1), s);
    for (size_t k = 2; k <= b; k++) {
        if (k % 2)
            table->mul(AT(powers, k), AT(powers, k - 1), AT(powers, 1));
        else
            table->sqr(AT(powers, k), AT(powers, k / 2));
    }
    velu8_clear(table, powers, 1);
    velu8_clear(table, spare, 1);
    for (size_t k = 1; k < b; k += 2) {
        char *sum = 2 * k + 1 <= b ? powers : spare;
        table->add(sum, sum, AT(powers, 2 * k + 1 <= b ? 2 * k + 1 : 2 * k + 1 - b));
    }
    table->mul(spare, spare, AT(powers, b));
    table->add(powers, powers, spare);
}

/* The degree is b or b - 1. */
static void evaluate(const velu8_table *table, char *r, const char *c, size_t degree,
                     const char *powers, size_t b, char *scratch)
{
    char *x = scratch, *y = AT(scratch, b / 2 + 1);
    size_t n = 0;
    for (size_t k = 1; k < b; k += 2, n++) {
        table->add(AT(x, n), AT(c, k), AT(powers, k + 1));
        table->add(AT(y, n), AT(c, k + 1), AT(powers, k));
    }
    if (b % 2 && degree == b) {
        velu8_copy(table, AT(x, n), AT(c, b), 1);
        velu8_copy(table, AT(y, n++), AT(powers, b), 1);
    }
    dot(table, r, x, y, n, 1, AT(scratch, b + 2));
    table->add(r, r, c);
    table->sub(r, r, powers);
}

void velu8_csidh_multiply_by_row(const velu8_table *table, char *products,
                                 const velu8_csidh_grid *grid, size_t row, char *scratch)
{
    const size_t b = grid->b;
    const char *s = velu8_pair(table, grid->giants, row);
    char *powers = velu8_csidh_take(table, &scratch, b + 1);
    char *value = velu8_csidh_take(table, &scratch, 3), *odd = AT(value, 2);
    find_powers(table, powers, b, s, value);
    for (size_t k = 0; k <= grid->count; k++) {
        evaluate(table, value, polynomial(table, grid, 2 * k), b, powers, b, scratch);
        evaluate(table, k ? odd : AT(value, 1), polynomial(table, grid, 2 * k + 1), b - (k > 0),
                 powers, b, scratch);
        if (k) {
            table->mul(odd, odd, s);
            table->sub(AT(value, 1), value, odd);
            table->add(value, value, odd);
        }
        table->pair_mul(velu8_pair(table, products, k), velu8_pair(table, products, k), value);
    }
}
