/* The kernels on pairs, and Velu's formulas. */
#include "checks.h"

ratio as_pair(ratio x)
{
    return (ratio){add(x.top, x.bottom), sub(x.top, x.bottom)};
}

static ratio product(ratio a, ratio b)
{
    return (ratio){mul(a.top, b.top), mul(a.bottom, b.bottom)};
}

void expect_same(ratio r, unsigned item, ratio expected)
{
    if (is_zero(expected.top) && is_zero(expected.bottom))
        expect(is_zero(r.top) && is_zero(r.bottom), item, "the result is not (0 : 0)");
    else
        expect(same_ratio(r, expected), item, "the ratio is wrong");
}

/* Each of these fills one item of the inputs, and returns the result. */
static void check_each(ratio (*draw_one)(unsigned item))
{
    ratio expected[VELU8_LANES];
    arguments.mask = random_below(1u << table->width);
    for (unsigned item = 0; item < table->width; item++)
        expected[item] = draw_one(item);
    run();
    for (unsigned item = 0; item < table->width; item++)
        expect_same(get_ratio(out(0), item), item, expected[item]);
}

static ratio draw_pair_of(unsigned item)
{
    return as_pair(draw_ratio(in(1), item, 0));
}

static ratio draw_pair_dbl(unsigned item)
{
    affine_curve e;
    point p = lift(&e, draw_curve(in(2), item), as_pair(draw_ratio(in(1), item, 0)));
    return as_pair(x_of(chord(e, p, p)));
}

/* Now and then the difference is infinity, and the sum is lost. */
static ratio draw_pair_add(unsigned item)
{
    if (random_below(8) == 0) {
        put_ratio(in(2), item, draw_ratio(in(1), item, 0));
        put_ratio(in(3), item, as_pair(x_infinity()));
        return (ratio){small(0), small(0)};
    }
    for (unsigned turn = 0;; turn = ANY_TURN) {
        affine_curve e;
        point p = {.x = value_of(as_pair(draw_ratio(in(1), item, turn))), .y = random_number()};
        point q = {.x = value_of(as_pair(draw_ratio(in(2), item, ANY_TURN))), .y = random_number()};
        if (curve_through(&e, p, q)) {
            put_ratio(in(3), item, as_pair(x_of(chord(e, p, negate(q)))));
            return as_pair(x_of(chord(e, p, q)));
        }
    }
}

static ratio draw_pair_mul(unsigned item)
{
    ratio a = draw_ratio(in(1), item, 0);
    return product(a, draw_ratio(in(2), item, 1));
}

static ratio draw_pair_select(unsigned item)
{
    ratio a = draw_ratio(in(1), item, 0), b = draw_ratio(in(2), item, 1);
    return arguments.mask >> item & 1 ? a : b;
}

/* (x xk - 1)/(x - xk).  Now and then the point is the multiple itself. */
static ratio draw_velu_start(unsigned item)
{
    ratio x = as_pair(draw_ratio(in(1), item, 0)), k = as_pair(draw_ratio(in(2), item, 1));
    if (random_below(8) == 0) {
        k = x;
        put_ratio(in(2), item, as_pair(k));
    }
    return (ratio){sub(mul(x.top, k.top), mul(x.bottom, k.bottom)),
                   sub(mul(x.top, k.bottom), mul(x.bottom, k.top))};
}

static ratio draw_velu_step(unsigned item)
{
    ratio before = draw_ratio(in(0), item, ANY_TURN);
    return product(before, draw_velu_start(item));
}

static ratio draw_velu_image(unsigned item)
{
    ratio x = draw_ratio(in(1), item, 0), products = draw_ratio(in(2), item, 1);
    return product(x, product(products, products));
}

CHECK_BY(pair_of, EVERYWHERE, check_each(draw_pair_of))
CHECK_BY(pair_dbl, EVERYWHERE, check_each(draw_pair_dbl))
CHECK_BY(pair_add, EVERYWHERE, check_each(draw_pair_add))
CHECK_BY(pair_mul, EVERYWHERE, check_each(draw_pair_mul))
CHECK_BY(pair_select, EVERYWHERE, check_each(draw_pair_select))
CHECK_BY(velu_start, EVERYWHERE, check_each(draw_velu_start))
CHECK_BY(velu_step, EVERYWHERE, check_each(draw_velu_step))
CHECK_BY(velu_image, EVERYWHERE, check_each(draw_velu_image))

static number power(number a, unsigned exponent)
{
    number r = small(1);
    for (; exponent; exponent /= 2, a = sqr(a))
        if (exponent % 2)
            r = mul(r, a);
    return r;
}

/* Each item has its own degree, whose excess bits are set at random. */
CHECK(velu_codomain, SLOW)
{
    static const size_t lengths[] = {10, 2, 8, 9, 3, 24};
    uint8_t degrees[VELU8_LANES * 3];
    ratio expected[VELU8_LANES];
    random_bytes(degrees, sizeof degrees);
    arguments.scalars = degrees;
    arguments.bits = lengths[trial_number % LENGTH(lengths)];
    const size_t bytes = (arguments.bits + 7) / 8;
    for (unsigned item = 0; item < table->width; item++) {
        unsigned ell = 0;
        degrees[item * bytes] |= 1;
        memcpy(&ell, degrees + item * bytes, bytes);
        ell %= 1u << arguments.bits;
        number a = draw_curve(in(2), item), multiples = draw_unit(in(1), item, 0);
        number quotient = mul(power(over(plus(a, 2), plus(a, -2)), ell), power(multiples, 8));
        expected[item] = (ratio){quotient, plus(quotient, -1)};
    }
    run();
    for (unsigned item = 0; item < table->width; item++)
        expect_ratio(0, item, expected[item]);
}
