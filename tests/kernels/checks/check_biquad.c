/* The kernels that take Velu's products two multiples at a time. */
#include "checks.h"

/* ---- Each on crafted operands */

CHECK(giant_terms, NOT_NARROW_FP2)
{
    for (unsigned item = 0; item < table->width; item++)
        draw_ratio(in(1), item, 0);
    run();
    for (unsigned item = 0; item < table->width; item++) {
        number sum = input(1, 0, item), dif = input(1, 1, item);
        const number terms[] = {sqr(sum), sqr(dif), mul(sum, dif), add(sqr(sum), sqr(dif))};
        expect_numbers(0, item, terms);
    }
}

/* Member k of the product of two pairs, from the terms in two operands. */
static number both_of(unsigned giant, unsigned baby, unsigned k, unsigned item)
{
    return add(mul(input(giant, 3, item), input(baby, 3, item)),
               mul(input(giant, 1 - k, item), input(baby, 1 - k, item)));
}

CHECK(biquad_step, ONLY_CSIDH)
{
    draw_inputs();
    run();
    for (unsigned item = 0; item < table->width; item++) {
        number both[2], product[2];
        for (unsigned k = 0; k < 2; k++) {
            both[k] = both_of(2, 3, k, item);
            product[k] = mul(input(1, k, item), both[k]);
        }
        expect_numbers(0, item, both);
        expect_numbers(1, item, product);
    }
}

CHECK(biquad_push, ONLY_CSIDH)
{
    draw_inputs();
    run();
    for (unsigned item = 0; item < table->width; item++) {
        number even = add(mul(input(2, 0, item), input(1, 1, item)),
                          mul(input(2, 1, item), input(1, 0, item)));
        number odd = mul(input(3, 0, item), input(4, 2, item));
        const number products[] = {mul(input(0, 0, item), add(even, odd)),
                                   mul(input(0, 1, item), sub(even, odd))};
        expect_numbers(0, item, products);
    }
}

static void check_linear_factor(unsigned changed)
{
    draw_inputs();
    run();
    for (unsigned item = 0; item < table->width; item++) {
        number linear[] = {input(1, 3, item), input(1, 3, item)};
        linear[changed] = add(linear[changed], input(1, 1 - changed, item));
        expect_numbers(0, item, linear);
    }
}

CHECK_BY(sum_factor, NOT_NARROW, check_linear_factor(0))
CHECK_BY(dif_factor, NOT_NARROW, check_linear_factor(1))

CHECK(point_factor, NOT_NARROW)
{
    draw_inputs();
    run();
    for (unsigned item = 0; item < table->width; item++) {
        const number quadratic[] = {both_of(1, 2, 0, item),
                                    mul(input(1, 2, item), input(2, 2, item)),
                                    both_of(1, 2, 1, item)};
        expect_numbers(0, item, quadratic);
    }
}

CHECK(point_values, NOT_NARROW)
{
    draw_inputs();
    run();
    for (unsigned item = 0; item < table->width; item++) {
        number even = input(1, 0, item), odd = mul(input(2, 0, item), input(3, 0, item));
        const number products[] = {mul(input(0, 0, item), add(even, odd)),
                                   mul(input(0, 1, item), sub(even, odd))};
        expect_numbers(0, item, products);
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

CHECK(baby_terms, NOT_NARROW_FP2)
{
    static point multiples[VELU8_LANES][2];
    static number ys[VELU8_LANES];
    for (unsigned item = 0; item < table->width; item++) {
        affine_curve e;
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
