/* Strategies, by the recurrence of Phalakarn, Suppakitpaisarn, Rodriguez-Henriquez and Hasan.  With
 * r pivots waiting above it, a subtree of n steps costs
 *
 *     C(n, r) = min over 0 < i < n of
 *               C(i, r + 1) + C(n - i, r) + (n - i) multiply + evaluate[r + 1].
 *
 * The optimal and the per-curve parallel strategies are the cases where evaluate[] is a straight
 * line and a staircase.  If evaluate[] never falls, C is convex in n, so the best i for n + 1 is
 * the best one for n or the next.  A row of the table then takes linear time. */
#include <stdlib.h>

#include "chain.h"

void velu8_grouping_init(velu8_grouping *grouping, const velu8_costs *costs)
{
    grouping->cost[0] = 0;
    grouping->first[0] = 0;
    for (uint32_t n = 1; n <= VELU8_MAX_LIVE; n++) {
        grouping->cost[n] = UINT64_MAX;
        for (uint32_t group = velu8_min(n, costs->ways); group > 0; group--) {
            uint64_t cost = costs->evaluate[group] + grouping->cost[n - group];
            if (cost < grouping->cost[n]) {
                grouping->cost[n] = cost;
                grouping->first[n] = (uint8_t)group;
            }
        }
    }
}

bool velu8_chain_init(velu8_chain *chain, const velu8_shape *shape, const velu8_costs *costs)
{
    *chain = (velu8_chain){.shape = shape, .costs = costs, .length = shape->steps + shape->head};
    chain->lines = chain->length + shape->points;
    /* With one step the kernel is the first leaf, and there is nothing to discard. */
    chain->keeps_pivots = shape->head && (!shape->discard_head_pivots || shape->steps == 1);
    chain->births = calloc(chain->length, sizeof *chain->births);
    return chain->births != NULL;
}

void velu8_chain_free(velu8_chain *chain)
{
    free(chain->births);
}

/* Fills split[n] with the best i and cost[n] with C(n, r), for n up to `steps`, given the row
 * `deeper` of r + 1.  That is NULL if no further pivot is allowed. */
static void solve_row(uint16_t *split, uint64_t *cost, const uint64_t *deeper, uint32_t steps,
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

/* Appends the births of the subtree of `steps` steps under the line `root`, which has `above`
 * pivots over it.  `carried` other points go through each of its isogenies. */
static bool add_subtree(velu8_chain *chain, uint32_t root, uint32_t steps, uint32_t above,
                        const velu8_weights *weights, uint32_t pivots, uint32_t carried)
{
    if (steps < 2)
        return true;
    size_t rows = velu8_min(pivots - above, steps - 1), width = steps + 1;
    uint16_t *split = calloc(rows * width, sizeof *split);
    uint64_t *cost = calloc(2 * width, sizeof *cost);
    if (!split || !cost) {
        free(split);
        free(cost);
        return false;
    }
    for (size_t r = rows; r-- > 0;)
        solve_row(split + r * width, cost + r % 2 * width,
                  r + 1 < rows ? cost + (r + 1) % 2 * width : NULL, steps - (uint32_t)r,
                  weights->multiply, weights->evaluate[carried + r + 1]);

    uint32_t stack[VELU8_MAX_PIVOTS + 1] = {root}, top = 0;
    for (uint32_t leaf = root + 1 - steps; leaf < root; leaf++, top--) {
        uint32_t curve = leaf == velu8_leaf(chain, 0) ? 0 : leaf;
        for (; stack[top] != leaf; top++) {
            uint32_t parent = stack[top];
            uint32_t line = leaf - 1 + split[top * width + parent + 1 - leaf];
            chain->births[chain->birth_count++] = (velu8_birth){line, parent, curve, parent - line};
            stack[top + 1] = line;
        }
        if (chain->depth < above + top + 1)
            chain->depth = above + top + 1;
    }
    free(split);
    free(cost);
    return true;
}

bool velu8_chain_choose(velu8_chain *chain, const velu8_weights *weights, uint32_t pivots,
                        uint32_t overlap, const velu8_weights *alone)
{
    const velu8_shape *shape = chain->shape;
    uint32_t kernel = chain->length - 1, rest = shape->steps - overlap;
    chain->birth_count = 0;
    chain->depth = 2;
    chain->overlap = overlap;
    if (shape->head && !chain->keeps_pivots)
        chain->births[chain->birth_count++] = (velu8_birth){0, kernel, 0, shape->steps - 1};
    if (overlap) {
        chain->births[chain->birth_count++] = (velu8_birth){kernel - rest, kernel, 0, rest};
        if (!add_subtree(chain, kernel - rest, overlap, 1, alone, pivots, 0))
            return false;
    }
    return add_subtree(chain, kernel, rest, 0, weights, pivots, shape->points);
}
