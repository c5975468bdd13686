#include "walk.h"

/* Lagging by more than this gains little, and pushes stages out of the cache. */
enum { USEFUL_LAG = 48 };

uint32_t velu8_walk_window(const velu8_chain *chain)
{
    /* A joined round may hold one window of old stages and one of new. */
    uint32_t room = (VELU8_STORAGE_PER_WORKER * chain->shape->workers - chain->depth) / 2 - 2;
    return velu8_min(room, chain->overlap + USEFUL_LAG);
}

static void touch(const velu8_walk *walk, velu8_live *line, uint32_t worker)
{
    line->worker = (uint16_t)worker;
    line->round = walk->round;
}

static void push(velu8_walk *walk, uint32_t line)
{
    walk->stack[walk->live++] =
        (velu8_live){.line = (uint16_t)line, .curve = (uint16_t)walk->newest};
}

void velu8_walk_start(velu8_walk *walk, velu8_draft *draft)
{
    const velu8_chain *chain = draft->chain;
    *walk = (velu8_walk){
        .draft = draft, .chain = chain, .round = 1, .window = velu8_walk_window(chain)};
    for (uint32_t line = chain->lines; line >= chain->length; line--)
        push(walk, line - 1);
    if (chain->shape->source == VELU8_KERNEL_GIVEN)
        return;

    uint32_t worker = chain->overlap ? 1 : 0;
    walk->clock[worker] += velu8_draft_ladder(draft, worker, chain->length - 1, 0);
    if (!chain->overlap) {
        touch(walk, &walk->stack[walk->live - 1], worker);
        return;
    }
    for (uint32_t i = 0; i < walk->live; i++)
        touch(walk, &walk->stack[i], worker); /* keeps worker 0 to its subtree */
    const velu8_birth *first = &chain->births[walk->born++];
    velu8_draft_ladder(draft, 0, first->line, first->times);
    push(walk, first->line);
    while (walk->newest <= first->line)
        velu8_walk_step(walk, chain->costs->ways);
    velu8_walk_next_round(walk);
}

void velu8_walk_next_round(velu8_walk *walk)
{
    velu8_draft_barrier(walk->draft);
    walk->draft->work += walk->live * walk->chain->costs->ways / 16 + 1;
    walk->round++;
    for (uint32_t w = 0; w < VELU8_MAX_WORKERS; w++)
        walk->clock[w] = 0;
}

const velu8_birth *velu8_walk_birth(const velu8_walk *walk)
{
    const velu8_birth *birth = &walk->chain->births[walk->born];
    return walk->born < walk->chain->birth_count && birth->curve == walk->newest ? birth : NULL;
}

void velu8_walk_multiply(velu8_walk *walk, uint32_t done, uint32_t times)
{
    const velu8_birth *birth = &walk->chain->births[walk->born];
    velu8_birth part = {birth->line, done ? birth->line : birth->parent, birth->curve, times};
    if (!done) {
        touch(walk, &walk->stack[walk->live - 1], 0);
        push(walk, birth->line);
    }
    touch(walk, &walk->stack[walk->live - 1], 0);
    walk->clock[0] += velu8_draft_multiply(walk->draft, 0, &part);
    walk->born += done + times == birth->times;
}

void velu8_walk_generate(velu8_walk *walk)
{
    velu8_live *leaf = &walk->stack[walk->live - 1];
    touch(walk, leaf, leaf->worker);
    walk->clock[leaf->worker] += velu8_draft_generate(walk->draft, leaf->worker, walk->newest);
    walk->live -= leaf->line == walk->newest;
    walk->newest++;
}

void velu8_walk_evaluate(velu8_walk *walk, uint32_t worker, velu8_live *const *group,
                         uint32_t count)
{
    uint16_t lines[VELU8_MAX_WAYS];
    uint32_t isogeny = group[0]->curve;
    for (uint32_t k = 0; k < count; k++) {
        lines[k] = group[k]->line;
        group[k]->curve++;
        touch(walk, group[k], worker);
    }
    walk->clock[worker] += velu8_draft_evaluate(walk->draft, worker, isogeny, lines, count);
}

uint32_t velu8_walk_gather(velu8_walk *walk, uint32_t worker, uint32_t leader, uint32_t most,
                           velu8_live **group)
{
    uint32_t count = 1;
    group[0] = &walk->stack[leader];
    for (uint32_t i = leader; count < most && i-- > 0;) {
        velu8_live *line = &walk->stack[i];
        if (line->curve == group[0]->curve && velu8_walk_is_free(walk, line, worker))
            group[count++] = line;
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
    for (const velu8_birth *birth; (birth = velu8_walk_birth(walk));)
        velu8_walk_multiply(walk, 0, birth->times);
    velu8_walk_generate(walk);
}

uint32_t velu8_walk_oldest(const velu8_walk *walk)
{
    uint32_t oldest = walk->newest;
    for (uint32_t i = 0; i < walk->live; i++)
        oldest = velu8_min(oldest, walk->stack[i].curve);
    return oldest;
}
