/* A model of sqrt_team.c, for the search through grids. */
#include "grid.h"
#include "kernels.h"

/* As velu8_pair_multiple, to multiples up to `last`. */
static uint64_t multiple(const velu8_table *table, velu8_rates rates, uint32_t first,
                         uint32_t apart, uint32_t last)
{
    const unsigned doublings = (unsigned)__builtin_ctz(first | apart);
    const size_t bits = velu8_bit_length(last >> doublings);
    return doublings * VELU8_COST(curve, pair_dbl) +
           (bits > 1 ? bits : 0) * VELU8_LOOP_COST(curve, ladder);
}

/* The last worker's `steps` multiples in each lane, of first, first + 2 ... */
static uint64_t multiples(const velu8_table *table, velu8_rates rates, const velu8_grid *grid,
                          uint32_t first, uint64_t steps)
{
    const uint32_t lanes = grid->siblings ? VELU8_LANES : 1, gap = 2 * grid->workers;
    const uint32_t apart = lanes > 1 ? gap : 0, step = gap * lanes;
    first += gap - 2;
    uint64_t cost = steps > 2 ? multiple(table, rates, step, 0, step) +
                                    (steps - 2) * VELU8_COST(curve, pair_add)
                              : 0;
    for (uint32_t k = 0; k < 2 && k < steps; k++, first += step)
        cost += multiple(table, rates, first, apart, first + (lanes - 1) * apart);
    return cost;
}

/* One polynomial of a worker's baby steps. */
static uint64_t baby_product(velu8_poly_model *model, velu8_tree_kind k, size_t count,
                             unsigned lanes)
{
    uint64_t cost = velu8_tree_cost(model, k, velu8_shares(count, lanes), VELU8_LANES);
    for (unsigned span = lanes / 2; span; span /= 2)
        if (count > span)
            cost += velu8_node_cost(model, k, velu8_shares(count, span), span) +
                    k * velu8_shares(count, span) * model->rates.copy;
    return cost;
}

/* Each level's products go to the workers in turn, the points' first. */
static uint64_t merges(velu8_poly_model *model, const velu8_grid *grid, size_t linears,
                       size_t points)
{
    const unsigned span = grid->siblings ? 1 : VELU8_LANES;
    uint64_t cost = 0;
    for (size_t width = 1; width < grid->workers; width *= 2) {
        const size_t pairs = (grid->workers + width - 1) / (2 * width);
        const size_t most = 2 * width * velu8_shares(grid->babies, grid->workers);
        const size_t n = velu8_smaller(most, grid->babies);
        const uint64_t longer = velu8_shares(pairs * points, grid->workers);
        cost += longer * velu8_node_cost(model, VELU8_QUADRATIC_FACTORS, n, span) +
                (velu8_shares(pairs * (points + linears), grid->workers) - longer) *
                    velu8_node_cost(model, VELU8_LINEAR_FACTORS, n, span);
    }
    return cost +
           (grid->workers > 1) * (3 + velu8_bit_length(grid->workers - 1)) * VELU8_BARRIER_COST;
}

uint64_t velu8_model_grid(velu8_poly_model *model, const velu8_grid *grid, bool codomain,
                          size_t points)
{
    const velu8_table *table = model->table;
    const velu8_rates rates = model->rates;
    const unsigned lanes = grid->siblings ? VELU8_LANES : 1;
    const unsigned span = grid->siblings ? grid->siblings : VELU8_LANES;
    const size_t linears = codomain ? 2 : 0, outputs = points + codomain;

    const uint64_t evens = velu8_shares(velu8_shares(grid->evens, grid->workers), lanes);
    uint64_t cost =
        multiples(table, rates, grid, 2, evens) +
        evens * (codomain * VELU8_COST(curve, pair_mul) + points * VELU8_COST(isogeny, velu_step));

    const size_t babies = velu8_shares(grid->babies, grid->workers),
                 steps = velu8_shares(babies, lanes);
    cost += multiples(table, rates, grid, 1, steps) + steps * VELU8_COST(isogeny, baby_terms) +
            linears * (steps * VELU8_COST(isogeny, sum_factor) +
                       baby_product(model, VELU8_LINEAR_FACTORS, babies, lanes)) +
            points * (steps * VELU8_COST(isogeny, point_factor) +
                      baby_product(model, VELU8_QUADRATIC_FACTORS, babies, lanes)) +
            merges(model, grid, linears, points);

    const size_t n = grid->leaves, length = grid->babies + 1;
    const uint64_t giants = velu8_shares(grid->trees * n, VELU8_LANES / span);
    cost += multiple(table, rates, 2 * grid->babies, 0, 2 * grid->babies) +
            multiples(table, rates, grid, 1, giants) + giants * 4 * rates.mul + rates.inv;

    uint64_t each = n * rates.sqr + velu8_tree_cost(model, VELU8_PRODUCT_TREE, n, span) +
                    velu8_reciprocal_cost(model, length, n, span);
    if (grid->siblings) {
        const size_t round = VELU8_LANES / 2 / grid->siblings,
                     rounds = velu8_shares(outputs, round);
        const size_t with_points = rounds - (codomain && (round == 1 || !points));
        each += rounds * velu8_evaluation_cost(model, length, n) +
                2 * outputs * (length * rates.copy + rates.mul) +
                n * (linears * rates.mul + with_points * VELU8_COST(isogeny, point_values));
        cost += (8 + 4 * points + 10 * outputs) * rates.mul; /* into the lanes and out of them */
    } else {
        each += 2 * outputs * velu8_evaluation_cost(model, length, n) +
                n * (linears * rates.mul + points * VELU8_COST(isogeny, point_values));
    }
    return cost + grid->trees * each + points * VELU8_COST(isogeny, giant_terms) +
           outputs * (grid->workers - 1) * VELU8_COST(curve, pair_mul);
}
