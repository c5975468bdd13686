/* The values of the baby steps' polynomials at the giant steps. */
#include "sqrt_worker.h"

/* ys = dif/sum of the worker's giant steps, `siblings` side by side, for one inversion. */
static void find_giants(const worker *w, velu8_ring ring, char *ys)
{
    const velu8_table *table = ring.table;
    const size_t count = own_giants(w->grid), at_once = VELU8_LANES / ring.span;
    const size_t steps = velu8_shares(count, at_once);
    char *sums = velu8_ring_take(&ring, steps), *running = velu8_ring_take(&ring, 1);
    char *base = velu8_ring_take(&ring, PAIR);
    velu8_pair_multiple(table, base, w->kernel, 2 * w->grid->babies, 0, w->curve);
    velu8_multiples giants = own_multiples(w, &ring, base, 1, 2);
    table->one(running);
    for (size_t k = 0; k < steps; k++) {
        const char *giant = velu8_next_multiple(&giants);
        velu8_copy(table, AT(sums, k), giant, 1);
        table->mul(AT(ys, k * at_once), AT(giant, 1), running);
        table->mul(running, running, giant);
    }
    table->inv(running, running);
    for (size_t k = steps; k-- > 0;) {
        char *y = AT(ys, k * at_once);
        table->mul(y, y, running);
        table->mul(running, running, AT(sums, k));
        for (size_t part = at_once; at_once > 1 && part-- > 0;)
            if (k * at_once + part < count)
                velu8_repeat_lanes(table, AT(y, part), y, (unsigned)part * ring.span, ring.span, 1);
    }
}

/* One tree of giant steps, or `siblings` of them side by side. */
typedef struct {
    const char *ys;
    char *levels, *reciprocal;
    char *f, *values[2]; /* room for a polynomial, and for the values of an output's two */
} tree;

/* The lanes of one of an output's polynomials, counted from the first output of a round. */
static unsigned lanes_of(const velu8_grid *grid, size_t place, size_t half)
{
    return ((1U << grid->siblings) - 1) << (2 * place + half) * grid->siblings;
}

/* f = a half of an output: in the lanes of the mask, or everywhere if that is 0. */
static void read_half(const worker *w, char *f, size_t output, size_t half, unsigned mask)
{
    const velu8_table *table = w->ring.table;
    const char *poly = velu8_share_of(w, output == CODOMAIN ? half : output + 1, 0);
    char *zero = w->ring.scratch;
    velu8_clear(table, zero, 1);
    for (size_t k = 0; k <= w->grid->babies; k++) {
        const char *coefficient = output == CODOMAIN ? AT(poly, k)
                                  : 2 * k < half     ? zero
                                                     : AT(poly, 2 * k - half);
        if (mask)
            table->select(AT(f, k), coefficient, AT(f, k), mask);
        else
            velu8_copy(table, AT(f, k), coefficient, 1);
    }
}

static void evaluate(const worker *w, const tree *t, size_t half)
{
    velu8_poly_evaluate(w->ring, t->values[half], t->f, w->grid->babies + 1, t->levels,
                        t->reciprocal, w->grid->leaves);
}

/* Multiplies an output's product by its factors at every leaf. */
static void take_values(const worker *w, const tree *t, char *product, size_t output)
{
    const velu8_table *table = w->ring.table;
    for (size_t k = 0; k < w->grid->leaves; k++) {
        const char *even = AT(t->values[0], k), *odd = AT(t->values[1], k);
        if (output == CODOMAIN) {
            table->mul(product, product, even);
            table->mul(AT(product, 1), AT(product, 1), odd);
        } else {
            table->point_values(product, even, odd, AT(t->ys, k));
        }
    }
}

static void take_output(const worker *w, const tree *t, size_t output)
{
    work_for(w, output, 1);
    for (size_t half = 0; half < 2; half++) {
        read_half(w, t->f, output, half, 0);
        evaluate(w, t, half);
    }
    take_values(w, t, AT(w->products, PAIR * output), output);
}

/* As many outputs as fill the lanes go down the tree together.  Points all take their values
 * alike, so what the first of them makes holds the others' factors in their lanes. */
static void take_round(const worker *w, const tree *t, size_t first, size_t count)
{
    const velu8_table *table = w->ring.table;
    work_for(w, first, count);
    for (size_t k = 0; k < 2 * count; k++)
        read_half(w, t->f, first + k / 2, k % 2, k ? lanes_of(w->grid, k / 2, k % 2) : 0);
    evaluate(w, t, 0);
    velu8_ring ring = velu8_ring_spanning(w->ring, w->grid->siblings);
    velu8_ring_split(&ring, t->values[0], t->values[1], w->grid->leaves);

    char *factors = velu8_ring_take(&ring, PAIR), *own = velu8_ring_take(&ring, PAIR);
    for (size_t output = first; output < first + count; output++) {
        if (output == first || output == CODOMAIN + 1) {
            velu8_copy(table, factors, w->ones, PAIR);
            take_values(w, t, factors, output);
        }
        table->pair_select(own, factors, w->ones, lanes_of(w->grid, output - first, 0));
        table->pair_mul(AT(w->products, PAIR * output), AT(w->products, PAIR * output), own);
    }
}

void velu8_take_giants(worker *w)
{
    const velu8_grid *grid = w->grid;
    const size_t n = grid->leaves, length = grid->babies + 1, outputs = w->job->count + 1;
    const unsigned span = grid->siblings ? grid->siblings : VELU8_LANES;
    char *ys = velu8_ring_take(&w->ring, own_giants(grid));
    work_for(w, 0, 0);
    find_giants(w, velu8_ring_spanning(w->ring, span), ys);

    tree t = {.levels = velu8_ring_take(&w->ring, n * velu8_poly_levels(n))};
    t.reciprocal = velu8_ring_take(&w->ring, length);
    t.f = velu8_ring_take(&w->ring, length);
    t.values[0] = velu8_ring_take(&w->ring, n);
    t.values[1] = velu8_ring_take(&w->ring, n);
    for (size_t index = 0; index < grid->trees; index++) {
        work_for(w, 0, 0);
        t.ys = AT(ys, index * n);
        for (size_t k = 0; k < n; k++)
            w->ring.table->sqr(AT(t.f, k), AT(t.ys, k));
        velu8_poly_tree(velu8_ring_spanning(w->ring, span), t.levels, t.f, n);
        velu8_poly_reciprocal(velu8_ring_spanning(w->ring, span), t.reciprocal, length, t.levels,
                              n);

        const size_t round = grid->siblings ? VELU8_LANES / 2 / grid->siblings : 1;
        for (size_t first = first_output(w); first < outputs; first += round)
            if (grid->siblings)
                take_round(w, &t, first, outputs - first < round ? outputs - first : round);
            else
                take_output(w, &t, first);
    }
}
