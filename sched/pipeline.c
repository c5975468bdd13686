/* A scheduler with few barriers.  Every multiplication and generation of a strategy lies on its one
 * critical path, so worker 0 takes that path, whole steps at a time.  The others fill each of its
 * rounds with evaluations through the isogenies of earlier rounds, the line that is needed soonest
 * first.  What they fall behind in short rounds they make up during long descents. */
#include "walk.h"

/* What velu8_walk_step would cost with one line at a time. */
static uint64_t step_cost(const velu8_walk *walk)
{
    const velu8_costs *costs = walk->chain->costs;
    const velu8_live *top = &walk->stack[walk->live - 1];
    uint64_t lag = walk->newest - top->curve;
    uint64_t height = top->line - velu8_leaf(walk->chain, walk->newest);
    return lag * costs->evaluate[1] + height * costs->multiply + costs->generate;
}

static bool is_waiting(const velu8_walk *walk, const velu8_live *line, uint32_t known)
{
    return line->curve < known && line->round < walk->round;
}

/* The worker from `first` on with the least to do; on a near tie, the one that has the line. */
static uint32_t choose_worker(const velu8_walk *walk, const velu8_live *line, uint32_t first)
{
    uint32_t best = first;
    for (uint32_t w = first + 1; w < walk->chain->shape->workers; w++)
        if (walk->clock[w] < walk->clock[best])
            best = w;
    bool stays = line->worker >= first &&
                 walk->clock[line->worker] <= walk->clock[best] + walk->chain->costs->transfer;
    return stays ? line->worker : best;
}

typedef struct filling {
    uint32_t known;     /* the newest curve that all workers can see */
    uint32_t first;     /* worker that takes part */
    uint32_t overshoot; /* as in velu8_pace */
    uint64_t deadline;
} filling;

static bool fits(const velu8_walk *walk, const filling *fill, uint32_t worker, uint32_t count)
{
    uint64_t cost = walk->chain->costs->evaluate[count];
    return walk->clock[worker] + cost <= fill->deadline + cost * fill->overshoot / 4;
}

/* Takes stack[leader] as far as time allows, with the lines that it meets. */
static void carry(velu8_walk *walk, const filling *fill, uint32_t leader, uint32_t most)
{
    const velu8_live *line = &walk->stack[leader];
    uint32_t worker =
        line->round < walk->round ? choose_worker(walk, line, fill->first) : line->worker;
    while (worker >= fill->first && line->curve < fill->known) {
        velu8_live *group[VELU8_MAX_WAYS];
        uint32_t count = velu8_walk_gather(walk, worker, leader, most, group);
        while (count && !fits(walk, fill, worker, count))
            count--;
        if (!count)
            return;
        velu8_walk_evaluate(walk, worker, group, count);
    }
}

static void fill_round(velu8_walk *walk, const filling *fill)
{
    uint32_t waiting = 0, workers = walk->chain->shape->workers - fill->first;
    for (uint32_t i = 0; i < walk->live; i++)
        waiting += is_waiting(walk, &walk->stack[i], fill->known);
    uint32_t most = velu8_min((waiting + workers - 1) / workers, walk->chain->costs->ways);
    for (uint32_t i = walk->live; i-- > 0;)
        if (walk->stack[i].curve < fill->known)
            carry(walk, fill, i, most);
}

/* A round in which worker 0 evaluates too.  It is as long as the longest lag needs, or as an even
 * share of them all. */
static void catch_up(velu8_walk *walk, uint32_t oldest)
{
    const velu8_costs *costs = walk->chain->costs;
    uint64_t lags = 0, lanes = (uint64_t)costs->ways * walk->chain->shape->workers;
    for (uint32_t i = 0; i < walk->live; i++)
        lags += walk->newest - walk->stack[i].curve;
    uint64_t share = (lags + lanes - 1) / lanes * costs->evaluate[costs->ways];
    uint64_t longest = (uint64_t)(walk->newest - oldest) * costs->evaluate[1];
    fill_round(walk, &(filling){walk->newest, 0, 0, share > longest ? share : longest});
}

void velu8_draft_pipeline(velu8_draft *draft, const velu8_pace *pace)
{
    velu8_walk walk;
    velu8_walk_start(&walk, draft);
    uint32_t length = draft->chain->length;
    for (uint32_t oldest; (oldest = velu8_walk_oldest(&walk)) < length;) {
        uint32_t known = walk.newest, limit = velu8_min(length, oldest + walk.window);
        if (known >= limit) {
            catch_up(&walk, oldest);
        } else {
            do
                velu8_walk_step(&walk, pace->together);
            while (walk.newest < limit && walk.clock[0] + step_cost(&walk) <= pace->round);
            fill_round(&walk, &(filling){known, 1, pace->overshoot, walk.clock[0]});
        }
        if (velu8_walk_oldest(&walk) < length)
            velu8_walk_next_round(&walk);
    }
}
