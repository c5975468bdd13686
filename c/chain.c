#include "chain.h"
#include "encode.h"
#include "repack.h"
#include "velu.h"

#include <string.h>

/* In elements.  A stage is a curve, then a map. */
enum { POINT = 2, CURVE = 2, MAP = 3, BASIS = 3 * POINT };

/* ---- Memory: the slots, the stages, two stages for isogenies whose kernel holds (0, 0), and each
 * worker's scratch for Velu's formulas. */

static size_t slot_count(const velu8_plan *plan, const velu8_route *route)
{
    return route->schedule.ops ? route->schedule.slots : plan->block + 1;
}

static size_t stage_count(const velu8_route *route)
{
    return route->schedule.ops ? route->schedule.stages : 2;
}

static size_t bytes_of(const velu8_route *route, size_t elements)
{
    return velu8_round_up(elements * route->table->size);
}

static size_t stage_bytes(const velu8_plan *plan, const velu8_route *route)
{
    return bytes_of(route, CURVE + (velu8_streams(plan->ell) ? VELU8_VELU_MAP : MAP));
}

static size_t scratch_bytes(const velu8_plan *plan, const velu8_route *route)
{
    return velu8_streams(plan->ell) && route->schedule.ops ? velu8_velu_scratch(plan, route) : 0;
}

size_t velu8_chain_memory(const velu8_plan *plan, const velu8_route *route)
{
    return slot_count(plan, route) * bytes_of(route, POINT) +
           (stage_count(route) + 2) * stage_bytes(plan, route) +
           route->schedule.shape.workers * scratch_bytes(plan, route);
}

void *velu8_chain_slot(const velu8_chain *chain, size_t slot)
{
    return chain->memory + slot * bytes_of(chain->route, POINT);
}

static char *curve_of(const velu8_chain *chain, size_t stage)
{
    char *stages = velu8_chain_slot(chain, slot_count(chain->plan, chain->route));
    return stages + stage * stage_bytes(chain->plan, chain->route);
}

static char *map_of(const velu8_chain *chain, size_t stage)
{
    return velu8_element(chain->route->table, curve_of(chain, stage), CURVE);
}

static size_t origin_stage(const velu8_chain *chain, bool head)
{
    return stage_count(chain->route) + head;
}

static char *scratch_of(const velu8_chain *chain, uint32_t worker)
{
    return curve_of(chain, stage_count(chain->route) + 2) +
           worker * scratch_bytes(chain->plan, chain->route);
}

void *velu8_chain_domain(const velu8_chain *chain)
{
    return curve_of(chain, 0);
}

const void *velu8_chain_codomain(const velu8_chain *chain)
{
    const velu8_schedule *schedule = &chain->route->schedule;
    return curve_of(chain, schedule->ops ? schedule->last_stage : chain->plan->e);
}

/* ---- Operations */

static void multiply_by_ell(const velu8_table *table, uint32_t ell, void *r, const void *p,
                            const void *curve)
{
    if (velu8_streams(ell)) {
        const velu8_degrees degrees = velu8_equal_degrees(ell);
        table->ladder(r, p, degrees.bytes, degrees.bits, curve);
    } else {
        (ell == 2 ? table->xdbl : table->xtpl)(r, p, curve);
    }
}

void velu8_multiply(const velu8_table *table, uint32_t ell, void *r, const void *p, uint32_t times,
                    const void *curve)
{
    for (uint32_t k = ell == 2 ? 2 * times : times; k > 0; k--, p = r)
        multiply_by_ell(table, ell, r, p, curve);
}

static unsigned is_infinity(const velu8_table *table, const void *p)
{
    return table->is_zero(velu8_element(table, p, 1));
}

/* The whole kernel has order ell^e just if this multiple of it has order ell. */
static void check_order(velu8_chain *chain, const void *leaf, const void *curve)
{
    const velu8_table *table = chain->route->table;
    VELU8_ELEMENTS(multiple, table, POINT);
    multiply_by_ell(table, chain->plan->ell, multiple, leaf, curve);
    chain->wrong_order =
        (is_infinity(table, leaf) | ~is_infinity(table, multiple)) & velu8_all_items(table);
}

/* The items whose point of order 2 is (0, 0) take the curve that the origin's stage holds. */
static void settle_origin(velu8_chain *chain, bool head, const void *order2, size_t next)
{
    const velu8_table *table = chain->route->table;
    chain->at_origin[head] = table->is_zero(order2);
    velu8_select_pair(table, curve_of(chain, next), curve_of(chain, origin_stage(chain, head)),
                      chain->at_origin[head]);
}

static void ladder(const velu8_chain *chain, const velu8_op *op)
{
    const velu8_table *table = chain->route->table;
    VELU8_ELEMENTS(basis, table, BASIS);
    memcpy(basis, chain->basis, sizeof basis);
    if (op->times)
        velu8_basis_shortcut(chain->plan, basis, chain->scalars, curve_of(chain, 0));
    else if (chain->own_basis)
        velu8_basis_ladder(chain->plan, table, basis, chain->scalars);
    else
        table->ladder3(basis, chain->scalars, chain->plan->scalar_bits, curve_of(chain, 0));
    memcpy(velu8_chain_slot(chain, op->to[0]), basis, (size_t)POINT * table->size);
}

static void generate_head(velu8_chain *chain, const velu8_op *op)
{
    const velu8_table *table = chain->route->table;
    const void *order8 = velu8_chain_slot(chain, op->from[0]), *curve = curve_of(chain, op->stage);
    VELU8_ELEMENTS(order4, table, POINT);
    VELU8_ELEMENTS(order2, table, POINT);
    table->xdbl(order4, order8, curve);
    table->xdbl(order2, order4, curve);
    table->isog2(curve_of(chain, op->next), map_of(chain, op->next), order2);
    if (chain->trusted)
        return;
    const size_t origin = origin_stage(chain, true);
    check_order(chain, order2, curve);
    table->origin2(curve_of(chain, origin), map_of(chain, origin), order8, order4, curve);
    settle_origin(chain, true, order2, op->next);
}

static void generate(velu8_chain *chain, const velu8_op *op)
{
    const velu8_table *table = chain->route->table;
    const void *leaf = velu8_chain_slot(chain, op->from[0]), *curve = curve_of(chain, op->stage);
    const bool four = chain->plan->ell == 2;
    (four ? table->isog4 : table->isog3)(curve_of(chain, op->next), map_of(chain, op->next), leaf);
    if (chain->trusted || op->step > 0)
        return;
    if (!four) {
        check_order(chain, leaf, curve);
        return;
    }
    VELU8_ELEMENTS(order2, table, POINT);
    table->xdbl(order2, leaf, curve);
    if (!chain->route->schedule.shape.head)
        check_order(chain, order2, curve);
    const size_t origin = origin_stage(chain, false);
    table->origin4(curve_of(chain, origin), map_of(chain, origin), leaf, curve);
    settle_origin(chain, false, order2, op->next);
}

typedef void evaluation(void *r, const void *p, const void *map);

/* A narrow table's map is already valid in a wider narrow one, but not in the wide one. */
static void push(const velu8_chain *chain, const velu8_table *there, evaluation *kernel, void *r,
                 const void *p, size_t stage)
{
    const velu8_table *table = chain->route->table;
    if (there->narrow == table->narrow) {
        kernel(r, p, map_of(chain, stage));
        return;
    }
    VELU8_ELEMENTS(map, there, MAP);
    velu8_pack(there, map, 0, table, map_of(chain, stage), MAP);
    kernel(r, p, map);
}

static void evaluate_on(const velu8_chain *chain, const velu8_table *there, void *r, const void *p,
                        const velu8_op *op)
{
    const bool head = op->step == VELU8_HEAD_STEP, even = chain->plan->ell == 2;
    evaluation *kernel = head ? there->eval2 : even ? there->eval4 : there->eval3;
    if (chain->trusted || !even || (!head && op->step > 0)) {
        push(chain, there, kernel, r, p, op->stage);
        return;
    }
    VELU8_ELEMENTS(other, there, POINT);
    push(chain, there, head ? there->eval_origin2 : there->eval_origin4, other, p,
         origin_stage(chain, head));
    push(chain, there, kernel, r, p, op->stage);
    velu8_select_pair(there, r, other,
                      velu8_pack_mask(there, chain->route->table, chain->at_origin[head]));
}

/* From the slots of an evaluation to one point of its table, and back. */
static void gather(const velu8_chain *chain, void *points, const velu8_op *op)
{
    const velu8_table *table = chain->route->table, *there = chain->route->evaluators[op->count];
    if (there == table)
        memcpy(points, velu8_chain_slot(chain, op->from[0]), (size_t)POINT * table->size);
    else
        for (unsigned k = 0; k < op->count; k++)
            velu8_pack(there, points, k, table, velu8_chain_slot(chain, op->from[k]), POINT);
}

static void scatter(const velu8_chain *chain, const void *points, const velu8_op *op)
{
    const velu8_table *table = chain->route->table, *there = chain->route->evaluators[op->count];
    if (there == table)
        memcpy(velu8_chain_slot(chain, op->to[0]), points, (size_t)POINT * table->size);
    else
        for (unsigned k = 0; k < op->count; k++)
            velu8_unpack(table, velu8_chain_slot(chain, op->to[k]), there, points, k, POINT);
}

static void evaluate(const velu8_chain *chain, const velu8_op *op)
{
    const velu8_table *table = chain->route->table, *there = chain->route->evaluators[op->count];
    if (there == table) {
        evaluate_on(chain, table, velu8_chain_slot(chain, op->to[0]),
                    velu8_chain_slot(chain, op->from[0]), op);
        return;
    }
    VELU8_ELEMENTS(points, there, POINT);
    gather(chain, points, op);
    evaluate_on(chain, there, points, points, op);
    scatter(chain, points, op);
}

static void execute(velu8_chain *chain, const velu8_op *op)
{
    switch ((velu8_op_kind)op->kind) {
    case VELU8_OP_LADDER:
        ladder(chain, op);
        break;
    case VELU8_OP_MULTIPLY:
        velu8_multiply(chain->route->table, chain->plan->ell, velu8_chain_slot(chain, op->to[0]),
                       velu8_chain_slot(chain, op->from[0]), op->times, curve_of(chain, op->stage));
        break;
    case VELU8_OP_HEAD:
        generate_head(chain, op);
        break;
    case VELU8_OP_GENERATE:
        generate(chain, op);
        break;
    case VELU8_OP_EVALUATE:
        evaluate(chain, op);
        break;
    case VELU8_OP_BARRIER:
        break;
    }
}

/* One pass over a kernel's multiples serves an op and the evaluations of the same isogeny that
 * follow it, as far as the scratch has room.  Returns the number of ops that are done. */
static uint32_t stream(velu8_chain *chain, uint32_t worker, const velu8_op *first,
                       const velu8_op *end, const velu8_team *team)
{
    const bool generates = first->kind == VELU8_OP_GENERATE, leads = team->index == 0;
    const size_t stage = generates ? first->next : first->stage;
    velu8_velu pass;
    velu8_velu_begin(&pass, chain->plan, chain->route, map_of(chain, stage),
                     scratch_of(chain, worker));
    if (generates) {
        const void *leaf = velu8_chain_slot(chain, first->from[0]);
        if (leads && !chain->trusted && first->step == 0)
            check_order(chain, leaf, curve_of(chain, first->stage));
        velu8_velu_generate(&pass, curve_of(chain, stage), leaf, curve_of(chain, first->stage));
    }

    const velu8_op *const pushes = first + generates, *op = pushes;
    for (; op < end && op->kind == VELU8_OP_EVALUATE && op->step == first->step; op++) {
        void *point = velu8_velu_add(&pass, chain->route->evaluators[op->count]);
        if (!point)
            break;
        if (leads)
            gather(chain, point, op);
    }
    velu8_velu_run(&pass, team);
    for (const velu8_op *done = pushes; leads && done < op; done++)
        scatter(chain, velu8_velu_point(&pass, (size_t)(done - pushes)), done);
    return (uint32_t)(op - first);
}

/* Runs a worker's ops from `next` up to a barrier or their end, and returns where it stopped.  The
 * rest of the team joins its first thread for each pass. */
static uint32_t run_round(velu8_chain *chain, uint32_t worker, uint32_t next,
                          const velu8_team *team)
{
    const velu8_op *ops = chain->route->schedule.ops;
    const uint32_t end = chain->route->schedule.first[worker + 1];
    while (next < end && ops[next].kind != VELU8_OP_BARRIER)
        if (velu8_streams(chain->plan->ell) &&
            (ops[next].kind == VELU8_OP_GENERATE || ops[next].kind == VELU8_OP_EVALUATE))
            next += stream(chain, worker, ops + next, ops + end, team);
        else if (team->index == 0)
            execute(chain, &ops[next++]);
        else
            next++;
    return next;
}

/* Degree 1 or 2, which has no strategy.  The codomain goes to stage e. */
static void run_without_steps(velu8_chain *chain)
{
    const velu8_table *table = chain->route->table;
    const void *kernel = velu8_chain_slot(chain, chain->plan->block), *curve = curve_of(chain, 0);
    if (chain->plan->e == 0) {
        chain->wrong_order = ~is_infinity(table, kernel) & velu8_all_items(table);
        return;
    }
    const size_t origin = origin_stage(chain, true);
    check_order(chain, kernel, curve);
    table->isog2(curve_of(chain, 1), map_of(chain, 1), kernel);
    table->origin2_only(curve_of(chain, origin), map_of(chain, origin), curve);
    settle_origin(chain, true, kernel, 1);
    const velu8_op op = {.step = VELU8_HEAD_STEP, .stage = 1};
    for (size_t k = 0; k < chain->plan->block; k++)
        evaluate_on(chain, table, velu8_chain_slot(chain, k), velu8_chain_slot(chain, k), &op);
}

void velu8_chain_run(velu8_chain *chain, const velu8_team *team)
{
    const velu8_schedule *schedule = &chain->route->schedule;
    if (!schedule->ops) {
        run_without_steps(chain);
        return;
    }

    if (chain->route->grid.babies) {
        run_round(chain, 0, 0, team);
        if (team->size > 1)
            team->barrier(team);
        return;
    }

    /* Round by round, a thread runs the share of each worker that falls to it. */
    const uint32_t workers = schedule->shape.workers;
    uint32_t next[VELU8_MAX_WORKERS];
    memcpy(next, schedule->first, sizeof next);
    for (bool more = true; more;) {
        for (uint32_t worker = team->index; worker < workers; worker += team->size) {
            next[worker] = run_round(chain, worker, next[worker], &(velu8_team){.size = 1});
            more = next[worker]++ < schedule->first[worker + 1];
        }
        if (team->size > 1)
            team->barrier(team);
    }
}
