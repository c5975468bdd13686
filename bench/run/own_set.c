/* The CSIDH set of CSIDH=PRIME/ELLS/BOUNDS, as docs/internals/benchmarks.md describes it. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "c/base/integer.h"

enum { MOST_WORDS = 9216 / 64 };

static _Noreturn void expected(const char *what, const char *text)
{
    die("CSIDH: expected %s at '%.20s'; a set is PRIME/ELLS/BOUNDS, as in 419/3,5,7/2:4,1:2", what,
        text);
}

static bool accept(const char **text, char mark)
{
    const bool found = **text == mark;
    *text += found;
    return found;
}

/* Decimal, or hexadecimal after 0x. */
static void read_integer(const char **text, uint64_t *x, size_t words)
{
    static const char digits[] = "0123456789abcdef";
    const size_t base = strncmp(*text, "0x", 2) == 0 ? 16 : 10;
    const char *start = *text += base == 16 ? 2 : 0;
    memset(x, 0, words * sizeof *x);
    for (const char *digit; (digit = memchr(digits, tolower((unsigned char)**text), base));
         ++*text) {
        const uint64_t value[MOST_WORDS] = {(uint64_t)(digit - digits)};
        if (velu8_integer_scale(x, words, base) || velu8_integer_add_multiple(x, words, 1, value))
            expected("a smaller number", start);
    }
    if (*text == start)
        expected("a number", start);
}

static uint32_t read_number(const char **text)
{
    const char *start = *text;
    uint64_t number;
    read_integer(text, &number, 1);
    if (number > UINT32_MAX)
        expected("a smaller number", start);
    return (uint32_t)number;
}

/* p starts as zero. */
static void read_prime(const char **text, uint64_t *p)
{
    if (isalpha((unsigned char)**text)) {
        char *name = strndup(*text, strcspn(*text, "/"));
        const velu8_field *named;
        if (!name)
            die("out of memory");
        require(velu8_field_find(&named, name, 1), "CSIDH");
        velu8_field_prime(named, (uint8_t *)p);
        *text += strlen(name);
        free(name);
    } else {
        read_integer(text, p, MOST_WORDS);
    }
}

static size_t read_ells(const char **text, uint32_t *ells)
{
    size_t count = 0;
    do {
        if (count == MOST_ELLS)
            expected("fewer ells", *text);
        ells[count++] = read_number(text);
    } while (accept(text, ','));
    return count;
}

/* Each is PRIMES:BOUND, and may end in *TIMES. */
static size_t read_bounds(const char **text, velu8_csidh_bound *bounds)
{
    size_t count = 0;
    do {
        const char *start = *text;
        velu8_csidh_bound bound = {.primes = read_number(text)};
        if (!accept(text, ':'))
            expected("':'", *text);
        bound.bound = read_number(text);
        for (uint32_t times = accept(text, '*') ? read_number(text) : 1; times; times--) {
            if (count == MOST_ELLS)
                expected("fewer bounds", start);
            bounds[count++] = bound;
        }
    } while (accept(text, ','));
    return count;
}

void bench_own_set(const char *text)
{
    uint32_t ells[MOST_ELLS];
    velu8_csidh_bound bounds[MOST_ELLS];
    uint64_t p[MOST_WORDS] = {0};
    read_prime(&text, p);
    if (!accept(&text, '/'))
        expected("'/'", text);
    const size_t count = read_ells(&text, ells);
    if (!accept(&text, '/'))
        expected("',' or '/'", text);
    const size_t bound_count = read_bounds(&text, bounds);
    if (*text)
        expected("',' or the end", text);

    velu8_field *field;
    velu8_csidh *set;
    require(velu8_field_create(&field, (const uint8_t *)p, sizeof p, 1), "CSIDH");
    require(velu8_csidh_create(&set, field, ells, count, bounds, bound_count), "CSIDH");
    race_own_set(field, set);
    velu8_csidh_destroy(set);
    velu8_field_destroy(field);
}
