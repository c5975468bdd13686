/* From a chain's steps to their costs, its schedule and the sizes of its memory. */
#include "chain.h"

#include <stdlib.h>

enum {
    TRANSFER = 200,
    TRANSFER_PER_CACHE_LINE = 25,
    COST_BITS = 24 /* of any one cost that a schedule is made from */
};

/* Hours, which no choice turns on.  Sums of such costs over a batch stay far from overflow. */
#define COST_LIMIT ((uint64_t)1 << 46)

uint64_t velu8_chain_cost(const velu8_chain *chain, size_t threads)
{
    const uint64_t *cost = chain->schedule.cost;
    const uint64_t units =
        chain->shares_steps ? cost[1] * velu8_shares(chain->workers, threads) : cost[threads];
    return velu8_smaller(units, COST_LIMIT >> chain->shift) << chain->shift;
}

static void survey_steps(velu8_chain *chain)
{
    uint64_t bits = 0;
    for (const velu8_step *step = chain->steps; step < chain->steps + chain->step_count; step++) {
        const velu8_step_cycles cycles = step->type->costs(chain, step, chain->table);
        bits |= cycles.multiply | cycles.generate | cycles.evaluate * velu8_ways(chain->table);
        chain->shares_steps |= step->grid.workers > 1;
        chain->point_elements = velu8_larger(chain->point_elements, step->type->point);
        chain->curve_elements = velu8_larger(chain->curve_elements, step->type->curve);
        chain->map_elements = velu8_larger(chain->map_elements, step->type->map);
    }
    chain->shift = (unsigned)velu8_bit_length(bits >> COST_BITS);
}

static uint32_t scaled(const velu8_chain *chain, uint64_t cycles)
{
    return (uint32_t)velu8_larger(cycles >> chain->shift, 1);
}

/* Each number of points goes to the cheapest table with room for them, the moves included. */
static velu8_step_costs costs_of(velu8_chain *chain, velu8_step *step, uint32_t ways)
{
    const velu8_table *table = chain->table;
    velu8_step_costs costs = {.first = step->first};
    for (int layout = 0; layout < VELU8_LAYOUTS; layout++) {
        const velu8_table *there = chain->field->layouts[layout];
        const bool packs = ways > 1 && !step->type->shared;
        if (!there || (there != table && (!packs || there->width <= table->width)))
            continue;
        const velu8_step_cycles cycles = step->type->costs(chain, step, there);
        if (there == table) {
            costs.multiply = scaled(chain, cycles.multiply);
            costs.generate = scaled(chain, cycles.generate);
        }
        for (uint32_t n = 1; n <= ways && step->type->shared; n++)
            costs.evaluate[n] = scaled(chain, n * cycles.evaluate);
        for (uint32_t n = 1; n <= ways && n * table->width <= there->width; n++) {
            const uint64_t moved =
                there == table ? 0 : 2 * chain->point_elements * n + !there->narrow * cycles.moved;
            const uint32_t cost =
                scaled(chain, cycles.evaluate + moved * velu8_rates_of(there).linear);
            if (!costs.evaluate[n] || cost < costs.evaluate[n]) {
                costs.evaluate[n] = cost;
                step->evaluators[n] = there;
            }
        }
    }
    return costs;
}

static void size_scratch(velu8_chain *chain)
{
    const size_t packed_point =
        chain->widest == chain->table ? 0 : chain->point_elements * chain->widest->size;
    for (velu8_step *step = chain->steps; step < chain->steps + chain->step_count; step++) {
        step->pass_points = velu8_smaller(VELU8_PASS_POINTS, chain->schedule.point_slots);
        const size_t bytes = step->type->scratch(chain, step, &step->pass_points);
        chain->scratch_bytes = velu8_larger(
            chain->scratch_bytes, velu8_round_up(bytes + step->pass_points * packed_point));
    }
}

bool velu8_chain_make(velu8_chain *chain, const velu8_chain_options *options)
{
    velu8_step_costs *each = calloc(chain->step_count, sizeof *each);
    if (!each)
        return false;
    survey_steps(chain);
    uint32_t ways = 1;
    for (size_t k = 0; k < chain->step_count && !chain->shares_steps; k++)
        ways = chain->steps[k].type->shared ? ways : velu8_ways(chain->table);
    chain->widest = ways > 1 ? chain->field->table : chain->table;
    for (size_t k = 0; k < chain->step_count; k++)
        each[k] = costs_of(chain, &chain->steps[k], ways);

    velu8_shape shape = options->shape;
    shape.workers = chain->shares_steps ? 1 : chain->workers;
    const size_t cache_lines = chain->point_elements * chain->table->size / VELU8_ALIGNMENT;
    chain->costs = (velu8_costs){
        .steps = each,
        .entries = chain->step_count,
        .ways = ways,
        .ladder = scaled(chain, options->ladder_cycles / (shape.steps - shape.has_initial)),
        .barrier = scaled(chain, VELU8_BARRIER_COST),
        .transfer = scaled(chain, TRANSFER + TRANSFER_PER_CACHE_LINE * cache_lines)};
    velu8_costs costs = options->costs ? *options->costs : chain->costs;
    costs.ways = costs.ways < ways ? costs.ways : ways;
    if (!velu8_schedule_make(&chain->schedule, &shape, &costs, options->method))
        return false;
    size_scratch(chain);
    return true;
}

void velu8_chain_free(velu8_chain *chain)
{
    velu8_schedule_free(&chain->schedule);
    free((void *)chain->costs.steps);
    free(chain->steps);
    *chain = (velu8_chain){0};
}
