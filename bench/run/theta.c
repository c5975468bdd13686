/* Times a theta chain with two points, and the verification of SQIsign. */
#include <stdio.h>
#include <stdlib.h>

#include <velu8/theta.h>

#include "bench.h"
#include "bench/model/signed.h"

enum { POINTS = 2 };

typedef struct {
    velu8_theta_plan *plan;
    uint8_t *inputs, *codomains, *images;
} chain_job;

/* The points are off their curves, which in constant time takes as long as any other input. */
static void run_chain(void *context)
{
    const batch *b = context;
    const chain_job *j = b->job;
    const velu8_status status = velu8_theta_isogeny(j->plan, b->count, j->codomains, j->images,
                                                    j->inputs, j->inputs, j->inputs, NULL, b->pool);
    require(status == VELU8_ERR_OFF_CURVE ? VELU8_OK : status, "velu8_theta_isogeny");
}

/* n is the whole power of 2 in p + 1. */
static void bench_chain(const velu8_field *field)
{
    const velu8_factors order = smooth_order(field);
    const size_t bytes = velu8_field_bytes(field), row = MAX_ITEMS * bytes * 4 * POINTS;
    chain_job j = {NULL, allocate(row), allocate(row), allocate(row)};
    for (size_t k = 0; k < row; k++)
        j.inputs[k] = (k + 1) % (bytes / 2) ? (uint8_t)(k * k + 3) : 0;
    require(velu8_theta_plan_create(&j.plan, field, order.at->e, POINTS),
            "velu8_theta_plan_create");
    race_batches((subject){field, "fp2", "theta", NULL, 0}, run_chain, &j, NULL, false);
    velu8_theta_plan_destroy(j.plan);
    free(j.inputs);
    free(j.codomains);
    free(j.images);
    free(order.at);
}

typedef int peer_verify(const uint8_t *m, uint64_t mlen, const uint8_t *signature, uint64_t siglen,
                        const uint8_t *pk);

typedef struct {
    signed_batch items;
    peer_verify *peer;
} verify_job;

static void run_verify(void *context)
{
    const batch *b = context;
    require(verify_batch(&((const verify_job *)b->job)->items, b->count, b->pool),
            "velu8_sqisign_verify");
}

static void run_peer(void *context)
{
    const verify_job *j = context;
    const signed_batch *b = &j->items;
    if (j->peer(b->messages[0], b->message_bytes[0], b->signatures,
                velu8_sqisign_signature_bytes(b->set), b->keys))
        die("PEERS: the verifier of SQIsign rejects a valid signature");
}

static void bench_verify(const velu8_field *field)
{
    verify_job j;
    if (sign_batch(&j.items, field->prime->name) != VELU8_OK)
        return;
    char file[100], name[100];
    snprintf(file, sizeof file, "libsqisign_%s.so", field->prime->name);
    snprintf(name, sizeof name, "sqisign_%s_verify", field->prime->name);
    j.peer = (peer_verify *)(void (*)(void))peer_wanted(file, name);
    const contender peers[MAX_PEERS] = {
        {j.peer ? run_peer : NULL, &j, "sqisign-verify", .items = 1, .threads = 1}};
    race_batches((subject){field, "fp2", "sqisign", NULL, 0}, run_verify, &j, peers, false);
}

void bench_theta(const velu8_field *field)
{
    if (field->table->theta && wants_slow("theta", field))
        bench_chain(field);
    if (passes(options.kernel, "sqisign"))
        bench_verify(field);
}
