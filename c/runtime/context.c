/* asm/gen/include_file.py computes the same for a prime of the build.  All of it is public. */
#include "context.h"
#include "c/base/integer.h"
#include "numbers.h"

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define CONTEXT_WORDS(name, count) uint64_t name[count];
#define CONTEXT_ROWS(name, count)
struct velu8_context {
#include "asm/base/context.def"
    _Alignas(VELU8_ALIGNMENT) uint64_t rows[]; /* of a word for each limb */
};
#undef CONTEXT_WORDS
#undef CONTEXT_ROWS

#define CONTEXT_WORDS(name, count)
#define CONTEXT_ROWS(name, count) FIRST_##name, LAST_##name = FIRST_##name + (count)-1,
enum {
#include "asm/base/context.def"
    ROW_COUNT
};
#define ROW(name) (context->rows + (size_t)FIRST_##name * table->limbs)
#define ROWS(name) ((size_t)LAST_##name + 1 - FIRST_##name)
/* NOLINTEND(bugprone-macro-parentheses) */

_Static_assert(offsetof(velu8_context, rows) == 192, "FIRST_ROW_OFFSET in asm/base/context.inc");

enum { HALF_LANES = VELU8_LANES / 2 };

/* Every value is below p times 2 to this. */
enum { SPARE_BITS = 6 };

size_t velu8_context_bytes(const velu8_table *table)
{
    return velu8_round_up(sizeof(velu8_context) + sizeof(uint64_t) * ROW_COUNT * table->limbs);
}

/* ---- Integers */

typedef struct {
    const uint64_t *words;
    size_t count;
} integer;

static uint64_t low_bits(uint64_t x, size_t count)
{
    return x & UINT64_MAX >> (64 - count);
}

/* From 1 to 64 bits of x.  Those past its words are zero. */
static uint64_t bits_of(integer x, size_t first, size_t count)
{
    const size_t k = first / 64, shift = first % 64;
    const uint64_t low = k < x.count ? x.words[k] : 0, high = k + 1 < x.count ? x.words[k + 1] : 0;
    return low_bits(low >> shift | high << 1 << (63 - shift), count);
}

static void split(uint64_t *digits, size_t count, integer x, size_t radix)
{
    for (size_t k = 0; k < count; k++)
        digits[k] = bits_of(x, k * radix, radix);
}

/* r = px + y, in one more word than p. */
static integer multiple(uint64_t *r, integer p, uint64_t x, uint64_t y)
{
    memset(r, 0, p.count * sizeof *r);
    r[0] = y;
    r[p.count] = velu8_integer_add_multiple(r, p.count, x, p.words);
    return (integer){r, p.count + 1};
}

/* 1/x mod 2^64, for an odd x.  Each of Newton's steps doubles the three bits that x has right. */
static uint64_t word_inverse(uint64_t x)
{
    uint64_t inverse = x;
    for (int step = 0; step < 5; step++)
        inverse *= 2 - x * inverse;
    return inverse;
}

/* ---- Limbs */

/* x times 2^exponent.  Nothing is rounded, so the caller's MXCSR does not matter. */
static uint64_t as_double(int64_t x, int exponent)
{
    const double value = (double)x;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits + ((uint64_t)exponent << 52);
}

/* Limbs in doubles lie in [-2^(radix - 1), 2^(radix - 1)), so the last may wrap around. */
static void write_limbs(uint64_t *limbs, size_t count, const velu8_table *table, integer x)
{
    split(limbs, count, x, table->radix);
    int64_t carry = 0;
    for (size_t k = 0; table->doubles && k < count; k++) {
        const int64_t limb = (int64_t)limbs[k] + carry;
        carry = limb >> (table->radix - 1) != 0;
        limbs[k] = as_double(limb - (carry << table->radix), 0);
    }
}

/* The limbs of x times 2^shift, mod p. */
static void write_shifted(uint64_t *limbs, const velu8_table *table, integer p, integer x,
                          size_t shift)
{
    const size_t words = shift / 64 + x.count + 1;
    uint64_t shifted[words], r[p.count];
    memset(shifted, 0, sizeof shifted);
    memset(r, 0, sizeof r);
    multiple(shifted + shift / 64, x, UINT64_C(1) << shift % 64, 0);
    velu8_integer_remainder(r, (const uint8_t *)shifted, velu8_integer_bits(shifted, words),
                            p.words, p.count);
    write_limbs(limbs, table->limbs, table, (integer){r, p.count});
}

/* ---- The parts of a context */

static void write_elements(velu8_context *context, const velu8_table *table, integer p)
{
    const size_t limbs = table->limbs, r_bits = limbs * table->radix;
    const integer one = {&(uint64_t){1}, 1};
    uint64_t words[p.count + 1];
    write_limbs(ROW(modulus), limbs, table, p);
    write_limbs(ROW(p_limbs), limbs, table, p);
    for (size_t k = 0; k < ROWS(multiples); k++)
        write_limbs(ROW(multiples) + k * limbs, limbs, table,
                    multiple(words, p, k * table->unit, 0));
    write_limbs(ROW(constant_out_of_montgomery), limbs, table, one);
    write_shifted(ROW(constant_half), table, p, one, r_bits - 1);
    write_shifted(ROW(constant_one), table, p, one, r_bits);
    write_shifted(ROW(constant_into_montgomery), table, p, one, 2 * r_bits);
}

/* A vector core estimates a quotient by p from a top limb and the one below.  The top one has at
 * most radix - 7 bits of p, and p lacks at most 6 to reach it.  So `leading` is at least 32 and
 * fits a signed lane four times, and in doubles the two limbs have over 30 bits of p.  A smaller p
 * lies in the lowest limb alone, and there the estimate is exact. */
static void write_estimates(velu8_context *context, const velu8_table *table, integer p)
{
    const size_t radix = table->radix, bits = table->bits, reached = (bits + SPARE_BITS) / radix;
    const size_t top = velu8_larger(reached, 1), lane = (size_t)8 * table->lane_bytes;
    const size_t shift =
        reached ? velu8_smaller(LEADING_BITS, lane - 4 + radix * top - bits) : radix;
    const uint64_t leading = bits_of(p, radix * top - shift, 64);
    context->top_limb_offset[0] = top * table->lanes * table->lane_bytes;
    context->leading_shifts[0] = shift;
    context->leading_shifts[1] = radix - shift;
    const uint64_t bounds[] = {3 * leading / 2, 5 * leading / 2, leading / 2, -((leading + 1) / 2)};
    memcpy(context->sum_bounds, bounds, sizeof bounds);

    const uint64_t head = bits < 32 ? p.words[0] << (32 - bits) : bits_of(p, bits - 32, 32);
    context->reciprocal[0] =
        as_double((int64_t)(UINT64_MAX / head), (int)(radix * (top - 1)) - (int)bits - 32);
}

/* As PAIRS_OF in asm/fp/avx2/reduce.inc. */
static void write_pairs(uint64_t *pairs, const velu8_table *table, integer x, size_t first)
{
    for (size_t limb = first; limb < first + table->limbs; limb += 2) {
        uint64_t terms[3];
        for (size_t k = 0; k < 2; k++)
            terms[k] = bits_of(x, (limb + k) * table->radix, table->radix);
        terms[2] = terms[0] + terms[1];
        for (size_t k = 0; k < (size_t)3 * HALF_LANES; k++)
            *pairs++ = terms[k / HALF_LANES];
    }
}

/* For `power` in asm/field/fp.inc: the exponent is the bits of p above its lowest `skipped`.
 * Windows start at least four bits apart, so the list has about a byte for each bit. */
static void write_windows(void *list, integer p, size_t bits, size_t skipped)
{
    uint16_t count = 0;
    for (size_t left = bits; left > skipped; count++) {
        size_t top = left;
        while (top > skipped && !bits_of(p, top - 1, 1))
            top--;
        size_t length = velu8_smaller(WINDOW_BITS, top - skipped);
        while (length && !bits_of(p, top - length, 1))
            length--;
        const uint64_t digit = length ? bits_of(p, top - length, length) : 0;
        const uint16_t window[] = {(uint16_t)(left - top + length), (uint16_t)((digit + 1) / 2)};
        memcpy((char *)list + sizeof count + count * sizeof window, window, sizeof window);
        left = top - length;
    }
    memcpy(list, &count, sizeof count);
}

void velu8_context_write(velu8_context *context, const velu8_table *table, const uint64_t *words)
{
    const integer p = {words, table->words};
    const uint64_t inverse = word_inverse(words[0]);
    size_t twos = 1;
    while (!bits_of(p, twos, 1))
        twos++;

    memset(context, 0, velu8_context_bytes(table));
    context->row_bytes[0] = table->limbs * sizeof(uint64_t);
    context->two_adicity[0] = twos;
    context->p_digit_inverse[0] = low_bits(inverse, DIGIT_BITS);
    write_limbs(context->modulus_inverse, 1, table, (integer){&(uint64_t){-inverse}, 1});
    split(ROW(p_words), table->words, p, 64);
    split(ROW(p_integers), table->limbs, p, table->radix);
    split(ROW(p_digits), ROWS(p_digits) * table->limbs, p, DIGIT_BITS);
    write_elements(context, table, p);
    write_windows(ROW(windows), p, table->bits, twos + 1);
    if (table->lanes > 1)
        write_estimates(context, table, p);
    if (table->core == VELU8_AVX2) {
        uint64_t friendly[p.count + 1];
        const uint64_t factor = low_bits(-inverse, (size_t)FRIENDLY_ZEROS * table->radix);
        write_pairs(ROW(friendly_pairs), table, multiple(friendly, p, factor, 1), FRIENDLY_ZEROS);
        write_pairs(ROW(modulus_pairs), table, p, 0);
    }
}

void velu8_context_link(velu8_context *context, const velu8_table *table, velu8_layout layout)
{
    context->field_modules[4 * (table->degree - 1) + (table->narrow ? layout : 0)] =
        (uintptr_t)table->field;
}

void velu8_context_set_root(velu8_context *context, const velu8_table *table, const uint64_t *p,
                            const uint64_t *root)
{
    write_shifted(ROW(constant_root_of_unity), table, (integer){p, table->words},
                  (integer){root, table->words}, (size_t)table->limbs * table->radix);
}
