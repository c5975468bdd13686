/* A run of square-root Velu: its memory, its inputs and results, and the order of its steps. */
#include "sqrt_worker.h"

/* In elements.  SINGLES bounds those that a step takes outside its arrays. */
enum { PAIR = sizeof(ec_pair), TERMS = sizeof(ec_giant), SINGLES = 16 };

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

size_t velu8_grid_memory(const velu8_grid *grid, const velu8_field *field, const velu8_table *table,
                         size_t points)
{
    table = velu8_grid_table(grid, field, table);
    return grid->workers * block_bytes(grid, table, points) +
           velu8_round_up(elements_before(grid, 2 + points) * table->size);
}

/* The block of a worker, or after the last one the polynomials' shares. */
static velu8_arena block_of(const velu8_sqrt_velu *job, const velu8_table *table, size_t index)
{
    velu8_arena arena = job->scratch;
    velu8_take_arena(&arena, index * block_bytes(job->grid, table, job->count));
    return arena;
}

static worker worker_of(const velu8_sqrt_velu *job, uint32_t index)
{
    const velu8_table *table = velu8_grid_table(job->grid, job->field, job->table);
    worker w = {.job = job,
                .grid = job->grid,
                .index = index,
                .lanes = job->grid->siblings ? VELU8_LANES : 1,
                .ws = velu8_workspace_of(table, block_of(job, table, index))};
    velu8_arena shares = block_of(job, table, job->grid->workers);
    w.shares = TAKE(table, &shares, fe, elements_before(job->grid, 2 + job->count));
    w.curve = TAKE(table, &w.ws.scratch, ec_curve, 1);
    w.kernel = TAKE(table, &w.ws.scratch, ec_pair, 1);
    w.ones = TAKE(table, &w.ws.scratch, ec_pair, 1);
    w.pushed = TAKE(table, &w.ws.scratch, ec_pair, job->count);
    w.terms = TAKE(table, &w.ws.scratch, ec_giant, job->count);
    w.products = TAKE(table, &w.ws.scratch, ec_pair, job->count + 1);
    return w;
}

/* ---- Inputs and results */

static void read_inputs(const worker *w)
{
    const velu8_sqrt_velu *job = w->job;
    const velu8_table *table = w->ws.table;
    velu8_pack(table, w->curve, job->table, (const void *[]){job->curve}, 1, PAIR);
    velu8_pack(table, w->kernel, job->table, (const void *[]){job->kernel}, 1, PAIR);
    for (size_t k = 0; k < job->count; k++) {
        velu8_pack(table, AT(w->pushed, k), job->table,
                   (const void *[]){NTH(job->table, job->pushed, k)}, 1, PAIR);
        ec_giant_terms(table, AT(w->terms, k), AT(w->pushed, k));
    }
    ec_set_ones(table, w->ones, 1);
    for (size_t output = 0; output <= job->count; output++)
        COPY(table, AT(w->products, output), w->ones, 1);
}

/* The products of all workers and lanes together. */
static void write_results(worker *w)
{
    const velu8_sqrt_velu *job = w->job;
    const velu8_table *table = w->ws.table;
    ec_pair *upper = TAKE(table, &w->ws.scratch, ec_pair, 1);
    for (size_t output = first_output(w); output <= job->count; output++) {
        ec_pair *product = AT(w->products, output);
        enter_phase(w, output, 1);
        for (uint32_t index = 1; index < w->grid->workers; index++)
            ec_pair_mul(table, product, product, AT(worker_of(job, index).products, output));
        for (unsigned span = w->lanes / 2; span; span /= 2) {
            const velu8_workspace half = velu8_with_span(w->ws, span);
            velu8_split_lanes(&half, product, upper, PAIR);
            ec_pair_mul(table, product, product, upper);
        }
        void *result = output ? NTH(job->table, job->products, output - 1) : job->product;
        velu8_unpack(job->table, &result, 1, table, product, PAIR);
    }
}

/* ---- The team */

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
    velu8_barrier(team);
    for (size_t width = 1; width < workers; width *= 2) {
        for (uint32_t index = team->index; index < workers; index += team->size) {
            w = worker_of(job, index);
            velu8_merge_shares(&w, width);
        }
        velu8_barrier(team);
    }
    for (uint32_t index = team->index; index < workers; index += team->size) {
        w = worker_of(job, index);
        velu8_take_giants(&w);
    }
    velu8_barrier(team);
    if (team->index == 0) {
        w = worker_of(job, 0);
        write_results(&w);
    }
}
