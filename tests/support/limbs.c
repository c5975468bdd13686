#include "limbs.h"

#include <math.h>

#include "random.h"
#include "unit.h"

static mpz_t r_inverse, least, most, value, term;

void use_table(const velu8_prime *prime, const velu8_table *chosen)
{
    if (!table)
        mpz_inits(r_inverse, least, most, value, term, NULL);
    table = chosen;
    use_field(prime, table->degree);
    mpz_ui_pow_ui(r_inverse, 2, (unsigned long)table->radix * table->limbs);
    mpz_invert(r_inverse, r_inverse, modulus);
}

void *nth(const void *elements, unsigned n)
{
    return (char *)elements + (size_t)n * table->size;
}

/* ---- One lane's limbs ---- */

static lane limbs_of(const void *element, unsigned item, unsigned part)
{
    return lane_of(element, table->limbs, item, part, table->lane_bytes);
}

/* Where limbs are doubles, `limb` is signed, and a zero takes either sign. */
static void set_limb(lane l, size_t k, uint64_t limb)
{
    if (table->doubles) {
        double real = limb == 0 && random_below(2) ? -0.0 : (double)(int64_t)limb;
        memcpy(&limb, &real, sizeof limb);
    }
    set_raw(l, k, limb);
}

/* value = the sum of the first `length` limbs. */
static void read_lane(lane l, size_t length, bool is_signed)
{
    mpz_set_ui(value, 0);
    for (size_t k = length; k--;) {
        if (table->doubles)
            mpz_set_d(term, isfinite(as_double(l, k)) ? as_double(l, k) : 0);
        else if (is_signed)
            mpz_set_si(term, (int64_t)raw(l, k));
        else
            mpz_set_ui(term, raw(l, k));
        mpz_mul_2exp(value, value, table->radix);
        mpz_add(value, value, term);
    }
}

static uint64_t greatest_limb(void)
{
    return table->doubles ? ((uint64_t)1 << (table->radix - 1)) + VELU8_LIMB_SLACK
                          : UINT64_MAX >> (64 - table->radix);
}

static uint64_t least_limb(void)
{
    return table->doubles ? -greatest_limb() : 0;
}

static uint64_t limb_of(const mpz_t integer)
{
    return mpz_sgn(integer) < 0 ? -mpz_get_ui(integer) : mpz_get_ui(integer);
}

/* Splits `value`, which it destroys. */
static void write_lane(lane l)
{
    for (size_t k = 0; k + 1 < table->limbs; k++) {
        bool negative = table->doubles && mpz_tstbit(value, table->radix - 1);
        (negative ? mpz_cdiv_r_2exp : mpz_fdiv_r_2exp)(term, value, table->radix);
        (negative ? mpz_cdiv_q_2exp : mpz_fdiv_q_2exp)(value, value, table->radix);
        set_limb(l, k, limb_of(term));
    }
    set_limb(l, table->limbs - 1, limb_of(value));
}

static void copy_lane(void *element, unsigned item, unsigned part)
{
    size_t first[VELU8_LANES];
    const lane original = limbs_of(element, item, part);
    for (unsigned copy = find_copies(first, table->limbs, item, part); copy-- > 1;)
        for (size_t k = 0; k < table->limbs; k++)
            set_raw(lane_at(element, first[copy], table->lane_bytes), k, raw(original, k));
}

/* [least, most] = the values of a magnitude. */
static void set_range(unsigned magnitude)
{
    mpz_mul_ui(most, modulus, magnitude);
    if (table->doubles) {
        mpz_neg(least, most);
        return;
    }
    mpz_set_ui(least, 0);
    mpz_mul_ui(most, most, table->unit);
    mpz_sub_ui(most, most, 1);
}

static bool in_range(void)
{
    return mpz_cmp(least, value) <= 0 && mpz_cmp(value, most) <= 0;
}

/* ---- Values ---- */

number get(const void *element, unsigned item)
{
    number r = {0};
    for (unsigned part = 0; part < table->degree; part++) {
        read_lane(limbs_of(element, item, part), table->limbs, false);
        mpz_mul(value, value, r_inverse);
        set_part(&r, part, value);
    }
    return r;
}

/* AVX-512 leaves signed columns. */
number get_sum(const void *sum, unsigned item)
{
    number r = {0};
    for (unsigned part = 0; part < table->degree; part++) {
        const unsigned length = 2 * table->limbs;
        read_lane(lane_of(sum, length, item, part, table->lane_bytes), length,
                  table->lanes > 1 && table->lane_bytes == sizeof(uint64_t));
        mpz_mul(value, value, r_inverse);
        mpz_mul(value, value, r_inverse);
        set_part(&r, part, value);
    }
    return r;
}

/* Moves `value` by a multiple of p to a random position in the range, most often to one end. */
static void move_into_range(void)
{
    mpz_sub(value, value, least);
    mpz_mod(value, value, modulus);
    mpz_add(value, value, least);
    mpz_sub(term, most, value);
    mpz_fdiv_q(term, term, modulus);
    unsigned room = (unsigned)mpz_get_ui(term);
    const unsigned steps[] = {0, room, random_below(room + 1)};
    mpz_addmul_ui(value, modulus, steps[random_below(LENGTH(steps))]);
}

static void write_montgomery(lane l, const mpz_t integer)
{
    mpz_mul_2exp(value, integer, (mp_bitcnt_t)table->radix * table->limbs);
    move_into_range();
    write_lane(l);
}

void put(void *element, unsigned item, number a)
{
    set_range(1);
    for (unsigned part = 0; part < table->degree; part++) {
        mpz_t view;
        write_montgomery(limbs_of(element, item, part), get_part(view, &a, part));
        copy_lane(element, item, part);
    }
}

static void add_random_bit(void)
{
    mpz_set_ui(term, 0);
    mpz_setbit(term, random_below((unsigned)mpz_sizeinbase(modulus, 2)));
    mpz_add(value, value, term);
}

void nudge(void *element, unsigned item)
{
    unsigned part = random_below(table->degree);
    lane l = limbs_of(element, item, part);
    set_range(1);
    read_lane(l, table->limbs, false);
    add_random_bit();
    move_into_range();
    write_lane(l);
    copy_lane(element, item, part);
}

/* ---- Extremes ---- */

/* Patterns of limbs come in pairs, of which the second is the mirror image of the first.  Equal
 * signs maximise the sums in columns; alternating signs and halves maximise differences of limbs,
 * for either way to split a product. */
enum {
    ALL_HIGH,
    ALL_LOW,
    EVEN_HIGH,
    EVEN_LOW,
    HALF_HIGH,
    HALF_LOW,
    MIXED_HIGH,
    MIXED_LOW,
    ENDS_HIGH,
    ENDS_LOW,
    SPARSE_HIGH,
    SPARSE_LOW,
    MOST,
    LEAST,
    ZERO,
    RAW_ONE,
    BELOW_P,
    EXACTLY_P,
    BELOW_2P,
    NEAR_MULTIPLE,
    ONE_BIT,
    FIELD_ONE,
    FIELD_MINUS_ONE,
    RANDOM
};
const unsigned PATTERNS = RANDOM + 1;

static uint64_t pattern_limb(unsigned pattern, size_t k, size_t half)
{
    bool high = true;
    switch (pattern & ~1u) {
    case EVEN_HIGH:
        high = k % 2 == 0;
        break;
    case HALF_HIGH:
        high = k < half;
        break;
    case MIXED_HIGH:
        high = random_below(2);
        break;
    case ENDS_HIGH:
        high = k + 1 < table->limbs;
        break;
    case SPARSE_HIGH:
        if (random_below(2))
            return random_below(2);
        break;
    default:
        break;
    }
    return high != (pattern & 1) ? greatest_limb() : least_limb();
}

/* Moves limb k, above which all are zero, as far up or down as the range allows. */
static bool fit_limb(lane l, size_t k, bool up)
{
    read_lane(l, k, false);
    mpz_sub(term, up ? most : least, value);
    (up ? mpz_fdiv_q_2exp : mpz_cdiv_q_2exp)(term, term, k * table->radix);
    bool unbounded = table->doubles && k + 1 == table->limbs;
    if (!unbounded && mpz_cmpabs_ui(term, greatest_limb()) > 0)
        set_limb(l, k, mpz_sgn(term) > 0 ? greatest_limb() : least_limb());
    else
        set_limb(l, k, table->doubles || mpz_sgn(term) > 0 ? limb_of(term) : 0);
    read_lane(l, k + 1, false);
    return in_range();
}

static void craft_limbs(lane l, unsigned pattern)
{
    size_t half = (table->limbs + random_below(2)) / 2;
    for (size_t k = 0; k < table->limbs; k++)
        set_limb(l, k, pattern_limb(pattern, k, half));
    bool up = pattern_limb(pattern, table->limbs - 1, half) == greatest_limb();
    for (size_t k = table->limbs - 1; !fit_limb(l, k, up); k--)
        set_limb(l, k, 0);
}

void craft_any_limbs(void *vector, unsigned item)
{
    const unsigned pattern = random_below(MOST);
    for (size_t k = 0; k < table->limbs; k++)
        set_limb(limbs_of(vector, item, 0), k, pattern_limb(pattern, k, table->limbs / 2));
}

static void craft_value(unsigned pattern)
{
    mpz_set_ui(value, 0);
    switch (pattern) {
    case MOST:
    case LEAST:
        mpz_set(value, pattern == MOST ? most : least);
        break;
    case ZERO:
    case RAW_ONE:
        mpz_set_ui(value, pattern == RAW_ONE);
        break;
    case BELOW_P:
    case EXACTLY_P:
    case BELOW_2P:
        mpz_mul_ui(value, modulus, 1 + (pattern == BELOW_2P));
        mpz_sub_ui(value, value, pattern != EXACTLY_P);
        break;
    case NEAR_MULTIPLE:
        mpz_set_si(value, (long)random_below(3) - 1);
        move_into_range();
        break;
    case ONE_BIT:
        add_random_bit();
        move_into_range();
        break;
    case FIELD_ONE:
    case FIELD_MINUS_ONE:
        mpz_set_si(value, pattern == FIELD_ONE ? 1 : -1);
        mpz_mul_2exp(value, value, (mp_bitcnt_t)table->radix * table->limbs);
        move_into_range();
        break;
    default:
        random_integer(value, modulus);
        move_into_range();
    }
    if (!in_range())
        move_into_range();
}

/* im follows re, or mirrors it, or is zero, or goes its own way. */
static unsigned pattern_of_im(unsigned pattern)
{
    const unsigned choices[] = {pattern, pattern, pattern ^ 1, ZERO, random_below(PATTERNS)};
    return pattern < PATTERNS ? choices[random_below(LENGTH(choices))] : pattern;
}

void craft(void *element, unsigned item, unsigned magnitude, unsigned pattern)
{
    set_range(magnitude);
    for (unsigned part = 0; part < table->degree; part++) {
        lane l = limbs_of(element, item, part);
        if (pattern < MOST) {
            craft_limbs(l, pattern);
        } else {
            craft_value(pattern);
            write_lane(l);
        }
        copy_lane(element, item, part);
        pattern = pattern_of_im(pattern);
    }
}

/* ---- The representation ---- */

static const char *limb_flaw(lane l, lane original, size_t k)
{
    bool same = raw(l, k) == raw(original, k);
    if (table->doubles) {
        double limb = as_double(l, k);
        if (!isfinite(limb) || limb != floor(limb))
            return "a limb is not an integer";
        if (k + 1 < table->limbs && fabs(limb) > (double)greatest_limb())
            return "a limb is out of bounds";
        same = limb == as_double(original, k);
    } else if (raw(l, k) > greatest_limb()) {
        return "a limb is out of bounds";
    }
    return same ? NULL : "the copies of an item differ";
}

const char *carry_flaw(const void *vector, unsigned item)
{
    lane l = limbs_of(vector, item, 0);
    for (size_t k = 0; k < table->limbs; k++)
        if (table->doubles ? fabs(as_double(l, k)) > (double)greatest_limb()
                           : raw(l, k) > greatest_limb())
            return "a limb is not carried";
    return NULL;
}

const char *flaw(const void *element, unsigned item)
{
    set_range(1);
    for (unsigned part = 0; part < table->degree; part++) {
        size_t first[VELU8_LANES];
        const lane original = limbs_of(element, item, part);
        for (unsigned copy = find_copies(first, table->limbs, item, part); copy--;)
            for (size_t k = 0; k < table->limbs; k++) {
                const char *found =
                    limb_flaw(lane_at(element, first[copy], table->lane_bytes), original, k);
                if (found)
                    return found;
            }
        read_lane(original, table->limbs, false);
        if (!in_range())
            return "the magnitude is above 1";
    }
    return NULL;
}
