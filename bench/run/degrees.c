/* One isogeny of a large prime degree with two points, through velu8_isogeny. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

#define POINTS 2
#define MOST_DEGREES 1024
#define LARGEST 321193

typedef struct {
    chain chain;
    peer_function *function;
    char variant[VARIANT_BYTES];
} peer_call;

/* Without outputs, the peer leaves its results projective. */
static void run_peer(void *context)
{
    peer_call *r = context;
    r->function(NULL, NULL, r->chain.curves, r->chain.kernels, r->chain.xs, &r->chain.ell);
}

/* A time counts only if both sides reach the same curve and points. */
static void check_agreement(peer_call *r)
{
    chain *c = &r->chain;
    const size_t bytes = velu8_field_bytes(c->field);
    uint8_t *theirs = allocate((1 + POINTS) * bytes);
    velu8_plan *plan;
    require(velu8_plan_create(&plan, c->field, c->ell, c->e, POINTS, 1), "velu8_plan_create");
    chain_run(c, plan, 1, NULL);
    r->function(theirs, theirs + bytes, c->curves, c->kernels, c->xs, &c->ell);
    if (memcmp(theirs, c->codomains, bytes) != 0 ||
        memcmp(theirs + bytes, c->images, POINTS * bytes) != 0)
        die("PEERS: libsqrt_velu.so and this library disagree on an isogeny");
    velu8_plan_destroy(plan);
    free(theirs);
}

static void race_degree(const velu8_field *field, const char *name, uint32_t ell,
                        const plan_entry *entries, size_t count, peer_function *peer)
{
    peer_call r = {.chain = chain_make(field, ell), .function = peer};
    snprintf(r.variant, sizeof r.variant, "%u^1 peer", ell);
    if (peer)
        check_agreement(&r);
    race_plans(name, &r.chain, POINTS, entries, count,
               (contender){.run = peer ? run_peer : NULL,
                           .context = &r,
                           .variant = r.variant,
                           .items = 1,
                           .threads = 1});
    chain_free(&r.chain);
}

static void race_papers_degrees(const velu8_field *field, const uint32_t *ells, size_t count)
{
    static const uint32_t papers[] = {3119, 12203, 100057, LARGEST};
    static const plan_entry defaults[] = {{"best", 1, {0}}, {"best", 2, {0}}};
    const bool is_theirs = !strcmp(field->prime->name, "p_test"); /* the peer has no other prime */
    peer_function *peer = is_theirs ? peer_wanted("libsqrt_velu.so", "peer_isogeny") : NULL;
    for (size_t k = 0; k < COUNT(papers); k++)
        for (size_t j = 0; j < count; j++)
            if (ells[j] == papers[k])
                race_degree(field, "sqrt_velu", papers[k], defaults, COUNT(defaults), peer);
}

static bool plans_sqrt_velu(const velu8_field *field, uint32_t ell)
{
    velu8_plan *plan;
    require(velu8_plan_create(&plan, field, ell, 1, POINTS, 1), "velu8_plan_create");
    const bool is_sqrt = plan->alone[plan->cheapest[1]].steps->type->shared;
    velu8_plan_destroy(plan);
    return is_sqrt;
}

/* Both formulas, at degrees that lie closer together where they cross.  A star marks the ones that
 * a plan takes for one thread. */
static void race_formulas(const velu8_field *field, const uint32_t *ells, size_t count)
{
    for (size_t k = 0, next = 13; k < count; k++) {
        if (ells[k] < next && (k + 1 < count || ells[k] < 13))
            continue;
        next = ells[k] + (ells[k] < 1000 ? ells[k] / 4 : ells[k] * 3 / 4);
        const bool is_sqrt = plans_sqrt_velu(field, ells[k]);
        const plan_entry entries[] = {
            {is_sqrt ? "Velu" : "Velu*", 1, {.formulas = VELU8_PLAIN_VELU}},
            {"Velu", 2, {.formulas = VELU8_PLAIN_VELU}},
            {is_sqrt ? "sqrt*" : "sqrt", 1, {.formulas = VELU8_SQRT_VELU}},
            {"sqrt", 2, {.formulas = VELU8_SQRT_VELU}},
        };
        race_degree(field, "crossover", ells[k], entries, COUNT(entries), NULL);
    }
}

void bench_degrees(const velu8_field *field)
{
    const bool timed = passes(options.kernel, "sqrt_velu"), crossed = is_asked_for("crossover");
    if (!timed && !crossed)
        return;
    uint32_t ells[MOST_DEGREES];
    const size_t count = odd_degrees(field, ells, COUNT(ells), LARGEST);
    if (timed && count && ells[count - 1] == LARGEST)
        race_papers_degrees(field, ells, count);
    if (crossed)
        race_formulas(field, ells, count);
}
