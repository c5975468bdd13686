/* Strategies, by the recurrence of Phalakarn, Suppakitpaisarn, Rodriguez-Henriquez and Hasan.  With
 * r pivots waiting above it, a subtree of n steps costs
 *
 *     C(n, r) = min over 0 < i < n of
 *               C(i, r + 1) + C(n - i, r) + (n - i) multiply + evaluate[r + 1].
 *
 * The optimal and the per-curve parallel strategies are the cases where evaluate[] is a straight
 * line and a staircase.  If evaluate[] never falls, C is convex in n, so the best i for n + 1 is
 * the best one for n or the next.  Each r then takes linear time.
 *
 * Where the steps differ, the recurrence is solved for their mean, and a subtree is split where the
 * left part has the share i/n of its cost.  That allows for lanes and for a limit on the pivots.
 * The recurrence of mixed.c allows for neither, but is exact otherwise, so the planner tries both.
 */
#include <stdlib.h>

#include "mixed.h"
#include "strategy.h"

void velu8_grouping_init(velu8_grouping *grouping, const velu8_strategy *strategy)
{
    grouping->cost[0] = 0;
    grouping->first[0] = 0;
    for (uint32_t n = 1; n <= VELU8_MAX_LIVE; n++) {
        grouping->cost[n] = UINT64_MAX;
        for (uint32_t group = velu8_min(n, strategy->costs->ways); group > 0; group--) {
            uint64_t cost = strategy->mean.evaluate[group] + grouping->cost[n - group];
            if (cost < grouping->cost[n]) {
                grouping->cost[n] = cost;
                grouping->first[n] = (uint8_t)group;
            }
        }
    }
}

static void sum_costs(velu8_strategy *strategy)
{
    const velu8_step_costs *costs = strategy->costs->steps,
                           *last = costs + strategy->costs->entries - 1;
    uint64_t generate = 0, evaluate[VELU8_MAX_WAYS + 1] = {0};
    for (uint32_t t = 0; t < strategy->length; t++) {
        velu8_strategy_step *step = &strategy->steps[t];
        while (costs < last && costs[1].first <= t)
            costs++;
        step->costs = costs;
        strategy->mixed |= t > strategy->shape->has_initial &&
                           strategy->length <= VELU8_MAX_MIXED_STEPS &&
                           costs->multiply != step[-1].costs->multiply;
        generate += costs->generate;
        for (uint32_t n = 1; n <= strategy->costs->ways; n++)
            evaluate[n] += costs->evaluate[n];
        step[1] =
            (velu8_strategy_step){costs, step->multiply_before + costs->multiply, evaluate[1]};
    }
    const uint32_t length = strategy->length;
    /* NOLINTNEXTLINE(*DivideZero): a chain has steps */
    strategy->mean.multiply = (uint32_t)(strategy->steps[length].multiply_before / length);
    strategy->mean.generate = (uint32_t)(generate / length);
    for (uint32_t n = 1; n <= strategy->costs->ways; n++)
        strategy->mean.evaluate[n] = (uint32_t)(evaluate[n] / length);
}

bool velu8_strategy_init(velu8_strategy *strategy, const velu8_shape *shape,
                         const velu8_costs *costs)
{
    *strategy = (velu8_strategy){.shape = shape,
                                 .costs = costs,
                                 .steps = calloc(shape->steps + 1, sizeof *strategy->steps),
                                 .length = shape->steps,
                                 .regular = shape->steps - shape->has_initial,
                                 .rows = shape->steps + shape->points,
                                 .branches = calloc(shape->steps, sizeof *strategy->branches)};
    /* With one regular step the kernel is the first leaf, and there is nothing to discard. */
    strategy->keeps_pivots = shape->has_initial && (!shape->discard_pivots || shape->steps == 2);
    if (!strategy->steps || !strategy->branches)
        return false;
    sum_costs(strategy);
    return true;
}

void velu8_strategy_free(velu8_strategy *strategy)
{
    free(strategy->steps);
    free(strategy->branches);
}

/* Fills split[n] with the best i and cost[n] with C(n, r), for n up to `steps`, given the costs
 * `deeper` for r + 1.  That is NULL if no further pivot is allowed. */
static void solve_level(uint16_t *split, uint64_t *cost, const uint64_t *deeper, uint32_t steps,
                        uint64_t multiply, uint64_t evaluate)
{
    uint32_t i = 1;
    cost[1] = 0;
    for (uint32_t n = 2; n <= steps; n++) {
        uint64_t best = (deeper ? deeper[i] : 0) + cost[n - i] + (n - i) * multiply;
        if (deeper && i + 1 < n) {
            uint64_t wider = deeper[i + 1] + cost[n - i - 1] + (n - i - 1) * multiply;
            if (wider < best) {
                best = wider;
                i++;
            }
        }
        split[n] = (uint16_t)i;
        cost[n] = best + evaluate;
    }
}

static uint64_t size_of(const velu8_strategy *strategy, uint32_t first, uint32_t count)
{
    return velu8_multiply_cost(strategy, first + count - 1, count) +
           velu8_push_cost(strategy, first, first + count);
}

/* How many of the n steps from `first` come nearest to the share i/n of their cost. */
static uint32_t split_by_cost(const velu8_strategy *strategy, uint32_t first, uint32_t n,
                              uint32_t i)
{
    const uint64_t twice = 2 * (size_of(strategy, first, n) / n) * i;
    while (i > 1 && size_of(strategy, first, i - 1) + size_of(strategy, first, i) > twice)
        i--;
    while (i + 1 < n && size_of(strategy, first, i) + size_of(strategy, first, i + 1) < twice)
        i++;
    return i;
}

/* For each number of pivots and of steps, the steps of the left subtree. */
static uint16_t *splits_for_mean(uint32_t steps, size_t levels, const velu8_objective *objective,
                                 uint32_t carried)
{
    const size_t width = steps + 1;
    uint16_t *split = calloc(levels * width, sizeof *split);
    uint64_t *cost = calloc(2 * width, sizeof *cost);
    for (size_t r = levels; split && cost && r-- > 0;)
        solve_level(split + r * width, cost + r % 2 * width,
                    r + 1 < levels ? cost + (r + 1) % 2 * width : NULL, steps - (uint32_t)r,
                    objective->multiply, objective->evaluate[carried + r + 1]);
    if (!cost) {
        free(split);
        return NULL;
    }
    free(cost);
    return split;
}

/* Each step's costs, in the proportion of the objective's to the mean step's.  A pivot costs the
 * mean of the first few. */
static uint16_t *splits_by_step(const velu8_strategy *strategy, uint32_t first, uint32_t steps,
                                const velu8_objective *objective, uint32_t carried)
{
    enum { FEW = 8, UNIT = 256 };
    const uint64_t pivots = objective->evaluate[carried + FEW] - objective->evaluate[carried];
    const uint64_t multiply = UNIT * objective->multiply / (strategy->mean.multiply | 1);
    const uint64_t evaluate = UNIT / FEW * pivots / (strategy->mean.evaluate[1] | 1);
    velu8_mixed_costs *before = calloc(steps + 1, sizeof *before);
    for (uint32_t k = 0; before && k <= steps; k++)
        before[k] = (velu8_mixed_costs){multiply * strategy->steps[first + k].multiply_before,
                                        evaluate * strategy->steps[first + k].evaluate_before};
    uint16_t *split = before ? velu8_mixed_splits(before, steps) : NULL;
    free(before);
    return split;
}

/* Appends the branches of the subtree of `steps` steps under the row `root`, which has `above`
 * pivots over it.  `carried` other points go through each of its isogenies. */
static bool add_subtree(velu8_strategy *strategy, uint32_t root, uint32_t steps, uint32_t above,
                        const velu8_objective *objective, uint32_t pivots, uint32_t carried)
{
    if (steps < 2)
        return true;
    const uint32_t levels = velu8_min(pivots - above, steps - 1), first = root + 1 - steps;
    uint16_t *split = objective->by_step
                          ? splits_by_step(strategy, first, steps, objective, carried)
                          : splits_for_mean(steps, levels, objective, carried);
    if (!split)
        return false;

    uint32_t stack[VELU8_MAX_PIVOTS + 1] = {root}, top = 0;
    for (uint32_t leaf = first; leaf < root; leaf++, top--) {
        uint32_t curve = leaf == velu8_leaf(strategy, 0) ? 0 : leaf;
        for (; stack[top] != leaf; top++) {
            uint32_t parent = stack[top], n = parent + 1 - leaf, row = leaf;
            if (top + 1 < levels && objective->by_step)
                row = first + split[velu8_mixed_index(leaf - first, parent - first)];
            else if (top + 1 < levels)
                row += split_by_cost(strategy, leaf, n, split[top * (steps + 1) + n]) - 1;
            strategy->branches[strategy->branch_count++] =
                (velu8_branch){row, parent, curve, parent, parent - row};
            stack[top + 1] = row;
        }
        if (strategy->depth < above + top + 1)
            strategy->depth = above + top + 1;
    }
    free(split);
    return true;
}

bool velu8_strategy_choose(velu8_strategy *strategy, const velu8_objective *objective,
                           uint32_t pivots, uint32_t overlap, const velu8_objective *alone)
{
    const velu8_shape *shape = strategy->shape;
    uint32_t kernel = strategy->length - 1, rest = strategy->regular - overlap;
    strategy->branch_count = 0;
    strategy->depth = 2;
    strategy->overlap = overlap;
    if (shape->has_initial && !strategy->keeps_pivots)
        strategy->branches[strategy->branch_count++] =
            (velu8_branch){0, kernel, 0, kernel, kernel - 1};
    if (overlap) {
        strategy->branches[strategy->branch_count++] =
            (velu8_branch){kernel - rest, kernel, 0, kernel, rest};
        if (!add_subtree(strategy, kernel - rest, overlap, 1, alone, pivots, 0))
            return false;
    }
    return add_subtree(strategy, kernel, rest, 0, objective, pivots, shape->points);
}
