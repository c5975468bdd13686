#include "csidh_strategy.h"

void velu8_csidh_strategy_make(velu8_csidh_strategy *strategy, const velu8_csidh_run *const *runs,
                               size_t count, size_t round, size_t rounds)
{
    /* Sums over the runs before each: of multiplying a point, and of carrying it past them. */
    uint32_t multiply[VELU8_CSIDH_PRIMES + 1] = {0}, carry[VELU8_CSIDH_PRIMES + 1] = {0};
    size_t n = 0;
    for (size_t k = round; k < count; k += rounds, n++) {
        strategy->runs[n] = runs[k];
        multiply[n + 1] = multiply[n] + runs[k]->multiply_cost;
        carry[n + 1] = carry[n] + runs[k]->multiply_cost + runs[k]->push_cost;
    }
    strategy->count = n;

    for (size_t i = n; i-- > 0;) {
        strategy->cost[i][i] = 0;
        for (size_t j = i + 1; j < n; j++) {
            uint32_t best = UINT32_MAX;
            for (size_t k = i + 1; k <= j; k++) {
                const uint32_t cost =
                    strategy->cost[i][k - 1] + strategy->cost[k][j] +
                    velu8_csidh_points_for(i, k - 1) * (multiply[j + 1] - multiply[k]) +
                    velu8_csidh_points_for(k, j) * (carry[k] - carry[i]);
                if (cost < best) {
                    best = cost;
                    strategy->second[i][j] = (uint16_t)k;
                }
            }
            strategy->cost[i][j] = best;
        }
    }
}

/* Of the strategy and its fresh points: a test for a square, then every prime but the round's. */
static uint64_t round_cost(const velu8_csidh_strategy *strategy, const velu8_csidh *set)
{
    uint64_t cofactor = 0;
    for (size_t k = 0; k < set->prime_count; k++)
        cofactor += set->unbounded.at[k].multiply_cost;
    for (size_t k = 0; k < strategy->count; k++)
        cofactor -= strategy->runs[k]->multiply_cost;
    const size_t last = strategy->count - 1;
    return set->field->prime->bits + velu8_csidh_points_for(0, last) * cofactor +
           strategy->cost[0][last];
}

size_t velu8_csidh_rounds(velu8_csidh_strategy *strategy, const velu8_csidh *set,
                          const velu8_csidh_run *const *runs, size_t count)
{
    uint64_t best = UINT64_MAX;
    for (size_t rounds = 1; rounds <= count; rounds++) {
        uint64_t cost = 0;
        for (size_t round = 0; round < rounds; round++) {
            velu8_csidh_strategy_make(strategy, runs, count, round, rounds);
            cost += round_cost(strategy, set);
        }
        if (cost >= best)
            return rounds - 1;
        best = cost;
    }
    return count;
}
