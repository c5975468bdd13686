/* The kernels of asm/field. */
#include "checks.h"

static void draw_operand(unsigned operand, unsigned magnitude, unsigned turn)
{
    for (unsigned item = 0; item < table->width; item++)
        draw(in(operand), item, magnitude, turn);
}

static unsigned draw_mask(void)
{
    unsigned all = (1u << table->width) - 1;
    return random_below(8) ? random_below(all + 1) : all * random_below(2);
}

/* ---- Words ---- */

/* An integer of `words` words, at an edge of [0, p) or of a word. */
static void draw_integer(mpz_t r)
{
    unsigned bits = 64 * table->words;
    mpz_t bit;
    mpz_init(bit);
    mpz_setbit(bit, random_below(2) ? random_below(bits) : bits - 1 - random_below(16));
    mpz_set_ui(r, 0);
    switch (random_below(10)) {
    case 0:
        mpz_set_si(r, (long)random_below(3) - 1);
        break;
    case 1:
        mpz_add_ui(r, modulus, random_below(2));
        break;
    case 2:
        mpz_sub_ui(r, modulus, 1);
        break;
    case 3:
        mpz_add(r, modulus, bit);
        break;
    case 4:
    case 5:
        mpz_sub(r, modulus, bit);
        break;
    case 6:
    case 7:
        mpz_sub_ui(r, bit, random_below(2));
        break;
    default:
        random_integer(r, modulus);
    }
    mpz_fdiv_r_2exp(r, r, bits);
    mpz_clear(bit);
}

/* Writes an item's words and sets *a to their value mod p.  Returns whether they are below p. */
static bool draw_words(uint64_t *words, unsigned item, number *a)
{
    bool below = true;
    mpz_t integer;
    mpz_init(integer);
    *a = small(0);
    for (unsigned part = 0; part < table->degree; part++) {
        size_t first[VELU8_LANES];
        draw_integer(integer);
        set_part(a, part, integer);
        below &= mpz_cmp(integer, modulus) < 0;
        for (unsigned copy = find_copies(first, table->words, item, part); copy--;)
            for (size_t k = 0; k < table->words; k++)
                words[first[copy] + k * table->lanes] = mpz_getlimbn(integer, (mp_size_t)k);
    }
    mpz_clear(integer);
    return below;
}

CHECK(load, EVERYWHERE)
{
    number a[VELU8_LANES];
    unsigned below = 0;
    for (unsigned item = 0; item < table->width; item++)
        below |= (unsigned)draw_words(in(1), item, &a[item]) << item;
    unsigned mask = run();
    for (unsigned item = 0; item < table->width; item++) {
        expect_bit(mask, item, below >> item & 1);
        expect_number(0, item, below >> item & 1 ? a[item] : small(0));
    }
}

static void run_store(void)
{
    run();
    const uint64_t *words = out(0);
    for (unsigned item = 0; item < table->width; item++) {
        number a = input(1, 0, item);
        for (unsigned part = 0; part < table->degree; part++) {
            size_t first[VELU8_LANES];
            for (unsigned copy = find_copies(first, table->words, item, part); copy--;)
                for (size_t k = 0; k < table->words; k++)
                    expect(words[first[copy] + k * table->lanes] == a.part[part][k], item,
                           "the words are not the canonical integer");
        }
    }
}

CHECK(store, EVERYWHERE)
{
    draw_operand(1, 1, 0);
    run_store();

    uint64_t words[2 * NUMBER_WORDS * VELU8_LANES];
    for (unsigned item = 0; item < table->width; item++) {
        number a;
        draw_words(words, item, &a);
        put(in(1), item, a);
    }
    run_store();
}

CHECK(one, EVERYWHERE)
{
    run();
    for (unsigned item = 0; item < table->width; item++)
        expect_number(0, item, small(1));
}

/* ---- Arithmetic ---- */

static unsigned least_of(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

/* Most often the limit itself. */
static unsigned draw_magnitude(unsigned limit)
{
    unsigned magnitude = trial_number == 0 || random_below(2) ? limit : 1 + random_below(limit);
    return magnitude > 1 ? magnitude : 1;
}

/* The greatest magnitude that may multiply itself within a budget. */
static unsigned square_limit(unsigned budget)
{
    unsigned magnitude = 1;
    while (magnitude < table->operand_limit &&
           (uint64_t)(magnitude + 1) * (magnitude + 1) <= budget)
        magnitude++;
    return magnitude;
}

/* Two factors whose magnitudes multiply to at most the budget. */
static void draw_factors(void *a, void *b, unsigned budget)
{
    unsigned limit = least_of(table->operand_limit, budget);
    for (unsigned item = 0; item < table->width; item++) {
        unsigned first = draw_magnitude(random_below(2) ? limit : square_limit(budget));
        unsigned second = draw_magnitude(least_of(limit, budget / first));
        bool swap = random_below(2);
        draw(a, item, swap ? second : first, 0);
        draw(b, item, swap ? first : second, 1);
    }
}

static void check_unary(number (*reference)(number), unsigned limit)
{
    for (unsigned item = 0; item < table->width; item++)
        draw(in(1), item, draw_magnitude(limit), 0);
    run();
    for (unsigned item = 0; item < table->width; item++)
        expect_number(0, item, reference(input(1, 0, item)));
}

/* Once with two operands, and once with one operand twice. */
static void check_binary(number (*reference)(number, number), unsigned budget)
{
    draw_factors(in(1), in(2), budget);
    for (int pass = 0; pass < 2; pass++) {
        if (pass) {
            draw_operand(1, square_limit(budget), 0);
            memcpy(in(2), in(1), table->size);
        }
        run();
        for (unsigned item = 0; item < table->width; item++)
            expect_number(0, item, reference(input(1, 0, item), input(2, 0, item)));
    }
}

CHECK_BY(add, EVERYWHERE, check_binary(add, 1))
CHECK_BY(sub, EVERYWHERE, check_binary(sub, 1))
CHECK_BY(neg, EVERYWHERE, check_unary(neg, 1))

CHECK_BY(mul, EVERYWHERE, check_binary(mul, table->product_limit))
CHECK_BY(sqr, EVERYWHERE, check_unary(sqr, square_limit(table->product_limit)))

CHECK_BY(inv, NOT_NARROW | SLOW, check_unary(inv, 1))

/* Few calls of the slow kernels are made, so their patterns come in any order. */
static void draw_radicands(unsigned operand)
{
    for (unsigned item = 0; item < table->width; item++) {
        craft(in(operand), item, 1, random_below(PATTERNS));
        unsigned kind = (trial_number * table->width + item) % 8;
        number real = random_number();
        memset(real.part[1], 0, sizeof real.part[1]);
        const number special[] = {small(0), sqr(real), neg(sqr(real)),
                                  sqr(input(operand, 0, item))};
        if (kind % 2)
            put(in(operand), item, special[kind / 2]);
    }
}

CHECK(sqrt, NOT_NARROW | SLOW)
{
    draw_radicands(1);
    unsigned mask = run();
    for (unsigned item = 0; item < table->width; item++) {
        number a = input(1, 0, item), r = get(out(0), item);
        expect_bit(mask, item, is_square(a));
        expect(equal(sqr(r), is_square(a) ? a : small(0)), item, "the root is wrong");
        expect(is_even(r), item, "the root is the odd one");
    }
}

CHECK(is_square, NOT_NARROW | SLOW)
{
    draw_radicands(0);
    unsigned mask = run();
    for (unsigned item = 0; item < table->width; item++)
        expect_bit(mask, item, is_square(input(0, 0, item)));
}

/* ---- Unreduced sums ---- */

CHECK(sum_product, NOT_NARROW)
{
    draw_inputs();
    run();
    for (unsigned item = 0; item < table->width; item++)
        expect_number(0, item, mul(input(1, 0, item), input(2, 0, item)));
}

static void check_sums(number (*reference)(number, number))
{
    draw_inputs();
    for (int pass = 0; pass < 2; pass++) {
        run();
        for (unsigned item = 0; item < table->width; item++)
            expect_number(0, item, reference(input(1, 0, item), input(2, 0, item)));
        memcpy(in(2), in(1), size_of(1));
    }
}

CHECK_BY(sum_add, NOT_NARROW, check_sums(add))
CHECK_BY(sum_sub, NOT_NARROW, check_sums(sub))

CHECK(sum_reduce, NOT_NARROW)
{
    draw_inputs();
    run();
    for (unsigned item = 0; item < table->width; item++)
        expect_number(0, item, input(1, 0, item));
}

/* ---- Masks ---- */

/* Makes an item a itself, or a with one bit more, or leaves it. */
static void approach(void *element, unsigned item, number a)
{
    unsigned choice = random_below(3);
    if (choice > 0)
        put(element, item, a);
    if (choice > 1)
        nudge(element, item);
}

CHECK(is_zero, EVERYWHERE)
{
    draw_operand(0, 1, 0);
    for (unsigned item = 0; item < table->width; item++)
        approach(in(0), item, small(0));
    unsigned mask = run();
    for (unsigned item = 0; item < table->width; item++)
        expect_bit(mask, item, is_zero(input(0, 0, item)));
}

CHECK(equal, EVERYWHERE)
{
    draw_factors(in(0), in(1), 1);
    for (unsigned item = 0; item < table->width; item++)
        approach(in(1), item, input(0, 0, item));
    for (int pass = 0; pass < 2; pass++) {
        unsigned mask = run();
        for (unsigned item = 0; item < table->width; item++)
            expect_bit(mask, item, equal(input(0, 0, item), input(1, 0, item)));
        memcpy(in(1), in(0), table->size);
    }
}

CHECK(select, EVERYWHERE)
{
    draw_operand(1, 1, 0);
    for (unsigned item = 0; item < table->width; item++)
        craft(in(2), item, 1, random_below(2 * PATTERNS));
    arguments.mask = draw_mask();
    run();
    for (unsigned item = 0; item < table->width; item++)
        expect_number(0, item, input(arguments.mask >> item & 1 ? 1 : 2, 0, item));
}

CHECK(cswap, EVERYWHERE)
{
    draw_operand(0, 1, 0);
    for (unsigned item = 0; item < table->width; item++)
        craft(in(1), item, 1, random_below(2 * PATTERNS));
    arguments.mask = draw_mask();
    for (int pass = 0; pass < 2; pass++) {
        run();
        for (unsigned item = 0; item < table->width; item++)
            for (unsigned k = 0; k < 2; k++)
                expect_number(k, item, input(k ^ (arguments.mask >> item & 1), 0, item));
        memcpy(in(1), in(0), table->size);
    }
}

CHECK(shuffle, NOT_SCALAR)
{
    size_t bytes = size_of(0);
    const size_t each = table->lane_bytes, rows = bytes / each / VELU8_LANES;
    random_bytes(in(0), bytes);
    random_bytes(in(1), bytes);
    arguments.from = random_word() & 0x0707070707070707;
    arguments.mask = random_below(4) ? random_below(256) : 255;
    arguments.vectors = 1 + random_below((unsigned)(rows / table->limbs));
    for (int pass = 0; pass < 2; pass++) {
        run();
        for (unsigned k = 0; k < VELU8_LANES; k++) {
            const lane old = lane_at(in(0), k, each), r = lane_at(out(0), k, each);
            const lane source = lane_at(in(1), arguments.from >> 8 * k & 7, each);
            for (size_t row = 0; row < rows; row++) {
                const bool moves =
                    row < arguments.vectors * table->limbs && arguments.mask >> k & 1;
                expect(raw(r, row) == raw(moves ? source : old, row),
                       (table->narrow ? k / 2 : k) % table->width, "a lane is wrong");
            }
        }
        memcpy(in(1), in(0), bytes);
    }
}
