/* The recurrence of Hutchinson, LeGrow, Koziel and Azarderakhsh.  Steps i to j cost
 *
 *     C(i, j) = min over i <= k < j of
 *               C(i, k) + C(k + 1, j) + multiply(k + 1 .. j) + evaluate(i .. k).
 *
 * As for Knuth's search trees, the best k lies between those of (i, j - 1) and (i + 1, j).  So the
 * time is quadratic. */
#include <stdlib.h>

#include "mixed.h"

#define AT velu8_mixed_index

uint16_t *velu8_mixed_splits(const velu8_mixed_costs *before, uint32_t steps)
{
    uint16_t *split = calloc(AT(0, steps), sizeof *split);
    uint64_t *cost = calloc(AT(0, steps), sizeof *cost);
    if (!split || !cost) {
        free(split);
        free(cost);
        return NULL;
    }
    for (size_t j = 1; j < steps; j++) {
        for (size_t i = j; i-- > 0;) {
            const size_t least = i + 1 < j ? split[AT(i, j - 1)] : i;
            const size_t most = i + 1 < j ? split[AT(i + 1, j)] : i;
            cost[AT(i, j)] = UINT64_MAX;
            for (size_t k = least; k == least || k <= most; k++) {
                const uint64_t sum = cost[AT(i, k)] + cost[AT(k + 1, j)] +
                                     (before[j + 1].multiply - before[k + 1].multiply) +
                                     (before[k + 1].evaluate - before[i].evaluate);
                if (sum < cost[AT(i, j)]) {
                    cost[AT(i, j)] = sum;
                    split[AT(i, j)] = (uint16_t)k;
                }
            }
        }
    }
    free(cost);
    return split;
}
