#include "formulas.h"
#include "steps.h"
#include <stdlib.h>

enum { LEAST_GRID = 40 }; /* no degree below this is worth a search */

typedef struct {
    velu8_factors degree;
    const velu8_chain_options *how;
    velu8_formulas formulas;
    const velu8_grid *grid;
} request;

/* Appends `count` equal steps.  Only the first is checked, and only the last untwists. */
static void add_steps(velu8_chain *chain, velu8_shape *shape, const velu8_step *step,
                      uint32_t count)
{
    for (uint32_t k = 0; k < count; k++) {
        const bool untwists = step->untwists && k + 1 == count;
        if (k > 1 && !untwists)
            continue;
        velu8_step *added = &chain->steps[chain->step_count++];
        *added = *step;
        added->first = shape->steps + k;
        added->untwists = untwists;
        added->meets_origin &= k == 0;
        added->check = k ? VELU8_CHECK_NOTHING : step->check;
    }
    shape->steps += count;
}

static void add_power_of_two(velu8_chain *chain, velu8_shape *shape, uint32_t e)
{
    const bool over_fp = chain->table->degree == 1;
    shape->has_initial = e > 1 && e % 2;
    velu8_step step = {e == 1 ? &velu8_single_two_step : &velu8_initial_two_step, .degree = 2,
                       .check = VELU8_CHECK_ORDER, .meets_origin = true,
                       .untwists = over_fp && e == 1};
    add_steps(chain, shape, &step, e % 2);
    step = (velu8_step){&velu8_four_step, .degree = 4,
                        .check = e % 2 ? VELU8_CHECK_NOTHING : VELU8_CHECK_ORDER,
                        .meets_origin = true, .untwists = over_fp};
    add_steps(chain, shape, &step, e / 2);
}

/* ---- Velu's formulas, or a grid */

/* Has no baby steps if there is none. */
static velu8_grid find_grid(const velu8_chain *chain, const request *r, const velu8_step *step,
                            uint32_t workers)
{
    const velu8_table *table = chain->table;
    if (!r->grid)
        return velu8_grid_choose(chain->field, table, step->degree, step->usual_points, workers);
    velu8_grid grid = *r->grid;
    grid.workers = workers;
    if (table->width > 1 || !chain->field->layouts[VELU8_WIDE])
        grid.siblings = 0;
    const bool runs = grid.siblings || !table->narrow;
    return runs && velu8_grid_fit(&grid, step->degree) ? grid : (velu8_grid){0};
}

/* Of one pass with its usual points, which a narrow table may pack into the wide one. */
static uint64_t pass_cost(const velu8_chain *chain, const velu8_step *step)
{
    const velu8_chain alone = {.field = chain->field, .table = chain->table, .workers = 1};
    const velu8_step_cycles own = step->type->costs(&alone, step, chain->table);
    uint64_t images = step->usual_points * own.evaluate;
    if (chain->table->narrow && !step->type->shared)
        images = velu8_smaller(images,
                               velu8_shares(step->usual_points, velu8_ways(chain->table)) *
                                   step->type->costs(&alone, step, chain->field->table).evaluate);
    return own.generate + images;
}

/* With a grid for so many workers, unless that is 0 or it does not pay.  The only prime of a degree
 * takes a grid anyway, since whole chains are compared. */
static velu8_step odd_step(const velu8_chain *chain, const request *r, size_t index,
                           uint32_t workers)
{
    const velu8_factor factor = r->degree.at[index];
    /* A chain pushes multiples of its kernel too: about one for each doubling of a prime's steps,
     * or two for the later primes. */
    const size_t pivots =
        velu8_larger(velu8_bit_length(factor.e / 2), velu8_smaller(r->degree.count - 1 - index, 2));
    const velu8_step plain = {
        factor.ell == 3 ? &velu8_three_step : &velu8_velu_step, .degree = factor.ell,
        .check = index ? VELU8_CHECK_FINITE : VELU8_CHECK_ORDER,
        .usual_points = velu8_smaller(r->how->shape.points + pivots, VELU8_PASS_POINTS)};
    const bool forced = r->formulas == VELU8_SQRT_VELU;
    if (!workers || factor.ell == 3 || (factor.ell < LEAST_GRID && !forced))
        return plain;
    velu8_step step = plain;
    step.type = &velu8_sqrt_velu_step;
    step.grid = find_grid(chain, r, &step, workers);
    return step.grid.babies && (forced || r->degree.count == 1 ||
                                pass_cost(chain, &step) < pass_cost(chain, &plain))
               ? step
               : plain;
}

/* Gives the chain its steps, and returns how many of their descriptors have a grid. */
static size_t describe(velu8_chain *chain, velu8_shape *shape, const request *r,
                       uint32_t grid_workers)
{
    size_t grids = 0;
    if (!r->degree.count)
        add_steps(chain, shape, &(velu8_step){&velu8_identity_step, .degree = 1}, 1);
    for (size_t k = 0; k < r->degree.count; k++) {
        if (r->degree.at[k].ell == 2) {
            add_power_of_two(chain, shape, r->degree.at[k].e);
            continue;
        }
        const velu8_step step = odd_step(chain, r, k, grid_workers);
        grids += step.type->shared;
        add_steps(chain, shape, &step, r->degree.at[k].e);
    }
    return grids;
}

/* Makes a chain with grids for so many workers, or with none.  It replaces `best` unless it is
 * dearer. */
static bool try_chain(velu8_chain *best, const request *r, uint32_t grid_workers)
{
    velu8_chain chain = {.field = best->field, .table = best->table, .workers = best->workers};
    velu8_chain_options how = *r->how;
    if (!(chain.steps = calloc(2 * r->degree.count + 2, sizeof *chain.steps)))
        return false;
    const size_t grids = describe(&chain, &how.shape, r, grid_workers);
    if (grids)
        how.costs = NULL;
    const bool differs = grids || !grid_workers, made = differs && velu8_chain_make(&chain, &how);
    const bool wins =
        made && (!grids || r->formulas == VELU8_SQRT_VELU ||
                 velu8_chain_cost(&chain, chain.workers) <= velu8_chain_cost(best, chain.workers));
    velu8_chain_free(wins ? best : &chain);
    if (wins)
        *best = chain;
    return made || !differs;
}

/* A team either shares each grid, or follows one schedule in which a grid is one worker's. */
bool velu8_choose_formulas(velu8_chain *chain, velu8_factors degree, const velu8_chain_options *how,
                           velu8_formulas formulas, const velu8_grid *grid)
{
    const request r = {degree, how, formulas, grid};
    if (!try_chain(chain, &r, 0))
        return false;
    if (formulas == VELU8_PLAIN_VELU)
        return true;
    if (chain->workers > 1 && degree.count > 1 && !try_chain(chain, &r, 1))
        return false;
    return try_chain(chain, &r, chain->workers);
}
