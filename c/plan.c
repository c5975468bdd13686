/* Making a plan: the checks on its degree, and the choice of routes. */
#include "plan.h"
#include "group.h"
#include "integer.h"
#include "velu.h"

#include <stdlib.h>
#include <string.h>

/* More points than fit here are pushed block by block, each through the whole chain. */
#define BLOCK_BYTES ((size_t)512 * 1024)

#define ELL_LIMIT ((uint32_t)1 << 24)

/* Hours, which no choice turns on.  Sums of such costs over a batch stay far from overflow. */
#define COST_LIMIT ((uint64_t)1 << 46)

static bool is_prime(uint32_t n)
{
    for (uint64_t d = 2; d * d <= n; d++)
        if (n % d == 0)
            return false;
    return n > 1;
}

static bool within_hasse_bound(const velu8_field *field, uint32_t ell, uint32_t e)
{
    const size_t words = 2 * (size_t)field->table->words + 1;
    const uint64_t *bound = field->prime->hasse[field->table->degree - 1];
    uint64_t degree[words];
    memset(degree, 0, sizeof degree);
    degree[0] = 1;
    for (uint32_t k = 0; k < e; k++)
        if (velu8_integer_scale(degree, words, ell))
            return false;
    for (size_t k = words; k-- > 0;)
        if (degree[k] != bound[k])
            return degree[k] < bound[k];
    return true;
}

static velu8_status check_degree(const velu8_field *field, uint32_t ell, uint32_t e)
{
    if (!is_prime(ell))
        return VELU8_ERR_ELL_COMPOSITE;
    if (ell == 2 && field->table->degree == 1)
        return VELU8_ERR_TWO_OVER_FP;
    if (!within_hasse_bound(field, ell, e))
        return VELU8_ERR_HASSE;
    return ell < ELL_LIMIT ? VELU8_OK : VELU8_ERR_ELL_UNSUPPORTED;
}

/* Blocks of equal size, as few as fit. */
static uint32_t block_size(const velu8_field *field, size_t points)
{
    const size_t room = velu8_larger(BLOCK_BYTES / (2 * velu8_vec_size(field)), VELU8_LANES);
    const size_t most = velu8_smaller(room, VELU8_MAX_CHAIN_POINTS);
    return points ? (uint32_t)velu8_shares(points, velu8_shares(points, most)) : 0;
}

uint64_t velu8_route_cost(const velu8_route *route, unsigned threads)
{
    const uint64_t *cost = route->schedule.cost;
    const uint64_t units =
        route->grid.babies ? cost[1] * velu8_shares(route->workers, threads) : cost[threads];
    return (velu8_smaller(units, COST_LIMIT >> route->shift) << route->shift) + route->finish;
}

static bool make_schedule(const velu8_plan *plan, velu8_route *route, const velu8_costs *costs,
                          const velu8_plan_options *options)
{
    const unsigned workers = route->grid.babies ? 1 : route->workers;
    const bool shortcuts = workers > 1 && options->fixed_basis;
    const velu8_shape shape = {
        .steps = plan->ell == 2 ? plan->e / 2 : plan->e,
        .head = plan->ell == 2 && plan->e % 2,
        .points = plan->block,
        .source = shortcuts           ? VELU8_KERNEL_FIXED
                  : plan->scalar_bits ? VELU8_KERNEL_LADDER
                                      : VELU8_KERNEL_GIVEN,
        .workers = workers,
        .discard_head_pivots = options->discard_head_pivots,
    };
    if (shape.steps && !velu8_schedule_make(&route->schedule, &shape, costs, options->method))
        return false;
    route->memory = velu8_group_memory(plan, route);
    return true;
}

/* Has no baby steps if there is none. */
static velu8_grid find_grid(const velu8_plan *plan, const velu8_route *route, size_t points,
                            const velu8_plan_options *options)
{
    const velu8_table *table = route->table;
    if (!options->grid)
        return velu8_grid_choose(plan->field, table, plan->ell, points, route->workers);
    velu8_grid grid = *options->grid;
    grid.workers = route->workers;
    if (table->width > 1 || !plan->field->layouts[VELU8_WIDE])
        grid.siblings = 0;
    const bool runs = grid.siblings || !table->narrow;
    return runs && velu8_grid_fit(&grid, plan->ell) ? grid : (velu8_grid){0};
}

/* Replaces a route on Velu's formulas by one on a grid, if that is cheaper. */
static bool try_grid(const velu8_plan *plan, velu8_route *route, const velu8_plan_options *options)
{
    /* A chain pushes multiples of its kernel too, about one for each doubling of its length. */
    const size_t points =
        velu8_smaller(plan->block + velu8_bit_length(plan->e) - 1, VELU8_VELU_POINTS);
    velu8_route other = {.table = route->table,
                         .grid = find_grid(plan, route, points, options),
                         .workers = route->workers};
    if (!other.grid.babies)
        return true;
    velu8_costs costs;
    velu8_grid_costs(&costs, &other, plan->field, plan->ell, points);
    if (!make_schedule(plan, &other, &costs, options))
        return false;
    const bool wins =
        options->formulas == VELU8_SQRT_VELU ||
        velu8_route_cost(&other, route->workers) <= velu8_route_cost(route, route->workers);
    velu8_schedule_free(wins ? &route->schedule : &other.schedule);
    if (wins)
        *route = other;
    return true;
}

static bool make_route(const velu8_plan *plan, velu8_route *route, velu8_layout layout,
                       unsigned workers, const velu8_plan_options *options)
{
    velu8_costs costs;
    velu8_default_costs(&costs, route, plan->field, layout, plan->ell);
    if (options->costs && route->table->width == 1) {
        const uint32_t ways = costs.ways;
        costs = *options->costs;
        costs.ways = costs.ways < ways ? costs.ways : ways;
    }

    /* Each worker finds the kernel's multiples anew, which is most of the work of generation. */
    for (uint32_t n = 1; n <= costs.ways && workers > 1 && velu8_streams(plan->ell); n++)
        costs.evaluate[n] += costs.generate / 4 * 3;

    route->workers = workers;
    if (!make_schedule(plan, route, &costs, options))
        return false;
    const bool has_choice = velu8_streams(plan->ell) && plan->e > 0;
    return !has_choice || options->formulas == VELU8_PLAIN_VELU || try_grid(plan, route, options);
}

/* The cheapest cover of each number of items by groups. */
static void choose_layouts(velu8_plan *plan)
{
    for (unsigned n = 1; n <= VELU8_LANES; n++) {
        plan->cost[n] = UINT64_MAX;
        for (int layout = 0; layout < VELU8_LAYOUTS; layout++) {
            const velu8_route *route = &plan->alone[layout];
            if (!route->table)
                continue;
            const unsigned left = n > route->table->width ? n - route->table->width : 0;
            if (velu8_route_cost(route, 1) + plan->cost[left] <= plan->cost[n]) {
                plan->cost[n] = velu8_route_cost(route, 1) + plan->cost[left];
                plan->cheapest[n] = (uint8_t)layout;
            }
        }
    }
}

static bool make_routes(velu8_plan *plan, unsigned threads, const velu8_plan_options *options)
{
    const bool has_steps = plan->e >= (plan->ell == 2 ? 2 : 1);
    for (velu8_layout layout = VELU8_SCALAR; layout < VELU8_LAYOUTS; layout++) {
        const velu8_table *table = plan->field->layouts[layout];
        if (table && (has_steps || table->inv) &&
            !make_route(plan, &plan->alone[layout], layout, 1, options))
            return false;
    }
    choose_layouts(plan);
    if (threads == 1 || !has_steps)
        return true;

    const bool narrow = plan->cheapest[1] != VELU8_SCALAR && plan->field->layouts[VELU8_NARROW1];
    const velu8_layout single = narrow ? VELU8_NARROW1 : VELU8_SCALAR;
    const unsigned workers = threads < VELU8_MAX_WORKERS ? threads : VELU8_MAX_WORKERS;
    return make_route(plan, &plan->together, single, workers, options);
}

velu8_status velu8_plan_make(velu8_plan **plan, const velu8_field *field, uint32_t ell, uint32_t e,
                             size_t points, unsigned threads, const velu8_plan_options *options)
{
    if (plan)
        *plan = NULL;
    if (!plan || !field || !threads || points > PTRDIFF_MAX / velu8_field_bytes(field))
        return VELU8_ERR_ARGUMENT;
    const velu8_status status = check_degree(field, ell, e);
    if (status != VELU8_OK)
        return status;

    velu8_plan *made = malloc(sizeof *made);
    if (!made)
        return VELU8_ERR_MEMORY;
    *made = (velu8_plan){.field = field,
                         .ell = ell,
                         .e = e,
                         .points = points,
                         .block = block_size(field, points),
                         .scalar_bits = options->scalar_bits};
    if (!make_routes(made, threads, options) ||
        (options->fixed_basis &&
         !velu8_basis_make(made, options->fixed_curve, options->fixed_basis))) {
        velu8_plan_destroy(made);
        return VELU8_ERR_MEMORY;
    }
    *plan = made;
    return VELU8_OK;
}

velu8_status velu8_plan_create(velu8_plan **plan, const velu8_field *field, uint32_t ell,
                               uint32_t e, size_t points, unsigned threads)
{
    return velu8_plan_make(plan, field, ell, e, points, threads, &(velu8_plan_options){0});
}

void velu8_plan_destroy(velu8_plan *plan)
{
    if (!plan)
        return;
    for (int layout = 0; layout < VELU8_LAYOUTS; layout++)
        velu8_schedule_free(&plan->alone[layout].schedule);
    velu8_schedule_free(&plan->together.schedule);
    velu8_basis_free(&plan->basis);
    free(plan);
}
