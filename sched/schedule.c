/* Each method as a choice of strategies and of a scheduler. */
#include <stdlib.h>

#include "draft.h"

bool velu8_schedule_make(velu8_schedule *schedule, const velu8_shape *shape,
                         const velu8_costs *costs, velu8_method method)
{
    velu8_chain chain;
    velu8_grouping grouping;
    velu8_weights weights = {.multiply = costs->multiply};
    uint32_t workers = method == VELU8_METHOD_BEST ? 1 : shape->workers;
    *schedule = (velu8_schedule){0};
    if (!velu8_chain_init(&chain, shape, costs))
        return false;
    velu8_grouping_init(&grouping, costs);
    for (uint32_t n = 0; n <= VELU8_MAX_LIVE; n++)
        weights.evaluate[n] = method == VELU8_METHOD_OPTIMAL
                                  ? (uint64_t)n * costs->evaluate[1]
                                  : grouping.cost[(n + workers - 1) / workers];
    velu8_draft draft = {.chain = &chain};
    bool made = velu8_chain_choose(&chain, &weights, VELU8_STORAGE_PER_WORKER - 4, 0, NULL);
    if (made) {
        velu8_draft_per_curve(&draft, &grouping, workers);
        made = velu8_draft_lower(&draft, schedule);
    }
    free(draft.jobs);
    velu8_chain_free(&chain);
    return made;
}

void velu8_schedule_free(velu8_schedule *schedule)
{
    free(schedule->ops);
    *schedule = (velu8_schedule){0};
}
