/* The kernels that take Velu's products two multiples at a time. */
#include "../../support/unit.h"
#include "checks.h"

#define ANY_TURN 2
#define TERMS 4

static number term(unsigned operand, unsigned k, unsigned item)
{
    return get(nth(in(operand), k), item);
}

static void draw_all(unsigned operand, unsigned elements)
{
    for (unsigned item = 0; item < table->width; item++)
        for (unsigned k = 0; k < elements; k++)
            draw(nth(in(operand), k), item, 1, operand + k);
}

static void expect_elements(unsigned operand, unsigned item, const number *expected, unsigned count)
{
    for (unsigned k = 0; k < count; k++) {
        const char *broken = flaw(nth(out(operand), k), item);
        expect(!broken, item, broken);
        expect(equal(get(nth(out(operand), k), item), expected[k]), item, "the value is wrong");
    }
}

/* ---- Each on crafted operands */

void check_giant_terms(void)
{
    begin("giant_terms");
    for (unsigned item = 0; item < table->width; item++)
        draw_ratio(in(1), item, 0);
    run();
    for (unsigned item = 0; item < table->width; item++) {
        number sum = term(1, 0, item), dif = term(1, 1, item);
        const number terms[] = {sqr(sum), sqr(dif), mul(sum, dif), add(sqr(sum), sqr(dif))};
        expect_elements(0, item, terms, TERMS);
    }
}

/* Member k of the product of two pairs, from the terms in two operands. */
static number both_of(unsigned giant, unsigned baby, unsigned k, unsigned item)
{
    return add(mul(term(giant, 3, item), term(baby, 3, item)),
               mul(term(giant, 1 - k, item), term(baby, 1 - k, item)));
}

void check_biquad_step(void)
{
    begin("biquad_step");
    draw_all(1, 2);
    draw_all(2, TERMS);
    draw_all(3, TERMS);
    run();
    for (unsigned item = 0; item < table->width; item++) {
        number both[2], product[2];
        for (unsigned k = 0; k < 2; k++) {
            both[k] = both_of(2, 3, k, item);
            product[k] = mul(term(1, k, item), both[k]);
        }
        expect_elements(0, item, both, 2);
        expect_elements(1, item, product, 2);
    }
}

void check_biquad_push(void)
{
    begin("biquad_push");
    const unsigned elements[] = {2, 2, TERMS, 1, TERMS};
    for (unsigned operand = 0; operand < LENGTH(elements); operand++)
        draw_all(operand, elements[operand]);
    run();
    for (unsigned item = 0; item < table->width; item++) {
        number even =
            add(mul(term(2, 0, item), term(1, 1, item)), mul(term(2, 1, item), term(1, 0, item)));
        number odd = mul(term(3, 0, item), term(4, 2, item));
        const number products[] = {mul(term(0, 0, item), add(even, odd)),
                                   mul(term(0, 1, item), sub(even, odd))};
        expect_elements(0, item, products, 2);
    }
}

static void check_line(const char *kernel, unsigned changed)
{
    begin(kernel);
    draw_all(1, TERMS);
    run();
    for (unsigned item = 0; item < table->width; item++) {
        number line[] = {term(1, 3, item), term(1, 3, item)};
        line[changed] = add(line[changed], term(1, 1 - changed, item));
        expect_elements(0, item, line, 2);
    }
}

void check_sum_factor(void)
{
    check_line("sum_factor", 0);
}

void check_dif_factor(void)
{
    check_line("dif_factor", 1);
}

void check_point_factor(void)
{
    begin("point_factor");
    draw_all(1, TERMS);
    draw_all(2, TERMS);
    run();
    for (unsigned item = 0; item < table->width; item++) {
        const number quadratic[] = {both_of(1, 2, 0, item), mul(term(1, 2, item), term(2, 2, item)),
                                    both_of(1, 2, 1, item)};
        expect_elements(0, item, quadratic, 3);
    }
}

void check_point_values(void)
{
    begin("point_values");
    for (unsigned operand = 0; operand < 4; operand++)
        draw_all(operand, operand ? 1 : 2);
    run();
    for (unsigned item = 0; item < table->width; item++) {
        number even = term(1, 0, item), odd = mul(term(2, 0, item), term(3, 0, item));
        const number products[] = {mul(term(0, 0, item), add(even, odd)),
                                   mul(term(0, 1, item), sub(even, odd))};
        expect_elements(0, item, products, 2);
    }
}

/* ---- The terms of a baby step, against chords */

/* The square of (x xk - 1)/(x - xk), over both points. */
static number factor(number x, const point *points)
{
    number r = small(1);
    for (unsigned k = 0; k < 2; k++)
        r = mul(r, over(plus(mul(x, points[k].x), -1), sub(x, points[k].x)));
    return sqr(r);
}

/* Member k of the product of the pairs of P + Q and P - Q, for the pair (1, y) of P. */
static number member(unsigned k, number y, unsigned item)
{
    const number of_u = get(nth(out(0), 3), item), own = get(nth(out(0), 1 - k), item);
    return add(mul(plus(sqr(y), 1), of_u), k ? own : mul(sqr(y), own));
}

void check_baby_terms(void)
{
    static point multiples[VELU8_LANES][2];
    static number ys[VELU8_LANES];
    begin("baby_terms");
    for (unsigned item = 0; item < table->width; item++) {
        curve e;
        point p = {.x = random_number(), .y = random_number()}, q = {.y = random_number()};
        unsigned turn = 0;
        do {
            q.x = value_of(as_pair(draw_ratio(in(1), item, turn)));
            turn = ANY_TURN;
        } while (!curve_through(&e, p, q));
        put_ratio(in(2), item, curve_ratio(e.a));
        multiples[item][0] = chord(e, p, q);
        multiples[item][1] = chord(e, p, negate(q));
        ys[item] = inv(value_of(as_pair(whole(p.x))));
    }
    run();
    for (unsigned item = 0; item < table->width; item++) {
        const ratio both = {member(0, ys[item], item), member(1, ys[item], item)};
        const number product = mul(value_of(as_pair(x_of(multiples[item][0]))),
                                   value_of(as_pair(x_of(multiples[item][1]))));
        expect(equal(sqr(value_of(both)), sqr(product)), item,
               "the product is not that of P + Q and P - Q");

        const number x = random_number(), sum = plus(x, 1), dif = plus(x, -1);
        const number even = add(mul(sqr(sum), both.bottom), mul(sqr(dif), both.top));
        const number odd = mul(mul(mul(sum, dif), ys[item]), get(nth(out(0), 2), item));
        expect(equal(sqr(over(add(even, odd), sub(even, odd))), factor(x, multiples[item])), item,
               "the factors are not those of P + Q and P - Q");
    }
}
