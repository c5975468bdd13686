#include "walk.h"

/* Lagging by more than this gains little, and pushes curves out of the cache. */
enum { USEFUL_LAG = 48 };

uint32_t velu8_walk_window(const velu8_strategy *strategy)
{
    /* A joined round may hold one window of old curves and one of new. */
    uint32_t room = (VELU8_STORAGE_PER_WORKER * strategy->shape->workers - strategy->depth) / 2 - 2;
    return velu8_min(room, strategy->overlap + USEFUL_LAG);
}

static void touch(const velu8_walk *walk, velu8_live *row, uint32_t worker)
{
    row->worker = (uint16_t)worker;
    row->round = walk->round;
}

static void push(velu8_walk *walk, uint32_t row)
{
    walk->stack[walk->live++] = (velu8_live){.row = (uint16_t)row, .curve = (uint16_t)walk->newest};
}

void velu8_walk_start(velu8_walk *walk, velu8_draft *draft)
{
    const velu8_strategy *strategy = draft->strategy;
    *walk = (velu8_walk){
        .draft = draft, .strategy = strategy, .round = 1, .window = velu8_walk_window(strategy)};
    for (uint32_t row = strategy->rows; row >= strategy->length; row--)
        push(walk, row - 1);
    if (strategy->shape->source == VELU8_KERNEL_GIVEN)
        return;

    uint32_t worker = strategy->overlap ? 1 : 0;
    walk->clock[worker] += velu8_draft_ladder(draft, worker, strategy->length - 1, 0);
    if (!strategy->overlap) {
        touch(walk, &walk->stack[walk->live - 1], worker);
        return;
    }
    for (uint32_t i = 0; i < walk->live; i++)
        touch(walk, &walk->stack[i], worker); /* keeps worker 0 to its subtree */
    const velu8_branch *first = &strategy->branches[walk->next_branch++];
    velu8_draft_ladder(draft, 0, first->row, first->times);
    push(walk, first->row);
    while (walk->newest <= first->row)
        velu8_walk_step(walk, strategy->costs->ways);
    velu8_walk_next_round(walk);
}

void velu8_walk_next_round(velu8_walk *walk)
{
    velu8_draft_barrier(walk->draft);
    walk->draft->work += walk->live * walk->strategy->costs->ways / 16 + 1;
    walk->round++;
    for (uint32_t w = 0; w < VELU8_MAX_WORKERS; w++)
        walk->clock[w] = 0;
}

const velu8_branch *velu8_walk_branch(const velu8_walk *walk)
{
    const velu8_branch *branch = &walk->strategy->branches[walk->next_branch];
    return walk->next_branch < walk->strategy->branch_count && branch->curve == walk->newest
               ? branch
               : NULL;
}

void velu8_walk_multiply(velu8_walk *walk, uint32_t done, uint32_t times)
{
    const velu8_branch *branch = &walk->strategy->branches[walk->next_branch];
    velu8_branch part = {branch->row, done ? branch->row : branch->parent, branch->curve,
                         branch->step - done, times};
    if (!done) {
        touch(walk, &walk->stack[walk->live - 1], 0);
        push(walk, branch->row);
    }
    touch(walk, &walk->stack[walk->live - 1], 0);
    walk->clock[0] += velu8_draft_multiply(walk->draft, 0, &part);
    walk->next_branch += done + times == branch->times;
}

void velu8_walk_generate(velu8_walk *walk)
{
    velu8_live *leaf = &walk->stack[walk->live - 1];
    touch(walk, leaf, leaf->worker);
    walk->clock[leaf->worker] += velu8_draft_generate(walk->draft, leaf->worker, walk->newest);
    walk->live -= leaf->row == walk->newest;
    walk->newest++;
}

void velu8_walk_evaluate(velu8_walk *walk, uint32_t worker, velu8_live *const *group,
                         uint32_t count)
{
    uint16_t rows[VELU8_MAX_WAYS];
    uint32_t isogeny = group[0]->curve;
    for (uint32_t k = 0; k < count; k++) {
        rows[k] = group[k]->row;
        group[k]->curve++;
        touch(walk, group[k], worker);
    }
    walk->clock[worker] += velu8_draft_evaluate(walk->draft, worker, isogeny, rows, count);
}

uint32_t velu8_walk_gather(velu8_walk *walk, uint32_t worker, uint32_t leader, uint32_t most,
                           velu8_live **group)
{
    uint32_t count = 1;
    group[0] = &walk->stack[leader];
    for (uint32_t i = leader; count < most && i-- > 0;) {
        velu8_live *row = &walk->stack[i];
        if (row->curve == group[0]->curve && velu8_walk_is_free(walk, row, worker))
            group[count++] = row;
    }
    return count;
}

void velu8_walk_step(velu8_walk *walk, uint32_t together)
{
    uint32_t top = walk->live - 1;
    while (walk->stack[top].curve < walk->newest) {
        velu8_live *group[VELU8_MAX_WAYS];
        velu8_walk_evaluate(walk, 0, group, velu8_walk_gather(walk, 0, top, together, group));
    }
    touch(walk, &walk->stack[top], 0);
    for (const velu8_branch *branch; (branch = velu8_walk_branch(walk));)
        velu8_walk_multiply(walk, 0, branch->times);
    velu8_walk_generate(walk);
}

uint32_t velu8_walk_oldest(const velu8_walk *walk)
{
    uint32_t oldest = walk->newest;
    for (uint32_t i = 0; i < walk->live; i++)
        oldest = velu8_min(oldest, walk->stack[i].curve);
    return oldest;
}
