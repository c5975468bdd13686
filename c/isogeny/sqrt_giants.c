/* The values of the baby steps' polynomials at the giant steps. */
#include "c/field/divide.h"
#include "sqrt_worker.h"

/* ys = dif/sum of the worker's giant steps, `siblings` side by side, for one inversion. */
static void find_giants(const worker *w, velu8_workspace ws, fe *ys)
{
    const velu8_table *table = ws.table;
    const size_t count = own_giants(w->grid), at_once = VELU8_LANES / ws.span;
    const size_t steps = velu8_shares(count, at_once);
    fe_fraction *fractions = TAKE(table, &ws.scratch, fe_fraction, steps);
    ec_pair *base = TAKE(table, &ws.scratch, ec_pair, 1);
    velu8_pair_multiple(table, base, w->kernel, 2 * w->grid->babies, 0, w->curve);
    velu8_multiples giants = own_multiples(w, &ws, base, 1, 2);
    for (size_t k = 0; k < steps; k++) {
        const ec_pair *giant = velu8_next_multiple(&giants);
        COPY(table, PART(table, AT(fractions, k), num), PART(table, giant, dif), 1);
        COPY(table, PART(table, AT(fractions, k), den), PART(table, giant, sum), 1);
    }
    velu8_divide(w->job->field, table, fractions, steps, NULL);
    for (size_t k = 0; k < count; k++) {
        const fe *y = PART(table, AT(fractions, k / at_once), num);
        if (at_once > 1)
            velu8_repeat_lanes(table, AT(ys, k), y, (unsigned)(k % at_once) * ws.span, ws.span, 1);
        else
            COPY(table, AT(ys, k), y, 1);
    }
}

/* One tree of giant steps, or `siblings` of them side by side. */
typedef struct {
    const fe *ys;
    fe *levels, *reciprocal;
    fe *f, *values[2]; /* room for a polynomial, and for the values of an output's two */
} tree;

/* The lanes of one of an output's polynomials, counted from the first output of a round. */
static velu8_mask lanes_of(const velu8_grid *grid, size_t output, size_t half)
{
    return ((1U << grid->siblings) - 1) << (2 * output + half) * grid->siblings;
}

/* f = a half of an output: in the lanes of the mask, or everywhere if that is 0. */
static void read_half(const worker *w, fe *f, size_t output, size_t half, velu8_mask mask)
{
    const velu8_table *table = w->ws.table;
    const fe *poly = share_of(w, output == CODOMAIN ? half : output + 1, 0);
    velu8_arena scratch = w->ws.scratch;
    fe *zero = TAKE(table, &scratch, fe, 1);
    CLEAR(table, zero, 1);
    for (size_t k = 0; k <= w->grid->babies; k++) {
        const fe *coefficient = output == CODOMAIN ? AT(poly, k)
                                : 2 * k < half     ? zero
                                                   : AT(poly, 2 * k - half);
        if (mask)
            fe_select(table, AT(f, k), coefficient, AT(f, k), mask);
        else
            COPY(table, AT(f, k), coefficient, 1);
    }
}

static void evaluate(const worker *w, const tree *t, size_t half)
{
    velu8_poly_evaluate(w->ws, t->values[half], t->f, w->grid->babies + 1, t->levels, t->reciprocal,
                        w->grid->leaves);
}

/* Multiplies an output's product by its factors at every leaf. */
static void take_values(const worker *w, const tree *t, ec_pair *product, size_t output)
{
    const velu8_table *table = w->ws.table;
    for (size_t k = 0; k < w->grid->leaves; k++) {
        const fe *even = AT(t->values[0], k), *odd = AT(t->values[1], k);
        if (output == CODOMAIN) {
            fe_mul(table, PART(table, product, sum), PART(table, product, sum), even);
            fe_mul(table, PART(table, product, dif), PART(table, product, dif), odd);
        } else {
            ec_point_values(table, product, even, odd, AT(t->ys, k));
        }
    }
}

static void take_output(const worker *w, const tree *t, size_t output)
{
    enter_phase(w, output, 1);
    for (size_t half = 0; half < 2; half++) {
        read_half(w, t->f, output, half, 0);
        evaluate(w, t, half);
    }
    take_values(w, t, AT(w->products, output), output);
}

/* As many outputs as fill the lanes go down the tree together.  Every point takes its values by the
 * same formula, so one pass gives the factors of all, each in its own lanes. */
static void take_round(const worker *w, const tree *t, size_t first, size_t count)
{
    const velu8_table *table = w->ws.table;
    enter_phase(w, first, count);
    for (size_t k = 0; k < 2 * count; k++)
        read_half(w, t->f, first + k / 2, k % 2, k ? lanes_of(w->grid, k / 2, k % 2) : 0);
    evaluate(w, t, 0);
    velu8_workspace ws = velu8_with_span(w->ws, w->grid->siblings);
    velu8_split_lanes(&ws, t->values[0], t->values[1], w->grid->leaves);

    ec_pair *factors = TAKE(ws.table, &ws.scratch, ec_pair, 2), *own = AT(factors, 1);
    for (size_t output = first; output < first + count; output++) {
        if (output == first || output == CODOMAIN + 1) {
            COPY(table, factors, w->ones, 1);
            take_values(w, t, factors, output);
        }
        ec_pair_select(table, own, factors, w->ones, lanes_of(w->grid, output - first, 0));
        ec_pair_mul(table, AT(w->products, output), AT(w->products, output), own);
    }
}

void velu8_take_giants(worker *w)
{
    const velu8_grid *grid = w->grid;
    const size_t n = grid->leaves, length = grid->babies + 1, outputs = w->job->count + 1;
    const unsigned span = grid->siblings ? grid->siblings : VELU8_LANES;
    fe *ys = TAKE(w->ws.table, &w->ws.scratch, fe, own_giants(grid));
    enter_phase(w, 0, 0);
    find_giants(w, velu8_with_span(w->ws, span), ys);

    tree t = {.levels = TAKE(w->ws.table, &w->ws.scratch, fe, n * velu8_poly_levels(n))};
    t.reciprocal = TAKE(w->ws.table, &w->ws.scratch, fe, length);
    t.f = TAKE(w->ws.table, &w->ws.scratch, fe, length);
    t.values[0] = TAKE(w->ws.table, &w->ws.scratch, fe, n);
    t.values[1] = TAKE(w->ws.table, &w->ws.scratch, fe, n);
    for (size_t index = 0; index < grid->trees; index++) {
        enter_phase(w, 0, 0);
        t.ys = AT(ys, index * n);
        for (size_t k = 0; k < n; k++)
            fe_sqr(w->ws.table, AT(t.f, k), AT(t.ys, k));
        velu8_poly_tree(velu8_with_span(w->ws, span), t.levels, t.f, n);
        velu8_poly_reciprocal(velu8_with_span(w->ws, span), t.reciprocal, length, t.levels, n);

        const size_t round = grid->siblings ? VELU8_LANES / 2 / grid->siblings : 1;
        for (size_t first = first_output(w); first < outputs; first += round)
            if (grid->siblings)
                take_round(w, &t, first, outputs - first < round ? outputs - first : round);
            else
                take_output(w, &t, first);
    }
}
