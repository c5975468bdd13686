/* Pohlig and Hellman's method, on a balanced tree.  For an order mn, whether or not m and n are
 * coprime, the logarithm of h to the base g is x + my.  There x is that of h^n to the base g^n, and
 * y that of h/g^x to the base g^m.  A leaf is one digit, which baby and giant steps find.  It
 * compares every baby step with every giant step, by the low words of their two coordinates. */
#include "logs.h"
#include "c/base/integer.h"
#include "c/field/power.h"

enum {
    MOST_BABIES = 2048,
    WINDOW = 3, /* the bits that the kernel `lookup` takes */
    ENTRIES = 1 << WINDOW
};

typedef uint64_t fingerprint[2];

/* The baby steps of the last leaf.  Every leaf of one radix has the same base. */
typedef struct {
    uint64_t radix;
    size_t count;
    fingerprint *steps; /* by item, then by step */
    fe *giant;          /* the inverse of the step after the last */
} babies;

static uint64_t radix_of(velu8_factor digit)
{
    uint64_t radix;
    velu8_factors_product(&radix, 1, (velu8_factors){&digit, 1});
    return radix;
}

/* ---- Public exponents */

static velu8_number product_of(velu8_curves *on, velu8_factors factors)
{
    velu8_number n = {velu8_take(&on->scratch, on->torsion->words, sizeof(uint64_t)), 0};
    velu8_factors_product(n.words, on->torsion->words, factors);
    n.bits = velu8_integer_bits(n.words, on->torsion->words);
    return n;
}

static void raise_to(const velu8_table *table, fe *r, const fe *a, velu8_number n)
{
    uint64_t rest[velu8_shares(n.bits, 64)];
    const size_t words = sizeof rest / sizeof *rest;
    /* NOLINTNEXTLINE(*NonNullParamChecker): only a measuring arena gives NULL */
    for (memcpy(rest, n.words, sizeof rest); !velu8_integer_divide(NULL, rest, words, 3); a = r) {
        velu8_integer_divide(rest, rest, words, 3);
        ec_unit_cube(table, r, a);
    }
    velu8_power(table, r, a, (const uint8_t *)rest, velu8_integer_bits(rest, words), ec_unit_sqr);
}

/* Takes the first of two or more factors off the list: about half of them, by their bits. */
static velu8_factors take_half(velu8_factors *list)
{
    size_t total = 0, taken = 0;
    for (size_t k = 0; k < list->count; k++)
        total += list->at[k].e * velu8_bit_length(list->at[k].ell - 1);
    velu8_factors half = {list->at, 0};
    for (; list->count > 1; half.count++, list->at++, list->count--) {
        taken += list->at->e * velu8_bit_length(list->at->ell - 1);
        if (half.count && 2 * taken > total)
            break;
    }
    return half;
}

velu8_mask velu8_not_primitive(velu8_curves on, const fe *root, velu8_factors primes)
{
    const velu8_table *table = on.table;
    fe *rest = TAKE(table, &on.scratch, fe, 2), *part = NTH(table, rest, 1);
    COPY(table, rest, root, 1);
    velu8_mask smaller = 0;
    while (primes.count > 1) {
        velu8_curves inner = on;
        const velu8_factors half = take_half(&primes);
        raise_to(table, part, rest, product_of(&inner, primes));
        raise_to(table, rest, rest, product_of(&inner, half));
        smaller |= velu8_not_primitive(on, part, half);
    }
    raise_to(
        table, rest, rest,
        product_of(&on, (velu8_factors){&(velu8_factor){primes.at->ell, primes.at->e - 1}, 1}));
    fe_one(table, part);
    return smaller | fe_equal(table, rest, part);
}

/* ---- A leaf */

/* Each item's goes to r[item * stride]. */
static void take_fingerprints(velu8_curves on, fingerprint *r, size_t stride, const fe *a)
{
    const size_t coordinate = (size_t)on.table->words * on.table->lanes;
    uint64_t *words = velu8_take(&on.scratch, 2, coordinate * sizeof *words);
    fe_store(on.table, words, a);
    for (size_t k = 0; k < 2 * on.count; k++)
        r[k / 2 * stride][k % 2] = words[k % 2 * coordinate + k / 2];
}

/* All of a small radix, which many leaves may share.  Otherwise about as many as all giant steps.
 */
static size_t babies_for(uint64_t radix)
{
    return radix < VELU8_SMALL_RADIX
               ? radix
               : velu8_smaller((size_t)2 << velu8_bit_length(radix) / 2, MOST_BABIES);
}

static void find_babies(velu8_curves on, babies *b, const fe *base, uint64_t radix)
{
    b->radix = radix;
    b->count = babies_for(radix);
    fe_one(on.table, b->giant);
    for (size_t step = 0; step < b->count; step++) {
        take_fingerprints(on, b->steps + step, b->count, b->giant);
        fe_mul(on.table, b->giant, b->giant, base);
    }
    fe_conj(on.table, b->giant, b->giant);
}

/* Each item's digit goes to the first of its words, which are zero.  The root is destroyed. */
static void find_digit(velu8_curves on, const babies *b, uint64_t *digits, size_t words, fe *root)
{
    fingerprint *keys = velu8_take(&on.scratch, on.count, sizeof *keys);
    for (uint64_t first = 0; first < b->radix; first += b->count) {
        if (first)
            fe_mul(on.table, root, root, b->giant);
        take_fingerprints(on, keys, 1, root);
        for (size_t k = 0; k < on.count; k++)
            digits[k * words] |= velu8_integer_find(
                keys[k], b->steps[k * b->count], velu8_smaller(b->count, b->radix - first), first);
    }
}

/* ---- The tree */

/* Divides each root by the base to its secret logarithm, which is below 2^bits. */
static void divide_out(velu8_curves on, fe *roots, size_t count, const fe *base,
                       const uint64_t *logs, size_t words, size_t bits)
{
    const velu8_table *table = on.table;
    fe *powers = TAKE(table, &on.scratch, fe, ENTRIES), *total = TAKE(table, &on.scratch, fe, 2),
       *factor = NTH(table, total, 1);
    fe_one(table, powers);
    fe_conj(table, NTH(table, powers, 1), base);
    for (size_t k = 2; k < ENTRIES; k++)
        fe_mul(table, NTH(table, powers, k), NTH(table, powers, k - 1), NTH(table, powers, 1));
    uint64_t *scalars = velu8_take(&on.scratch, table->width * words, sizeof *scalars);
    memset(scalars, 0, table->width * words * sizeof *scalars);

    for (size_t k = 0; k < count; k++) {
        memcpy(scalars, logs + k * on.count * words, on.count * words * sizeof *scalars);
        size_t index = (bits - 1) / WINDOW * WINDOW;
        ec_lookup(table, total, powers, (const uint8_t *)scalars, 64 * words, index);
        while (index) {
            index -= WINDOW;
            for (size_t bit = 0; bit < WINDOW; bit++)
                ec_unit_sqr(table, total, total);
            ec_lookup(table, factor, powers, (const uint8_t *)scalars, 64 * words, index);
            fe_mul(table, total, total, factor);
        }
        fe_mul(table, NTH(table, roots, k), NTH(table, roots, k), total);
    }
}

/* The words of a logarithm below n, with room for a whole last window. */
static size_t words_for(velu8_number n)
{
    return velu8_shares(n.bits + WINDOW, 64);
}

/* As velu8_logs, where the base's order is the product of the digits, and with so many words. */
static void solve(velu8_curves on, babies *b, uint64_t *logs, size_t words, fe *base, fe *roots,
                  size_t count, velu8_factors digits)
{
    const velu8_table *table = on.table;
    memset(logs, 0, count * on.count * words * sizeof *logs);
    if (digits.count == 1) {
        if (b->radix != radix_of(*digits.at))
            find_babies(on, b, base, radix_of(*digits.at));
        for (size_t k = 0; k < count; k++)
            find_digit(on, b, logs + k * on.count * words, words, NTH(table, roots, k));
        return;
    }
    uint64_t *done =
        velu8_take(&on.scratch, words, sizeof *done); /* the product of the digits found */
    for (const velu8_factor *first = digits.at; digits.count;) {
        velu8_curves inner = on;
        velu8_factors part = digits;
        velu8_factors_product(done, words,
                              (velu8_factors){(velu8_factor *)first, (size_t)(digits.at - first)});
        if (digits.count > 1)
            part = take_half(&digits);
        else
            digits.count = 0;
        const velu8_number m = product_of(&inner, part), n = product_of(&inner, digits);
        fe *powers = TAKE(table, &inner.scratch, fe, count + 1);
        for (size_t k = 0; k <= count; k++)
            raise_to(table, NTH(table, powers, k), k < count ? NTH(table, roots, k) : base, n);
        uint64_t *xs = velu8_take(&inner.scratch, count * on.count * words_for(m), sizeof *xs);
        solve(inner, b, xs, words_for(m), NTH(table, powers, count), powers, count, part);

        for (size_t k = 0; k < count * on.count; k++)
            velu8_integer_add_product(logs + k * words, words, done, xs + k * words_for(m),
                                      velu8_shares(m.bits, 64));
        if (digits.count) {
            divide_out(inner, roots, count, base, xs, words_for(m), m.bits);
            raise_to(table, base, base, m);
        }
    }
}

static size_t most_babies(const velu8_torsion *torsion)
{
    return velu8_larger(VELU8_SMALL_RADIX,
                        babies_for(torsion->digits.at[torsion->digits.count - 1].ell));
}

void velu8_logs(velu8_curves on, uint64_t *logs, fe *base, fe *roots, size_t count)
{
    babies b = {.giant = TAKE(on.table, &on.scratch, fe, 1)};
    b.steps = velu8_take(&on.scratch, on.count * most_babies(on.torsion), sizeof *b.steps);
    solve(on, &b, logs, on.torsion->words, base, roots, count, on.torsion->digits);
}

/* A part has at most half the bits of the whole, or else one digit. */
size_t velu8_logs_scratch(const velu8_torsion *torsion, const velu8_table *table)
{
    const size_t number = velu8_round_up((torsion->words + 1) * sizeof(uint64_t));
    const size_t level =
        (VELU8_MOST_LOGS + 1) * table->size + (VELU8_MOST_LOGS * table->width + 3) * number;
    return (velu8_bit_length(torsion->n.bits) + 1) * level + (ENTRIES + 5) * table->size +
           table->width * (number + (most_babies(torsion) + 1) * sizeof(fingerprint));
}
