#include "api.h"

#include "bench/model/model_tables.h"
#include "c/field/prime.h"

#include <fnmatch.h>
#include <sys/mman.h>

#define PAGE ((size_t)4096)
#define MOST_TESTS 64

bool short_run;
const velu8_field *field;
size_t element_bytes;
unsigned lane_count = VELU8_LANES;

void choose_field(const char *prime, unsigned degree)
{
    const velu8_status status = find_any_field(&field, prime, degree);
    if (status == VELU8_ERR_NAME)
        skip();
    assert_int_equal(status, VELU8_OK);
    use_field(field->prime, degree);
    element_bytes = degree * mpz_sizeinbase(modulus, 256);
    lane_count = VELU8_LANES;
}

void choose_lanes(unsigned lanes)
{
    assert_int_equal(velu8_field_with_lanes(&field, field, lanes), VELU8_OK);
    lane_count = lanes;
}

const velu8_prime *least_prime(void)
{
    const velu8_prime *least = velu8_fields[0][0]->prime;
    for (size_t k = 1; k < velu8_prime_count; k++)
        if (velu8_fields[k][0]->prime->bits < least->bits)
            least = velu8_fields[k][0]->prime;
    return least;
}

const velu8_field *on_backend(velu8_backend_id backend)
{
    return &on_every_backend(field)[backend];
}

/* ---- Running tests ---- */

static struct {
    struct CMUnitTest tests[MOST_TESTS];
    size_t count;
} registered[TEST_KINDS];

void register_test(test_kind kind, struct CMUnitTest test)
{
    assert_in_range(registered[kind].count, 0, MOST_TESTS - 1);
    registered[kind].tests[registered[kind].count++] = test;
}

static int run_kind(test_kind kind)
{
    const size_t count = registered[kind].count;
    return count ? _cmocka_run_group_tests("api", registered[kind].tests, count, NULL, NULL) : 0;
}

static int run_with_any_lanes(void)
{
    const bool was_short = short_run;
    int failures = 0;
    for (unsigned lanes = VELU8_LANES; lanes && registered[WITH_ANY_LANES].count; lanes /= 2) {
        fprintf(stderr, "lanes: %u\n", lanes);
        choose_lanes(lanes);
        failures += run_kind(WITH_ANY_LANES);
        short_run = true;
    }
    short_run = was_short;
    return failures;
}

static int run_on_each_field(const char *primes)
{
    int failures = 0, fields = 0;
    for (size_t k = 0; k < velu8_prime_count + is_given(primes); k++) {
        const char *name = k < velu8_prime_count ? velu8_prime_name(k) : primes;
        if (fnmatch(primes, name, FNM_EXTMATCH) != 0)
            continue;
        for (unsigned degree = 1; find_any_field(&field, name, degree) == VELU8_OK;
             degree++, fields++) {
            fprintf(stderr, "%s, degree %u\n", name, degree);
            choose_field(name, degree);
            failures += run_kind(ON_EACH_FIELD);
            failures += run_with_any_lanes();
        }
    }
    if (!fields)
        fprintf(stderr, "--prime: the build has none that matches %s\n", primes);
    return failures + !fields;
}

int run_registered(int argc, char **argv)
{
    const char *primes = least_prime()->name;
    for (size_t k = 0; k < velu8_prime_count; k++)
        primes = strcmp(velu8_prime_name(k), "p434") == 0 ? "p434" : primes;
    for (int k = 1; k < argc; k++)
        if (strcmp(argv[k], "--short") == 0)
            short_run = true;
        else if (strcmp(argv[k], "--prime") == 0 && k + 1 < argc)
            primes = argv[++k];
        else if (argv[k][0] == '!')
            cmocka_set_skip_filter(argv[k] + 1);
        else
            cmocka_set_test_filter(argv[k]);
    int failures = run_kind(ONCE);
    failures += short_run ? 0 : run_kind(UNLESS_SHORT);
    if (registered[ON_EACH_FIELD].count || registered[WITH_ANY_LANES].count)
        failures += run_on_each_field(primes);
    return failures != 0;
}

int run_alone(const char *name, CMUnitTestFunction test)
{
    const struct CMUnitTest only = {name, test, .teardown_func = release_buffers};
    return _cmocka_run_group_tests("api", &only, 1, NULL, NULL) != 0;
}

/* ---- Buffers ---- */

/* A page for this, an unmapped one, the buffer's own, and another unmapped one. */
typedef struct mapping {
    struct mapping *older;
    size_t size;
} mapping;

static mapping *newest;

static size_t whole_pages(size_t size)
{
    return (size + PAGE - 1) / PAGE * PAGE;
}

static uint8_t *between_guards(size_t size)
{
    const size_t open = whole_pages(size), total = open + 3 * PAGE;
    uint8_t *start = mmap(NULL, total, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(start != MAP_FAILED);
    assert_int_equal(mprotect(start + PAGE, PAGE, PROT_NONE), 0);
    assert_int_equal(mprotect(start + total - PAGE, PAGE, PROT_NONE), 0);
    *(mapping *)start = (mapping){newest, total};
    newest = (mapping *)start;
    return start + 2 * PAGE;
}

void *buffer(size_t size)
{
    return memset(between_guards(size) + whole_pages(size) - size, UNTOUCHED, size);
}

void *buffer_after_guard(size_t size)
{
    return memset(between_guards(size), UNTOUCHED, size);
}

void *copy_of(const void *bytes, size_t size)
{
    return memcpy(buffer(size), bytes, size);
}

int release_buffers(void **state)
{
    (void)state;
    while (newest) {
        mapping *last = newest;
        newest = last->older;
        munmap(last, last->size);
    }
    random_seed(0);
    return 0;
}

bool is_filled(const void *bytes, size_t size, uint8_t byte)
{
    const uint8_t *first = bytes;
    return size == 0 || (*first == byte && memcmp(first, first + 1, size - 1) == 0);
}

/* ---- Encoding ---- */

uint8_t *element(const uint8_t *array, size_t k)
{
    return (uint8_t *)array + k * element_bytes;
}

void encode(uint8_t *bytes, number a)
{
    size_t size = element_bytes / field_degree;
    for (unsigned part = 0; part < field_degree; part++)
        memcpy(bytes + part * size, a.part[part], size);
}

void encode_x(uint8_t *bytes, ratio x)
{
    if (is_zero(x.bottom))
        memset(bytes, 0xff, element_bytes);
    else
        encode(bytes, value_of(x));
}

number decode(const uint8_t *bytes)
{
    number a = {0};
    size_t size = element_bytes / field_degree;
    for (unsigned part = 0; part < field_degree; part++)
        memcpy(a.part[part], bytes + part * size, size);
    return a;
}

ratio decode_x(const uint8_t *bytes)
{
    return is_filled(bytes, element_bytes, 0xff) ? x_infinity() : whole(decode(bytes));
}

number key_factor(void)
{
    number factor = small(1);
    for (size_t k = 0; k < element_bytes; k++)
        factor = times(256, factor);
    return factor;
}

void encode_key(uint8_t *pk, number a)
{
    encode(pk, mul(a, key_factor()));
}

void spoil(uint8_t *bytes, unsigned way)
{
    size_t size = element_bytes / field_degree;
    uint8_t *last = bytes + element_bytes - size;
    const uint8_t *p = (const uint8_t *)mpz_limbs_read(modulus);
    size_t raised = size - 1; /* the highest byte of p that can grow */
    while (p[raised] == 0xff)
        raised--;
    switch (way % SPOILS) {
    case 0:
        memcpy(bytes, p, size);
        break;
    case 1:
        memcpy(last, p, size);
        break;
    case 2:
        memset(last, 0, size);
        memset(last + raised, 0xff, size - raised);
        last[0] &= 0xfe; /* all 0xff would be infinity */
        break;
    default:
        memset(bytes, 0xff, element_bytes);
        bytes[p[size - 1] < 0xfe ? random_below((unsigned)element_bytes) : 0] = 0xfe;
    }
}
