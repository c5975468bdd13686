/* KPS, xISOG and xEVAL, summed over those of the 333 least odd primes that divide p + 1.  For
 * sqale9216 that is Table 1 of Chavez-Saab, Ortega and Pizarro-Madariaga.
 *
 * One pass of c/velu.h does all three, in many short turns, and its hook reads the clock at each
 * change.  Where outputs share vectors, they share that time equally.  On two threads the clock is
 * the first one's, with its waits.  No time depends on the values. */
#include <stdlib.h>
#include <string.h>
#include <x86intrin.h>

#include "../../c/velu.h"
#include "bench.h"

#define DEGREES 333
#define LARGEST 2243
#define POINTS 2
#define ELEMENTS (VELU8_VELU_MAP + 6) /* a map, a curve, its codomain and a point */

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

/* The team's route, if that shares a pass and is the cheaper. */
static const velu8_route *route_of(const velu8_plan *plan, bool team)
{
    const velu8_route *together = &plan->together;
    return team && together->grid.babies && velu8_route_cost(together, 2) < plan->cost[1]
               ? together
               : &plan->alone[plan->cheapest[1]];
}

static void run_pass(void *context, const velu8_team *team)
{
    const sweep *s = context;
    const velu8_route *route = route_of(s->plan, s->pool);
    const velu8_table *table = route->table;
    int layout = 0;
    while (s->plan->field->layouts[layout] != table)
        layout++;
    char *map = s->all->elements[layout], *curve = map + VELU8_VELU_MAP * (size_t)table->size;
    char *codomain = curve + 2 * (size_t)table->size, *point = codomain + 2 * (size_t)table->size;
    if (!velu8_streams(s->plan->ell)) {
        change_phase(0, 1);
        table->isog3(codomain, map, point);
        change_phase(1, POINTS);
        for (int k = 0; k < POINTS; k++)
            table->eval3(codomain, point, map);
        return;
    }
    velu8_velu pass;
    velu8_velu_begin(&pass, s->plan, route, map, s->all->scratch);
    pass.hook = team->index == 0 ? change_phase : NULL;
    velu8_velu_generate(&pass, codomain, point, curve);
    for (int k = 0; k < POINTS; k++) {
        void *place = velu8_velu_add(&pass, table);
        if (team->index == 0)
            memcpy(place, point, 2 * (size_t)table->size);
    }
    velu8_velu_run(&pass, team);
}

static void run_sweep(void *context)
{
    sweep *s = context;
    memset(&watch, 0, sizeof watch);
    watch.since = __rdtsc();
    for (size_t k = 0; k < s->all->count; k++) {
        s->plan = s->all->plans[k];
        if (route_of(s->plan, s->pool)->workers > 1)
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
            const size_t own = velu8_velu_scratch(all->plans[k], route_of(all->plans[k], team));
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
    velu8_pool *pool = NULL;
    if (have_two_cpus()) {
        require(velu8_pool_create(&pool, 2), "velu8_pool_create");
        control_enter(control, field);
    }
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
