/* Each method as a choice of strategies and of a scheduler.  No formula gives the best strategy for
 * PCS or for the pipeline, so those methods search, within an allowance of counted work. */
#include <stdlib.h>

#include "walk.h"

enum {
    WORK_ALLOWED = 240000, /* as velu8_draft counts it: about five milliseconds */
    PIVOTS_ALONE = VELU8_STORAGE_PER_WORKER - 4,
    PIVOTS_PER_WORKER = 32,
    OVERLAP_PER_WORKER = 36
};

/* The settings of one attempt, each a small integer: two for the strategy's weights, one for its
 * overlap, and three for the pipeline's pace. */
enum { SMOOTH, SKEW, OVERLAP, ROUND, TOGETHER, OVERSHOOT, KNOBS };
enum { LEAST_SKEW = -8 };
typedef struct attempt {
    int32_t knob[KNOBS];
} attempt;

typedef struct planner {
    velu8_chain chain;
    velu8_grouping grouping;
    velu8_weights weights, alone;
    velu8_draft draft, best;
    uint64_t best_cost;
    uint64_t work;
    bool failed;
} planner;

static uint32_t divide_up(uint32_t a, uint32_t b)
{
    return (a + b - 1) / b;
}

static void weigh(const planner *p, velu8_weights *weights, velu8_method method, uint32_t workers)
{
    const velu8_costs *costs = p->chain.costs;
    weights->multiply = costs->multiply;
    for (uint32_t n = 0; n <= VELU8_MAX_LIVE; n++) {
        if (method == VELU8_METHOD_OPTIMAL)
            weights->evaluate[n] = (uint64_t)n * costs->evaluate[1];
        else if (method == VELU8_METHOD_PCP)
            weights->evaluate[n] =
                (uint64_t)divide_up(n, workers * costs->ways) * costs->evaluate[costs->ways];
        else
            weights->evaluate[n] = p->grouping.cost[divide_up(n, workers)];
    }
}

/* Keeps the draft if it is the cheapest so far, and returns its cost. */
static uint64_t judge(planner *p)
{
    uint64_t cost = velu8_draft_cost(&p->draft, p->chain.shape->workers);
    p->work += p->draft.work;
    p->failed |= p->draft.failed;
    if (cost < p->best_cost) {
        velu8_draft spare = p->best;
        p->best = p->draft;
        p->draft = spare;
        p->best_cost = cost;
    }
    p->draft.count = p->draft.work = 0;
    return cost;
}

static void try_per_curve(planner *p, velu8_method method, uint32_t workers)
{
    weigh(p, &p->weights, method, workers);
    uint32_t pivots = workers > 1 ? VELU8_MAX_PIVOTS : PIVOTS_ALONE;
    if (!velu8_chain_choose(&p->chain, &p->weights, pivots, 0, NULL)) {
        p->failed = true;
        return;
    }
    velu8_draft_per_curve(&p->draft, &p->grouping, workers);
    judge(p);
}

/* The modified PCP weights, or with SMOOTH a line through them, and multiplications made dearer by
 * about 2^(SKEW / 4), since evaluations can hide behind them. */
static void skew_weights(planner *p, const attempt *a)
{
    const velu8_costs *costs = p->chain.costs;
    uint32_t workers = p->chain.shape->workers, skew = (uint32_t)(a->knob[SKEW] - LEAST_SKEW);
    weigh(p, &p->weights, VELU8_METHOD_MODIFIED_PCP, workers);
    p->weights.multiply = (p->weights.multiply * (4 + skew % 4) << skew / 4) / 16;
    for (uint32_t n = 0; a->knob[SMOOTH] && n <= VELU8_MAX_LIVE; n++)
        p->weights.evaluate[n] = (uint64_t)costs->evaluate[costs->ways] *
                                 (n > workers ? n : workers) / costs->ways / workers;
}

/* Here VELU8_METHOD_BEST stands for the pipeline. */
static uint64_t try_attempt(planner *p, velu8_method method, const attempt *a)
{
    const velu8_costs *costs = p->chain.costs;
    uint32_t pivots = velu8_min(PIVOTS_PER_WORKER * p->chain.shape->workers, VELU8_MAX_PIVOTS);
    skew_weights(p, a);
    if (!velu8_chain_choose(&p->chain, &p->weights, pivots, (uint32_t)a->knob[OVERLAP],
                            &p->alone)) {
        p->failed = true;
        return UINT64_MAX;
    }
    p->work += (p->chain.length + 32) * pivots / 8;
    if (p->chain.overlap >= velu8_walk_window(&p->chain))
        return UINT64_MAX;
    if (method == VELU8_METHOD_BEST) {
        uint64_t step = (uint64_t)costs->evaluate[1] + costs->generate + costs->multiply;
        velu8_pace pace = {.round = step * (uint32_t)a->knob[ROUND],
                           .together = velu8_min(1u << a->knob[TOGETHER], costs->ways),
                           .overshoot = (uint32_t)a->knob[OVERSHOOT]};
        velu8_draft_pipeline(&p->draft, &pace);
    } else {
        velu8_draft_pcs(&p->draft, method == VELU8_METHOD_PCS_CG);
        p->draft.work *= 2; /* for the labels and the merge */
    }
    return judge(p);
}

/* The most steps that a second ladder may make, if there can be one. */
static uint32_t longest_overlap(const velu8_chain *chain)
{
    const velu8_shape *shape = chain->shape;
    if (shape->source != VELU8_KERNEL_FIXED || shape->workers < 2 ||
        shape->head != chain->keeps_pivots)
        return 0;
    return velu8_min(shape->steps - 1, OVERLAP_PER_WORKER * shape->workers);
}

/* The subtree that, with its own ladder, takes about as long as the kernel's ladder. */
static uint32_t balanced_overlap(const planner *p)
{
    const velu8_costs *costs = p->chain.costs;
    uint64_t evaluate = costs->evaluate[velu8_min(2, costs->ways)] / velu8_min(2, costs->ways);
    uint32_t steps = longest_overlap(&p->chain);
    for (; steps > 1; steps--) {
        uint64_t levels = 31 - (uint32_t)__builtin_clz(steps);
        uint64_t per_step = costs->generate + (costs->multiply + evaluate) * levels / 2;
        if (steps * per_step <= (uint64_t)costs->ladder * (p->chain.shape->steps - steps))
            break;
    }
    return steps;
}

typedef struct search {
    velu8_method method;
    attempt at, least, most, stride;
    uint64_t cost;
    uint64_t last_start; /* the work after which no attempt begins */
} search;

/* Turns one knob one way for as long as that helps, and returns whether it did. */
static bool turn(planner *p, search *s, uint32_t knob, int32_t stride)
{
    uint64_t before = s->cost;
    for (attempt next = s->at; p->work < s->last_start && !p->failed; s->at = next) {
        next.knob[knob] += stride;
        if (next.knob[knob] < s->least.knob[knob] || next.knob[knob] > s->most.knob[knob])
            break;
        uint64_t cost = try_attempt(p, s->method, &next);
        if (cost >= s->cost)
            break;
        s->cost = cost;
    }
    return s->cost < before;
}

/* Improves `start` one knob at a time, by long strides and then by short ones. */
static attempt descend(planner *p, velu8_method method, attempt start, uint64_t allowed)
{
    int32_t pipeline = method == VELU8_METHOD_BEST;
    search s = {.method = method,
                .at = start,
                .least = {{[SKEW] = LEAST_SKEW}},
                .most = {{[SMOOTH] = 1,
                          [SKEW] = 24,
                          [OVERLAP] = (int32_t)longest_overlap(&p->chain),
                          [ROUND] = 32 * pipeline,
                          [TOGETHER] = p->chain.costs->ways > 1 ? 3 * pipeline : 0,
                          [OVERSHOOT] = 4 * pipeline}},
                .stride = {{1, 2, start.knob[OVERLAP] / 12 + 1, 2, 1, 1}}};
    uint64_t before = p->work;
    while ((s.cost = try_attempt(p, method, &s.at)) == UINT64_MAX && !p->failed)
        s.at.knob[OVERLAP] = s.at.knob[OVERLAP] * 3 / 4; /* it needed too many stages */
    s.last_start = allowed > p->work - before ? allowed - (p->work - before) : 0;

    for (bool again = true; again;) {
        again = false;
        for (uint32_t knob = 0; knob < KNOBS; knob++) {
            int32_t stride = s.stride.knob[knob];
            bool moved = turn(p, &s, knob, stride) || turn(p, &s, knob, -stride);
            again |= moved || stride > 1;
            if (!moved)
                s.stride.knob[knob] = (stride + 1) / 2;
        }
    }
    return s.at;
}

/* The pipeline nearly always wins on two workers.  On more, PCS or PCP may be a little cheaper, so
 * they get what is left of the allowance. */
static void plan_best(planner *p, attempt start)
{
    try_per_curve(p, VELU8_METHOD_MODIFIED_PCP, 1);
    uint64_t unit = p->work;
    if (p->chain.shape->workers == 1)
        return;
    start.knob[ROUND] = start.knob[OVERSHOOT] = 2;
    start.knob[TOGETHER] = p->chain.costs->ways > 1;
    attempt found = descend(p, VELU8_METHOD_BEST, start, WORK_ALLOWED * 2 / 3);
    if (p->work + 4 * unit < WORK_ALLOWED)
        try_per_curve(p, VELU8_METHOD_MODIFIED_PCP, p->chain.shape->workers);
    found.knob[ROUND] = found.knob[OVERSHOOT] = found.knob[TOGETHER] = 0;
    /* PCS sorts every waiting point in each of its rounds. */
    if (p->work + (8 + p->chain.shape->points / 2) * unit < WORK_ALLOWED)
        descend(p, VELU8_METHOD_PCS_CG, found, WORK_ALLOWED);
}

static void plan(planner *p, velu8_method method)
{
    attempt start = {{[OVERLAP] = (int32_t)balanced_overlap(p)}};
    weigh(p, &p->alone, VELU8_METHOD_MODIFIED_PCP, 1);
    if (method == VELU8_METHOD_BEST)
        plan_best(p, start);
    else if (method == VELU8_METHOD_PCS_HU || method == VELU8_METHOD_PCS_CG)
        descend(p, method, start, WORK_ALLOWED);
    else
        try_per_curve(p, method, p->chain.shape->workers);
}

static bool in_range(const velu8_shape *shape, const velu8_costs *costs)
{
    return shape->steps >= 1 && shape->steps <= VELU8_MAX_CHAIN_STEPS &&
           shape->points <= VELU8_MAX_CHAIN_POINTS && shape->workers >= 1 &&
           shape->workers <= VELU8_MAX_WORKERS && costs->ways >= 1 && costs->ways <= VELU8_MAX_WAYS;
}

bool velu8_schedule_make(velu8_schedule *schedule, const velu8_shape *shape,
                         const velu8_costs *costs, velu8_method method)
{
    *schedule = (velu8_schedule){0};
    planner *p = in_range(shape, costs) ? calloc(1, sizeof *p) : NULL;
    if (!p)
        return false;
    p->best_cost = UINT64_MAX;
    p->draft.chain = p->best.chain = &p->chain;
    velu8_grouping_init(&p->grouping, costs);
    bool made = velu8_chain_init(&p->chain, shape, costs);
    if (made)
        plan(p, method);
    free(p->draft.jobs);
    made = made && !p->failed && velu8_draft_lower(&p->best, schedule);
    free(p->best.jobs);
    velu8_chain_free(&p->chain);
    free(p);
    return made;
}

void velu8_schedule_free(velu8_schedule *schedule)
{
    free(schedule->ops);
    *schedule = (velu8_schedule){0};
}
