/* The even multiples, and the polynomials of the baby steps. */
#include "sqrt_worker.h"

/* The lanes that are idle in the last step through `count` multiples. */
static velu8_mask idle_lanes(const worker *w, size_t count)
{
    return count % w->lanes ? 0xffU << count % w->lanes & 0xff : 0;
}

/* The even multiples are few, and go as in Velu's formulas. */
void velu8_take_evens(const worker *w)
{
    velu8_workspace ws = w->ws;
    const velu8_table *table = ws.table;
    const size_t count = share_size(w->grid->evens, w->index, w->grid->workers);
    ec_pair *saved = TAKE(ws.table, &ws.scratch, ec_pair, 1);
    velu8_multiples evens = own_multiples(w, &ws, w->kernel, 2, 2);
    for (size_t left = velu8_shares(count, w->lanes); left > 0; left--) {
        enter_phase(w, 0, 0);
        const ec_pair *multiple = velu8_next_multiple(&evens);
        const velu8_mask idle = left == 1 ? idle_lanes(w, count) : 0;
        for (size_t output = first_output(w); output <= w->job->count; output++) {
            enter_phase(w, output, 1);
            ec_pair *product = AT(w->products, output);
            if (idle)
                COPY(table, saved, product, 1);
            if (output == CODOMAIN)
                ec_pair_mul(table, product, product, multiple);
            else
                ec_velu_step(table, product, AT(w->pushed, (output - 1)), multiple);
            if (idle)
                ec_pair_select(table, product, saved, product, idle);
        }
    }
}

/* ---- The polynomials of the baby steps */

/* The product of the worker's `count` factors, from those of its lanes' factors. */
static void multiply_lanes(const worker *w, velu8_workspace ws, fe *poly, size_t count,
                           size_t degree)
{
    fe *upper = TAKE(ws.table, &ws.scratch, fe, degree * velu8_shares(count, 2) + 1);
    for (ws.span = w->lanes / 2; ws.span; ws.span /= 2) {
        const size_t lower = degree * share_size(count, 0, 2 * (size_t)ws.span) + 1;
        velu8_split_lanes(&ws, poly, upper, lower);
        if (count > ws.span)
            velu8_poly_mul(ws, poly, poly, lower, upper,
                           degree * share_size(count, ws.span, 2 * (size_t)ws.span) + 1);
    }
}

void velu8_take_babies(const worker *w)
{
    velu8_workspace ws = w->ws;
    const velu8_table *table = ws.table;
    const size_t count = share_size(w->grid->babies, w->index, w->grid->workers);
    const size_t steps = velu8_shares(count, w->lanes);
    ec_baby *terms = TAKE(ws.table, &ws.scratch, ec_baby, steps);
    fe *zero = TAKE(ws.table, &ws.scratch, fe, 1),
       *factors = TAKE(ws.table, &ws.scratch, fe, 3 * count);
    enter_phase(w, 0, 0);
    velu8_multiples babies = own_multiples(w, &ws, w->kernel, 1, 2);
    for (size_t j = 0; j < steps; j++)
        ec_baby_terms(table, AT(terms, j), velu8_next_multiple(&babies), w->curve);
    CLEAR(table, zero, 1);

    for (size_t poly = 2 * first_output(w); poly < 2 + w->job->count; poly++) {
        const size_t degree = degree_of(poly);
        enter_phase(w, output_of(poly), 1);
        for (size_t j = 0; j < steps; j++) {
            fe *factor = AT(factors, (degree + 1) * j);
            if (degree == 2)
                ec_point_factor(table, factor, AT(w->terms, (poly - 2)), AT(terms, j));
            else
                (poly ? ec_dif_factor : ec_sum_factor)(table, factor, AT(terms, j));
        }
        /* An idle lane takes the factor 1, which only puts zeros after its product. */
        for (size_t k = 0; k <= degree && idle_lanes(w, count); k++) {
            fe *coefficient = AT(factors, (degree + 1) * (steps - 1) + k);
            fe_select(table, coefficient, k ? zero : PART(table, w->ones, sum), coefficient,
                      idle_lanes(w, count));
        }
        velu8_poly_product(ws, factors, steps, degree);
        multiply_lanes(w, ws, factors, count, degree);
        COPY(table, share_of(w, poly, w->index), factors, degree * count + 1);
    }
}

/* Of the product of the shares from `first` on, `count` of them or as many as there are. */
static size_t merged_length(const velu8_grid *grid, size_t poly, size_t first, size_t count)
{
    size_t babies = 0;
    for (size_t index = first; index < first + count && index < grid->workers; index++)
        babies += share_size(grid->babies, index, grid->workers);
    return degree_of(poly) * babies + 1;
}

/* Multiplies the products of `width` shares in twos.  The workers take these in turn, the points'
 * first, as they are the longer. */
void velu8_merge_shares(const worker *w, size_t width)
{
    const velu8_grid *grid = w->grid;
    const velu8_workspace ws = velu8_with_span(w->ws, VELU8_LANES / w->lanes);
    size_t turn = 0;
    if (!grid->workers) /* for the static analyser, which sees a division by it */
        __builtin_unreachable();
    for (size_t poly = 2 + w->job->count; poly-- > 2 * first_output(w);)
        for (size_t first = 0; first + width < grid->workers; first += 2 * width)
            if (turn++ % grid->workers == w->index) {
                enter_phase(w, output_of(poly), 1);
                velu8_poly_mul(ws, share_of(w, poly, first), share_of(w, poly, first),
                               merged_length(grid, poly, first, width),
                               share_of(w, poly, first + width),
                               merged_length(grid, poly, first + width, width));
            }
}
