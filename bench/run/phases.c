/* KPS, xISOG and xEVAL, summed over those of the 333 least odd primes that divide p + 1.  For
 * sqale9216 that is Table 1 of Chavez-Saab, Ortega and Pizarro-Madariaga.
 *
 * One pass of the executor does all three, interleaved, and its hook reads the clock at each
 * change.  Where outputs share vectors, they share that time equally.  On two threads the clock is
 * the first one's, with its waits.  No time depends on the values. */
#include <stdlib.h>
#include <string.h>
#include <x86intrin.h>

#include "bench.h"
#include "c/isogeny/steps.h"

#define DEGREES 333
#define LARGEST 2243
#define POINTS 2
#define ELEMENTS 20 /* room for a curve, its codomain, a kernel, the points and a map */

enum { KPS, XISOG, XEVAL, TOTAL, ROWS };

typedef struct {
    velu8_plan *plans[DEGREES];
    size_t count;
    char *elements[VELU8_LAYOUTS], *scratch;
} degrees;

typedef struct {
    const degrees *all;
    velu8_pool *pool;
    const velu8_plan *plan;
    double *ticks[TOTAL]; /* of each phase, in each sweep so far */
    size_t count;
} sweep;

static struct {
    uint64_t since;
    size_t first, count;
    double ticks[TOTAL];
} watch;

static void change_phase(size_t first, size_t count)
{
    _mm_lfence();
    const uint64_t now = __rdtsc();
    const double spent = (double)(now - watch.since);
    if (watch.count == 0)
        watch.ticks[KPS] += spent;
    for (size_t output = watch.first; output < watch.first + watch.count; output++)
        watch.ticks[output ? XEVAL : XISOG] += spent / (double)watch.count / (output ? POINTS : 1);
    watch.since = now;
    watch.first = first;
    watch.count = count;
}

/* The team's chain, if that shares a pass and is the cheaper. */
static const velu8_chain *chain_of(const velu8_plan *plan, bool team)
{
    const velu8_chain *together = &plan->together;
    return team && together->shares_steps && velu8_group_cost(together, 2) < plan->cost[1]
               ? together
               : &plan->alone[plan->cheapest[1]];
}

static void run_pass(void *context, const velu8_team *team)
{
    const sweep *s = context;
    const velu8_chain *c = chain_of(s->plan, s->pool);
    const velu8_table *table = c->table;
    int layout = 0;
    while (s->plan->field->layouts[layout] != table)
        layout++;
    velu8_arena operands = {s->all->elements[layout], .size = SIZE_MAX};
    ec_curve *curves = TAKE(table, &operands, ec_curve, 2);
    ec_point *points = TAKE(table, &operands, ec_point, POINTS + 1);
    void *const pushed[POINTS] = {NTH(table, points, 1), NTH(table, points, 2)};
    velu8_pass pass = {.chain = c,
                       .step = c->steps,
                       .team = team,
                       .scratch = {s->all->scratch, .size = c->scratch_bytes},
                       .trusted = true,
                       .map = TAKE(table, &operands, fe, c->map_elements),
                       .codomain = NTH(table, curves, 1),
                       .kernel = points,
                       .domain = curves,
                       .tables = (const velu8_table *[POINTS]){table, table},
                       .hook = team->index == 0 ? change_phase : NULL};
    const velu8_step_type *type = c->steps->type;
    const bool one_by_one = c->steps->pass_points < POINTS; /* degree 3, which has no hook */
    if (one_by_one)
        change_phase(0, 1);
    if (team->index == 0)
        type->codomain(&pass);
    if (one_by_one)
        change_phase(1, POINTS);
    pass.count = one_by_one ? 1 : POINTS;
    for (pass.points = pushed; pass.points < pushed + POINTS; pass.points += pass.count)
        type->evaluate(&pass);
}

static void run_sweep(void *context)
{
    sweep *s = context;
    memset(&watch, 0, sizeof watch);
    watch.since = __rdtsc();
    for (size_t k = 0; k < s->all->count; k++) {
        s->plan = s->all->plans[k];
        if (chain_of(s->plan, s->pool)->workers > 1)
            s->pool->run(s->pool, 2, run_pass, s);
        else
            run_pass(s, &(velu8_team){.size = 1});
        change_phase(0, 0);
    }
    for (int phase = KPS; phase < TOTAL; phase++) {
        s->ticks[phase] = realloc(s->ticks[phase], (s->count + 1) * sizeof(double));
        if (!s->ticks[phase])
            die("out of memory");
        s->ticks[phase][s->count] = watch.ticks[phase];
    }
    s->count++;
}

static void make_plans(degrees *all, const velu8_field *field, const uint32_t *ells)
{
    size_t bytes = 0;
    for (size_t k = 0; k < all->count; k++) {
        require(velu8_plan_create(&all->plans[k], field, ells[k], 1, POINTS, 2),
                "velu8_plan_create");
        for (int team = 0; team < 2; team++) {
            const size_t own = chain_of(all->plans[k], team)->scratch_bytes;
            bytes = own > bytes ? own : bytes;
        }
    }
    all->scratch = allocate(bytes);
    for (int layout = 0; layout < VELU8_LAYOUTS; layout++) {
        const velu8_table *table = field->layouts[layout];
        if (!table)
            continue;
        all->elements[layout] = allocate(ELEMENTS * (size_t)table->size);
        fill_elements(table, all->elements[layout], ELEMENTS * (size_t)table->size);
    }
}

void bench_phases(const velu8_field *field)
{
    static const char *const names[ROWS] = {"KPS", "xISOG", "xEVAL", "total"};
    uint32_t ells[DEGREES];
    degrees all = {.count =
                       is_asked_for("phases") ? odd_degrees(field, ells, DEGREES, LARGEST) : 0};
    if (all.count < 2)
        return;
    make_plans(&all, field, ells);

    contender rows[2 * ROWS + 2] = {0}, *control = &rows[2 * (size_t)ROWS];
    sweep sweeps[2];
    velu8_pool *pool = pool_with_control(control, field);
    const size_t teams = pool ? 2 : 1;
    for (size_t team = 0; team < teams; team++) {
        sweeps[team] = (sweep){.all = &all, .pool = team ? pool : NULL};
        rows[ROWS * team + TOTAL] = (contender){
            .run = run_sweep, .context = &sweeps[team], .items = 1, .threads = (unsigned)team + 1};
    }
    race(rows, COUNT(rows));
    for (size_t team = 0; team < teams; team++) {
        contender *own = &rows[ROWS * team];
        for (size_t k = 0; k < TOTAL; k++) {
            own[k] = own[TOTAL];
            summarise(&own[k], sweeps[team].ticks[k], sweeps[team].count);
            own[k].cycles *= own[k].minimum / own[TOTAL].minimum;
            free(sweeps[team].ticks[k]);
        }
        for (size_t k = 0; k < ROWS; k++) {
            own[k].variant = names[k];
            own[k].baseline = &rows[k];
        }
    }
    report(&(subject){field, "fp", "phases", NULL, control_gain(control)}, rows, 2 * (size_t)ROWS);

    velu8_pool_destroy(pool);
    for (size_t k = 0; k < all.count; k++)
        velu8_plan_destroy(all.plans[k]);
    for (int layout = 0; layout < VELU8_LAYOUTS; layout++)
        free(all.elements[layout]);
    free(all.scratch);
}
