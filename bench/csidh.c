/* Times CSIDH and CTIDH beside highctidh, and the batching methods beside one another. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../c/csidh_method.h"
#include "bench.h"

#define PK 64
#define SK 74

static const struct {
    const char *name, *peer; /* the peer's number for the set */
} sets[] = {{"ctidh511", "511"},
            {"ctidh512", "512"},
            {"csidh512", NULL},
            {"csidh512-oayt", NULL},
            {"csidh512-dummyfree", NULL}};

typedef struct {
    const velu8_csidh *set;
    velu8_csidh_options options;
    peer_function *peer;
    _Alignas(VELU8_ALIGNMENT) uint8_t pk[MAX_ITEMS * PK], result[MAX_ITEMS * PK];
    int8_t sk[MAX_ITEMS * SK];
} action;

static void run_action(void *context)
{
    const batch *b = context;
    action *a = b->job;
    require(velu8_csidh_action_with(a->set, &a->options, b->count, a->result, a->pk, a->sk, NULL,
                                    b->pool),
            "action");
}

static void run_validate(void *context)
{
    const batch *b = context;
    const action *a = b->job;
    require(velu8_csidh_validate(a->set, b->count, a->pk, NULL, b->pool), "validate");
}

/* The time of an action is random, so the peer too gets a whole batch in which to average. */
static void run_peer_action(void *context)
{
    action *a = context;
    for (size_t k = 0; k < VELU8_LANES; k++)
        a->peer(a->result + k * PK, a->pk + k * PK, a->sk + k * SK, NULL, NULL);
}

static void run_peer_validate(void *context)
{
    action *a = context;
    for (size_t k = 0; k < VELU8_LANES; k++)
        if (!(uint8_t)a->peer(a->pk + k * PK, NULL, NULL, NULL, NULL))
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

static action *make_action(const char *name)
{
    action *a = allocate(sizeof *a);
    require(velu8_csidh_find(&a->set, name), name);
    require(velu8_csidh_keygen(a->set, MAX_ITEMS, a->sk), "keygen");
    require(velu8_csidh_public(a->set, MAX_ITEMS, a->pk, a->sk, NULL, NULL), "public");
    return a;
}

/* A time counts only if both sides reach the same curves. */
static void check_agreement(action *a, const contender *other, const char *who)
{
    uint8_t expected[VELU8_LANES * PK];
    require(velu8_csidh_action(a->set, VELU8_LANES, expected, a->pk, a->sk, NULL, NULL), "action");
    other->run(other->context);
    if (memcmp(a->result, expected, sizeof expected) != 0)
        die("%s and the default action disagree on a curve", who);
}

static void race_action(const velu8_field *field, size_t set)
{
    action *a = make_action(sets[set].name);
    const contender peer = enter_peer(a, sets[set].peer, "action", run_peer_action);
    if (peer.run)
        check_agreement(a, &peer, "PEERS: highctidh");
    race_batches((subject){field, "fp", sets[set].name, NULL, 0}, run_action, a, peer, false);
    free(a);
}

static void race_methods(const velu8_field *field, const char *set)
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
    report(&(subject){field, "fp", set, NULL, 0}, all, COUNT(all));
    free(actions);
    free(keys);
}

/* "batching" adds the methods to those of the chosen sets that are not CTIDH. */
void bench_csidh(const velu8_field *field)
{
    for (size_t k = 0; k < COUNT(sets); k++) {
        if (!passes(options.kernel, sets[k].name))
            continue;
        race_action(field, k);
        if (passes(options.kernel, "batching") && !sets[k].peer)
            race_methods(field, sets[k].name);
    }
    if (passes(options.kernel, "validate")) {
        action *a = make_action("ctidh512");
        race_batches((subject){field, "fp", "validate", NULL, 0}, run_validate, a,
                     enter_peer(a, "512", "validate", run_peer_validate), false);
        free(a);
    }
}
