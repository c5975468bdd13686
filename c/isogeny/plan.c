/* Making a plan: the checks on its degree, and the choice of layouts. */
#include "plan.h"
#include "c/base/integer.h"
#include "formulas.h"
#include <stdlib.h>

/* More points than fit here are pushed block by block, each through the whole chain.  A point
 * takes four vectors of eight lanes: its slot, and its fraction among the results. */
#define BLOCK_BYTES ((size_t)512 * 1024)

static bool within_hasse_bound(const velu8_field *field, velu8_factors factors)
{
    const size_t words = 2 * (size_t)field->table->words + 1;
    uint64_t degree[words];
    return velu8_factors_product(degree, words, factors) &&
           !velu8_integer_sub(degree, field->prime->hasse[field->table->degree - 1], degree, words);
}

static velu8_status check_degree(velu8_plan *plan, const velu8_factor *degree, size_t count)
{
    const velu8_status status = velu8_factors_sort(&plan->degree, degree, count);
    if (status != VELU8_OK)
        return status;
    if (!within_hasse_bound(plan->field, plan->degree))
        return VELU8_ERR_HASSE;
    for (size_t k = 0; k < count; k++)
        if (degree[k].ell >= VELU8_ELL_LIMIT)
            return VELU8_ERR_ELL_UNSUPPORTED;
    plan->untwists =
        plan->field->table->degree == 1 && plan->degree.count && plan->degree.at->ell == 2;
    return VELU8_OK;
}

/* Blocks of equal size, as few as fit. */
static uint32_t block_size(const velu8_field *field, size_t points)
{
    const size_t vector = (size_t)field->table->size * VELU8_LANES / field->table->width;
    const size_t room = velu8_larger(BLOCK_BYTES / (4 * vector), VELU8_LANES);
    const size_t most = velu8_smaller(room, VELU8_MAX_CHAIN_POINTS);
    return points ? (uint32_t)velu8_shares(points, velu8_shares(points, most)) : 0;
}

uint64_t velu8_group_cost(const velu8_chain *chain, size_t threads)
{
    return velu8_chain_cost(chain, threads) +
           velu8_rates_of(velu8_inverter(chain->field, chain->table)).inv;
}

static bool choose_chain(const velu8_plan *plan, velu8_chain *chain, velu8_layout layout,
                         uint32_t workers, const velu8_plan_options *options)
{
    const velu8_table *table = plan->field->layouts[layout];
    const velu8_rates rates = velu8_rates_of(table);
    const bool shortcuts = workers > 1 && options->fixed_basis;
    const velu8_chain_options how = {.shape = {.points = plan->block,
                                               .source = shortcuts           ? VELU8_KERNEL_FIXED
                                                         : plan->scalar_bits ? VELU8_KERNEL_LADDER
                                                                             : VELU8_KERNEL_GIVEN,
                                               .discard_pivots = options->discard_pivots},
                                     .method = options->method,
                                     .ladder_cycles =
                                         plan->scalar_bits * VELU8_LOOP_COST(curve, ladder3),
                                     .costs = table->width == 1 ? options->costs : NULL};
    *chain = (velu8_chain){.field = plan->field, .table = table, .workers = workers};
    return velu8_choose_formulas(chain, plan->degree, &how, options->formulas, options->grid);
}

static bool make_chains(velu8_plan *plan, unsigned threads, const velu8_plan_options *options)
{
    /* Degree 1 or 2 is mostly inversions and roots, which gain nothing from a narrow table or a
     * team. */
    const bool trivial =
        !plan->degree.count ||
        (plan->degree.count == 1 && plan->degree.at->ell == 2 && plan->degree.at->e == 1);
    velu8_offer offers[VELU8_LAYOUTS] = {{0}};
    for (velu8_layout layout = VELU8_SCALAR; layout < VELU8_LAYOUTS; layout++) {
        const velu8_table *table = plan->field->layouts[layout];
        if (!table || (trivial && table->narrow))
            continue;
        if (!choose_chain(plan, &plan->alone[layout], layout, 1, options))
            return false;
        offers[layout] = (velu8_offer){table->width, velu8_group_cost(&plan->alone[layout], 1)};
    }
    velu8_cover(offers, plan->cheapest, plan->cost);
    if (threads == 1 || trivial)
        return true;

    const bool narrow = plan->cheapest[1] != VELU8_SCALAR && plan->field->layouts[VELU8_NARROW1];
    const unsigned workers = threads < VELU8_MAX_WORKERS ? threads : VELU8_MAX_WORKERS;
    if (!options->only_bytes && plan->field->layouts[VELU8_WIDE] &&
        !choose_chain(plan, &plan->wide_team, VELU8_WIDE, workers, options))
        return false;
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

static bool can_plan(velu8_plan **plan, const velu8_field *field, size_t points, unsigned threads)
{
    if (plan)
        *plan = NULL;
    return plan && field && threads && points <= PTRDIFF_MAX / velu8_field_bytes(field);
}

velu8_status velu8_plan_make_smooth(velu8_plan **plan, const velu8_field *field,
                                    const velu8_factor *degree, size_t factors, size_t points,
                                    unsigned threads, const velu8_plan_options *options)
{
    if (!can_plan(plan, field, points, threads))
        return VELU8_ERR_ARGUMENT;
    velu8_plan *made = malloc(sizeof *made);
    if (!made)
        return VELU8_ERR_MEMORY;
    *made = (velu8_plan){.field = field,
                         .points = points,
                         .block = block_size(field, points),
                         .scalar_bits = options->scalar_bits};
    velu8_status status = check_degree(made, degree, factors);
    if (status == VELU8_OK && (!make_chains(made, threads, options) ||
                               (options->fixed_basis && !fix_basis(made, options))))
        status = VELU8_ERR_MEMORY;
    if (status == VELU8_OK)
        *plan = made;
    else
        velu8_plan_destroy(made);
    return status;
}

velu8_status velu8_plan_make(velu8_plan **plan, const velu8_field *field, uint32_t ell, uint32_t e,
                             size_t points, unsigned threads, const velu8_plan_options *options)
{
    if (can_plan(plan, field, points, threads) && ell == 2 && field->table->degree == 1)
        return VELU8_ERR_TWO_OVER_FP;
    return velu8_plan_make_smooth(plan, field, &(velu8_factor){ell, e}, 1, points, threads,
                                  options);
}

velu8_status velu8_plan_create_smooth(velu8_plan **plan, const velu8_field *field,
                                      const velu8_factor *degree, size_t factors, size_t points,
                                      unsigned threads)
{
    return velu8_plan_make_smooth(plan, field, degree, factors, points, threads,
                                  &(velu8_plan_options){0});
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
    velu8_chain_free(&plan->wide_team);
    velu8_basis_free(&plan->basis);
    free(plan->degree.at);
    free(plan);
}
