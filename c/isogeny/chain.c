#include "chain.h"

/* ---- Memory.  No two slots share a cache line. */

static size_t point_bytes(const velu8_chain *chain)
{
    return velu8_round_up(chain->point_elements * chain->table->size);
}

static size_t curve_bytes(const velu8_chain *chain)
{
    return velu8_round_up((chain->curve_elements + chain->map_elements) * chain->table->size);
}

void velu8_chain_lay_out(velu8_chain_state *state, velu8_arena *arena)
{
    const velu8_chain *chain = state->chain;
    state->points = velu8_take(arena, chain->schedule.point_slots, point_bytes(chain));
    state->curves = velu8_take(arena, chain->schedule.curve_slots, curve_bytes(chain));
    state->scratch = velu8_take(arena, chain->schedule.shape.workers, chain->scratch_bytes);
}

void *velu8_point_slot(const velu8_chain_state *state, size_t slot)
{
    return state->points + slot * point_bytes(state->chain);
}

void *velu8_curve_slot(const velu8_chain_state *state, size_t slot)
{
    return state->curves + slot * curve_bytes(state->chain);
}

/* ---- Operations */

const velu8_step *velu8_chain_step(const velu8_chain *chain, uint32_t index)
{
    const velu8_step *step = chain->steps + chain->step_count - 1;
    while (step->first > index)
        step--;
    return step;
}

void velu8_chain_multiply(const velu8_chain *chain, void *r, const void *p, uint32_t step,
                          uint32_t times, const void *curve)
{
    const velu8_step *by = velu8_chain_step(chain, step);
    for (; times > 0; times--, step--, p = r) {
        by -= by->first > step;
        by->type->multiply(by, chain->table, r, p, curve);
    }
}

/* Moves the points of an evaluation from their slots to one point of a wider table, or back. */
static void move_points(const velu8_chain_state *state, const velu8_pass *pass, size_t k,
                        const velu8_op *op, bool back)
{
    const velu8_chain *chain = state->chain;
    if (pass->tables[k] == chain->table)
        return;
    void *slots[VELU8_MAX_WAYS];
    for (size_t n = 0; n < op->count; n++)
        slots[n] = velu8_point_slot(state, op->points[n]);
    if (back)
        velu8_unpack(chain->table, slots, op->count, pass->tables[k], pass->points[k],
                     chain->point_elements);
    else
        velu8_pack(pass->tables[k], pass->points[k], chain->table, (const void *const *)slots,
                   op->count, chain->point_elements);
}

/* One pass serves an op and the evaluations of the same step that follow it, as far as it has room.
 * Returns the op after the last of them. */
static const velu8_op *run_pass(velu8_chain_state *state, uint32_t worker, const velu8_op *first,
                                const velu8_op *end, const velu8_team *team)
{
    const velu8_chain *chain = state->chain;
    const bool generates = first->kind == VELU8_OP_GENERATE, leads = team->index == 0;
    const velu8_step *step = velu8_chain_step(chain, first->step);
    void *image_curve = velu8_curve_slot(state, generates ? first->codomain : first->curve);
    void *points[VELU8_PASS_POINTS];
    const velu8_table *tables[VELU8_PASS_POINTS];
    velu8_pass pass = {
        .chain = chain,
        .step = step,
        .team = team,
        .scratch = {state->scratch + worker * chain->scratch_bytes, .size = chain->scratch_bytes},
        .trusted = state->trusted,
        .failed = leads && generates ? state->failed : 0,
        .notes = state->notes,
        .map = velu8_skip(chain->table, image_curve, chain->curve_elements),
        .codomain = generates ? image_curve : NULL,
        .kernel = velu8_point_slot(state, first->points[0]),
        .domain = velu8_curve_slot(state, first->curve),
        .points = points,
        .tables = tables};

    const velu8_op *const evaluations = first + generates, *op = evaluations;
    const bool packs = !step->type->shared;
    for (; op < end && op->kind == VELU8_OP_EVALUATE && op->step == first->step; op++) {
        const size_t count = packs ? 1 : op->count;
        if (pass.count + count > step->pass_points)
            break;
        const velu8_table *table = packs ? step->evaluators[op->count] : chain->table;
        for (size_t k = 0; k < count; k++) {
            tables[pass.count] = table;
            points[pass.count++] = table == chain->table
                                       ? velu8_point_slot(state, op->points[k])
                                       : TAKE(table, &pass.scratch, fe, chain->point_elements);
        }
    }

    for (size_t k = 0; leads && k < pass.count; k++)
        move_points(state, &pass, k, evaluations + k, false);
    if (leads && generates)
        state->failed |= step->type->codomain(&pass);
    if (leads || step->type->shared)
        step->type->evaluate(&pass);
    for (size_t k = 0; leads && k < pass.count; k++)
        move_points(state, &pass, k, evaluations + k, true);
    return op;
}

/* Runs a worker's ops from `op` up to a barrier or their end, and returns where it stopped.  The
 * rest of the team joins its first thread for each shared step. */
static const velu8_op *run_round(velu8_chain_state *state, uint32_t worker, const velu8_op *op,
                                 const velu8_team *team)
{
    const velu8_schedule *schedule = &state->chain->schedule;
    const velu8_op *end = schedule->ops + schedule->first[worker + 1];
    while (op < end && op->kind != VELU8_OP_BARRIER) {
        if (op->kind == VELU8_OP_GENERATE || op->kind == VELU8_OP_EVALUATE) {
            op = run_pass(state, worker, op, end, team);
            continue;
        }
        void *result = velu8_point_slot(state, op->points[0]);
        if (team->index == 0 && op->kind == VELU8_OP_LADDER)
            state->ladder(state->context, result, op->times);
        else if (team->index == 0)
            velu8_chain_multiply(state->chain, result, velu8_point_slot(state, op->source),
                                 op->step, op->times, velu8_curve_slot(state, op->curve));
        op++;
    }
    return op;
}

void velu8_chain_run(velu8_chain_state *state, const velu8_team *team)
{
    const velu8_schedule *schedule = &state->chain->schedule;
    if (state->chain->shares_steps) {
        run_round(state, 0, schedule->ops, team);
        velu8_barrier(team);
        return;
    }

    /* Round by round, a thread runs the share of each worker that falls to it. */
    uint32_t next[VELU8_MAX_WORKERS];
    memcpy(next, schedule->first, sizeof next);
    for (bool more = true; more; velu8_barrier(team)) {
        for (uint32_t worker = team->index; worker < schedule->shape.workers;
             worker += team->size) {
            const velu8_op *stop =
                run_round(state, worker, schedule->ops + next[worker], &(velu8_team){.size = 1});
            next[worker] = (uint32_t)(stop - schedule->ops);
            more = next[worker]++ < schedule->first[worker + 1];
        }
    }
}
