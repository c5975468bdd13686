#include "api.h"

#include <sys/mman.h>

#define PAGE ((size_t)4096)
#define LARGE_BITS 1100

bool short_run;
static bool large_run;
const velu8_field *field;
size_t element_bytes;

void choose_field(const char *prime, unsigned degree)
{
    const velu8_status status = velu8_field_find(&field, prime, degree);
    if (status == VELU8_ERR_NAME)
        skip();
    assert_int_equal(status, VELU8_OK);
    use_field(field->prime, degree);
    element_bytes = degree * mpz_sizeinbase(modulus, 256);
}

void read_arguments(int argc, char **argv)
{
    for (int k = 1; k < argc; k++)
        if (strcmp(argv[k], "--short") == 0)
            short_run = true;
        else if (strcmp(argv[k], "--large") == 0)
            large_run = true;
        else if (argv[k][0] == '!')
            cmocka_set_skip_filter(argv[k] + 1);
        else
            cmocka_set_test_filter(argv[k]);
}

int run_once(const struct CMUnitTest *tests, size_t count)
{
    return _cmocka_run_group_tests("api", tests, count, NULL, NULL);
}

/* p434, or else the smallest prime of the build. */
static const velu8_prime *usual_prime(void)
{
    const velu8_prime *usual = NULL;
    for (size_t k = 0; k < velu8_prime_count; k++) {
        const velu8_prime *prime = velu8_fields[k][VELU8_BASE][0].prime;
        if (strcmp(prime->name, "p434") == 0)
            return prime;
        usual = usual && usual->bits <= prime->bits ? usual : prime;
    }
    return usual;
}

int run_on_each_field(const struct CMUnitTest *tests, size_t count)
{
    int failures = 0;
    for (size_t k = 0; k < velu8_prime_count; k++) {
        const velu8_field *fields = velu8_fields[k][VELU8_BASE];
        const velu8_prime *prime = fields->prime;
        if (prime != usual_prime() && (short_run || (prime->bits > LARGE_BITS && !large_run)))
            continue;
        for (unsigned degree = 1; degree <= 2 && fields[degree - 1].table; degree++) {
            fprintf(stderr, "%s, degree %u\n", prime->name, degree);
            choose_field(prime->name, degree);
            failures += run_once(tests, count);
        }
    }
    return failures;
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
