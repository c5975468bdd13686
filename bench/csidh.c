/* Times CSIDH and CTIDH beside highctidh, and the batching methods beside one another. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../c/csidh_method.h"
#include "bench.h"

static const struct {
    const char *name, *prime;
    const char *peer; /* the peer's number for the set */
    bool methods;     /* "batching" compares them on this set */
    bool slow;        /* it runs only if KERNEL names it */
} sets[] = {{"ctidh511", "csidh512", .peer = "511"},
            {"ctidh512", "csidh512", .peer = "512"},
            {"csidh512", "csidh512", .methods = true},
            {"csidh512-oayt", "csidh512", .methods = true},
            {"csidh512-dummyfree", "csidh512", .methods = true},
            {"ctidh1024", "ctidh1024", .peer = "1024"},
            {"ctidh2048", "ctidh2048", .peer = "2048"},
            {"sqale4096", "sqale4096", .slow = true},
            {"sqale9216", "sqale9216", .slow = true}};

/* Eight items, with room for those of any set. */
enum { MOST_PK = 1152, MOST_SK = 838 };

typedef struct {
    _Alignas(VELU8_ALIGNMENT) uint8_t pk[VELU8_LANES * MOST_PK], result[VELU8_LANES * MOST_PK];
    const velu8_csidh *set;
    velu8_csidh_options options;
    peer_function *peer;
    size_t pk_bytes, sk_bytes;
    int8_t sk[VELU8_LANES * MOST_SK];
} action;

static void run_validate(void *context)
{
    const batch *b = context;
    const action *a = b->job;
    require(velu8_csidh_validate(a->set, b->count, a->pk, NULL, b->pool), "validate");
}

/* With validation, which the peer's call includes too. */
static void run_action(void *context)
{
    const batch *b = context;
    action *a = b->job;
    run_validate(context);
    require(velu8_csidh_action_with(a->set, &a->options, b->count, a->result, a->pk, a->sk, NULL,
                                    b->pool),
            "action");
}

/* The time of an action is random, so the peer too gets a whole batch in which to average. */
static void run_peer_action(void *context)
{
    action *a = context;
    for (size_t k = 0; k < VELU8_LANES; k++)
        a->peer(a->result + k * a->pk_bytes, a->pk + k * a->pk_bytes, a->sk + k * a->sk_bytes, NULL,
                NULL);
}

static void run_peer_validate(void *context)
{
    action *a = context;
    for (size_t k = 0; k < VELU8_LANES; k++)
        if (!(uint8_t)a->peer(a->pk + k * a->pk_bytes, NULL, NULL, NULL, NULL))
            die("PEERS: highctidh and this library disagree on a public key");
}

static contender enter_peer(action *a, const char *number, const char *function,
                            void (*run)(void *))
{
    char file[32], symbol[48];
    if (!number)
        return (contender){0};
    snprintf(file, sizeof file, "libhighctidh_%s.so", number);
    snprintf(symbol, sizeof symbol, "highctidh_%s_%s", number, function);
    if (!(a->peer = peer_symbol(file, symbol)) && *options.peers)
        fprintf(stderr, "bench: PEERS has no %s with %s\n", file, symbol);
    return (contender){.run = a->peer ? run : NULL,
                       .context = a,
                       .variant = "highctidh",
                       .items = VELU8_LANES,
                       .threads = 1};
}

/* The curves are the keys' public ones.  A slow set keeps A = 0, which takes the same time. */
static action *make_action(size_t set)
{
    action *a = allocate(sizeof *a);
    require(velu8_csidh_find(&a->set, sets[set].name), sets[set].name);
    a->pk_bytes = velu8_csidh_pk_bytes(a->set);
    a->sk_bytes = velu8_csidh_sk_bytes(a->set);
    require(velu8_csidh_keygen(a->set, VELU8_LANES, a->sk), "keygen");
    if (!sets[set].slow)
        require(velu8_csidh_public(a->set, VELU8_LANES, a->pk, a->sk, NULL, NULL), "public");
    return a;
}

/* A time counts only if both sides reach the same curves. */
static void check_agreement(action *a, const contender *other, const char *who)
{
    uint8_t expected[VELU8_LANES * MOST_PK];
    require(velu8_csidh_action(a->set, VELU8_LANES, expected, a->pk, a->sk, NULL, NULL), "action");
    other->run(other->context);
    if (memcmp(a->result, expected, VELU8_LANES * a->pk_bytes) != 0)
        die("%s and the default action disagree on a curve", who);
}

static void race_action(const velu8_field *field, size_t set)
{
    action *a = make_action(set);
    const contender peer = enter_peer(a, sets[set].peer, "action", run_peer_action);
    if (peer.run)
        check_agreement(a, &peer, "PEERS: highctidh");
    race_batches((subject){field, "fp", sets[set].name, NULL, 0}, run_action, a, peer, false);
    free(a);
}

static void race_methods(const velu8_field *field, size_t set)
{
    static const char *const labels[VELU8_CSIDH_METHODS] = {
        [VELU8_CSIDH_LOCKSTEP] = "lockstep",
        [VELU8_CSIDH_EXTRA_DUMMY] = "extra-dummy",
        [VELU8_CSIDH_EXTRA_INFINITY] = "extra-infinity",
        [VELU8_CSIDH_COMBINED] = "combined"};
    action *keys = make_action(set), *actions = allocate(COUNT(labels) * sizeof *actions);
    batch batches[COUNT(labels)];
    contender all[COUNT(labels)];
    for (size_t k = 0; k < COUNT(labels); k++) {
        actions[k] = *keys;
        actions[k].options.method = (velu8_csidh_method)k;
        batches[k] = (batch){&actions[k], VELU8_LANES, NULL};
        all[k] = (contender){.run = run_action,
                             .context = &batches[k],
                             .variant = labels[k],
                             .items = VELU8_LANES,
                             .threads = 1,
                             .baseline = all};
        check_agreement(&actions[k], &all[k], labels[k]);
    }
    race(all, COUNT(all));
    report(&(subject){field, "fp", sets[set].name, NULL, 0}, all, COUNT(all));
    free(actions);
    free(keys);
}

static void race_validation(const velu8_field *field, size_t set)
{
    action *a = make_action(set);
    race_batches((subject){field, "fp", "validate", NULL, 0}, run_validate, a,
                 enter_peer(a, sets[set].peer, "validate", run_peer_validate), false);
    free(a);
}

void bench_csidh(const velu8_field *field)
{
    size_t validator =
        COUNT(sets); /* the last set of this prime that the peer has, or its only one */
    for (size_t k = 0; k < COUNT(sets); k++) {
        const bool named = *options.kernel && passes(options.kernel, sets[k].name);
        if (strcmp(sets[k].prime, field->prime->name) != 0 || (sets[k].slow && !named))
            continue;
        if (sets[k].peer || validator == COUNT(sets))
            validator = k;
        if (!passes(options.kernel, sets[k].name))
            continue;
        race_action(field, k);
        if (sets[k].methods && passes(options.kernel, "batching"))
            race_methods(field, k);
    }
    if (validator < COUNT(sets) && passes(options.kernel, "validate"))
        race_validation(field, validator);
}
