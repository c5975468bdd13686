/* A run of square-root Velu.  Worker w of W takes the baby steps, giant steps and even multiples
 * whose numbers are w mod W, and where one item fills the wide table it deals its own to the lanes
 * in the same way.
 *
 * An output is the codomain or a pushed point.  Each has two polynomials of degree `babies` in the
 * square of a giant step's dif/sum: the codomain has one for each member of its product, and a
 * point has the even and the odd half of one of twice that degree. */
#include "sqrt_velu.h"
#include "multiples.h"
#include "poly.h"

enum { PAIR = 2, TERMS = 4, CODOMAIN = 0 }; /* output k > 0 is pushed point k - 1 */

#define AT(array, k) velu8_element(w->ring.table, array, k)

/* ---- Memory: a block for each worker, and then all workers' shares of each polynomial */

typedef struct {
    const velu8_sqrt_velu *job;
    const velu8_grid *grid;
    uint32_t index;
    uint32_t lanes; /* that one item fills */
    velu8_ring ring;
    char *curve, *kernel, *pushed, *terms, *products, *ones;
} worker;

/* How many of `count` things fall to number `index` of `ways`, when they are dealt in turn. */
static size_t dealt(size_t count, size_t index, size_t ways)
{
    return count > index ? velu8_shares(count - index, ways) : 0;
}

static size_t own_giants(const velu8_grid *grid)
{
    return (size_t)grid->trees * grid->leaves;
}

static size_t block_elements(const velu8_grid *grid, size_t points)
{
    const size_t length = grid->babies + 1, most = velu8_shares(grid->babies, grid->workers);
    const size_t merged = (size_t)1 << velu8_bit_length(grid->workers - 1) >> 1;
    const size_t longest = 2 * merged * most > length ? 2 * merged * most + 1 : length + 1;
    const size_t kept = 3 * PAIR + (PAIR + TERMS) * points + PAIR * (points + 1);
    const size_t babies = (TERMS + 5) * most + 1;
    const size_t giants =
        3 * own_giants(grid) + 2 * length + (velu8_poly_levels(grid->leaves) + 3) * grid->leaves;
    return kept + (babies > giants ? babies : giants) + VELU8_MULTIPLES_ELEMENTS + 8 * PAIR +
           velu8_poly_scratch(longest);
}

static size_t block_bytes(const velu8_grid *grid, const velu8_table *table, size_t points)
{
    return velu8_round_up(block_elements(grid, points) * table->size);
}

/* The polynomials of the baby steps: the codomain's two, and then one for each point. */
static size_t degree_of(size_t poly)
{
    return poly < 2 ? 1 : 2;
}

static size_t share_elements(const velu8_grid *grid, size_t poly)
{
    return degree_of(poly) * velu8_shares(grid->babies, grid->workers) + 1;
}

static size_t elements_before(const velu8_grid *grid, size_t poly)
{
    const size_t lines = poly < 2 ? poly : 2;
    return grid->workers *
           (lines * share_elements(grid, 0) + (poly - lines) * share_elements(grid, 2));
}

size_t velu8_grid_memory(const velu8_grid *grid, const velu8_field *field, const velu8_table *table,
                         size_t points)
{
    table = velu8_grid_table(grid, field, table);
    return grid->workers * block_bytes(grid, table, points) +
           velu8_round_up(elements_before(grid, 2 + points) * table->size);
}

static char *share_of(const worker *w, size_t poly, size_t index)
{
    const char *all = (char *)w->job->memory +
                      w->grid->workers * block_bytes(w->grid, w->ring.table, w->job->count);
    return AT(all, elements_before(w->grid, poly) + index * share_elements(w->grid, poly));
}

static worker worker_of(const velu8_sqrt_velu *job, uint32_t index)
{
    const velu8_table *table = velu8_grid_table(job->grid, job->field, job->table);
    char *block = (char *)job->memory + index * block_bytes(job->grid, table, job->count);
    worker w = {.job = job,
                .grid = job->grid,
                .index = index,
                .lanes = job->grid->siblings ? VELU8_LANES : 1,
                .ring = velu8_ring_of(table, block)};
    w.curve = velu8_ring_take(&w.ring, PAIR);
    w.kernel = velu8_ring_take(&w.ring, PAIR);
    w.ones = velu8_ring_take(&w.ring, PAIR);
    w.pushed = velu8_ring_take(&w.ring, PAIR * job->count);
    w.terms = velu8_ring_take(&w.ring, TERMS * job->count);
    w.products = velu8_ring_take(&w.ring, PAIR * (job->count + 1));
    return w;
}

/* Without the codomain, outputs start at 1 and polynomials at 2. */
static size_t first_output(const worker *w)
{
    return w->job->product == NULL;
}

/* ---- Inputs and results */

/* Tables differ in radix, so one item goes between two of them as bytes, into every lane. */
static void move(const velu8_field *field, const velu8_table *to, char *r, const velu8_table *from,
                 const char *a, size_t elements)
{
    if (to == from) {
        velu8_copy(to, r, a, elements);
        return;
    }
    uint8_t bytes[velu8_field_bytes(field)], *first[VELU8_LANES] = {bytes};
    const uint8_t *all[VELU8_LANES];
    for (size_t item = 0; item < VELU8_LANES; item++)
        all[item] = bytes;
    for (size_t k = 0; k < elements; k++) {
        velu8_encode(field, from, first, 0, velu8_element(from, a, k), 0);
        velu8_decode(field, to, velu8_element(to, r, k), all, 0);
    }
}

static void read_inputs(const worker *w)
{
    const velu8_sqrt_velu *job = w->job;
    const velu8_table *table = w->ring.table;
    move(job->field, table, w->curve, job->table, job->curve, PAIR);
    move(job->field, table, w->kernel, job->table, job->kernel, PAIR);
    if (job->count)
        move(job->field, table, w->pushed, job->table, job->pushed, PAIR * job->count);
    for (size_t k = 0; k < job->count; k++)
        table->giant_terms(AT(w->terms, TERMS * k), AT(w->pushed, PAIR * k));
    table->one(w->ones);
    table->one(AT(w->ones, 1));
    for (size_t output = 0; output <= job->count; output++)
        velu8_copy(table, AT(w->products, PAIR * output), w->ones, PAIR);
}

/* The products of all workers and lanes together. */
static void write_results(worker *w)
{
    const velu8_sqrt_velu *job = w->job;
    const velu8_table *table = w->ring.table;
    char *upper = velu8_ring_take(&w->ring, PAIR);
    for (size_t output = first_output(w); output <= job->count; output++) {
        char *product = AT(w->products, PAIR * output);
        for (uint32_t index = 1; index < w->grid->workers; index++)
            table->pair_mul(product, product, AT(worker_of(job, index).products, PAIR * output));
        for (unsigned span = w->lanes / 2; span; span /= 2) {
            const velu8_ring half = velu8_ring_spanning(w->ring, span);
            velu8_ring_split(&half, product, upper, PAIR);
            table->pair_mul(product, product, upper);
        }
        move(job->field, job->table,
             output ? velu8_element(job->table, job->products, PAIR * (output - 1)) : job->product,
             table, product, PAIR);
    }
}

/* ---- Multiples */

/* The worker's share of the multiples first, first + gap ... of a point. */
static velu8_multiples own_multiples(const worker *w, velu8_ring *ring, const void *base,
                                     uint32_t first, uint32_t gap)
{
    const uint32_t apart = gap * w->grid->workers;
    const velu8_progression numbers = {first + gap * w->index, w->lanes > 1 ? apart : 0,
                                       apart * w->lanes};
    return velu8_multiples_of(ring, base, w->curve, numbers);
}

/* The lanes that are idle in the last step through `count` multiples. */
static unsigned idle_lanes(const worker *w, size_t count)
{
    return count % w->lanes ? 0xffU << count % w->lanes & 0xff : 0;
}

/* The even multiples are few, and go as in Velu's formulas. */
static void take_evens(const worker *w)
{
    velu8_ring ring = w->ring;
    const velu8_table *table = ring.table;
    const size_t count = dealt(w->grid->evens, w->index, w->grid->workers);
    char *saved = velu8_ring_take(&ring, PAIR);
    velu8_multiples evens = own_multiples(w, &ring, w->kernel, 2, 2);
    for (size_t left = velu8_shares(count, w->lanes); left > 0; left--) {
        const void *multiple = velu8_next_multiple(&evens);
        const unsigned idle = left == 1 ? idle_lanes(w, count) : 0;
        for (size_t output = first_output(w); output <= w->job->count; output++) {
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

static void take_babies(const worker *w)
{
    velu8_ring ring = w->ring;
    const velu8_table *table = ring.table;
    const size_t count = dealt(w->grid->babies, w->index, w->grid->workers);
    const size_t steps = velu8_shares(count, w->lanes);
    char *terms = velu8_ring_take(&ring, TERMS * steps), *zero = velu8_ring_take(&ring, 1);
    char *factors = velu8_ring_take(&ring, 3 * count);
    velu8_multiples babies = own_multiples(w, &ring, w->kernel, 1, 2);
    for (size_t j = 0; j < steps; j++)
        table->baby_terms(AT(terms, TERMS * j), velu8_next_multiple(&babies), w->curve);
    velu8_clear(table, zero, 1);

    for (size_t poly = 2 * first_output(w); poly < 2 + w->job->count; poly++) {
        const size_t degree = degree_of(poly);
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
        velu8_copy(table, share_of(w, poly, w->index), factors, degree * count + 1);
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
static void merge_shares(const worker *w, size_t width)
{
    const velu8_grid *grid = w->grid;
    const velu8_ring ring = velu8_ring_spanning(w->ring, VELU8_LANES / w->lanes);
    size_t turn = 0;
    for (size_t poly = 2 + w->job->count; poly-- > 2 * first_output(w);)
        for (size_t first = 0; first + width < grid->workers; first += 2 * width)
            if (turn++ % grid->workers == w->index)
                velu8_poly_mul(ring, share_of(w, poly, first), share_of(w, poly, first),
                               merged_length(grid, poly, first, width),
                               share_of(w, poly, first + width),
                               merged_length(grid, poly, first + width, width));
}

/* ---- Their values at the giant steps */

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
    const char *poly = share_of(w, output == CODOMAIN ? half : output + 1, 0);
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

static void take_giants(worker *w)
{
    const velu8_grid *grid = w->grid;
    const size_t n = grid->leaves, length = grid->babies + 1, outputs = w->job->count + 1;
    const unsigned span = grid->siblings ? grid->siblings : VELU8_LANES;
    char *ys = velu8_ring_take(&w->ring, own_giants(grid));
    find_giants(w, velu8_ring_spanning(w->ring, span), ys);

    tree t = {.levels = velu8_ring_take(&w->ring, n * velu8_poly_levels(n))};
    t.reciprocal = velu8_ring_take(&w->ring, length);
    t.f = velu8_ring_take(&w->ring, length);
    t.values[0] = velu8_ring_take(&w->ring, n);
    t.values[1] = velu8_ring_take(&w->ring, n);
    for (size_t index = 0; index < grid->trees; index++) {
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

/* ---- The team */

static void meet(const velu8_team *team)
{
    if (team->size > 1)
        team->barrier(team);
}

void velu8_sqrt_velu_run(const velu8_sqrt_velu *job, const velu8_team *team)
{
    const uint32_t workers = job->grid->workers;
    worker w;
    for (uint32_t index = team->index; index < workers; index += team->size) {
        w = worker_of(job, index);
        read_inputs(&w);
        take_evens(&w);
        take_babies(&w);
    }
    meet(team);
    for (size_t width = 1; width < workers; width *= 2) {
        for (uint32_t index = team->index; index < workers; index += team->size) {
            w = worker_of(job, index);
            merge_shares(&w, width);
        }
        meet(team);
    }
    for (uint32_t index = team->index; index < workers; index += team->size) {
        w = worker_of(job, index);
        take_giants(&w);
    }
    meet(team);
    if (team->index == 0) {
        w = worker_of(job, 0);
        write_results(&w);
    }
}
