/* Times SIKE beside the peers.  All draw their coins from the system. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <velu8/sike.h>

#include "bench.h"

enum { KEYGEN = 1, ENCAPS = 2, DECAPS = 4 };

typedef struct {
    const velu8_sike *set;
    unsigned steps;
    uint8_t *pk, *sk, *ct, *sent, *received; /* MAX_ITEMS of each */
} exchange;

typedef struct {
    const exchange *exchange;
    peer_function *keygen, *encaps, *decaps;
    bool has_status; /* AVXSIKE's batches return nothing */
} rival;

const velu8_sike *sike_of(const velu8_prime *prime)
{
    char name[64];
    const velu8_sike *set;
    snprintf(name, sizeof name, "SIKE%s", prime->name);
    return velu8_sike_find(&set, name) == VELU8_OK ? set : NULL;
}

static void run_ours(void *context)
{
    const batch *b = context;
    const exchange *x = b->job;
    if (x->steps & KEYGEN)
        require(velu8_sike_keygen(x->set, b->count, x->pk, x->sk, NULL, b->pool), "keygen");
    if (x->steps & ENCAPS)
        require(velu8_sike_encaps(x->set, b->count, x->ct, x->sent, x->pk, NULL, NULL, b->pool),
                "encaps");
    if (x->steps & DECAPS)
        require(velu8_sike_decaps(x->set, b->count, x->received, x->ct, x->sk, b->pool), "decaps");
}

static void run_peer(void *context)
{
    const rival *r = context;
    const exchange *x = r->exchange;
    int failed = 0;
    if (x->steps & KEYGEN)
        failed |= r->keygen(x->pk, x->sk, NULL, NULL, NULL, NULL);
    if (x->steps & ENCAPS)
        failed |= r->encaps(x->ct, x->sent, x->pk, NULL, NULL, NULL);
    if (x->steps & DECAPS)
        failed |= r->decaps(x->received, x->ct, x->sk, NULL, NULL, NULL);
    if (r->has_status && failed)
        die("PEERS: a call to the peer failed");
}

static contender enter_peer(rival *r, exchange *x, const velu8_field *field, size_t which)
{
    static const struct {
        const char *name, *file, *encaps;
        unsigned items;
        bool ifma; /* it needs that, and its functions do not end in the set's name */
    } peers[MAX_PEERS] = {{"PQCrypto-SIDH", "sike", "enc", 1, false},
                          {"AVXSIKE-HT", "avxsike_ht", "enc", VELU8_LANES, true},
                          {"AVXSIKE-LL", "avxsike_ll", "enc_opt", 1, true}};
    if (peers[which].ifma && field->backend != VELU8_IFMA)
        return (contender){0};
    *r = (rival){.exchange = x, .has_status = peers[which].items == 1};
    const char *steps[] = {"keypair", peers[which].encaps, "dec"};
    peer_function **functions[] = {&r->keygen, &r->encaps, &r->decaps};
    char file[100], name[100];
    snprintf(file, sizeof file, "lib%s_%s.so", peers[which].file, field->prime->name);
    for (size_t k = 0; k < COUNT(steps); k++) {
        snprintf(name, sizeof name, peers[which].ifma ? "crypto_kem_%s" : "crypto_kem_%s_SIKE%s",
                 steps[k], field->prime->name);
        if (!(*functions[k] = peer_wanted(file, name)))
            return (contender){0};
    }
    return (contender){.run = run_peer,
                       .context = r,
                       .variant = peers[which].name,
                       .items = peers[which].items,
                       .threads = 1};
}

/* Leaves matching keys and ciphertexts.  A time counts only if both sides do the same work, so the
 * peer makes the first keys and ciphertexts, and we must find their secrets. */
static void shake_hands(exchange *x, const contender *peer, const velu8_prime *prime)
{
    batch all = {x, MAX_ITEMS, NULL};
    x->steps = KEYGEN | ENCAPS;
    run_ours(&all);
    if (peer->run) {
        memset(x->pk, 0, peer->items * velu8_sike_pk_bytes(x->set));
        memset(x->sent, 0, peer->items * velu8_sike_ss_bytes(x->set));
        peer->run(peer->context);
    }
    x->steps = DECAPS;
    run_ours(&all);
    if (memcmp(x->sent, x->received, MAX_ITEMS * velu8_sike_ss_bytes(x->set)) != 0)
        die("the two sides of SIKE%s disagree on a shared secret", prime->name);
}

void bench_sike(const velu8_field *field)
{
    /* Decapsulation comes before anything that replaces the keys. */
    static const struct {
        const char *name;
        unsigned steps;
    } operations[] = {{"encaps", ENCAPS},
                      {"decaps", DECAPS},
                      {"keygen", KEYGEN},
                      {"keygen+encaps", KEYGEN | ENCAPS}};
    const velu8_sike *set = sike_of(field->prime);
    exchange x = {.set = set,
                  .pk = allocate(MAX_ITEMS * velu8_sike_pk_bytes(set)),
                  .sk = allocate(MAX_ITEMS * velu8_sike_sk_bytes(set)),
                  .ct = allocate(MAX_ITEMS * velu8_sike_ct_bytes(set)),
                  .sent = allocate(MAX_ITEMS * velu8_sike_ss_bytes(set)),
                  .received = allocate(MAX_ITEMS * velu8_sike_ss_bytes(set))};
    rival rivals[MAX_PEERS];
    contender peers[MAX_PEERS];
    for (size_t k = 0; k < COUNT(operations); k++) {
        if (!passes(options.kernel, operations[k].name))
            continue;
        const bool first = x.steps == 0;
        for (size_t which = 0; first && which < MAX_PEERS; which++) {
            peers[which] = enter_peer(&rivals[which], &x, field, which);
            if (which == 0 || peers[which].run)
                shake_hands(&x, &peers[which], field->prime);
        }
        x.steps = operations[k].steps;
        race_batches((subject){field, "fp2", operations[k].name, NULL, 0}, run_ours, &x, peers,
                     x.steps == (KEYGEN | ENCAPS));
    }
    free(x.pk);
    free(x.sk);
    free(x.ct);
    free(x.sent);
    free(x.received);
}
