#include "primality.h"
#include "c/base/integer.h"
#include "c/field/power.h"

enum { TRIAL_LIMIT = 1024 };

/* Makes an even x > 0 odd, and returns the halvings that it took. */
static size_t halve_to_odd(uint64_t *x, size_t words)
{
    size_t twos = 0;
    for (; x[0] % 2 == 0; twos++)
        velu8_integer_divide(x, x, words, 2);
    return twos;
}

static void set_small(const velu8_table *table, fe *r, uint64_t value)
{
    fe_one(table, r);
    fe_mul_int(table, r, r, value);
}

/* r = base^d, for n - 1 = 2^s d with d odd.  Returns s. */
static size_t to_odd_part(const velu8_table *table, fe *r, uint64_t base, const uint64_t *n)
{
    uint64_t d[table->words];
    memcpy(d, n, sizeof d);
    d[0]--;
    const size_t twos = halve_to_odd(d, table->words);
    set_small(table, r, base);
    velu8_power(table, r, r, (const uint8_t *)d, table->bits, fe_sqr);
    return twos;
}

/* The strong test to base 2. */
static bool passes_miller_rabin(const velu8_table *table, const uint64_t *n)
{
    LOCAL(table, fe, x, 1);
    LOCAL(table, fe, unit, 1);
    size_t twos = to_odd_part(table, x, 2, n);
    fe_one(table, unit);
    if (fe_equal(table, x, unit))
        return true;
    fe_neg(table, unit, unit);
    for (; twos && !fe_equal(table, x, unit); twos--)
        fe_sqr(table, x, x);
    return twos > 0;
}

/* |D| for the first D of 5, -7, 9, -11 ... with the Jacobi symbol (D/n) = (n/|D|) = -1.  A square
 * has none, and gets 0 at Bach's bound, before which every prime has one if the extended Riemann
 * hypothesis holds. */
static uint64_t selfridge(const velu8_table *table, const uint64_t *n)
{
    for (uint64_t d = 5; d < (uint64_t)8 * table->bits * table->bits; d += 2)
        if (!velu8_integer_is_square(velu8_integer_divide(NULL, n, table->words, d), &d, 1))
            return d;
    return 0;
}

/* r = ab - kq: a step of the Lucas sequence V, where q is a power of Q.  r may be a. */
static void lucas_step(const velu8_table *table, fe *r, const fe *a, const fe *b, uint64_t k,
                       const fe *q)
{
    LOCAL(table, fe, term, 1);
    fe_mul_int(table, term, q, k);
    fe_mul(table, r, a, b);
    fe_sub(table, r, r, term);
}

/* The strong test with P = 1 and Q = (1 - D)/4. */
static bool passes_lucas(const velu8_table *table, const uint64_t *n, uint64_t d)
{
    uint64_t odd[table->words];
    velu8_integer_divide(odd, n, table->words, 2);
    velu8_integer_increment(odd);
    size_t twos = 1 + halve_to_odd(odd, table->words);

    /* V(k), V(k + 1) and Q^k, for the leading bits k of the odd part of n + 1. */
    LOCAL(table, fe, v, 5);
    fe *next = NTH(table, v, 1), *power = NTH(table, v, 2), *q = NTH(table, v, 3),
       *scaled = NTH(table, v, 4);
    set_small(table, v, 2);
    fe_one(table, next);
    fe_one(table, power);
    set_small(table, q, (d + 1) / 4);
    if (d % 4 == 1)
        fe_neg(table, q, q);
    for (size_t index = velu8_integer_bits(odd, table->words); index-- > 0;) {
        const unsigned bit = velu8_integer_bit(odd, index);
        fe *doubled = bit ? next : v, *other = bit ? v : next;
        COPY(table, scaled, power, 1);
        if (bit)
            fe_mul(table, scaled, scaled, q);
        lucas_step(table, other, other, doubled, 1, power);
        lucas_step(table, doubled, doubled, doubled, 2, scaled);
        fe_mul(table, power, power, scaled);
    }

    fe_add(table, next, next, next);
    if (fe_equal(table, next, v)) /* D U(k) = 2V(k + 1) - V(k) */
        return true;
    for (; twos && !fe_is_zero(table, v); twos--) {
        lucas_step(table, v, v, v, 2, power);
        fe_sqr(table, power, power);
    }
    return twos > 0;
}

bool velu8_is_probable_prime(const velu8_table *table, const uint64_t *n)
{
    for (uint64_t divisor = 3; divisor < TRIAL_LIMIT; divisor += 2) {
        if (table->bits <= 64 && divisor * divisor > n[0])
            return true;
        if (velu8_integer_divide(NULL, n, table->words, divisor) == 0)
            return false;
    }
    if (!passes_miller_rabin(table, n))
        return false;
    const uint64_t d = selfridge(table, n);
    return d && passes_lucas(table, n, d);
}

void velu8_find_root_of_unity(const velu8_table *table, uint64_t *root, const uint64_t *n)
{
    LOCAL(table, fe, x, 1);
    if (n[0] % 4 == 3) {
        fe_one(table, x);
        fe_neg(table, x, x);
    } else {
        uint64_t non_square = 2;
        while (velu8_integer_is_square(non_square, n, table->words))
            non_square++;
        to_odd_part(table, x, non_square, n);
    }
    fe_store(table, root, x);
}
