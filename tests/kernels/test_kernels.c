/* Every kernel of every table of one back end, against GMP. */
#include <fnmatch.h>
#include <getopt.h>

#include "bench/model/given.h"
#include "c/field/prime.h"
#include "checks/checks.h"

#define USAGE                                                                                      \
    "usage: test_kernels [OPTION]...\n"                                                            \
    "  --backend NAME   the back end, whatever CPUID says (default: the library's choice)\n"       \
    "  --prime GLOB     such as p434; or 0x1af, for a field made at run time\n"                    \
    "  --field GLOB     fp, fp2, fp2x1 and so on\n"                                                \
    "  --kernel GLOB    such as 'eval*' or '@(mul|sqr)'\n"                                         \
    "  --rounds N       of eight items each (default 216); slow kernels take a sixteenth\n"        \
    "  --calls N        in place of rounds: N calls of a kernel, whatever its width\n"             \
    "  --seed N\n"                                                                                 \
    "  --fault NAME     plants one of checks/faults.c in a scalar table's mul\n"

static struct {
    const char *backend, *prime, *field, *kernel, *fault;
    unsigned long rounds, calls, seed;
} options = {.prime = "*", .field = "*", .kernel = "*", .rounds = 216};

static const kernel_check *const checks[KERNELS] = {
#define ROW(result, name, ...) &name##_check,
#include "bench/model/every_kernel.def"
};

typedef struct {
    const velu8_prime *prime;
    const velu8_table *table;
    size_t kernel;
    char table_name[48], test_name[96];
} subject;

static bool matches(const char *glob, const char *name)
{
    return fnmatch(glob, name, FNM_EXTMATCH) == 0;
}

static bool should_exist(const subject *s)
{
    const velu8_table *t = s->table;
    unsigned excluded = t->lanes == 1 ? NOT_SCALAR : 0;
    excluded |= !t->narrow ? 0 : t->degree == 1 ? NOT_NARROW_FP : NOT_NARROW_FP2;
    excluded |= t->degree == 1 ? ONLY_FP2 : ONLY_FP;
    excluded |= t->degree == 2 || s->prime->p[0] % 4 == 1 ? ONLY_CSIDH : 0;
    excluded |= (uint8_t)s->prime->p[0] != 0xff || s->prime->bits > 2048
                    ? THETA & ~(ONLY_FP2 | NOT_NARROW)
                    : 0;
    excluded |= t->width < VELU8_LANES ? ONLY_WIDE : 0;
    return !(checks[s->kernel]->traits & excluded);
}

static void kernel_agrees_with_gmp(void **state)
{
    const subject *s = *state;
    const kernel_row *row = &kernel_rows[s->kernel];
    if (row->exists(s->table) != should_exist(s))
        fail_msg("%s %s %s, against the traits of its CHECK", s->table_name,
                 should_exist(s) ? "lacks" : "has", row->name);
    const velu8_table *t = options.fault ? plant_fault(s->table, options.fault) : s->table;
    if (!t) {
        fail_msg("%s has no fault named %s", s->table_name, options.fault);
        return;
    }
    use_table(s->prime, t);
    table_name = s->table_name;
    random_seed(options.seed << 32 | s->kernel << 16 | s->prime->bits);

    unsigned long calls = options.calls ? options.calls : options.rounds * VELU8_LANES / t->width;
    if (checks[s->kernel]->traits & SLOW)
        calls = (calls + 15) / 16;
    for (trial_number = 0; trial_number < calls; trial_number++) {
        begin(row);
        checks[s->kernel]->run();
    }
}

static bool parse_number(unsigned long *value, const char *text)
{
    char *end;
    *value = strtoul(text, &end, 10);
    return end != text && *end == '\0' && *value <= UINT32_MAX / VELU8_LANES;
}

static bool parse_options(int argc, char **argv)
{
    enum { TEXT, NUMBER };
    static const struct option names[] = {{"backend", required_argument, NULL, TEXT},
                                          {"prime", required_argument, NULL, TEXT},
                                          {"field", required_argument, NULL, TEXT},
                                          {"kernel", required_argument, NULL, TEXT},
                                          {"fault", required_argument, NULL, TEXT},
                                          {"rounds", required_argument, NULL, NUMBER},
                                          {"calls", required_argument, NULL, NUMBER},
                                          {"seed", required_argument, NULL, NUMBER},
                                          {0}};
    void *const values[] = {&options.backend, &options.prime,  &options.field, &options.kernel,
                            &options.fault,   &options.rounds, &options.calls, &options.seed};
    for (int kind, index; (kind = getopt_long(argc, argv, "", names, &index)) != -1;)
        if (kind == TEXT)
            *(const char **)values[index] = optarg;
        else if (kind != NUMBER || !parse_number(values[index], optarg))
            return false;
    return optind == argc && options.rounds > 0;
}

static velu8_status choose_backend(velu8_backend_id *backend)
{
    if (!options.backend)
        return velu8_backend_choose(backend);
    const velu8_status status = velu8_backend_find(backend, options.backend);
    return status == VELU8_ERR_BACKEND_UNSUPPORTED ? VELU8_OK : status;
}

/* Appends the chosen kernels of a table; a missing one is listed too, and fails. */
static size_t list_table(subject *list, const velu8_field *field, const velu8_table *t)
{
    size_t count = 0;
    if (!matches(options.prime, field->prime->name) ||
        !matches(options.field, kernel_field_name(t)))
        return 0;
    for (size_t k = 0; k < KERNELS; k++) {
        const char *kernel = kernel_rows[k].name;
        subject s = {.prime = field->prime, .table = t, .kernel = k};
        const bool unused =
            checks[k]->traits & ONLY_CSIDH && field->prime->p[0] % 4 == 1 && t->context;
        if (unused || !matches(options.kernel, kernel) ||
            !(kernel_rows[k].exists(t) || should_exist(&s)))
            continue;
        snprintf(s.table_name, sizeof s.table_name, "%.32s_%s_%s", field->prime->name,
                 velu8_backends[field->backend].name, kernel_field_name(t));
        snprintf(s.test_name, sizeof s.test_name, "%s_%s", s.table_name, kernel);
        list[count++] = s;
    }
    return count;
}

/* A scalar table that a vector back end borrows is checked with the back end that owns it. */
static size_t list_field(subject *list, const velu8_field *field)
{
    size_t count = 0;
    for (size_t layout = VELU8_LAYOUTS; layout--;) {
        const velu8_table *t = field->layouts[layout];
        if (t && t->lanes == field->table->lanes)
            count += list_table(list + count, field, t);
    }
    return count;
}

static size_t list_backend(subject *list, velu8_backend_id backend)
{
    size_t count = 0;
    const velu8_field *given;
    for (unsigned degree = 1; degree <= 2 && is_given(options.prime); degree++)
        if (find_given_field(&given, options.prime, degree, backend) == VELU8_OK)
            count += list_field(list + count, given);
    for (size_t prime = 0; prime < velu8_prime_count; prime++)
        for (size_t degree = 0; degree < 2 && velu8_fields[prime][degree]; degree++)
            count += list_field(list + count, &velu8_fields[prime][degree][backend]);
    return count;
}

int main(int argc, char **argv)
{
    if (!parse_options(argc, argv)) {
        fputs(USAGE, stderr);
        return 2;
    }
    velu8_backend_id backend;
    velu8_status status = choose_backend(&backend);
    if (status != VELU8_OK) {
        fprintf(stderr, "test_kernels: %s\n", velu8_strerror(status));
        return 2;
    }

    size_t most = velu8_prime_count * 2 * VELU8_LAYOUTS * KERNELS;
    subject *list = calloc(most, sizeof *list);
    struct CMUnitTest *tests = calloc(most, sizeof *tests);
    size_t count = list && tests ? list_backend(list, backend) : 0;
    int failures = 1;
    if (count == 0) {
        fputs("test_kernels: no kernel matches\n", stderr);
    } else {
        for (size_t k = 0; k < count; k++)
            tests[k] = (struct CMUnitTest){.name = list[k].test_name,
                                           .test_func = kernel_agrees_with_gmp,
                                           .initial_state = &list[k]};
        failures = _cmocka_run_group_tests("kernels", tests, count, NULL, NULL);
    }
    free(tests);
    free(list);
    return failures != 0;
}
