/* The per-curve scheduler of Hutchinson and Karabina.  With one worker it is the usual walk. */
#include "draft.h"

/* Assigning the stack in turn, from its bottom, keeps each row on one worker. */
static void evaluate_share(velu8_draft *draft, const velu8_grouping *grouping, uint32_t isogeny,
                           const uint16_t *stack, uint32_t live, uint32_t worker, uint32_t workers)
{
    uint16_t share[VELU8_MAX_LIVE];
    uint32_t left = 0;
    for (uint32_t i = worker; i < live; i += workers)
        share[left++] = stack[i];
    while (left) {
        uint32_t count = grouping->first[left];
        left -= count;
        velu8_draft_evaluate(draft, worker, isogeny, share + left, count);
    }
}

void velu8_draft_per_curve(velu8_draft *draft, const velu8_grouping *grouping, uint32_t workers)
{
    const velu8_strategy *strategy = draft->strategy;
    uint16_t stack[VELU8_MAX_LIVE] = {0};
    uint32_t live = 0, next = 0;
    for (uint32_t row = strategy->rows; row >= strategy->length; row--)
        stack[live++] = (uint16_t)(row - 1);
    if (strategy->shape->source != VELU8_KERNEL_GIVEN)
        velu8_draft_ladder(draft, 0, strategy->length - 1, 0);

    for (uint32_t t = 0; t < strategy->length; t++) {
        for (; next < strategy->branch_count && strategy->branches[next].curve == t; next++) {
            velu8_draft_multiply(draft, 0, &strategy->branches[next]);
            stack[live++] = (uint16_t)strategy->branches[next].row;
        }
        velu8_draft_generate(draft, 0, t);
        live -= velu8_leaf(strategy, t) == t;

        bool shared = workers > 1 && live > 1;
        if (shared)
            velu8_draft_barrier(draft);
        for (uint32_t w = 0; w < workers; w++)
            evaluate_share(draft, grouping, t, stack, live, w, workers);
        if (shared && t + 1 < strategy->length)
            velu8_draft_barrier(draft);
    }
}
