/* The rows of the grid as values of polynomials: square-root Velu, with the evaluation that suits
 * degrees of up to a few thousand.
 *
 * The giant steps are put over one denominator, as pairs (s : z).  The factors of all b baby steps
 * then multiply to two polynomials of degree b in t = s^2 for the codomain, and to E(t) +- s O(t)
 * for the numerator and denominator of a pushed point.  No row depends on another, so each has its
 * own mask.
 *
 * asm/isogeny/factors.inc gives each factor in y = z/s, with its leading coefficient first.  Times
 * s^2, that is the factor in s with its constant coefficient first, once each y has brought a z. */
#include "c/poly/poly.h"
#include "velu_products.h"

#define AT(array, k) NTH(table, array, k)

/* A polynomial is b + 1 coefficients, and the codomain or a point has two. */
static fe *polynomial(const velu8_table *table, const velu8_csidh_grid *grid, size_t number)
{
    return AT(grid->polynomials, number * (grid->b + 1));
}

/* ---- Once for an isogeny */

typedef struct {
    const velu8_table *table;
    const velu8_csidh_grid *grid;
    fe *z, *z_squared;
} denominator;

/* Each giant step's sum becomes its s.  One that the item does not take may be (0 : 0). */
static void share_denominator(const denominator *d)
{
    const velu8_table *table = d->table;
    const size_t rows = d->grid->rows.most;
    fe *one = d->z_squared;
    fe_one(table, one);
    for (size_t i = d->grid->rows.least; i < rows; i++) {
        fe *dif = PART(table, AT(d->grid->giants, i), dif);
        fe_select(table, dif, dif, one, velu8_csidh_take_row(d->grid, i));
    }
    for (unsigned backwards = 0; backwards < 2; backwards++) {
        for (size_t k = 0; k < rows; k++) {
            ec_pair *giant = AT(d->grid->giants, backwards ? rows - 1 - k : k);
            if (k == 0) {
                /* NOLINTNEXTLINE(*NonNullParamChecker): only a measuring arena gives NULL */
                COPY(table, d->z, PART(table, giant, dif), 1);
                continue;
            }
            fe_mul(table, PART(table, giant, sum), PART(table, giant, sum), d->z);
            fe_mul(table, d->z, d->z, PART(table, giant, dif));
        }
    }
    fe_sqr(table, d->z_squared, d->z);
}

static void codomain_polynomials(const denominator *d, velu8_workspace ws)
{
    const velu8_table *table = d->table;
    const size_t b = d->grid->b;
    fe *factors = TAKE(table, &ws.scratch, fe, 2 * b);
    for (size_t dif = 0; dif < 2; dif++) {
        for (size_t j = 0; j < b; j++) {
            (dif ? ec_dif_factor : ec_sum_factor)(table, AT(factors, 2 * j),
                                                  AT(d->grid->baby_terms, j));
            fe_mul(table, AT(factors, 2 * j), AT(factors, 2 * j), d->z_squared);
        }
        velu8_poly_product(ws, factors, b, 1);
        COPY(table, polynomial(table, d->grid, dif), factors, b + 1);
    }
}

/* The middle coefficient of each factor gets its z from the point's w. */
static void point_polynomials(const denominator *d, size_t point, velu8_workspace ws)
{
    const velu8_table *table = d->table;
    const size_t b = d->grid->b;
    fe *factors = TAKE(table, &ws.scratch, fe, 3 * b);
    ec_giant *terms = TAKE(table, &ws.scratch, ec_giant, 1);
    COPY(table, terms, AT(d->grid->point_terms, point), 1);
    fe_mul(table, PART(table, terms, w), PART(table, terms, w), d->z);
    for (size_t j = 0; j < b; j++) {
        ec_point_factor(table, AT(factors, 3 * j), terms, AT(d->grid->baby_terms, j));
        fe_mul(table, AT(factors, 3 * j), AT(factors, 3 * j), d->z_squared);
    }
    velu8_poly_product(ws, factors, b, 2);
    CLEAR(table, AT(factors, 2 * b + 1), 1);
    for (size_t k = 0; k < 2 * b + 2; k++)
        COPY(table, AT(polynomial(table, d->grid, 2 * point + 2 + k % 2), k / 2), AT(factors, k),
             1);
}

/* Number 0 is the codomain's. */
static void find_polynomials(void *context, size_t number, velu8_arena scratch)
{
    const denominator *d = context;
    const velu8_workspace ws = velu8_workspace_of(d->table, scratch);
    if (number == 0)
        codomain_polynomials(d, ws);
    else
        point_polynomials(d, number - 1, ws);
    for (size_t k = 0; k < 2; k++)
        velu8_poly_prepare(ws, polynomial(d->table, d->grid, 2 * number + k), d->grid->b);
}

size_t velu8_csidh_polynomial_elements(size_t b)
{
    const size_t polynomials = 2 * (b + 1) * (VELU8_CSIDH_POINTS + 1);
    return polynomials + 2 + (3 * b + sizeof(ec_giant)) + velu8_poly_scratch(b + 2);
}

void velu8_csidh_find_polynomials(const velu8_csidh_lanes *lanes, const velu8_csidh_grid *grid,
                                  velu8_arena scratch)
{
    const velu8_table *table = lanes->table;
    fe *z = TAKE(table, &scratch, fe, 2);
    denominator d = {table, grid, z, AT(z, 1)};
    share_denominator(&d);
    velu8_workers_run(lanes->workers, grid->count + 1, find_polynomials, &d, scratch);
}

/* ---- Once for a row */

void velu8_csidh_multiply_by_row(const velu8_table *table, ec_pair *products,
                                 const velu8_csidh_grid *grid, size_t row, velu8_arena scratch)
{
    const size_t b = grid->b;
    const fe *s = PART(table, AT(grid->giants, row), sum);
    fe *powers = TAKE(table, &scratch, fe, b + 1);
    ec_pair *values = TAKE(table, &scratch, ec_pair, 1);
    fe *first = PART(table, values, sum), *second = PART(table, values, dif);
    const velu8_workspace ws = velu8_workspace_of(table, scratch);
    fe_sqr(table, AT(powers, 1), s);
    velu8_poly_powers(ws, powers, b);
    for (size_t k = 0; k <= grid->count; k++) {
        velu8_poly_value(ws, first, polynomial(table, grid, 2 * k), b, powers, b);
        velu8_poly_value(ws, second, polynomial(table, grid, 2 * k + 1), b - (k > 0), powers, b);
        if (k)
            ec_point_values(table, AT(products, k), first, second, s);
        else
            ec_pair_mul(table, products, products, values);
    }
}
