/* From a draft to a schedule.  A line keeps one slot for life, and a curve one stage. */
#include <stdlib.h>

#include "draft.h"

/* A line or a curve. */
typedef struct value {
    size_t last_job;
    uint32_t round; /* of the latest use */
    uint16_t users; /* a bit for each worker that used it in that round */
    uint16_t place; /* its slot or stage */
} value;

/* The slots, or the stages. */
typedef struct store {
    value *values;
    uint32_t *dead, dead_count; /* values whose places are free, the latest last */
    uint32_t places;
} store;

typedef struct lowering {
    const velu8_chain *chain;
    store slots, stages;
    size_t job;
    uint32_t round;
    uint16_t worker; /* as a bit */
} lowering;

static uint16_t use(const lowering *state, store *from, uint32_t name)
{
    value *v = &from->values[name];
    v->users = (v->round == state->round ? v->users : 0) | state->worker;
    v->round = state->round;
    if (v->last_job == state->job)
        from->dead[from->dead_count++] = name;
    return v->place;
}

/* Takes the place that was freed last, and so is still in the cache, unless another worker may
 * still be using it. */
static void place(const lowering *state, store *from, uint32_t name)
{
    for (uint32_t i = from->dead_count; i-- > 0;) {
        const value *old = &from->values[from->dead[i]];
        if (old->round < state->round || old->users == state->worker) {
            from->values[name].place = old->place;
            from->dead[i] = from->dead[--from->dead_count];
            return;
        }
    }
    from->values[name].place = (uint16_t)from->places++;
}

static velu8_op lower_job(lowering *state, const velu8_job *job)
{
    const velu8_chain *chain = state->chain;
    velu8_op op = {.kind = job->kind, .count = job->count, .times = job->times};
    bool born = job->kind == VELU8_OP_MULTIPLY ? job->parent != job->line[0]
                                               : job->kind == VELU8_OP_LADDER && job->times;
    if (born)
        place(state, &state->slots, job->line[0]);
    if (velu8_job_generates(job)) {
        place(state, &state->stages, job->curve + 1u);
        op.next = use(state, &state->stages, job->curve + 1u);
    }
    op.stage = use(state, &state->stages, velu8_job_reads_curve(job));
    for (uint32_t k = 0; k < job->count; k++)
        op.from[k] = op.to[k] = use(state, &state->slots, job->line[k]);
    if (job->kind == VELU8_OP_MULTIPLY)
        op.from[0] = use(state, &state->slots, job->parent);
    op.step = job->curve;
    if (chain->shape->head)
        op.step = job->curve ? job->curve - 1u : VELU8_HEAD_STEP;
    return op;
}

/* Finds where each value dies, places the inputs, and returns the number of ops. */
static size_t survey(lowering *state, const velu8_draft *draft, velu8_schedule *schedule)
{
    const velu8_chain *chain = draft->chain;
    uint32_t workers = chain->shape->workers, points = chain->shape->points, barriers = 0;
    value *lines = state->slots.values, *curves = state->stages.values;
    for (uint32_t line = 0; line < chain->lines; line++)
        lines[line].last_job = SIZE_MAX;
    for (size_t i = 0; i < draft->count; i++) {
        const velu8_job *job = &draft->jobs[i];
        if (job->kind == VELU8_OP_BARRIER) {
            barriers++;
            continue;
        }
        schedule->first[job->worker + 1]++;
        curves[velu8_job_reads_curve(job)].last_job = i;
        if (velu8_job_generates(job))
            lines[job->line[0]].last_job = i;
    }
    curves[chain->length].last_job = SIZE_MAX;
    for (uint32_t k = 0; k < points; k++)
        lines[chain->length + k].place = (uint16_t)k;
    lines[chain->length - 1].place = (uint16_t)points;
    state->slots.places = points + 1;
    state->stages.places = 1;
    for (uint32_t w = 0; w < VELU8_MAX_WORKERS; w++)
        schedule->first[w + 1] += schedule->first[w] + (w < workers ? barriers : 0);
    return schedule->first[VELU8_MAX_WORKERS];
}

static void emit(lowering *state, const velu8_draft *draft, velu8_schedule *schedule)
{
    uint32_t next[VELU8_MAX_WORKERS];
    for (uint32_t w = 0; w < VELU8_MAX_WORKERS; w++)
        next[w] = schedule->first[w];
    for (state->job = 0; state->job < draft->count; state->job++) {
        const velu8_job *job = &draft->jobs[state->job];
        if (job->kind == VELU8_OP_BARRIER) {
            for (uint32_t w = 0; w < schedule->shape.workers; w++)
                schedule->ops[next[w]++] = (velu8_op){.kind = VELU8_OP_BARRIER};
            state->round++;
        } else {
            state->worker = (uint16_t)(1u << job->worker);
            schedule->ops[next[job->worker]++] = lower_job(state, job);
        }
    }
    schedule->slots = state->slots.places;
    schedule->stages = state->stages.places;
    schedule->last_stage = state->stages.values[draft->chain->length].place;
}

bool velu8_draft_lower(velu8_draft *draft, velu8_schedule *schedule)
{
    const velu8_chain *chain = draft->chain;
    *schedule = (velu8_schedule){.shape = *chain->shape};
    for (uint32_t n = 1; n <= VELU8_MAX_WORKERS; n++)
        schedule->cost[n] =
            n <= chain->shape->workers ? velu8_draft_cost(draft, n) : schedule->cost[n - 1];

    size_t names = (size_t)chain->lines + chain->length + 1;
    value *values = calloc(names, sizeof *values);
    uint32_t *dead = calloc(names, sizeof *dead);
    if (values && dead && !draft->failed) {
        lowering state = {.chain = chain,
                          .slots = {.values = values, .dead = dead},
                          .stages = {.values = values + chain->lines, .dead = dead + chain->lines}};
        schedule->ops = malloc(survey(&state, draft, schedule) * sizeof *schedule->ops);
        if (schedule->ops)
            emit(&state, draft, schedule);
    }
    free(values);
    free(dead);
    return schedule->ops != NULL;
}
