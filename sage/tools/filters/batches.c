/* The driver's operations on a protocol's parameter set.
 *
 *   request:  OPERATION SET OPTIONS COUNT ARRAY...
 *   reply:    STATUS STATUSES ARRAY...
 *
 * Each array holds COUNT items.  STATUSES has a byte for each, or none if the call gives none.
 * OPTIONS is "-", or a list with commas.  `threads=N` gives a call a pool, and `team=N` one of
 * coroutines, backwards if N is odd.  The others are for csidh_action: a method, a layout, `model`
 * for the tables of model_tables.h, or `over-base` for avx2 as a CPU without ADX has it. */
#include "bench/model/model_tables.h"
#include "c/csidh/method.h"
#include "c/csidh/set.h"
#include "fake_pool.h"
#include "request.h"
#include "sqisign.h"

#include <velu8/sike.h>

typedef struct {
    const void *set;
    size_t sizes[128]; /* of an item, by the letter of its array */
    bytes uneven;      /* the array with the letter *, whose items differ in size */
    velu8_pool *pool;
    bool has_options;
    velu8_csidh_options options;
} context;

/* p and s are public and secret keys.  c is a ciphertext and k its secret; g and m are coins. */
static velu8_status find_sike(context *c, const char *name)
{
    const velu8_sike *set;
    const velu8_status status = velu8_sike_find(&set, name);
    if (status == VELU8_OK)
        *c = (context){set, .sizes = {['p'] = velu8_sike_pk_bytes(set),
                                      ['s'] = velu8_sike_sk_bytes(set),
                                      ['c'] = velu8_sike_ct_bytes(set),
                                      ['k'] = velu8_sike_ss_bytes(set),
                                      ['g'] = velu8_sike_keygen_coins_bytes(set),
                                      ['m'] = velu8_sike_encaps_coins_bytes(set)}};
    return status;
}

/* e is public exponents, and n a secret key in nibbles. */
static velu8_status find_csidh(context *c, const char *name)
{
    const velu8_csidh *set;
    const velu8_status status = velu8_csidh_find(&set, name);
    if (status == VELU8_OK)
        *c = (context){set, .sizes = {['p'] = velu8_csidh_pk_bytes(set),
                                      ['s'] = velu8_csidh_sk_bytes(set),
                                      ['e'] = velu8_csidh_sk_bytes(set) * sizeof(int32_t),
                                      ['n'] = (velu8_csidh_sk_bytes(set) + 1) / 2}};
    return status;
}

/* s is a signature here, b a basis and g the exponent of its order. */
static velu8_status find_sqisign(context *c, const char *name)
{
    const velu8_sqisign *set;
    const velu8_status status = velu8_sqisign_find(&set, name);
    if (status == VELU8_OK)
        *c = (context){set, .sizes = {['p'] = velu8_sqisign_pk_bytes(set),
                                      ['s'] = velu8_sqisign_signature_bytes(set),
                                      ['b'] = 3 * (velu8_sqisign_pk_bytes(set) - 1),
                                      ['g'] = sizeof(uint32_t)}};
    return status;
}

/* Protocol, name, the arrays of results r and of inputs a, and the call on n items. */
/* clang-format off */
#define BATCHES(X)                                                                                 \
    X(sike, keygen, "ps", "g", velu8_sike_keygen(set, n, r[0], r[1], a[0], pool))                  \
    X(sike, encaps, "ck", "pm", velu8_sike_encaps(set, n, r[0], r[1], a[0], a[1], EACH, pool))     \
    X(sike, decaps, "k", "cs", velu8_sike_decaps(set, n, r[0], a[0], a[1], pool))                  \
    X(sqisign, verify, "", "sp*", verify_signatures(set, n, a[0], a[1], c->uneven, EACH, pool))    \
    X(sqisign, basis, "b", "pg", find_hinted_bases(set, n, r[0], a[0], a[1], EACH))                \
    X(csidh, keygen, "s", "", velu8_csidh_keygen(set, n, r[0]))                                    \
    X(csidh, public, "p", "s", velu8_csidh_public(set, n, r[0], a[0], EACH, pool))                 \
    X(csidh, validate, "", "p", velu8_csidh_validate(set, n, a[0], EACH, pool))                    \
    X(csidh, shared, "p", "ps", velu8_csidh_shared(set, n, r[0], a[0], a[1], EACH, pool))          \
    X(csidh, action, "p", "ps",                                                                    \
      c->has_options ? velu8_csidh_action_with(set, &c->options, n, r[0], a[0], a[1], EACH, pool)  \
                     : velu8_csidh_action(set, n, r[0], a[0], a[1], EACH, pool))                   \
    X(csidh, vartime, "p", "pe", velu8_csidh_action_vartime(set, n, r[0], a[0], a[1], EACH, pool)) \
    X(csidh, from_nibbles, "s", "n", velu8_csidh_sk_from_nibbles(set, n, r[0], a[0], EACH))
/* clang-format on */

#define EACH (*each = allocate(n * sizeof **each))
#define DEFINE(protocol, name, results, inputs, call)                                              \
    static velu8_status call_##protocol##_##name(const context *c, size_t n, void **r, void **a,   \
                                                 velu8_status **each)                              \
    {                                                                                              \
        const velu8_##protocol *set = c->set;                                                      \
        velu8_pool *pool = c->pool;                                                                \
        (void)r, (void)a, (void)each, (void)pool;                                                  \
        return call;                                                                               \
    }
BATCHES(DEFINE)

typedef struct {
    velu8_status (*find)(context *c, const char *name);
    velu8_status (*call)(const context *c, size_t n, void **r, void **a, velu8_status **each);
    const char *name, *results, *inputs;
} batch;

#define BATCH(protocol, name, results, inputs, call)                                               \
    {find_##protocol, call_##protocol##_##name, #protocol "_" #name, results, inputs},
static const batch batches[] = {BATCHES(BATCH)};

/* ---- Options */

static int position(const char *const *names, const char *name)
{
    for (int k = 0; names[k]; k++)
        if (strcmp(names[k], name) == 0)
            return k;
    return -1;
}

static void read_action_option(velu8_csidh_options *options, const velu8_csidh *set,
                               const char *word)
{
    static const char *const methods[] = {[VELU8_CSIDH_LOCKSTEP] = "lockstep",
                                          [VELU8_CSIDH_EXTRA_DUMMY] = "extra-dummy",
                                          [VELU8_CSIDH_EXTRA_INFINITY] = "extra-infinity",
                                          [VELU8_CSIDH_COMBINED] = "combined",
                                          NULL};
    static const char *const layouts[] = {"scalar", "x1", "x2", "x4", "half", "wide", NULL};
    if (position(methods, word) >= 0) {
        options->method = (velu8_csidh_method)position(methods, word);
    } else if (position(layouts, word) >= 0) {
        options->fix_layout = true;
        options->layout = (velu8_layout)position(layouts, word);
    } else if (strcmp(word, "model") == 0) {
        options->field = model_field_of(set->field);
    } else {
        require(strcmp(word, "over-base") == 0, "unknown option");
        options->field = &on_every_backend(set->field)[VELU8_AVX2_BASE];
    }
}

/* The N of a word that is the prefix and N, or else 0. */
static unsigned threads_in(const char *word, const char *prefix)
{
    if (strncmp(word, prefix, strlen(prefix)) != 0)
        return 0;
    const unsigned long threads = strtoul(word + strlen(prefix), NULL, 10);
    require(threads >= 1 && threads <= FAKE_THREADS, "a pool has 1 to 16 threads");
    return (unsigned)threads;
}

static void read_options(context *c, const request *q, fake_pool *fake)
{
    for (const char *word = strtok(q->options, ","); word; word = strtok(NULL, ",")) {
        const unsigned threads = threads_in(word, "threads="), team = threads_in(word, "team=");
        require(!c->pool || !(threads || team), "a call has one pool");
        if (threads) {
            require(velu8_pool_start(&c->pool, threads) == VELU8_OK, "no thread pool");
        } else if (team) {
            *fake = make_fake_pool(team);
            fake->backwards = team % 2;
            c->pool = &fake->pool;
        } else if (strcmp(word, "-") != 0) {
            require(strcmp(q->operation, "csidh_action") == 0, "unknown option");
            read_action_option(&c->options, c->set, word);
            c->has_options = true;
        }
    }
}

/* ---- Calls */

static void run(const batch *b, context *c, const request *q)
{
    require(q->count == 1 + strlen(b->inputs), "wrong number of operands");
    require(q->alias == NO_ALIAS, "the result cannot overwrite that operand");
    const size_t n = number(q->operands[0]), result_count = strnlen(b->results, MAX_RESULTS);
    void *inputs[MAX_OPERANDS], *results[MAX_RESULTS];
    for (size_t i = 1; i < q->count; i++) {
        if (b->inputs[i - 1] == '*')
            c->uneven = q->operands[i];
        else
            require(q->operands[i].size == n * c->sizes[(size_t)b->inputs[i - 1]],
                    "an array has the wrong size");
        inputs[i - 1] = q->operands[i].data;
    }
    for (size_t i = 0; i < result_count; i++)
        results[i] = allocate(n * c->sizes[(size_t)b->results[i]]);

    fake_pool fake;
    velu8_status *each = NULL;
    read_options(c, q, &fake);
    printf("%d", b->call(c, n, results, inputs, &each));
    if (c->pool != &fake.pool)
        velu8_pool_destroy(c->pool);
    c->pool = NULL;
    print_statuses(each, each ? n : 0);
    for (size_t i = 0; i < result_count; i++)
        print_hex(results[i], n * c->sizes[(size_t)b->results[i]]);
}

bool serve_batch(const request *q)
{
    for (const batch *b = batches; b < batches + sizeof batches / sizeof *batches; b++) {
        if (strcmp(q->operation, b->name) != 0)
            continue;
        context c;
        const velu8_status status = b->find(&c, q->subject);
        if (status == VELU8_OK)
            run(b, &c, q);
        else
            printf("%d", status);
        return true;
    }
    return false;
}
