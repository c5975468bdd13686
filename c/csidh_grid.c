/* The shape of the grid of csidh_products.h, and what it costs. */
#include "csidh_products.h"

static uint32_t rows_of(uint32_t ell, uint32_t b)
{
    return ell / (4 * b);
}

static uint32_t rest_of(uint32_t ell, uint32_t b)
{
    return ell / 4 % b;
}

static void extend(velu8_csidh_extent *extent, uint32_t count)
{
    extent->least = count < extent->least ? count : extent->least;
    extent->most = count > extent->most ? count : extent->most;
}

velu8_csidh_grid velu8_csidh_measure(velu8_csidh_choice ell, uint32_t b)
{
    velu8_csidh_grid grid = {ell, b, .rows.least = UINT32_MAX, .rest.least = UINT32_MAX};
    for (size_t k = 0; k < ell.count; k++) {
        extend(&grid.rows, rows_of(ell.primes[k].ell, b));
        extend(&grid.rest, rest_of(ell.primes[k].ell, b));
    }
    grid.columns = grid.rows.most ? b : grid.rest.most;
    return grid;
}

static unsigned items_beyond(const velu8_csidh_grid *grid, uint32_t (*count)(uint32_t, uint32_t),
                             size_t number)
{
    unsigned items = 0;
    for (size_t k = 0; k < grid->ell.count; k++)
        items |= count(grid->ell.primes[k].ell, grid->b) > number ? grid->ell.chosen[k] : 0U;
    return items;
}

unsigned velu8_csidh_take_row(const velu8_csidh_grid *grid, size_t row)
{
    return items_beyond(grid, rows_of, row);
}

unsigned velu8_csidh_take_rest(const velu8_csidh_grid *grid, size_t step)
{
    return items_beyond(grid, rest_of, step);
}

/* ---- Costs */

void velu8_csidh_plan_isogeny(velu8_csidh *set, velu8_csidh_run *run)
{
    const velu8_csidh_choice ell = {set->primes + run->first, run->count, NULL};
    uint32_t best = UINT32_MAX;
    for (uint32_t b = 1; b <= VELU8_CSIDH_BABIES; b++) {
        const velu8_csidh_grid grid = velu8_csidh_measure(ell, b);
        const uint32_t steps = grid.rows.most * b + grid.rest.most;
        const uint32_t giants = (uint32_t)velu8_csidh_all_rows(&grid);
        const uint32_t push = 5 * steps + giants + 9;
        const uint32_t cost = 5 * steps + 13 * grid.columns + 6 * grid.rows.most + 3 * giants +
                              2 * push; /* two points are the usual load */
        if (cost < best) {
            best = cost;
            run->babies = b;
            run->push_cost = push;
        }
    }
    const uint32_t fewest = run->babies < VELU8_LANES ? run->babies : VELU8_LANES;
    const uint32_t rows = rows_of(ell.primes[ell.count - 1].ell, fewest) + 1;
    set->most_rows = rows > set->most_rows ? rows : set->most_rows;
}

/* The baby and giant steps are found one by one, and move to the wide table; all else runs there.
 * A short row is taken for half a row. */
uint32_t velu8_csidh_spread(const velu8_csidh_lanes *lanes, uint32_t greatest, size_t points)
{
    if (!lanes->wide || greatest < lanes->spread_from)
        return 0;
    const size_t step = (size_t)7 * 8, factors = 5 * (points + 1);
    size_t best = SIZE_MAX;
    uint32_t chosen = 0;
    for (uint32_t b = VELU8_LANES; b <= VELU8_CSIDH_BABIES; b += VELU8_LANES) {
        const size_t vectors = b / VELU8_LANES, rows = rows_of(greatest, b);
        const size_t wide = (9 + factors / 2) * vectors + (points + 1) * rows;
        const size_t cost = (b + rows) * step + wide * lanes->wide_cost;
        chosen = cost < best ? b : chosen;
        best = cost < best ? cost : best;
    }
    return chosen;
}

uint32_t velu8_csidh_push_cost(const velu8_csidh_lanes *lanes, const velu8_csidh_run *run,
                               uint32_t greatest)
{
    const uint32_t threads = (uint32_t)velu8_csidh_crew_size(lanes->crew);
    if (!velu8_csidh_spread(lanes, greatest, 0))
        return 8 * ((run->push_cost - 9) / threads + 9);
    return lanes->wide_cost * (run->push_cost / VELU8_LANES / threads + 8) + 8 * 12;
}
