/* CSIDH from standard input to standard output, for sage/csidh_replay.py.
 *
 *     csidh_filter COUNT SET CALL [OPTION]...
 *
 *     keygen                        -> sk
 *     public        sk              -> pk
 *     validate      pk              ->
 *     shared        pk, sk          -> ss
 *     action        pk, sk          -> pk
 *     vartime       pk, exponents   -> pk
 *     from_nibbles  nibbles         -> sk
 *
 * Each array holds COUNT items, and a status byte for each comes before the output.  The option
 * `threads=N` gives a call a pool, and `team=N` one of coroutines, backwards if N is odd.  The
 * others are for `action`: a method, a layout, `model` for the tables of support/model_tables.h, or
 * `over-base` for avx2 as a CPU without ADX has it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../../bench/model/model_tables.h"
#include "../../../c/csidh_method.h"
#include "../../../c/csidh_set.h"
#include "fake_pool.h"

#define MOST_ITEMS 400
#define MOST_BYTES ((size_t)384 * 1024) /* that a call reads or writes */

enum { KEYGEN, PUBLIC, VALIDATE, SHARED, ACTION, VARTIME, FROM_NIBBLES };
static const char *const calls[] = {"keygen", "public",  "validate",     "shared",
                                    "action", "vartime", "from_nibbles", NULL};
static const char *const methods[] = {[VELU8_CSIDH_LOCKSTEP] = "lockstep",
                                      [VELU8_CSIDH_EXTRA_DUMMY] = "extra-dummy",
                                      [VELU8_CSIDH_EXTRA_INFINITY] = "extra-infinity",
                                      [VELU8_CSIDH_COMBINED] = "combined",
                                      NULL};
static const char *const layouts[] = {"scalar", "x1", "x2", "x4", "half", "wide", NULL};

static int32_t input[MOST_BYTES / sizeof(int32_t)];
static uint8_t out[MOST_BYTES];
static velu8_status each[MOST_ITEMS];
static velu8_pool *pool;

static _Noreturn void complain(const char *cause)
{
    fprintf(stderr, "csidh_filter: %s\n", cause);
    exit(1);
}

static int find(const char *const *names, const char *name)
{
    for (int k = 0; names[k]; k++)
        if (strcmp(names[k], name) == 0)
            return k;
    return -1;
}

static bool read_pool(const char *word)
{
    static fake_pool fake;
    const char *equals = strchr(word, '=');
    const unsigned threads = equals ? (unsigned)strtoul(equals + 1, NULL, 10) : 0;
    if (threads < 1 || threads > FAKE_THREADS)
        return false;
    if (strncmp(word, "threads=", strlen("threads=")) == 0)
        return velu8_pool_start(&pool, threads) == VELU8_OK;
    fake = make_fake_pool(threads);
    fake.backwards = threads % 2;
    pool = &fake.pool;
    return strncmp(word, "team=", strlen("team=")) == 0;
}

static void read_option(velu8_csidh_options *options, const velu8_csidh *set, const char *word)
{
    if (find(methods, word) >= 0) {
        options->method = (velu8_csidh_method)find(methods, word);
    } else if (find(layouts, word) >= 0) {
        options->fix_layout = true;
        options->layout = (velu8_layout)find(layouts, word);
    } else if (strcmp(word, "model") == 0) {
        options->field = model_field_of(set->field);
    } else if (strcmp(word, "over-base") == 0) {
        options->field = set->field + 2 * (VELU8_AVX2_BASE - (ptrdiff_t)set->field->backend);
    } else {
        complain("unknown option");
    }
}

static velu8_status run(const velu8_csidh *set, int call, size_t count,
                        const velu8_csidh_options *options)
{
    const uint8_t *in = (const uint8_t *)input;
    const void *second = in + count * velu8_csidh_pk_bytes(set);
    switch (call) {
    case KEYGEN:
        memset(each, 0, sizeof each);
        return velu8_csidh_keygen(set, count, (int8_t *)out);
    case PUBLIC:
        return velu8_csidh_public(set, count, out, (const int8_t *)in, each, pool);
    case VALIDATE:
        return velu8_csidh_validate(set, count, in, each, pool);
    case SHARED:
        return velu8_csidh_shared(set, count, out, in, second, each, pool);
    case ACTION:
        return options ? velu8_csidh_action_with(set, options, count, out, in, second, each, pool)
                       : velu8_csidh_action(set, count, out, in, second, each, pool);
    case VARTIME:
        return velu8_csidh_action_vartime(set, count, out, in, second, each, pool);
    default:
        return velu8_csidh_sk_from_nibbles(set, count, (int8_t *)out, in, each);
    }
}

int main(int argc, char **argv)
{
    const size_t count = argc >= 4 ? strtoul(argv[1], NULL, 10) : 0;
    const int call = argc >= 4 ? find(calls, argv[3]) : -1;
    if (count < 1 || count > MOST_ITEMS || call < 0)
        complain("usage: csidh_filter COUNT SET CALL [OPTION]..., with COUNT up to 400");
    const velu8_csidh *set;
    velu8_status status = velu8_csidh_find(&set, argv[2]);
    if (status != VELU8_OK)
        complain(velu8_strerror(status));
    velu8_csidh_options options = {0};
    bool chooses = false;
    for (int k = 4; k < argc; k++) {
        if (read_pool(argv[k]))
            continue;
        read_option(&options, set, argv[k]);
        chooses = true;
    }
    if (chooses && call != ACTION)
        complain("only `action` takes a method, a layout or a model");

    const size_t pk = velu8_csidh_pk_bytes(set), sk = velu8_csidh_sk_bytes(set);
    const struct {
        size_t in, out;
    } sizes[] = {[KEYGEN] = {0, sk},
                 [PUBLIC] = {sk, pk},
                 [VALIDATE] = {pk, 0},
                 [SHARED] = {pk + sk, pk},
                 [ACTION] = {pk + sk, pk},
                 [VARTIME] = {pk + sizeof(int32_t) * sk, pk},
                 [FROM_NIBBLES] = {(sk + 1) / 2, sk}};
    if (fread(input, 1, sizeof input, stdin) != count * sizes[call].in ||
        count * sizes[call].out > sizeof out)
        complain("the input has the wrong size");

    memset(each, 0xff, sizeof each);
    status = run(set, call, count, chooses ? &options : NULL);
    size_t first = 0;
    while (first + 1 < count && each[first] == VELU8_OK)
        first++;
    if (status != each[first])
        complain(status == VELU8_OK ? "an item's error is not returned" : velu8_strerror(status));
    for (size_t k = 0; k < count; k++)
        putchar((int)each[k]);
    fwrite(out, sizes[call].out, count, stdout);
    return fflush(stdout) != 0;
}
