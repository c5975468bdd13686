/* The shape of the grid of velu_products.h, and what it costs. */
#include "c/poly/costs.h"
#include "velu_products.h"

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

static velu8_mask items_beyond(const velu8_csidh_grid *grid, uint32_t (*count)(uint32_t, uint32_t),
                               size_t number)
{
    velu8_mask items = 0;
    for (size_t k = 0; k < grid->ell.count; k++)
        items |= count(grid->ell.primes[k].ell, grid->b) > number ? grid->ell.chosen[k] : 0U;
    return items;
}

velu8_mask velu8_csidh_take_row(const velu8_csidh_grid *grid, size_t row)
{
    return items_beyond(grid, rows_of, row);
}

velu8_mask velu8_csidh_take_rest(const velu8_csidh_grid *grid, size_t step)
{
    return items_beyond(grid, rest_of, step);
}

/* The fewest baby steps with which a degree is spread.  They bound the room for its rows. */
static uint32_t fewest_to_spread(uint32_t greatest)
{
    return greatest >> 15 ? VELU8_CSIDH_BABIES : VELU8_LANES;
}

/* ---- Costs, in hundredths of a multiplication */

enum { M = 100, S = 85, PRODUCT = 47, REDUCE = 55 };

/* An isogeny costs `codomain`, and `point` for each that it pushes. */
typedef struct {
    uint64_t codomain, point;
} price;

static price price_of(const velu8_csidh_grid *grid, bool polynomials, velu8_poly_model *model)
{
    const velu8_table *table = model->table;
    const velu8_rates rates = model->rates;
    const uint64_t add = rates.linear;
    const uint64_t b = grid->b, rows = grid->rows.most;
    const uint64_t plain_rows = (polynomials ? 0 : rows) + (grid->rest.most > 0);
    const uint64_t steps = (polynomials ? 0 : rows * b) + grid->rest.most;
    price cost = {(grid->columns + rows) * VELU8_COST(curve, pair_add) +
                      grid->columns * VELU8_COST(isogeny, baby_terms) +
                      plain_rows * VELU8_COST(isogeny, giant_terms) +
                      steps * VELU8_COST(csidh, biquad_step),
                  plain_rows * M + steps * VELU8_COST(csidh, biquad_push) + 9 * M};
    if (polynomials) {
        const uint64_t dots = b * (PRODUCT + 7 * add / 2) + 2 * REDUCE + 5 * add;
        const uint64_t row = dots + 2 * M + add;
        cost.codomain += rows * (5 * M + b * (M + S + add) / 2 + row) + 2 * b * (M + add) +
                         2 * velu8_tree_cost(model, VELU8_LINEAR_FACTORS, b, VELU8_LANES) + dots;
        cost.point += rows * (row + M + 2 * add) + b * (VELU8_COST(isogeny, point_factor) + M) +
                      velu8_tree_cost(model, VELU8_QUADRATIC_FACTORS, b, VELU8_LANES) + dots;
    }
    return cost;
}

static void make_plan(velu8_csidh *set, velu8_csidh_plan *plan, velu8_csidh_choice ell, bool sums)
{
    const velu8_table *table = set->field->layouts[VELU8_SCALAR];
    const uint64_t add = 120 / table->words + 1;
    velu8_poly_model model = {table, .rates = {.mul = M,
                                               .sqr = S,
                                               .product = PRODUCT,
                                               .sum_add = 3 * add / 2,
                                               .linear = add,
                                               .add = 2 * add,
                                               .sum_product = PRODUCT,
                                               .sum_reduce = REDUCE + 2 * add}};
    uint64_t best[VELU8_CSIDH_SHAPES];
    memset(best, 0xff, sizeof best);
    for (uint32_t b = 1; b <= VELU8_CSIDH_BABIES; b++) {
        const velu8_csidh_grid grid = velu8_csidh_measure(ell, b);
        for (int polynomials = 0; polynomials <= (sums && b > 1 && grid.rows.most); polynomials++) {
            const price cost = price_of(&grid, polynomials, &model);
            for (uint32_t points = 0; points < VELU8_CSIDH_SHAPES; points++) {
                if (cost.codomain + points * cost.point >= best[points])
                    continue;
                best[points] = cost.codomain + points * cost.point;
                plan->shapes[points] = (velu8_csidh_shape){(uint8_t)b, polynomials};
            }
        }
    }
    plan->push_cost = (uint32_t)((best[4] - best[2]) / 2 / M);

    for (const velu8_csidh_shape *s = plan->shapes; s < plan->shapes + VELU8_CSIDH_SHAPES; s++) {
        const uint32_t greatest = ell.primes[ell.count - 1].ell,
                       spread = fewest_to_spread(greatest);
        const uint32_t rows = rows_of(greatest, s->babies < spread ? s->babies : spread) + 1;
        set->most_rows = rows > set->most_rows ? rows : set->most_rows;
        if (s->polynomials && s->babies > set->most_babies)
            set->most_babies = s->babies;
    }
}

void velu8_csidh_plan_isogeny(velu8_csidh *set, velu8_csidh_batch *batch)
{
    const velu8_csidh_choice ell = {set->primes + batch->first, batch->count, NULL};
    make_plan(set, &batch->plans[0], ell, false);
    make_plan(set, &batch->plans[1], ell, true);
}

/* ---- On given lanes, in eighths of a multiplication */

static bool spreads(const velu8_csidh_lanes *lanes, uint32_t greatest)
{
    return lanes->wide && greatest >= lanes->spread_from;
}

static const velu8_csidh_plan *plan_on(const velu8_csidh_lanes *lanes,
                                       const velu8_csidh_batch *batch)
{
    return &batch->plans[!lanes->table->narrow];
}

/* The baby and giant steps are found one by one, and move to the wide table; all else runs there.
 * A short row is taken for half a row. */
static uint32_t babies_to_spread(const velu8_csidh_lanes *lanes, uint32_t greatest, size_t points)
{
    const size_t step = (size_t)7 * 8, factors = 5 * (points + 1);
    size_t best = SIZE_MAX;
    uint32_t chosen = 0;
    for (uint32_t b = fewest_to_spread(greatest); b <= VELU8_CSIDH_BABIES; b += VELU8_LANES) {
        const size_t vectors = b / VELU8_LANES, rows = rows_of(greatest, b);
        const size_t wide = (9 + factors / 2) * vectors + (points + 1) * rows;
        const size_t cost = (b + rows) * step + wide * lanes->wide_cost;
        chosen = cost < best ? b : chosen;
        best = cost < best ? cost : best;
    }
    return chosen;
}

velu8_csidh_way velu8_csidh_choose_way(uint32_t *b, const velu8_csidh_lanes *lanes,
                                       const velu8_csidh_batch *batch, uint32_t greatest,
                                       size_t points)
{
    if (spreads(lanes, greatest)) {
        *b = babies_to_spread(lanes, greatest, points);
        return VELU8_CSIDH_SPREAD;
    }
    const velu8_csidh_shape shape =
        plan_on(lanes, batch)
            ->shapes[points < VELU8_CSIDH_SHAPES ? points : VELU8_CSIDH_SHAPES - 1];
    *b = shape.babies;
    return shape.polynomials ? VELU8_CSIDH_POLYNOMIALS : VELU8_CSIDH_FACTORS;
}

/* Nine multiplications of a push are neither shared nor spread. */
uint32_t velu8_csidh_push_cost(const velu8_csidh_lanes *lanes, const velu8_csidh_batch *batch,
                               uint32_t greatest)
{
    const uint32_t threads = (uint32_t)velu8_workers_count(lanes->workers);
    if (!spreads(lanes, greatest))
        return 8 * ((plan_on(lanes, batch)->push_cost - 9) / threads + 9);
    return lanes->wide_cost * (batch->plans[0].push_cost / VELU8_LANES / threads + 8) + 8 * 12;
}
