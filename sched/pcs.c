/* Precedence-constrained scheduling, after Phalakarn, Suppakitpaisarn, Rodriguez-Henriquez and
 * Hasan.  In each round every worker takes the ready task with the highest label: their
 * Algorithm 1.  With lanes it takes a group of evaluations: their Algorithm 3, except that the
 * points of one group go through the same isogeny.  The worker that makes a leaf also generates the
 * isogeny. */
#include "labels.h"
#include "walk.h"

typedef struct scheduler {
    velu8_walk walk;
    velu8_labels labels;
    uint32_t multiplied;            /* of the branch in progress */
    uint32_t busy;                  /* a bit for each worker with a task in this round */
    uint32_t ready_count;           /* rows that can be evaluated */
    uint16_t ready[VELU8_MAX_LIVE]; /* their positions in the stack, the highest label first */
} scheduler;

static uint32_t label_of(const scheduler *s, uint32_t position)
{
    const velu8_live *row = &s->walk.stack[position];
    return s->labels.label[s->labels.origin[row->row] + row->curve + 1];
}

static void sort_ready(scheduler *s)
{
    s->ready_count = 0;
    for (uint32_t position = s->walk.live; position-- > 0;) {
        if (s->walk.stack[position].curve == s->walk.newest)
            continue;
        uint32_t i = s->ready_count++, label = label_of(s, position);
        for (; i > 0 && label_of(s, s->ready[i - 1]) < label; i--)
            s->ready[i] = s->ready[i - 1];
        s->ready[i] = (uint16_t)position;
    }
}

static bool top_is_current(const velu8_walk *walk)
{
    return walk->newest < walk->strategy->length &&
           walk->stack[walk->live - 1].curve == walk->newest;
}

/* No two multiplications are ever ready at once.  Algorithm 3 always takes the one that is. */
static bool takes_multiplication(const scheduler *s)
{
    const velu8_strategy *strategy = s->walk.strategy;
    const velu8_branch *branch = velu8_walk_branch(&s->walk);
    uint32_t workers = strategy->shape->workers;
    if (!branch || !top_is_current(&s->walk))
        return false;
    if (strategy->costs->ways > 1 || s->ready_count < workers)
        return true;
    uint32_t task =
        s->labels.origin[branch->row] + branch->curve + 1 + s->multiplied - branch->times;
    return s->labels.label[task] >= label_of(s, s->ready[workers - 1]);
}

/* Beside a multiplication, as many points as take no longer.  Otherwise the largest power of two
 * that every worker can have. */
static uint32_t group_size(const scheduler *s, bool multiplying)
{
    const velu8_costs *costs = s->walk.strategy->costs;
    uint64_t multiplication = (uint64_t)s->walk.strategy->mean.multiply + costs->multiply_setup;
    uint32_t size = 1;
    if (multiplying)
        while (size < costs->ways && s->walk.strategy->mean.evaluate[size + 1] <= multiplication)
            size++;
    else
        while (2 * size <= costs->ways &&
               2 * size * s->walk.strategy->shape->workers <= s->ready_count)
            size *= 2;
    return size;
}

static void evaluate_ready(scheduler *s, uint32_t size)
{
    velu8_walk *walk = &s->walk;
    uint32_t all = (1u << walk->strategy->shape->workers) - 1;
    for (uint32_t i = 0; i < s->ready_count && s->busy != all; i++) {
        velu8_live *group[VELU8_MAX_WAYS] = {&walk->stack[s->ready[i]]};
        if (group[0]->round == walk->round)
            continue;
        uint32_t count = 1;
        for (uint32_t j = i + 1; j < s->ready_count && count < size; j++) {
            velu8_live *row = &walk->stack[s->ready[j]];
            if (row->round < walk->round && row->curve == group[0]->curve)
                group[count++] = row;
        }
        uint32_t worker = group[0]->worker;
        if (s->busy >> worker & 1)
            worker = (uint32_t)__builtin_ctz(~s->busy);
        s->busy |= 1u << worker;
        velu8_walk_evaluate(walk, worker, group, count);
    }
}

static void schedule_round(scheduler *s)
{
    velu8_walk *walk = &s->walk;
    sort_ready(s);
    bool multiplying = takes_multiplication(s);
    s->busy = multiplying;
    if (multiplying) {
        uint32_t branch = walk->next_branch;
        velu8_walk_multiply(walk, s->multiplied, 1);
        s->multiplied = walk->next_branch == branch ? s->multiplied + 1 : 0;
    }
    uint32_t limit = velu8_walk_oldest(walk) + walk->window;
    evaluate_ready(s, group_size(s, multiplying));
    if (top_is_current(walk) && !velu8_walk_branch(walk) && walk->newest < limit)
        velu8_walk_generate(walk);
}

void velu8_draft_pcs(velu8_draft *draft, bool coffman_graham)
{
    scheduler s = {0};
    if (velu8_labels_make(&s.labels, draft->strategy, coffman_graham)) {
        velu8_walk_start(&s.walk, draft);
        while (velu8_walk_oldest(&s.walk) < draft->strategy->length) {
            velu8_walk_next_round(&s.walk);
            schedule_round(&s);
        }
        velu8_draft_merge(draft);
    } else {
        draft->failed = true;
    }
    velu8_labels_free(&s.labels);
}
