/* Making a plan: the checks on its degree, its steps, and the choice of layouts. */
#include "plan.h"
#include "c/base/integer.h"
#include "c/field/divide.h"
#include "steps.h"

#include <stdlib.h>

/* More points than fit here are pushed block by block, each through the whole chain.  A point
 * takes four vectors: its slot, and its fraction among the results. */
#define BLOCK_BYTES ((size_t)512 * 1024)

#define ELL_LIMIT ((uint32_t)1 << 24)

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
    const size_t room = velu8_larger(BLOCK_BYTES / (4 * velu8_vec_size(field)), VELU8_LANES);
    const size_t most = velu8_smaller(room, VELU8_MAX_CHAIN_POINTS);
    return points ? (uint32_t)velu8_shares(points, velu8_shares(points, most)) : 0;
}

uint64_t velu8_group_cost(const velu8_chain *chain, size_t threads)
{
    return velu8_chain_cost(chain, threads) +
           velu8_rates_of(velu8_inverter(chain->field, chain->table)).inv;
}

/* ---- Steps */

enum { MOST_DESCRIPTORS = 3 };

/* Appends `count` equal steps.  Only the first of them is checked. */
static void add_steps(velu8_chain *chain, velu8_shape *shape, velu8_step step, uint32_t count)
{
    for (uint32_t k = 0; k < count && k < 2; k++) {
        step.first = shape->steps + k;
        chain->steps[chain->step_count++] = step;
        step.checks_order = step.meets_origin = false;
    }
    shape->steps += count;
}

/* `odd` describes the steps of a degree above 3. */
static void add_prime_power(velu8_chain *chain, velu8_shape *shape, uint32_t ell, uint32_t e,
                            velu8_step odd)
{
    if (e == 0) {
        add_steps(chain, shape, (velu8_step){&velu8_identity_step, .degree = 1}, 1);
    } else if (ell == 2) {
        shape->has_initial = e > 1 && e % 2;
        const velu8_step_type *two = e == 1 ? &velu8_single_two_step : &velu8_initial_two_step;
        add_steps(chain, shape,
                  (velu8_step){two, .degree = 2, .checks_order = true, .meets_origin = true},
                  e % 2);
        add_steps(chain, shape,
                  (velu8_step){&velu8_four_step, .degree = 4, .checks_order = e % 2 == 0,
                               .meets_origin = true},
                  e / 2);
    } else {
        odd.type = ell == 3          ? &velu8_three_step
                   : odd.grid.babies ? &velu8_sqrt_velu_step
                                     : &velu8_velu_step;
        odd.degree = ell;
        odd.checks_order = true;
        add_steps(chain, shape, odd, e);
    }
}

/* The chain has its field, table and workers. */
static bool make_chain(const velu8_plan *plan, velu8_chain *chain, velu8_step odd,
                       const velu8_plan_options *options)
{
    const velu8_table *table = chain->table;
    const velu8_rates rates = velu8_rates_of(table);
    const bool shortcuts = chain->workers > 1 && options->fixed_basis;
    velu8_chain_options how = {.shape = {.points = plan->block,
                                         .source = shortcuts           ? VELU8_KERNEL_FIXED
                                                   : plan->scalar_bits ? VELU8_KERNEL_LADDER
                                                                       : VELU8_KERNEL_GIVEN,
                                         .discard_pivots = options->discard_pivots},
                               .method = options->method,
                               .ladder_cycles = plan->scalar_bits * VELU8_LOOP_COST(curve, ladder3),
                               .costs =
                                   table->width == 1 && !odd.grid.babies ? options->costs : NULL};
    if (!(chain->steps = calloc(MOST_DESCRIPTORS, sizeof *chain->steps)))
        return false;
    add_prime_power(chain, &how.shape, plan->ell, plan->e, odd);
    return velu8_chain_make(chain, &how);
}

/* ---- The choice of formulas and layouts */

/* Has no baby steps if there is none. */
static velu8_grid find_grid(const velu8_plan *plan, const velu8_chain *chain, size_t points,
                            const velu8_plan_options *options)
{
    const velu8_table *table = chain->table;
    if (plan->ell <= 3 || plan->e == 0 || options->formulas == VELU8_PLAIN_VELU)
        return (velu8_grid){0};
    if (!options->grid)
        return velu8_grid_choose(plan->field, table, plan->ell, points, chain->workers);
    velu8_grid grid = *options->grid;
    grid.workers = chain->workers;
    if (table->width > 1 || !plan->field->layouts[VELU8_WIDE])
        grid.siblings = 0;
    const bool runs = grid.siblings || !table->narrow;
    return runs && velu8_grid_fit(&grid, plan->ell) ? grid : (velu8_grid){0};
}

/* With Velu's formulas or on a grid, whichever is cheaper. */
static bool choose_chain(const velu8_plan *plan, velu8_chain *chain, velu8_layout layout,
                         uint32_t workers, const velu8_plan_options *options)
{
    velu8_chain other = {
        .field = plan->field, .table = plan->field->layouts[layout], .workers = workers};
    *chain = other;
    if (!make_chain(plan, chain, (velu8_step){0}, options))
        return false;

    /* A chain pushes multiples of its kernel too, about one for each doubling of its length. */
    const size_t points =
        velu8_smaller(plan->block + velu8_bit_length(plan->e / 2), VELU8_PASS_POINTS);
    const velu8_step on_grid = {.grid = find_grid(plan, chain, points, options),
                                .usual_points = points};
    if (!on_grid.grid.babies)
        return true;
    const bool made = make_chain(plan, &other, on_grid, options);
    const bool wins =
        made && (options->formulas == VELU8_SQRT_VELU ||
                 velu8_chain_cost(&other, workers) <= velu8_chain_cost(chain, workers));
    velu8_chain_free(wins ? chain : &other);
    if (wins)
        *chain = other;
    return made;
}

/* The cheapest cover of each number of items by groups. */
static void choose_layouts(velu8_plan *plan)
{
    for (unsigned n = 1; n <= VELU8_LANES; n++) {
        plan->cost[n] = UINT64_MAX;
        for (int layout = 0; layout < VELU8_LAYOUTS; layout++) {
            const velu8_chain *chain = &plan->alone[layout];
            if (!chain->table)
                continue;
            const uint64_t cost =
                velu8_group_cost(chain, 1) + plan->cost[n - velu8_smaller(n, chain->table->width)];
            if (cost <= plan->cost[n]) {
                plan->cost[n] = cost;
                plan->cheapest[n] = (uint8_t)layout;
            }
        }
    }
}

static bool make_chains(velu8_plan *plan, unsigned threads, const velu8_plan_options *options)
{
    /* Degree 1 or 2 is mostly inversions and roots, which gain nothing from a narrow table or a
     * team. */
    const bool trivial = plan->e < (plan->ell == 2 ? 2 : 1);
    for (velu8_layout layout = VELU8_SCALAR; layout < VELU8_LAYOUTS; layout++) {
        const velu8_table *table = plan->field->layouts[layout];
        if (table && !(trivial && table->narrow) &&
            !choose_chain(plan, &plan->alone[layout], layout, 1, options))
            return false;
    }
    choose_layouts(plan);
    if (threads == 1 || trivial)
        return true;

    const bool narrow = plan->cheapest[1] != VELU8_SCALAR && plan->field->layouts[VELU8_NARROW1];
    const unsigned workers = threads < VELU8_MAX_WORKERS ? threads : VELU8_MAX_WORKERS;
    return choose_chain(plan, &plan->together, narrow ? VELU8_NARROW1 : VELU8_SCALAR, workers,
                        options);
}

static bool fix_basis(velu8_plan *plan, const velu8_plan_options *options)
{
    plan->basis = (velu8_fixed_basis){plan->field, .scalar_bits = plan->scalar_bits};
    for (size_t n = !plan->together.table; n <= VELU8_LANES; n++)
        if (!velu8_basis_prepare(&plan->basis,
                                 n ? &plan->alone[plan->cheapest[n]] : &plan->together,
                                 options->fixed_curve, options->fixed_basis))
            return false;
    return true;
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
    if (!make_chains(made, threads, options) ||
        (options->fixed_basis && !fix_basis(made, options))) {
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
        velu8_chain_free(&plan->alone[layout]);
    velu8_chain_free(&plan->together);
    velu8_basis_free(&plan->basis);
    free(plan);
}
