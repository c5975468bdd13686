#include "checker.h"

#include <stdlib.h>

enum { KERNEL = -1 };

/* A point slot holds the image on `curve` of the kernel or of pushed point `origin`, times the
 * degrees of the last `times` steps.  A curve slot holds the curve after `curve` steps. */
typedef struct cell {
    bool defined;
    int origin;
    uint32_t curve, times;
    uint32_t round, readers, writers; /* a bit for each worker, within that round */
    uint32_t cached;                  /* a bit for each thread */
} cell;

typedef struct machine {
    const velu8_schedule *schedule;
    const velu8_costs *costs;
    cell *points, *curves;
    uint32_t round, worker, thread;
    uint32_t second_ladder; /* its `times`, once seen */
    uint64_t clock[VELU8_MAX_WORKERS];
    fault found;
    cell nowhere;
} machine;

static void require(machine *m, bool fact, fault otherwise)
{
    if (!fact && m->found == FAULT_NONE)
        m->found = otherwise;
}

static cell *point_slot(machine *m, uint32_t index)
{
    require(m, index < m->schedule->point_slots, FAULT_MALFORMED);
    return m->found ? &m->nowhere : &m->points[index];
}

static cell *curve_slot(machine *m, uint32_t index)
{
    require(m, index < m->schedule->curve_slots, FAULT_MALFORMED);
    return m->found ? &m->nowhere : &m->curves[index];
}

static void note_access(machine *m, cell *c, bool writes)
{
    uint32_t self = 1u << m->worker;
    if (c->round != m->round)
        c->readers = c->writers = 0;
    c->round = m->round;
    require(m, !((c->writers | (writes ? c->readers : 0)) & ~self), FAULT_RACE);
    *(writes ? &c->writers : &c->readers) |= self;
}

static cell load(machine *m, cell *c)
{
    note_access(m, c, false);
    require(m, c->defined, FAULT_UNDEFINED);
    if (!(c->cached >> m->thread & 1))
        m->clock[m->thread] += m->costs->transfer;
    c->cached |= 1u << m->thread;
    return *c;
}

static void store(machine *m, cell *c, int origin, uint32_t curve, uint32_t times)
{
    note_access(m, c, true);
    c->defined = true;
    c->origin = origin;
    c->curve = curve;
    c->times = times;
    c->cached = 1u << m->thread;
}

static const velu8_step_costs *costs_of(const machine *m, uint32_t step)
{
    uint32_t entry = m->costs->entries - 1;
    while (m->costs->steps[entry].first > step)
        entry--;
    return &m->costs->steps[entry];
}

static uint64_t ladder(machine *m, const velu8_op *op)
{
    const velu8_shape *shape = &m->schedule->shape;
    require(m, shape->source != VELU8_KERNEL_GIVEN && op->times < shape->steps - shape->has_initial,
            FAULT_LADDER);
    if (op->times) {
        require(m, shape->source == VELU8_KERNEL_FIXED && !m->second_ladder, FAULT_LADDER);
        m->second_ladder = op->times;
    }
    require(m, op->step + 1u == shape->steps, FAULT_STEP);
    require(m, load(m, curve_slot(m, 0)).curve == 0, FAULT_CURVE);
    store(m, point_slot(m, op->points[0]), KERNEL, 0, op->times);
    return (uint64_t)(shape->steps - shape->has_initial - op->times) * m->costs->ladder;
}

static uint64_t multiply(machine *m, const velu8_op *op)
{
    require(m, op->times > 0 && op->times <= op->step, FAULT_MALFORMED);
    cell point = load(m, point_slot(m, op->source));
    require(m, load(m, curve_slot(m, op->curve)).curve == point.curve, FAULT_CURVE);
    require(m, op->step + 1 + point.times == m->schedule->shape.steps, FAULT_STEP);
    store(m, point_slot(m, op->points[0]), point.origin, point.curve, point.times + op->times);
    uint64_t cost = m->costs->multiply_setup;
    for (uint32_t k = 0; k < op->times && !m->found; k++)
        cost += costs_of(m, op->step - k)->multiply;
    return cost;
}

static uint64_t generate(machine *m, const velu8_op *op)
{
    const velu8_shape *shape = &m->schedule->shape;
    require(m, op->codomain != op->curve, FAULT_MALFORMED);
    cell point = load(m, point_slot(m, op->points[0]));
    require(m, load(m, curve_slot(m, op->curve)).curve == point.curve, FAULT_CURVE);
    require(m, op->step == point.curve, FAULT_STEP);
    const uint32_t leaf = op->step == 0 && shape->has_initial ? 1 : op->step;
    require(m, point.origin == KERNEL && leaf + point.times + 1 == shape->steps, FAULT_ORDER);
    store(m, curve_slot(m, op->codomain), 0, point.curve + 1, 0);
    return costs_of(m, op->step)->generate;
}

static uint64_t evaluate(machine *m, const velu8_op *op)
{
    require(m, op->count >= 1 && op->count <= m->costs->ways, FAULT_MALFORMED);
    cell isogeny = load(m, curve_slot(m, op->curve));
    for (uint32_t k = 0; k < op->count && !m->found; k++) {
        cell point = load(m, point_slot(m, op->points[k]));
        require(m, point.curve + 1 == isogeny.curve, FAULT_CURVE);
        require(m, op->step == point.curve, FAULT_STEP);
        store(m, point_slot(m, op->points[k]), point.origin, isogeny.curve, point.times);
    }
    return m->found ? 0 : costs_of(m, op->step)->evaluate[op->count];
}

static uint64_t execute(machine *m, const velu8_op *op)
{
    switch (op->kind) {
    case VELU8_OP_LADDER:
        return ladder(m, op);
    case VELU8_OP_MULTIPLY:
        return multiply(m, op);
    case VELU8_OP_GENERATE:
        return generate(m, op);
    case VELU8_OP_EVALUATE:
        return evaluate(m, op);
    default:
        require(m, false, FAULT_MALFORMED);
        return 0;
    }
}

/* Runs each worker up to its next barrier, and returns how many reached one. */
static uint32_t run_round(machine *m, uint32_t *next, uint32_t threads)
{
    const velu8_schedule *s = m->schedule;
    uint32_t waiting = 0;
    for (m->worker = 0; m->worker < s->shape.workers; m->worker++) {
        m->thread = m->worker % threads;
        while (next[m->worker] < s->first[m->worker + 1] && !m->found) {
            const velu8_op *op = &s->ops[next[m->worker]++];
            if (op->kind == VELU8_OP_BARRIER) {
                waiting++;
                break;
            }
            uint64_t cost = execute(m, op);
            m->clock[m->thread] += cost;
        }
    }
    return waiting;
}

static uint64_t run_all(machine *m, uint32_t threads)
{
    uint32_t next[VELU8_MAX_WORKERS], workers = m->schedule->shape.workers;
    for (uint32_t w = 0; w < VELU8_MAX_WORKERS; w++)
        next[w] = m->schedule->first[w];
    uint64_t time = 0;
    for (uint32_t waiting = workers; waiting && !m->found; m->round++) {
        waiting = run_round(m, next, threads);
        require(m, waiting == 0 || waiting == workers, FAULT_BARRIERS);
        uint64_t longest = 0;
        for (uint32_t t = 0; t < threads; t++) {
            longest = m->clock[t] > longest ? m->clock[t] : longest;
            m->clock[t] = 0;
        }
        time += longest + (waiting && threads > 1 && workers > 1 ? m->costs->barrier : 0);
    }
    return time;
}

static void check_on(machine *m, uint32_t threads)
{
    const velu8_shape *shape = &m->schedule->shape;
    for (uint32_t k = 0; k < shape->points; k++)
        store(m, point_slot(m, k), (int)k, 0, 0);
    if (shape->source == VELU8_KERNEL_GIVEN)
        store(m, point_slot(m, shape->points), KERNEL, 0, 0);
    store(m, curve_slot(m, 0), 0, 0, 0);
    m->round++;

    uint64_t time = run_all(m, threads);

    uint32_t last = shape->steps;
    for (uint32_t k = 0; k < shape->points; k++) {
        const cell *image = point_slot(m, k);
        require(m, image->origin == (int)k && image->curve == last && !image->times, FAULT_RESULT);
    }
    require(m, curve_slot(m, m->schedule->codomain)->curve == last, FAULT_RESULT);
    require(m, m->schedule->cost[threads] == time, FAULT_COST);
}

fault check_schedule(const velu8_schedule *schedule, const velu8_costs *costs)
{
    size_t cells = (size_t)schedule->point_slots + schedule->curve_slots;
    if (cells > schedule->shape.points + VELU8_STORAGE_PER_WORKER * schedule->shape.workers)
        return FAULT_STORAGE;
    for (uint32_t threads = 1; threads <= VELU8_MAX_WORKERS; threads++) {
        if (threads > schedule->shape.workers) { /* the further threads have no worker */
            if (schedule->cost[threads] != schedule->cost[threads - 1])
                return FAULT_COST;
            continue;
        }
        cell *memory = calloc(cells + 1, sizeof *memory);
        if (!memory)
            abort();
        machine m = {.schedule = schedule,
                     .costs = costs,
                     .points = memory,
                     .curves = memory + schedule->point_slots};
        check_on(&m, threads);
        free(memory);
        if (m.found)
            return m.found;
    }
    return FAULT_NONE;
}
