/* The command line. */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "bench.h"
#include "bench/model/kernels.h"

#define MAX_ROUNDS 1000

static const char usage[] =
    "usage: bench [--prime=LIST] [--backend=LIST] [--field=LIST] [--kernel=LIST]\n"
    "             [--peers=FOLDER] [--rounds=N] [--json] [--record=FILE] [--csidh=SET]\n"
    "Lists have commas.  An unknown name is answered with the known ones.";

bench_options options = {"", "", "", "", "", "", "", 7, false};

/* What KERNEL=peers stands for: the operations in the table of bench/report/page.py. */
static const char with_peers[] =
    "keygen+encaps,compressed,tate,sqisign,ctidh512,ctidh1024,ctidh2048,"
    "csidh512-oayt,csidh512-dummyfree,sqrt_velu";

bool passes(const char *filter, const char *name)
{
    if (!*filter)
        return true;
    for (const char *item = filter;; item++) {
        size_t length = strcspn(item, ",");
        if (length == strlen(name) && !strncmp(item, name, length))
            return true;
        item += length;
        if (!*item)
            return false;
    }
}

bool is_asked_for(const char *name)
{
    return *options.kernel && passes(options.kernel, name);
}

bool wants_slow(const char *name, const velu8_field *field)
{
    return field->prime->bits <= 1024 ? passes(options.kernel, name)
                                      : is_asked_for(name) && *options.prime;
}

/* Each gives the names that a filter takes, and then NULL. */
static const char *prime_name(size_t k)
{
    return k < velu8_prime_count ? velu8_prime_name(k) : NULL;
}

static const char *backend_name(size_t k)
{
    for (size_t row = 0; row < VELU8_BACKENDS; row++) {
        const char *name = velu8_backends[row].name;
        if ((row == 0 || strcmp(name, velu8_backends[row - 1].name) != 0) && k-- == 0)
            return name;
    }
    return NULL;
}

static const char *field_name(size_t k)
{
    static const char *const names[] = {"fp",    "fpx1",  "fpx2",  "fpx4", "fp2",
                                        "fp2x1", "fp2x2", "fp2x4", NULL};
    return names[k];
}

static const char *kernel_name(size_t k)
{
    static const char *const operations[] = {"isogeny2",
                                             "isogeny3",
                                             "keygen",
                                             "encaps",
                                             "decaps",
                                             "keygen+encaps",
                                             "methods",
                                             "odd_power",
                                             "plan",
                                             "costs",
                                             "vector_cost",
                                             "ctidh511",
                                             "ctidh512",
                                             "csidh512",
                                             "csidh512-oayt",
                                             "csidh512-dummyfree",
                                             "batching",
                                             "validate",
                                             "ctidh1024",
                                             "ctidh2048",
                                             "sqale4096",
                                             "sqale9216",
                                             "sqrt_velu",
                                             "crossover",
                                             "phases",
                                             "vartime",
                                             "shared",
                                             "smooth",
                                             "basis",
                                             "combine",
                                             "weil",
                                             "tate",
                                             "log",
                                             "compressed",
                                             "compressed_keygen",
                                             "compressed_encaps",
                                             "compressed_decaps",
                                             "theta",
                                             "sqisign",
                                             "lanes",
                                             "runtime",
                                             NULL};
    return k < KERNELS ? kernel_rows[k].name : operations[k - KERNELS];
}

static void check_filter(const char *variable, const char *filter, const char *(*known)(size_t))
{
    if (!*filter)
        return;
    for (const char *item = filter;; item++) {
        size_t length = strcspn(item, ","), k = 0;
        while (known(k) && (strlen(known(k)) != length || strncmp(item, known(k), length) != 0))
            k++;
        if (!known(k)) {
            fprintf(stderr, "bench: %s: '%.*s' is not one of", variable, (int)length, item);
            for (k = 0; known(k); k++)
                fprintf(stderr, " %s%s", known(k), known(k + 1) ? "," : "\n");
            exit(1);
        }
        item += length;
        if (!*item)
            return;
    }
}

static unsigned read_rounds(const char *text)
{
    char *end;
    long rounds = strtol(text, &end, 10);
    if (*end || rounds < 1 || rounds > MAX_ROUNDS)
        die("--rounds: '%s' is not a number from 1 to %d", text, MAX_ROUNDS);
    return (unsigned)rounds;
}

void read_options(int argc, char **argv)
{
    enum { PRIME, BACKEND, FIELD, KERNEL, PEERS, RECORD, CSIDH, ROUNDS, JSON };
    static const struct option known[] = {
        {"prime", required_argument, NULL, PRIME}, {"backend", required_argument, NULL, BACKEND},
        {"field", required_argument, NULL, FIELD}, {"kernel", required_argument, NULL, KERNEL},
        {"peers", required_argument, NULL, PEERS}, {"rounds", required_argument, NULL, ROUNDS},
        {"json", no_argument, NULL, JSON},         {"record", required_argument, NULL, RECORD},
        {"csidh", required_argument, NULL, CSIDH}, {0}};
    const char **texts[] = {&options.prime, &options.backend, &options.field, &options.kernel,
                            &options.peers, &options.record,  &options.csidh};
    for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        if (option <= CSIDH)
            *texts[option] = optarg;
        else if (option == ROUNDS)
            options.rounds = read_rounds(optarg);
        else if (option == JSON)
            options.json = true;
        else
            die("%s", usage);
    }
    if (optind < argc)
        die("%s", usage);

    const char *forced = getenv("VELU8_BACKEND");
    if (!*options.backend && forced)
        options.backend = forced;
    if (!strcmp(options.kernel, "peers"))
        options.kernel = with_peers;
    check_filter("PRIME", options.prime, prime_name);
    check_filter("BACKEND", options.backend, backend_name);
    check_filter("FIELD", options.field, field_name);
    check_filter("KERNEL", options.kernel, kernel_name);
    struct stat folder;
    if (*options.peers && (stat(options.peers, &folder) || !S_ISDIR(folder.st_mode)))
        die("PEERS: '%s' is not a folder", options.peers);
}
