/* Times SIKE beside the peers.  All draw their coins from the system. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "c/sike/set.h"

enum { KEYGEN = 1, ENCAPS = 2, DECAPS = 4 };

typedef struct {
    const velu8_sike *set;
    const char *suffix; /* of its name */
    unsigned steps;
    uint8_t *pk, *sk, *ct, *sent, *received; /* MAX_ITEMS of each */
} exchange;

typedef struct {
    const exchange *exchange;
    peer_function *keygen, *encaps, *decaps;
    bool has_status; /* AVXSIKE's batches return nothing */
} peer_call;

const velu8_sike *sike_of(const velu8_prime *prime, const char *suffix)
{
    char name[64];
    const velu8_sike *set;
    snprintf(name, sizeof name, "SIKE%s%s", prime->name, suffix);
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
    const peer_call *r = context;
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

static contender enter_peer(peer_call *r, exchange *x, const velu8_field *field, size_t which)
{
    static const struct {
        const char *name, *file, *encaps;
        unsigned items;
        bool ifma; /* it needs that, and its functions do not end in the set's name */
    } peers[MAX_PEERS] = {{"PQCrypto-SIDH", "sike", "enc", 1, false},
                          {"AVXSIKE-HT", "avxsike_ht", "enc", VELU8_LANES, true},
                          {"AVXSIKE-LL", "avxsike_ll", "enc_opt", 1, true}};
    if (peers[which].ifma && (field->backend != VELU8_IFMA || *x->suffix))
        return (contender){0};
    *r = (peer_call){.exchange = x, .has_status = peers[which].items == 1};
    const char *steps[] = {"keypair", peers[which].encaps, "dec"};
    peer_function **functions[] = {&r->keygen, &r->encaps, &r->decaps};
    char file[100], name[100];
    snprintf(file, sizeof file, "lib%s_%s%s.so", peers[which].file, field->prime->name, x->suffix);
    for (size_t k = 0; k < COUNT(steps); k++) {
        snprintf(name, sizeof name, peers[which].ifma ? "crypto_kem_%s" : "crypto_kem_%s_SIKE%s%s",
                 steps[k], field->prime->name, x->suffix);
        if (!(*functions[k] = peer_wanted(file, name)))
            return (contender){0};
    }
    return (contender){.run = run_peer,
                       .context = r,
                       .variant = peers[which].name,
                       .items = peers[which].items,
                       .threads = 1};
}

static exchange exchange_of(const velu8_sike *set, const char *suffix)
{
    return (exchange){set,
                      suffix,
                      .pk = allocate(MAX_ITEMS * velu8_sike_pk_bytes(set)),
                      .sk = allocate(MAX_ITEMS * velu8_sike_sk_bytes(set)),
                      .ct = allocate(MAX_ITEMS * velu8_sike_ct_bytes(set)),
                      .sent = allocate(MAX_ITEMS * velu8_sike_ss_bytes(set)),
                      .received = allocate(MAX_ITEMS * velu8_sike_ss_bytes(set))};
}

static void exchange_free(const exchange *x)
{
    free(x->pk);
    free(x->sk);
    free(x->ct);
    free(x->sent);
    free(x->received);
}

/* One exchange for each item, in which the peer takes these steps of the first ones. */
static void check_agreement(exchange *x, const contender *peer, unsigned theirs,
                            const velu8_prime *prime)
{
    const size_t secret = velu8_sike_ss_bytes(x->set);
    for (x->steps = KEYGEN; x->steps <= DECAPS; x->steps *= 2) {
        run_ours(&(batch){x, MAX_ITEMS, NULL});
        if (peer->run && x->steps & theirs) {
            memset(x->steps == DECAPS ? x->received : x->sent, 0, peer->items * secret);
            peer->run(peer->context);
        }
    }
    if (memcmp(x->sent, x->received, MAX_ITEMS * secret) != 0)
        die("the two sides of SIKE%s%s disagree on a shared secret", prime->name, x->suffix);
}

/* `names` are those of the four operations below. */
static void bench_set(const velu8_field *field, const char *suffix, const char *const names[4])
{
    /* Decapsulation comes before anything that replaces the keys. */
    static const unsigned steps[] = {ENCAPS, DECAPS, KEYGEN, KEYGEN | ENCAPS};
    exchange x = exchange_of(sike_of(field->prime, suffix), suffix);
    peer_call peer_calls[MAX_PEERS];
    contender peers[MAX_PEERS];
    for (size_t k = 0; k < COUNT(steps); k++) {
        if (!passes(options.kernel, names[k]))
            continue;
        /* A time counts only if both sides do the same work.  The first peer must also
         * accept our keys and ciphertexts. */
        const bool first = x.steps == 0;
        for (size_t which = 0; first && which < MAX_PEERS; which++) {
            peers[which] = enter_peer(&peer_calls[which], &x, field, which);
            if (which == 0 || peers[which].run)
                check_agreement(&x, &peers[which], KEYGEN | ENCAPS, field->prime);
            if (which == 0 && peers[which].run) {
                check_agreement(&x, &peers[which], ENCAPS, field->prime);
                check_agreement(&x, &peers[which], KEYGEN | DECAPS, field->prime);
            }
        }
        x.steps = steps[k];
        race_batches((subject){field, "fp2", names[k], NULL, 0}, run_ours, &x, peers,
                     x.steps == (KEYGEN | ENCAPS));
    }
    exchange_free(&x);
}

/* One item of each operation, without and with the pivots kept across the 2-isogeny. */
static void race_odd_power(const velu8_field *field, const velu8_sike *set)
{
    static const char *const variants[][2] = {
        {"keygen off", "keygen on"}, {"encaps off", "encaps on"}, {"decaps off", "decaps on"}};
    velu8_cache cache = {0};
    velu8_sike older = *set;
    older.cache = &cache;
    older.discard_pivots = true;
    exchange x[] = {exchange_of(&older, ""), exchange_of(set, "")};
    batch batches[] = {{&x[0], 1, NULL}, {&x[1], 1, NULL}};
    for (size_t step = 0; step < COUNT(variants); step++) {
        contender pair[2];
        for (size_t k = 0; k < 2; k++) {
            x[k].steps = 1U << step;
            pair[k] = (contender){run_ours, &batches[k], variants[step][k], 1, 1, .baseline = pair};
        }
        race(pair, 2);
        report(&(subject){field, "fp2", "odd_power", NULL, 0}, pair, 2);
    }
    exchange_free(&x[0]);
    exchange_free(&x[1]);
    velu8_sike_empty_cache(&older);
}

void bench_sike(const velu8_field *field)
{
    bench_set(field, "", (const char *[]){"encaps", "decaps", "keygen", "keygen+encaps"});
    const velu8_sike *compressed = sike_of(field->prime, "_compressed");
    if (!compressed)
        return;
    bench_set(field, "_compressed",
              (const char *[]){"compressed_encaps", "compressed_decaps", "compressed_keygen",
                               "compressed"});
    if (compressed->sides[VELU8_SIDE_2].e % 2 && passes(options.kernel, "odd_power"))
        race_odd_power(field, compressed);
}
