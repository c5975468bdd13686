#include "strategy.h"

enum { SQUARE_TEST = 500 }; /* in multiplications, at most */

void velu8_csidh_strategy_lay_out(velu8_csidh_strategy *strategy, velu8_arena *arena,
                                  size_t batches)
{
    strategy->batches = velu8_take(arena, batches, sizeof(void *));
    strategy->multiply = velu8_take(arena, batches + 1, sizeof *strategy->multiply);
    strategy->push = velu8_take(arena, batches + 1, sizeof *strategy->push);
    strategy->cost = velu8_take(arena, batches * batches, sizeof *strategy->cost);
    strategy->second = velu8_take(arena, batches * batches, sizeof *strategy->second);
}

/* The two multiplications of a split, one after the other. */
static uint64_t cost_in_turn(const velu8_csidh_strategy *strategy, size_t first, size_t second,
                             size_t last)
{
    const velu8_csidh_chains *chains = strategy->lanes->chains;
    const uint64_t *multiply = strategy->multiply;
    return chains[velu8_csidh_points_for(first, second - 1)].cost *
               (multiply[last + 1] - multiply[second]) +
           chains[velu8_csidh_points_for(second, last)].cost * (multiply[second] - multiply[first]);
}

/* Each chain of a late batch hides one of an early batch, which is shorter. */
static uint64_t cost_side_by_side(const velu8_csidh_strategy *strategy, size_t first, size_t second,
                                  size_t last)
{
    const velu8_csidh_chains *chains =
        &strategy->lanes->chains[velu8_csidh_points_for(first, second - 1) +
                                 velu8_csidh_points_for(second, last)];
    const uint64_t *multiply = strategy->multiply;
    const size_t hidden = velu8_smaller(second - first, last + 1 - second);
    if (!chains->across)
        return UINT64_MAX;
    return chains->cost *
           (multiply[last + 1] - multiply[second] + multiply[second - hidden] - multiply[first]);
}

bool velu8_csidh_side_by_side(const velu8_csidh_strategy *strategy, size_t first, size_t second,
                              size_t last)
{
    return cost_side_by_side(strategy, first, second, last) <
           cost_in_turn(strategy, first, second, last);
}

static void find_splits(velu8_csidh_strategy *strategy)
{
    const uint64_t *push = strategy->push;
    const size_t n = strategy->count;
    for (size_t i = n; i-- > 0;) {
        strategy->cost[i * n + i] = 0;
        for (size_t j = i + 1; j < n; j++) {
            uint64_t best = UINT64_MAX;
            for (size_t k = i + 1; k <= j; k++) {
                const uint64_t cost = (uint64_t)strategy->cost[i * n + k - 1] +
                                      strategy->cost[k * n + j] +
                                      velu8_smaller(cost_in_turn(strategy, i, k, j),
                                                    cost_side_by_side(strategy, i, k, j)) +
                                      velu8_csidh_points_for(k, j) * (push[k] - push[i]);
                if (cost < best) {
                    best = cost;
                    strategy->second[i * n + j] = (uint16_t)k;
                }
            }
            strategy->cost[i * n + j] = (uint32_t)velu8_smaller(best, UINT32_MAX);
        }
    }
}

void velu8_csidh_strategy_make(velu8_csidh_strategy *strategy,
                               const velu8_csidh_batch *const *batches, size_t count, size_t round,
                               size_t rounds)
{
    size_t n = 0;
    strategy->multiply[0] = strategy->push[0] = 0;
    for (size_t k = round; k < count; k += rounds, n++) {
        const uint32_t greatest =
            strategy->set->primes[batches[k]->first + batches[k]->count - 1].ell;
        strategy->batches[n] = batches[k];
        strategy->multiply[n + 1] = strategy->multiply[n] + batches[k]->multiply_cost;
        strategy->push[n + 1] =
            strategy->push[n] + velu8_csidh_push_cost(strategy->lanes, batches[k], greatest);
    }
    strategy->count = n;
    find_splits(strategy);
}

/* Of the strategy and its fresh points: a test for a square, then every prime but the round's. */
static uint64_t round_cost(const velu8_csidh_strategy *strategy)
{
    const size_t last = strategy->count - 1;
    const uint64_t cofactor = strategy->set->chains_cost - strategy->multiply[last + 1];
    return 8 * SQUARE_TEST +
           strategy->lanes->chains[velu8_csidh_points_for(0, last)].cost * cofactor +
           strategy->cost[last];
}

size_t velu8_csidh_rounds(velu8_csidh_strategy *strategy, const velu8_csidh_batch *const *batches,
                          size_t count)
{
    uint64_t best = UINT64_MAX;
    for (size_t rounds = 1; rounds <= count; rounds++) {
        uint64_t cost = 0;
        for (size_t round = 0; round < rounds; round++) {
            velu8_csidh_strategy_make(strategy, batches, count, round, rounds);
            cost += round_cost(strategy);
        }
        if (cost >= best)
            return rounds - 1;
        best = cost;
    }
    return count;
}
