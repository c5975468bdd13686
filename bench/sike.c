/* Times SIKE beside the peer.  Both draw their coins from the system. */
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
    peer_function *keygen, *encaps, *decaps;
} exchange;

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
    const exchange *x = context;
    if (((x->steps & KEYGEN) && x->keygen(x->pk, x->sk, NULL, NULL, NULL)) ||
        ((x->steps & ENCAPS) && x->encaps(x->ct, x->sent, x->pk, NULL, NULL)) ||
        ((x->steps & DECAPS) && x->decaps(x->received, x->ct, x->sk, NULL, NULL)))
        die("PEERS: a call to the peer failed");
}

static void find_peer(exchange *x, const velu8_prime *prime)
{
    x->keygen = peer_find(prime, "crypto_kem_keypair_SIKEp", "");
    x->encaps = peer_find(prime, "crypto_kem_enc_SIKEp", "");
    x->decaps = peer_find(prime, "crypto_kem_dec_SIKEp", "");
    if (!x->keygen || !x->encaps || !x->decaps) {
        x->keygen = NULL;
        if (*options.peers)
            fprintf(stderr, "bench: PEERS has no libsike_%s.so with NIST's three functions\n",
                    prime->name);
    }
}

/* Leaves matching keys and ciphertexts.  A time counts only if both sides do the same work, so the
 * peer makes the first ciphertext, and we must find its secret. */
static void shake_hands(exchange *x, const velu8_prime *prime)
{
    batch all = {x, MAX_ITEMS, NULL};
    x->steps = KEYGEN | ENCAPS;
    run_ours(&all);
    x->steps = ENCAPS;
    if (x->keygen)
        run_peer(x);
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
    for (size_t k = 0; k < COUNT(operations); k++) {
        if (!passes(options.kernel, operations[k].name))
            continue;
        if (x.steps == 0) {
            find_peer(&x, field->prime);
            shake_hands(&x, field->prime);
        }
        x.steps = operations[k].steps;
        contender peer = {
            .run = x.keygen ? run_peer : NULL, .context = &x, .items = 1, .threads = 1};
        race_batches((subject){field, "fp2", operations[k].name, NULL, 0}, run_ours, &x, peer,
                     x.steps == (KEYGEN | ENCAPS));
    }
    free(x.pk);
    free(x.sk);
    free(x.ct);
    free(x.sent);
    free(x.received);
}
