#include "operations.h"

#include <fnmatch.h>
#include <sys/types.h>

#define MOST_OPERATIONS 48

unsigned threads = 1;
int siblings = -1;
bool planted;

static operation offered[MOST_VARIANTS][MOST_OPERATIONS];
static size_t variant, offered_count;
static velu8_plan *plan;

void offer(operation op)
{
    assert_in_range(offered_count, 0, MOST_OPERATIONS - 1);
    offered[variant][offered_count++] = op;
}

void allocate_slots(const operation *op, void **at)
{
    FOR_EACH_SLOT (k, op)
        at[k] = buffer(op->slots[k].size);
}

void fill_slots(const operation *op, void *const *at, uint8_t dirt)
{
    FOR_EACH_SLOT (k, op)
        if (at[k] && !(op->slots[k].use & READ))
            memset(at[k], dirt, op->slots[k].size);
    FOR_EACH_SLOT (k, op)
        if (at[k] && op->slots[k].use & READ)
            memcpy(at[k], op->slots[k].input, op->slots[k].size);
}

/* ---- Randomness */

void (*on_random_bytes)(void *bytes, size_t size);

WRAP(ssize_t, getrandom, (void *bytes, size_t size, unsigned flags))
{
    (void)flags;
    random_bytes(bytes, size);
    if (on_random_bytes)
        on_random_bytes(bytes, size);
    return (ssize_t)size;
}

/* ---- The command line */

static struct {
    char **words;
    int count;
    const char *only;
    size_t variants;
    void (*check)(const operation *const *);
} request = {.only = "*"};

static bool subject_is(const char *kind, int words)
{
    return request.count == 1 + words && strcmp(request.words[0], kind) == 0;
}

static void offer_subject(void)
{
    unsigned long numbers[5] = {0};
    for (int k = 2; k < request.count && k < 2 + (int)LENGTH(numbers); k++)
        numbers[k - 2] = strtoul(request.words[k], NULL, 10);

    if (subject_is("sike", 2)) {
        offer_sike(request.words[1], numbers[0]);
    } else if (subject_is("csidh", 2)) {
        offer_csidh(request.words[1], numbers[0]);
    } else if (subject_is("field", 2)) {
        choose_field(request.words[1], (unsigned)numbers[0]);
        offer_field_calls(variant == 0 && request.variants > 1);
    } else if (subject_is("chain", 6) || subject_is("stray", 6)) {
        choose_field(request.words[1], (unsigned)numbers[0]);
        offer_chain(numbers + 1, subject_is("chain", 6), &plan);
    } else {
        fail_msg("no such subject; tests/calls/operations.h lists them");
    }
}

TEST(each_operation_passes)
{
    for (variant = 0; variant < request.variants; variant++) {
        offered_count = 0;
        random_seed(variant);
        offer_subject();
    }
    size_t checked = 0;
    for (size_t k = 0; k < offered_count; k++) {
        if (fnmatch(request.only, offered[0][k].name, FNM_EXTMATCH) != 0)
            continue;
        const operation *variants[MOST_VARIANTS];
        for (size_t v = 0; v < request.variants; v++)
            variants[v] = &offered[v][k];
        fprintf(stderr, "velu8_%s\n", offered[0][k].name);
        request.check(variants);
        checked++;
    }
    velu8_plan_destroy(plan);
    assert_true(checked > 0);
}

int check_subject(int argc, char **argv, size_t variants,
                  void (*check)(const operation *const *variants))
{
    int k = 1;
    for (; k + 1 < argc && argv[k][0] == '-'; k++)
        if (strcmp(argv[k], "--plant") == 0)
            planted = true;
        else if (strcmp(argv[k], "--only") == 0)
            request.only = argv[++k];
        else if (strcmp(argv[k], "--threads") == 0)
            threads = (unsigned)strtoul(argv[++k], NULL, 10);
        else if (strcmp(argv[k], "--siblings") == 0)
            siblings = (int)strtol(argv[++k], NULL, 10);
        else
            break;
    request.words = argv + k;
    request.count = argc - k;
    request.variants = variants;
    request.check = check;
    const struct CMUnitTest tests[] = {ENTRY(each_operation_passes)};
    return run_once(tests, LENGTH(tests));
}
