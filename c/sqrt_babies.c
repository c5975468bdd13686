/* The even multiples, and the polynomials of the baby steps. */
#include "sqrt_worker.h"

/* The lanes that are idle in the last step through `count` multiples. */
static unsigned idle_lanes(const worker *w, size_t count)
{
    return count % w->lanes ? 0xffU << count % w->lanes & 0xff : 0;
}

/* The even multiples are few, and go as in Velu's formulas. */
void velu8_take_evens(const worker *w)
{
    velu8_ring ring = w->ring;
    const velu8_table *table = ring.table;
    const size_t count = dealt(w->grid->evens, w->index, w->grid->workers);
    char *saved = velu8_ring_take(&ring, PAIR);
    velu8_multiples evens = own_multiples(w, &ring, w->kernel, 2, 2);
    for (size_t left = velu8_shares(count, w->lanes); left > 0; left--) {
        work_for(w, 0, 0);
        const void *multiple = velu8_next_multiple(&evens);
        const unsigned idle = left == 1 ? idle_lanes(w, count) : 0;
        for (size_t output = first_output(w); output <= w->job->count; output++) {
            work_for(w, output, 1);
            char *product = AT(w->products, PAIR * output);
            if (idle)
                velu8_copy(table, saved, product, PAIR);
            if (output == CODOMAIN)
                table->pair_mul(product, product, multiple);
            else
                table->velu_step(product, AT(w->pushed, PAIR * (output - 1)), multiple);
            if (idle)
                table->pair_select(product, saved, product, idle);
        }
    }
}

/* ---- The polynomials of the baby steps */

/* The product of the worker's `count` factors, from those of its lanes' factors. */
static void multiply_lanes(const worker *w, velu8_ring ring, char *poly, size_t count,
                           size_t degree)
{
    char *upper = velu8_ring_take(&ring, degree * velu8_shares(count, 2) + 1);
    for (ring.span = w->lanes / 2; ring.span; ring.span /= 2) {
        const size_t lower = degree * dealt(count, 0, 2 * (size_t)ring.span) + 1;
        velu8_ring_split(&ring, poly, upper, lower);
        if (count > ring.span)
            velu8_poly_mul(ring, poly, poly, lower, upper,
                           degree * dealt(count, ring.span, 2 * (size_t)ring.span) + 1);
    }
}

void velu8_take_babies(const worker *w)
{
    velu8_ring ring = w->ring;
    const velu8_table *table = ring.table;
    const size_t count = dealt(w->grid->babies, w->index, w->grid->workers);
    const size_t steps = velu8_shares(count, w->lanes);
    char *terms = velu8_ring_take(&ring, TERMS * steps), *zero = velu8_ring_take(&ring, 1);
    char *factors = velu8_ring_take(&ring, 3 * count);
    work_for(w, 0, 0);
    velu8_multiples babies = own_multiples(w, &ring, w->kernel, 1, 2);
    for (size_t j = 0; j < steps; j++)
        table->baby_terms(AT(terms, TERMS * j), velu8_next_multiple(&babies), w->curve);
    velu8_clear(table, zero, 1);

    for (size_t poly = 2 * first_output(w); poly < 2 + w->job->count; poly++) {
        const size_t degree = degree_of(poly);
        work_for(w, output_of(poly), 1);
        for (size_t j = 0; j < steps; j++) {
            char *factor = AT(factors, (degree + 1) * j);
            if (degree == 2)
                table->point_factor(factor, AT(w->terms, TERMS * (poly - 2)), AT(terms, TERMS * j));
            else
                (poly ? table->dif_factor : table->sum_factor)(factor, AT(terms, TERMS * j));
        }
        /* An idle lane takes the factor 1, which only puts zeros after its product. */
        for (size_t k = 0; k <= degree && idle_lanes(w, count); k++) {
            char *coefficient = AT(factors, (degree + 1) * (steps - 1) + k);
            table->select(coefficient, k ? zero : w->ones, coefficient, idle_lanes(w, count));
        }
        velu8_poly_product(ring, factors, steps, degree);
        multiply_lanes(w, ring, factors, count, degree);
        velu8_copy(table, velu8_share_of(w, poly, w->index), factors, degree * count + 1);
    }
}

/* Of the product of the shares from `first` on, `count` of them or as many as there are. */
static size_t merged_length(const velu8_grid *grid, size_t poly, size_t first, size_t count)
{
    size_t babies = 0;
    for (size_t index = first; index < first + count && index < grid->workers; index++)
        babies += dealt(grid->babies, index, grid->workers);
    return degree_of(poly) * babies + 1;
}

/* Multiplies the products of `width` shares in twos.  The workers take these in turn, the points'
 * first, as they are the longer. */
void velu8_merge_shares(const worker *w, size_t width)
{
    const velu8_grid *grid = w->grid;
    const velu8_ring ring = velu8_ring_spanning(w->ring, VELU8_LANES / w->lanes);
    size_t turn = 0;
    if (!grid->workers) /* for the static analyser, which sees a division by it */
        __builtin_unreachable();
    for (size_t poly = 2 + w->job->count; poly-- > 2 * first_output(w);)
        for (size_t first = 0; first + width < grid->workers; first += 2 * width)
            if (turn++ % grid->workers == w->index) {
                work_for(w, output_of(poly), 1);
                velu8_poly_mul(ring, velu8_share_of(w, poly, first), velu8_share_of(w, poly, first),
                               merged_length(grid, poly, first, width),
                               velu8_share_of(w, poly, first + width),
                               merged_length(grid, poly, first + width, width));
            }
}
