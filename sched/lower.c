/* From a draft to a schedule.  A row or a curve keeps one slot for life. */
#include <stdlib.h>

#include "draft.h"

/* A row or a curve. */
typedef struct value {
    size_t last_op;
    uint32_t round; /* of the latest use */
    uint16_t users; /* a bit for each worker that used it in that round */
    uint16_t slot;
} value;

/* The point slots, or the curve slots. */
typedef struct store {
    value *values;
    uint32_t *dead, dead_count; /* values whose slots are free, the latest last */
    uint32_t slots;
} store;

typedef struct lowering {
    const velu8_strategy *strategy;
    store points, curves;
    size_t op;
    uint32_t round;
    uint16_t worker; /* as a bit */
} lowering;

static uint16_t use(const lowering *state, store *from, uint32_t name)
{
    value *v = &from->values[name];
    v->users = (v->round == state->round ? v->users : 0) | state->worker;
    v->round = state->round;
    if (v->last_op == state->op)
        from->dead[from->dead_count++] = name;
    return v->slot;
}

/* Takes the slot that was freed last, and so is still in the cache, unless another worker may
 * still be using it. */
static void allocate(const lowering *state, store *from, uint32_t name)
{
    for (uint32_t i = from->dead_count; i-- > 0;) {
        const value *old = &from->values[from->dead[i]];
        if (old->round < state->round || old->users == state->worker) {
            from->values[name].slot = old->slot;
            from->dead[i] = from->dead[--from->dead_count];
            return;
        }
    }
    from->values[name].slot = (uint16_t)from->slots++;
}

static velu8_op lower_op(lowering *state, const velu8_draft_op *op)
{
    velu8_op lowered = {.kind = op->kind, .count = op->count, .step = op->step, .times = op->times};
    bool starts_row = op->kind == VELU8_OP_MULTIPLY ? op->parent != op->row[0]
                                                    : op->kind == VELU8_OP_LADDER && op->times;
    if (starts_row)
        allocate(state, &state->points, op->row[0]);
    if (op->kind == VELU8_OP_GENERATE) {
        allocate(state, &state->curves, op->curve + 1u);
        lowered.codomain = use(state, &state->curves, op->curve + 1u);
    }
    lowered.curve = use(state, &state->curves, velu8_curve_read_by(op));
    for (uint32_t k = 0; k < op->count; k++)
        lowered.points[k] = use(state, &state->points, op->row[k]);
    if (op->kind == VELU8_OP_MULTIPLY)
        lowered.source = use(state, &state->points, op->parent);
    return lowered;
}

/* Finds where each value dies, gives the inputs their slots, and returns the number of ops. */
static size_t survey(lowering *state, const velu8_draft *draft, velu8_schedule *schedule)
{
    const velu8_strategy *strategy = draft->strategy;
    uint32_t workers = strategy->shape->workers, points = strategy->shape->points, barriers = 0;
    value *rows = state->points.values, *curves = state->curves.values;
    for (uint32_t row = 0; row < strategy->rows; row++)
        rows[row].last_op = SIZE_MAX;
    for (size_t i = 0; i < draft->count; i++) {
        const velu8_draft_op *op = &draft->ops[i];
        if (op->kind == VELU8_OP_BARRIER) {
            barriers++;
            continue;
        }
        schedule->first[op->worker + 1]++;
        curves[velu8_curve_read_by(op)].last_op = i;
        if (op->kind == VELU8_OP_GENERATE)
            rows[op->row[0]].last_op = i;
    }
    curves[strategy->length].last_op = SIZE_MAX;
    for (uint32_t k = 0; k < points; k++)
        rows[strategy->length + k].slot = (uint16_t)k;
    rows[strategy->length - 1].slot = (uint16_t)points;
    state->points.slots = points + 1;
    state->curves.slots = 1;
    for (uint32_t w = 0; w < VELU8_MAX_WORKERS; w++)
        schedule->first[w + 1] += schedule->first[w] + (w < workers ? barriers : 0);
    return schedule->first[VELU8_MAX_WORKERS];
}

static void emit(lowering *state, const velu8_draft *draft, velu8_schedule *schedule)
{
    uint32_t next[VELU8_MAX_WORKERS];
    for (uint32_t w = 0; w < VELU8_MAX_WORKERS; w++)
        next[w] = schedule->first[w];
    for (state->op = 0; state->op < draft->count; state->op++) {
        const velu8_draft_op *op = &draft->ops[state->op];
        if (op->kind == VELU8_OP_BARRIER) {
            for (uint32_t w = 0; w < schedule->shape.workers; w++)
                schedule->ops[next[w]++] = (velu8_op){.kind = VELU8_OP_BARRIER};
            state->round++;
        } else {
            state->worker = (uint16_t)(1u << op->worker);
            schedule->ops[next[op->worker]++] = lower_op(state, op);
        }
    }
    schedule->point_slots = state->points.slots;
    schedule->curve_slots = state->curves.slots;
    schedule->codomain = state->curves.values[draft->strategy->length].slot;
}

bool velu8_draft_lower(velu8_draft *draft, velu8_schedule *schedule)
{
    const velu8_strategy *strategy = draft->strategy;
    *schedule = (velu8_schedule){.shape = *strategy->shape};
    for (uint32_t n = 1; n <= VELU8_MAX_WORKERS; n++)
        schedule->cost[n] =
            n <= strategy->shape->workers ? velu8_draft_cost(draft, n) : schedule->cost[n - 1];

    size_t names = (size_t)strategy->rows + strategy->length + 1;
    value *values = calloc(names, sizeof *values);
    uint32_t *dead = calloc(names, sizeof *dead);
    if (values && dead && !draft->failed) {
        lowering state = {
            .strategy = strategy,
            .points = {.values = values, .dead = dead},
            .curves = {.values = values + strategy->rows, .dead = dead + strategy->rows}};
        schedule->ops = malloc(survey(&state, draft, schedule) * sizeof *schedule->ops);
        if (schedule->ops)
            emit(&state, draft, schedule);
    }
    free(values);
    free(dead);
    return schedule->ops != NULL;
}
