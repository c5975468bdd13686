/* Times the calls of <velu8/torsion.h>, with their checks.  N is the power of 2 in p + 1, or all of
 * p + 1 where that is only 4. */
#include <stdio.h>
#include <stdlib.h>

#include <velu8/torsion.h>

#include "bench.h"

enum { BASIS, COMBINE, WEIL, TATE, LOG, CALLS };

typedef struct {
    velu8_torsion *torsion;
    int call;
    uint8_t *curves, *bases, *scalars, *results;
    peer_function *peer;
} job;

static void run_ours(void *context)
{
    const batch *b = context;
    const job *j = b->job;
    const velu8_torsion *t = j->torsion;
    require(j->call == BASIS
                ? velu8_torsion_basis(t, b->count, j->results, j->curves, NULL, b->pool)
            : j->call == COMBINE ? velu8_torsion_combine(t, b->count, j->results, j->curves,
                                                         j->bases, j->scalars, NULL, b->pool)
            : j->call == LOG     ? velu8_torsion_log(t, b->count, j->results, j->curves, j->bases,
                                                     j->bases, NULL, b->pool)
                                 : (j->call == WEIL ? velu8_weil_pairing : velu8_tate_pairing)(
                                   t, b->count, j->results, j->curves, j->bases, NULL, b->pool),
            "a call of torsion.h");
}

static void run_peer(void *context)
{
    const job *j = context;
    j->peer(NULL, j->curves, j->bases, NULL, NULL, NULL);
}

static contender enter_peer(job *j, const velu8_field *field)
{
    char file[100];
    snprintf(file, sizeof file, "libsqisign2_%s.so", field->prime->name);
    if (j->call != TATE || !(j->peer = peer_symbol(file, "peer_tate")))
        return (contender){0};
    const size_t bytes = velu8_field_bytes(field);
    run_ours(&(batch){j, 1, NULL});
    j->peer(j->results + bytes, j->curves, j->bases, NULL, NULL, NULL);
    if (memcmp(j->results, j->results + bytes, bytes) != 0)
        die("PEERS: we and %s disagree on a pairing", file);
    return (contender){run_peer, j, "SQIsign", .items = 1, .threads = 1};
}

/* Each curve is the quotient of the one before by the first point of its basis, so that their
 * searches differ. */
static void find_curves(const job *j, const velu8_field *field, velu8_factors order)
{
    const size_t bytes = velu8_field_bytes(field);
    velu8_plan *plan;
    require(velu8_plan_create_smooth(&plan, field, order.at, order.count, 0, 1),
            "velu8_plan_create_smooth");
    j->results[0] = 6;
    for (size_t k = 0; k < MAX_ITEMS; k++) {
        uint8_t *curve = j->curves + k * bytes, *basis = j->bases + 3 * k * bytes;
        require(
            velu8_torsion_basis(j->torsion, 1, basis, memcpy(curve, j->results, bytes), NULL, NULL),
            "velu8_torsion_basis");
        require(velu8_isogeny(plan, 1, j->results, NULL, curve, basis, NULL, NULL, NULL),
                "velu8_isogeny");
    }
    velu8_plan_destroy(plan);
}

void bench_torsion(const velu8_field *field)
{
    static const char *const names[CALLS] = {"basis", "combine", "weil", "tate", "log"};
    bool wanted = false;
    for (int call = 0; call < CALLS; call++)
        wanted |= wants_slow(names[call], field);
    if (!wanted)
        return;
    velu8_factors order = smooth_order(field);
    order.count = order.at->e > 2 ? 1 : order.count;
    const size_t row = MAX_ITEMS * velu8_field_bytes(field);
    job j = {.curves = allocate(row),
             .bases = allocate(3 * row),
             .scalars = allocate(2 * row),
             .results = allocate(3 * row)};
    require(velu8_torsion_create(&j.torsion, field, order.at, order.count), "velu8_torsion_create");
    find_curves(&j, field, order);
    const size_t scalar = velu8_torsion_scalar_bytes(j.torsion);
    for (size_t k = 0; k < (size_t)2 * MAX_ITEMS; k++)
        memset(j.scalars + k * scalar, 0x6D, scalar - 1);
    for (j.call = 0; j.call < CALLS; j.call++)
        if (wants_slow(names[j.call], field))
            race_batches((subject){field, "fp2", names[j.call], NULL, 0}, run_ours, &j,
                         (contender[MAX_PEERS]){enter_peer(&j, field)}, false);
    velu8_torsion_destroy(j.torsion);
    free(j.curves);
    free(j.bases);
    free(j.scalars);
    free(j.results);
    free(order.at);
}
