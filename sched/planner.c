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

/* The settings of one attempt, each a small integer: three for the strategy's objective, one for
 * its overlap, and three for the pipeline's pace. */
enum { BY_STEP, SMOOTH, SKEW, OVERLAP, ROUND, TOGETHER, OVERSHOOT, SETTINGS };
enum { LEAST_SKEW = -8 };
typedef struct attempt {
    int32_t setting[SETTINGS];
} attempt;

typedef struct planner {
    velu8_strategy strategy;
    velu8_grouping grouping;
    velu8_objective objective, alone;
    velu8_draft draft, best;
    uint64_t best_cost;
    uint64_t work;
    bool failed;
} planner;

static uint32_t divide_up(uint32_t a, uint32_t b)
{
    return (a + b - 1) / b;
}

static void set_objective(const planner *p, velu8_objective *objective, velu8_method method,
                          uint32_t workers)
{
    const velu8_costs *costs = p->strategy.costs;
    objective->multiply = p->strategy.mean.multiply;
    for (uint32_t n = 0; n <= VELU8_MAX_LIVE; n++) {
        if (method == VELU8_METHOD_OPTIMAL)
            objective->evaluate[n] = (uint64_t)n * p->strategy.mean.evaluate[1];
        else if (method == VELU8_METHOD_PCP)
            objective->evaluate[n] = (uint64_t)divide_up(n, workers * costs->ways) *
                                     p->strategy.mean.evaluate[costs->ways];
        else
            objective->evaluate[n] = p->grouping.cost[divide_up(n, workers)];
    }
}

/* Keeps the draft if it is the cheapest so far, and returns its cost. */
static uint64_t keep_if_best(planner *p)
{
    uint64_t cost = velu8_draft_cost(&p->draft, p->strategy.shape->workers);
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
    set_objective(p, &p->objective, method, workers);
    uint32_t pivots = workers > 1 ? VELU8_MAX_PIVOTS : PIVOTS_ALONE;
    for (int by_step = 0; by_step <= p->strategy.mixed; by_step++) {
        p->objective.by_step = by_step;
        if (!velu8_strategy_choose(&p->strategy, &p->objective, pivots, 0, NULL)) {
            p->failed = true;
            return;
        }
        velu8_draft_per_curve(&p->draft, &p->grouping, workers);
        keep_if_best(p);
    }
}

/* The modified PCP objective, or with SMOOTH a straight line through it, and multiplications made
 * dearer by about 2^(SKEW / 4), since evaluations can hide behind them. */
static void skew_objective(planner *p, const attempt *a)
{
    const velu8_costs *costs = p->strategy.costs;
    uint32_t workers = p->strategy.shape->workers, skew = (uint32_t)(a->setting[SKEW] - LEAST_SKEW);
    set_objective(p, &p->objective, VELU8_METHOD_MODIFIED_PCP, workers);
    p->objective.by_step = a->setting[BY_STEP];
    p->objective.multiply = (p->objective.multiply * (4 + skew % 4) << skew / 4) / 16;
    for (uint32_t n = 0; a->setting[SMOOTH] && n <= VELU8_MAX_LIVE; n++)
        p->objective.evaluate[n] = (uint64_t)p->strategy.mean.evaluate[costs->ways] *
                                   (n > workers ? n : workers) / costs->ways / workers;
}

/* Here VELU8_METHOD_BEST stands for the pipeline. */
static uint64_t try_attempt(planner *p, velu8_method method, const attempt *a)
{
    const velu8_costs *costs = p->strategy.costs;
    uint32_t pivots = velu8_min(PIVOTS_PER_WORKER * p->strategy.shape->workers, VELU8_MAX_PIVOTS);
    skew_objective(p, a);
    if (!velu8_strategy_choose(&p->strategy, &p->objective, pivots, (uint32_t)a->setting[OVERLAP],
                               &p->alone)) {
        p->failed = true;
        return UINT64_MAX;
    }
    p->work += (p->strategy.length + 32) * (a->setting[BY_STEP] ? p->strategy.length : pivots) / 8;
    if (p->strategy.overlap >= velu8_walk_window(&p->strategy))
        return UINT64_MAX;
    if (method == VELU8_METHOD_BEST) {
        uint64_t step = (uint64_t)p->strategy.mean.evaluate[1] + p->strategy.mean.generate +
                        p->strategy.mean.multiply;
        velu8_pace pace = {.round = step * (uint32_t)a->setting[ROUND],
                           .together = velu8_min(1u << a->setting[TOGETHER], costs->ways),
                           .overshoot = (uint32_t)a->setting[OVERSHOOT]};
        velu8_draft_pipeline(&p->draft, &pace);
    } else {
        velu8_draft_pcs(&p->draft, method == VELU8_METHOD_PCS_CG);
        p->draft.work *= 2; /* for the labels and the merge */
    }
    return keep_if_best(p);
}

/* The most steps that a second ladder may make, if there can be one. */
static uint32_t longest_overlap(const velu8_strategy *strategy)
{
    const velu8_shape *shape = strategy->shape;
    if (shape->source != VELU8_KERNEL_FIXED || shape->workers < 2 ||
        shape->has_initial != strategy->keeps_pivots)
        return 0;
    return velu8_min(strategy->regular - 1, OVERLAP_PER_WORKER * shape->workers);
}

/* The subtree that, with its own ladder, takes about as long as the kernel's ladder. */
static uint32_t balanced_overlap(const planner *p)
{
    const velu8_costs *costs = p->strategy.costs;
    uint64_t evaluate =
        p->strategy.mean.evaluate[velu8_min(2, costs->ways)] / velu8_min(2, costs->ways);
    uint32_t steps = longest_overlap(&p->strategy);
    for (; steps > 1; steps--) {
        uint64_t levels = 31 - (uint32_t)__builtin_clz(steps);
        uint64_t per_step =
            p->strategy.mean.generate + (p->strategy.mean.multiply + evaluate) * levels / 2;
        if (steps * per_step <= (uint64_t)costs->ladder * (p->strategy.regular - steps))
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

/* One step of coordinate descent: moves a setting by `stride` for as long as that lowers the cost.
 * Returns whether it did. */
static bool descend_coordinate(planner *p, search *s, uint32_t setting, int32_t stride)
{
    uint64_t before = s->cost;
    for (attempt next = s->at; p->work < s->last_start && !p->failed; s->at = next) {
        next.setting[setting] += stride;
        if (next.setting[setting] < s->least.setting[setting] ||
            next.setting[setting] > s->most.setting[setting])
            break;
        uint64_t cost = try_attempt(p, s->method, &next);
        if (cost >= s->cost)
            break;
        s->cost = cost;
    }
    return s->cost < before;
}

/* Improves `start` one setting at a time, by long strides and then by short ones. */
static attempt coordinate_descent(planner *p, velu8_method method, attempt start, uint64_t allowed)
{
    int32_t pipeline = method == VELU8_METHOD_BEST;
    search s = {.method = method,
                .at = start,
                .least = {{[SKEW] = LEAST_SKEW}},
                .most = {{[BY_STEP] = p->strategy.mixed,
                          [SMOOTH] = 1,
                          [SKEW] = 24,
                          [OVERLAP] = (int32_t)longest_overlap(&p->strategy),
                          [ROUND] = 32 * pipeline,
                          [TOGETHER] = p->strategy.costs->ways > 1 ? 3 * pipeline : 0,
                          [OVERSHOOT] = 4 * pipeline}},
                .stride = {{1, 1, 2, start.setting[OVERLAP] / 12 + 1, 2, 1, 1}}};
    uint64_t before = p->work;
    while ((s.cost = try_attempt(p, method, &s.at)) == UINT64_MAX && !p->failed)
        s.at.setting[OVERLAP] = s.at.setting[OVERLAP] * 3 / 4; /* it needed too many curve slots */
    s.last_start = allowed > p->work - before ? allowed - (p->work - before) : 0;

    for (bool again = true; again;) {
        again = false;
        for (uint32_t setting = 0; setting < SETTINGS; setting++) {
            int32_t stride = s.stride.setting[setting];
            bool moved = descend_coordinate(p, &s, setting, stride) ||
                         descend_coordinate(p, &s, setting, -stride);
            again |= moved || stride > 1;
            if (!moved)
                s.stride.setting[setting] = (stride + 1) / 2;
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
    if (p->strategy.shape->workers == 1)
        return;
    start.setting[ROUND] = start.setting[OVERSHOOT] = 2;
    start.setting[TOGETHER] = p->strategy.costs->ways > 1;
    attempt found = coordinate_descent(p, VELU8_METHOD_BEST, start, WORK_ALLOWED * 2 / 3);
    if (p->work + 4 * unit < WORK_ALLOWED)
        try_per_curve(p, VELU8_METHOD_MODIFIED_PCP, p->strategy.shape->workers);
    found.setting[ROUND] = found.setting[OVERSHOOT] = found.setting[TOGETHER] = 0;
    /* PCS sorts every waiting point in each of its rounds. */
    if (p->work + (8 + p->strategy.shape->points / 2) * unit < WORK_ALLOWED)
        coordinate_descent(p, VELU8_METHOD_PCS_CG, found, WORK_ALLOWED);
}

static void plan(planner *p, velu8_method method)
{
    attempt start = {{[BY_STEP] = p->strategy.mixed, [OVERLAP] = (int32_t)balanced_overlap(p)}};
    set_objective(p, &p->alone, VELU8_METHOD_MODIFIED_PCP, 1);
    if (method == VELU8_METHOD_BEST)
        plan_best(p, start);
    else if (method == VELU8_METHOD_PCS_HU || method == VELU8_METHOD_PCS_CG)
        coordinate_descent(p, method, start, WORK_ALLOWED);
    else
        try_per_curve(p, method, p->strategy.shape->workers);
}

static bool in_range(const velu8_shape *shape, const velu8_costs *costs)
{
    return shape->steps > shape->has_initial && costs->entries >= 1 &&
           shape->steps <= VELU8_MAX_CHAIN_STEPS && shape->points <= VELU8_MAX_CHAIN_POINTS &&
           shape->workers >= 1 && shape->workers <= VELU8_MAX_WORKERS && costs->ways >= 1 &&
           costs->ways <= VELU8_MAX_WAYS;
}

bool velu8_schedule_make(velu8_schedule *schedule, const velu8_shape *shape,
                         const velu8_costs *costs, velu8_method method)
{
    *schedule = (velu8_schedule){0};
    planner *p = in_range(shape, costs) ? calloc(1, sizeof *p) : NULL;
    if (!p)
        return false;
    p->best_cost = UINT64_MAX;
    p->draft.strategy = p->best.strategy = &p->strategy;
    bool made = velu8_strategy_init(&p->strategy, shape, costs);
    if (made) {
        velu8_grouping_init(&p->grouping, &p->strategy);
        plan(p, method);
    }
    free(p->draft.ops);
    made = made && !p->failed && velu8_draft_lower(&p->best, schedule);
    free(p->best.ops);
    velu8_strategy_free(&p->strategy);
    free(p);
    return made;
}

void velu8_schedule_free(velu8_schedule *schedule)
{
    free(schedule->ops);
    *schedule = (velu8_schedule){0};
}
