/* A run of square-root Velu: its memory, its inputs and results, and the order of its steps. */
#include "sqrt_worker.h"

enum { SINGLES = 16 }; /* bounds the elements that a step takes outside its arrays */

/* ---- Memory: a block for each worker, and then all workers' shares of each polynomial */

/* What a worker keeps, what the baby or the giant steps take beside it, and the scratch. */
static size_t block_elements(const velu8_grid *grid, size_t points)
{
    const size_t length = grid->babies + 1, most = velu8_shares(grid->babies, grid->workers);
    const size_t merged = (size_t)1 << velu8_bit_length(grid->workers - 1) >> 1;
    const size_t longest = 2 * merged * most > length ? 2 * merged * most + 1 : length + 1;
    const size_t kept = 3 * PAIR + (PAIR + TERMS) * points + PAIR * (points + 1);
    const size_t babies = (TERMS + 5) * most + 1;
    const size_t giants =
        3 * own_giants(grid) + 2 * length + (velu8_poly_levels(grid->leaves) + 3) * grid->leaves;
    return kept + (babies > giants ? babies : giants) + VELU8_MULTIPLES_ELEMENTS + SINGLES +
           velu8_poly_scratch(longest);
}

static size_t block_bytes(const velu8_grid *grid, const velu8_table *table, size_t points)
{
    return velu8_round_up(block_elements(grid, points) * table->size);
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

char *velu8_share_of(const worker *w, size_t poly, size_t index)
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
        work_for(w, output, 1);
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
        velu8_take_evens(&w);
        velu8_take_babies(&w);
    }
    meet(team);
    for (size_t width = 1; width < workers; width *= 2) {
        for (uint32_t index = team->index; index < workers; index += team->size) {
            w = worker_of(job, index);
            velu8_merge_shares(&w, width);
        }
        meet(team);
    }
    for (uint32_t index = team->index; index < workers; index += team->size) {
        w = worker_of(job, index);
        velu8_take_giants(&w);
    }
    meet(team);
    if (team->index == 0) {
        w = worker_of(job, 0);
        write_results(&w);
    }
}
