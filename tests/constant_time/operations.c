#include "operations.h"
#include "c/base/sizes.h"

#include <errno.h>
#include <fnmatch.h>
#include <sys/types.h>

#define MOST_OPERATIONS 64

unsigned threads = 1, subject_lanes = VELU8_LANES;
int siblings = -1;
bool planted, with_zeros;
velu8_plan *offered_plan;
velu8_torsion *offered_torsion;
velu8_theta_plan *offered_theta_plan;

const subject_kind subject_kinds[] = {
    {"field", offer_field, "p434", {"p434", "2"}},
    {"chain", offer_chain, "p434", {"p434", "2", "2", "5", "2", "3"}},
    {"wrong", offer_wrong, "p434", {"p434", "1", "7", "1", "1", "9"}},
    {"smooth", offer_smooth, "p434", {"p434", "1", "2^3*3*5", "3"}},
    {"torsion", offer_torsion, "p434", {"p434", "2^3*3^2", "3"}},
    {"theta", offer_theta, "p434", {"p434", "5", "3", "3"}},
    {"sqisign", offer_sqisign, "p324", {"p324", "2"}},
    {"sike", offer_sike, "p377", {"SIKEp377", "2"}},
    {"csidh", offer_csidh, "csidh512", {"ctidh511", "2"}},
    {"own_csidh", offer_own_csidh, "csidh512", {"csidh512", "2"}},
};
const size_t subject_kind_count = LENGTH(subject_kinds);

static operation offered[MOST_VARIANTS][MOST_OPERATIONS];
static size_t variant, offered_count;

void offer(operation op)
{
    assert_in_range(offered_count, 0, MOST_OPERATIONS - 1);
    offered[variant][offered_count++] = op;
}

static void destroy_handles(void)
{
    velu8_plan_destroy(offered_plan);
    velu8_torsion_destroy(offered_torsion);
    velu8_theta_plan_destroy(offered_theta_plan);
    offered_theta_plan = NULL;
    offered_plan = NULL;
    offered_torsion = NULL;
}

const operation *offer_example(const subject_kind *kind, size_t *count)
{
    destroy_handles();
    offered_count = 0;
    kind->offer(kind->example);
    *count = offered_count;
    return offered[variant];
}

uint8_t *random_elements(size_t count)
{
    uint8_t *bytes = buffer(count * element_bytes);
    for (size_t k = 0; k < count; k++)
        encode(element(bytes, k), random_number());
    return bytes;
}

velu8_factors factors_in(const char *word)
{
    static velu8_factor factors[16];
    size_t count = 0;
    for (char *end; *word; word = end + (*end == '*')) {
        assert_in_range(count, 0, LENGTH(factors) - 1);
        factors[count].ell = (uint32_t)strtoul(word, &end, 10);
        factors[count++].e = *end == '^' ? (uint32_t)strtoul(end + 1, &end, 10) : 1;
    }
    return (velu8_factors){factors, count};
}

bool has_fault(const char *name)
{
    const char *chosen = getenv("PLANT");
    return planted && chosen && strcmp(chosen, name) == 0;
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

random_mode random_source;
void (*on_random_bytes)(void *bytes, size_t size);

WRAP(ssize_t, getrandom, (void *bytes, size_t size, unsigned flags))
{
    static unsigned calls;
    (void)flags;
    if (random_source == RANDOM_FAILS || (random_source == RANDOM_STUTTERS && ++calls % 2)) {
        errno = random_source == RANDOM_FAILS ? EIO : EINTR;
        return -1;
    }
    size = random_source == RANDOM_STUTTERS ? velu8_smaller(size, 1) : size;
    for (size_t k = 0; k < size; k++)
        ((uint8_t *)bytes)[k] = (uint8_t)random_word();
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

static void offer_subject(void)
{
    for (const subject_kind *kind = subject_kinds; kind < subject_kinds + subject_kind_count;
         kind++) {
        int words = 0;
        while (kind->example[words])
            words++;
        if (request.count == 1 + words && strcmp(request.words[0], kind->name) == 0) {
            kind->offer((const char *const *)request.words + 1);
            return;
        }
    }
    fail_msg("no such subject; tests/constant_time/operations.h lists them");
}

static void each_operation_passes(void **state)
{
    (void)state;
    for (variant = 0; variant < request.variants; variant++) {
        offered_count = 0;
        with_zeros = variant == 0 && request.variants > 1;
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
    destroy_handles();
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
            threads = number_in(argv[++k]);
        else if (strcmp(argv[k], "--lanes") == 0)
            subject_lanes = number_in(argv[++k]);
        else if (strcmp(argv[k], "--siblings") == 0)
            siblings = (int)strtol(argv[++k], NULL, 10);
        else
            break;
    request.words = argv + k;
    request.count = argc - k;
    request.variants = variants;
    request.check = check;
    return run_alone("each_operation_passes", each_operation_passes);
}
