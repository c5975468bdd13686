/* A scheduler with few barriers.  Every multiplication and generation of a strategy lies on its one
 * critical path, so worker 0 takes that path, whole steps at a time.  The others fill each of its
 * rounds with evaluations through the isogenies of earlier rounds, the row that is needed soonest
 * first.  What they fall behind in short rounds they make up during long descents. */
#include "walk.h"

/* What velu8_walk_step would cost with one row at a time. */
static uint64_t step_cost(const velu8_walk *walk)
{
    const velu8_strategy *strategy = walk->strategy;
    const velu8_live *top = &walk->stack[walk->live - 1];
    return velu8_push_cost(strategy, top->curve, walk->newest) +
           velu8_multiply_cost(strategy, top->row, top->row - velu8_leaf(strategy, walk->newest)) +
           strategy->steps[walk->newest].costs->generate;
}

static bool is_waiting(const velu8_walk *walk, const velu8_live *row, uint32_t known)
{
    return row->curve < known && row->round < walk->round;
}

/* The worker from `first` on with the least to do; on a near tie, the one that has the row. */
static uint32_t choose_worker(const velu8_walk *walk, const velu8_live *row, uint32_t first)
{
    uint32_t best = first;
    for (uint32_t w = first + 1; w < walk->strategy->shape->workers; w++)
        if (walk->clock[w] < walk->clock[best])
            best = w;
    bool stays = row->worker >= first &&
                 walk->clock[row->worker] <= walk->clock[best] + walk->strategy->costs->transfer;
    return stays ? row->worker : best;
}

typedef struct filling {
    uint32_t known;     /* the newest curve that all workers can see */
    uint32_t first;     /* worker that takes part */
    uint32_t overshoot; /* as in velu8_pace */
    uint64_t deadline;
} filling;

static bool fits(const velu8_walk *walk, const filling *fill, uint32_t worker, uint32_t step,
                 uint32_t count)
{
    uint64_t cost = walk->strategy->steps[step].costs->evaluate[count];
    return walk->clock[worker] + cost <= fill->deadline + cost * fill->overshoot / 4;
}

/* Takes stack[leader] as far as time allows, with the rows that it meets. */
static void carry(velu8_walk *walk, const filling *fill, uint32_t leader, uint32_t most)
{
    const velu8_live *row = &walk->stack[leader];
    uint32_t worker =
        row->round < walk->round ? choose_worker(walk, row, fill->first) : row->worker;
    while (worker >= fill->first && row->curve < fill->known) {
        velu8_live *group[VELU8_MAX_WAYS];
        uint32_t count = velu8_walk_gather(walk, worker, leader, most, group);
        while (count && !fits(walk, fill, worker, row->curve, count))
            count--;
        if (!count)
            return;
        velu8_walk_evaluate(walk, worker, group, count);
    }
}

static void fill_round(velu8_walk *walk, const filling *fill)
{
    uint32_t waiting = 0, workers = walk->strategy->shape->workers - fill->first;
    for (uint32_t i = 0; i < walk->live; i++)
        waiting += is_waiting(walk, &walk->stack[i], fill->known);
    uint32_t most = velu8_min((waiting + workers - 1) / workers, walk->strategy->costs->ways);
    for (uint32_t i = walk->live; i-- > 0;)
        if (walk->stack[i].curve < fill->known)
            carry(walk, fill, i, most);
}

/* A round in which worker 0 evaluates too.  It is as long as the longest lag needs, or as an even
 * share of them all. */
static void catch_up(velu8_walk *walk, uint32_t oldest)
{
    const velu8_costs *costs = walk->strategy->costs;
    uint64_t lags = 0, lanes = (uint64_t)costs->ways * walk->strategy->shape->workers;
    for (uint32_t i = 0; i < walk->live; i++)
        lags += walk->newest - walk->stack[i].curve;
    uint64_t share = (lags + lanes - 1) / lanes * walk->strategy->mean.evaluate[costs->ways];
    uint64_t longest = velu8_push_cost(walk->strategy, oldest, walk->newest);
    fill_round(walk, &(filling){walk->newest, 0, 0, share > longest ? share : longest});
}

void velu8_draft_pipeline(velu8_draft *draft, const velu8_pace *pace)
{
    velu8_walk walk;
    velu8_walk_start(&walk, draft);
    uint32_t length = draft->strategy->length;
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
