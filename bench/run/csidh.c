/* Times CSIDH and CTIDH beside the peers, and the batching methods beside one another. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "c/csidh/method.h"

static const struct {
    const char *name, *prime;
    const char *peer;  /* highctidh's number for the set */
    const char *style; /* AVX-CSIDH's name for it */
    bool methods;      /* "batching" compares them on this set */
    bool slow;         /* it runs only if KERNEL names it */
} sets[] = {{"ctidh511", "csidh512", .peer = "511"},
            {"ctidh512", "csidh512", .peer = "512"},
            {"csidh512", "csidh512", .methods = true},
            {"csidh512-oayt", "csidh512", .style = "oayt", .methods = true},
            {"csidh512-dummyfree", "csidh512", .style = "dummyfree", .methods = true},
            {"ctidh1024", "ctidh1024", .peer = "1024"},
            {"ctidh2048", "ctidh2048", .peer = "2048"},
            {"sqale4096", "sqale4096", .slow = true},
            {"sqale9216", "sqale9216", .slow = true}};

/* Eight items, with room for those of any set. */
enum { MOST_PK = 1152, MOST_SK = MOST_ELLS };

typedef struct {
    _Alignas(VELU8_ALIGNMENT) uint8_t pk[VELU8_LANES * MOST_PK], result[VELU8_LANES * MOST_PK];
    const velu8_csidh *set;
    velu8_csidh_options options;
    size_t pk_bytes, sk_bytes;
    int8_t sk[VELU8_LANES * MOST_SK];
    int32_t exponents[VELU8_LANES * MOST_SK];
} action;

typedef struct {
    action *action;
    peer_function *function;
    size_t width; /* the items of one call */
} peer_call;

static void run_validate(void *context)
{
    const batch *b = context;
    const action *a = b->job;
    require(velu8_csidh_validate(a->set, b->count, a->pk, NULL, b->pool), "validate");
}

static void run_shared(void *context)
{
    const batch *b = context;
    action *a = b->job;
    require(velu8_csidh_shared(a->set, b->count, a->result, a->pk, a->sk, NULL, b->pool), "shared");
}

/* With validation, which highctidh's call includes too. */
static void run_action(void *context)
{
    const batch *b = context;
    action *a = b->job;
    run_validate(context);
    require(velu8_csidh_action_with(a->set, &a->options, b->count, a->result, a->pk, a->sk, NULL,
                                    b->pool),
            "action");
}

static void run_vartime(void *context)
{
    const batch *b = context;
    action *a = b->job;
    require(
        velu8_csidh_action_vartime(a->set, b->count, a->result, a->pk, a->exponents, NULL, b->pool),
        "vartime");
}

/* The time of an action is random, so a peer always gets a whole batch in which to average. */
static void run_peer_action(void *context)
{
    const peer_call *r = context;
    action *a = r->action;
    for (size_t k = 0; k < VELU8_LANES; k += r->width)
        r->function(a->result + k * a->pk_bytes, a->pk + k * a->pk_bytes, a->sk + k * a->sk_bytes,
                    NULL, NULL, NULL);
}

static void run_peer_validate(void *context)
{
    const peer_call *r = context;
    action *a = r->action;
    for (size_t k = 0; k < VELU8_LANES; k++)
        if (!(uint8_t)r->function(a->pk + k * a->pk_bytes, NULL, NULL, NULL, NULL, NULL))
            die("PEERS: highctidh and this library disagree on a public key");
}

static contender enter_peer(peer_call *r, const char *variant, void (*run)(void *))
{
    return (contender){.run = r->function ? run : NULL,
                       .context = r,
                       .variant = variant,
                       .items = VELU8_LANES,
                       .threads = 1};
}

static peer_call find_highctidh(action *a, const char *number, const char *function)
{
    char file[32], symbol[48];
    if (!number)
        return (peer_call){0};
    snprintf(file, sizeof file, "libhighctidh_%s.so", number);
    snprintf(symbol, sizeof symbol, "highctidh_%s_%s", number, function);
    return (peer_call){a, peer_wanted(file, symbol), 1};
}

static peer_call find_avx_csidh(action *a, const char *style, size_t width)
{
    char file[48];
    snprintf(file, sizeof file, "libavxcsidh_%s_%s.so", width > 1 ? "ht" : "ll", style);
    return (peer_call){a, peer_wanted(file, "peer_action"), width};
}

/* The curves are the keys' public ones.  A slow set keeps A = 0, which takes the same time. */
static action *action_in(const velu8_csidh *set, bool slow)
{
    action *a = allocate(sizeof *a);
    a->set = set;
    a->pk_bytes = velu8_csidh_pk_bytes(a->set);
    a->sk_bytes = velu8_csidh_sk_bytes(a->set);
    require(velu8_csidh_keygen(a->set, VELU8_LANES, a->sk), "keygen");
    for (size_t k = 0; k < VELU8_LANES * a->sk_bytes; k++)
        a->exponents[k] = (int32_t)a->sk[k];
    if (!slow)
        require(velu8_csidh_public(a->set, VELU8_LANES, a->pk, a->sk, NULL, NULL), "public");
    return a;
}

static action *make_action(size_t set)
{
    const velu8_csidh *found;
    require(velu8_csidh_find(&found, sets[set].name), sets[set].name);
    return action_in(found, sets[set].slow);
}

/* A time counts only if both sides reach the same curves. */
static void check_agreement(action *a, const contender *other, const char *who)
{
    uint8_t expected[VELU8_LANES * MOST_PK];
    require(velu8_csidh_action(a->set, VELU8_LANES, expected, a->pk, a->sk, NULL, NULL), "action");
    memset(a->result, 0, sizeof a->result);
    other->run(other->context);
    if (memcmp(a->result, expected, VELU8_LANES * a->pk_bytes) != 0)
        die("%s and the default action disagree on a curve", who);
}

static void race_action(const velu8_field *field, size_t set)
{
    action *a = make_action(set);
    peer_call peer_calls[] = {find_highctidh(a, sets[set].peer, "action"), {0}};
    contender peers[MAX_PEERS] = {enter_peer(peer_calls, "highctidh", run_peer_action)};
    for (size_t k = 0; k < 2 && sets[set].style && field->backend == VELU8_IFMA; k++) {
        peer_calls[k] = find_avx_csidh(a, sets[set].style, k ? 1 : VELU8_LANES);
        peers[k] = enter_peer(&peer_calls[k], k ? "AVX-CSIDH-LL" : "AVX-CSIDH-HT", run_peer_action);
    }
    for (size_t k = 0; k < MAX_PEERS; k++)
        if (peers[k].run)
            check_agreement(a, &peers[k], peers[k].variant);
    race_batches((subject){field, "fp", sets[set].name, NULL, 0}, run_action, a, peers, false);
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
    peer_call r = find_highctidh(a, sets[set].peer, "validate");
    const contender peers[MAX_PEERS] = {enter_peer(&r, "highctidh", run_peer_validate)};
    race_batches((subject){field, "fp", "validate", NULL, 0}, run_validate, a, peers, false);
    free(a);
}

/* The exponents are those of random keys of the set. */
static void race_vartime(const velu8_field *field, size_t set)
{
    action *a = make_action(set);
    race_batches((subject){field, "fp", "vartime", NULL, 0}, run_vartime, a, NULL, false);
    free(a);
}

void bench_csidh(const velu8_field *field)
{
    /* The last set of this prime that highctidh has, or its only one. */
    size_t validator = COUNT(sets);
    for (size_t k = 0; k < COUNT(sets); k++) {
        const bool named =
            is_asked_for(sets[k].name) || (is_asked_for("vartime") && *options.prime);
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
    if (validator < COUNT(sets) && passes(options.kernel, "vartime"))
        race_vartime(field, validator);
}

void race_own_set(const velu8_field *field, const velu8_csidh *set)
{
    static const struct {
        const char *name;
        void (*run)(void *);
    } calls[] = {{"shared", run_shared}, {"validate", run_validate}, {"vartime", run_vartime}};
    action *a = action_in(set, false);
    for (size_t k = 0; k < COUNT(calls); k++)
        if (passes(options.kernel, calls[k].name))
            race_batches((subject){field, "fp", calls[k].name, NULL, 0}, calls[k].run, a, NULL,
                         false);
    free(a);
}
