/* The kernels of asm/pairing.  Whole pairings are checked against Sage. */
#include "checks.h"

#define PAIRING (ONLY_FP2 | NOT_NARROW)

static void put_curve(void *curve, unsigned item, number a)
{
    put(curve, item, value_of(curve_ratio(a)));
    put(nth(curve, 1), item, small(1));
}

static number draw_affine_curve(void *curve, unsigned item)
{
    draw(curve, item, 1, ANY_TURN);
    put(nth(curve, 1), item, small(1));
    return coefficient_of(get_ratio(curve, item));
}

static void put_affine(void *pair, unsigned item, point p)
{
    put(pair, item, x_of(p).top);
    put(nth(pair, 1), item, x_of(p).bottom);
}

CHECK(affine_curve, PAIRING)
{
    draw_inputs();
    run();
    FOR_EACH_ITEM (item)
        expect_numbers(0, item, (number[]){value_of(curve_ratio(input(1, 0, item))), small(1)});
}

/* ---- Cubical arithmetic, whose scale counts */

CHECK(cubical_dbl, ONLY_FP2)
{
    draw_inputs();
    FOR_EACH_ITEM (item)
        draw_affine_curve(in(2), item);
    run();
    FOR_EACH_ITEM (item) {
        const number x = input(1, 0, item), z = input(1, 1, item),
                     a = coefficient_of(get_ratio(in(2), item)), xz = mul(x, z);
        expect_numbers(0, item,
                       (number[]){sqr(sub(sqr(x), sqr(z))),
                                  times(4, mul(xz, add(add(sqr(x), sqr(z)), mul(a, xz))))});
    }
}

CHECK(cubical_add, ONLY_FP2)
{
    draw_inputs();
    run();
    FOR_EACH_ITEM (item) {
        const ratio p = get_ratio(in(1), item), q = get_ratio(in(2), item);
        const number x = sqr(sub(mul(p.top, q.top), mul(p.bottom, q.bottom))),
                     z = sqr(sub(mul(p.top, q.bottom), mul(p.bottom, q.top)));
        expect_numbers(0, item, (number[]){times(4, mul(x, input(3, 0, item))), times(4, z)});
    }
}

/* Adding a point of order 1 or 2 maps x to x, 1/x or (tx - 1)/(x - t). */
static ratio translate(ratio p, ratio by)
{
    if (is_zero(by.bottom))
        return p;
    if (is_zero(by.top))
        return (ratio){p.bottom, p.top};
    return (ratio){sub(mul(by.top, p.top), mul(by.bottom, p.bottom)),
                   sub(mul(by.bottom, p.top), mul(by.top, p.bottom))};
}

CHECK(monodromy, ONLY_FP2)
{
    ratio expected[VELU8_LANES];
    FOR_EACH_ITEM (item) {
        const ratio halves[] = {x_infinity(), whole(small(0)), whole(random_number())};
        put_ratio(in(2), item, halves[random_below(LENGTH(halves))]);
        const ratio sum = draw_ratio(in(1), item, 0), half = get_ratio(in(2), item);
        expected[item] = (ratio){translate(sum, half).bottom, translate(half, half).top};
    }
    run();
    FOR_EACH_ITEM (item)
        expect_ratio(0, item, expected[item]);
}

/* ---- The unit circle */

static number to_circle(number a)
{
    return over(conjugate(a), a);
}

CHECK(to_unit, PAIRING)
{
    number a[VELU8_LANES];
    FOR_EACH_ITEM (item)
        a[item] = draw_unit(in(0), item, 0);
    run();
    FOR_EACH_ITEM (item)
        expect_ratio(0, item, whole(to_circle(a[item])));
}

static void power_on_circle(bool cube)
{
    FOR_EACH_ITEM (item)
        put(in(1), item, to_circle(draw_unit(in(2), item, 0))); /* operand 2 is spare */
    run();
    FOR_EACH_ITEM (item)
        expect_number(0, item, mul(sqr(input(1, 0, item)), cube ? input(1, 0, item) : small(1)));
}

CHECK_BY(unit_sqr, PAIRING, power_on_circle(false))
CHECK_BY(unit_cube, PAIRING, power_on_circle(true))

CHECK(lookup, PAIRING)
{
    static uint16_t scalars[VELU8_LANES];
    random_bytes(scalars, sizeof scalars);
    arguments.scalars = (const uint8_t *)scalars;
    arguments.bits = 16;
    arguments.index = random_below(14);
    draw_inputs();
    run();
    FOR_EACH_ITEM (item)
        expect_number(0, item, input(1, scalars[item] >> arguments.index & 7, item));
}

/* ---- Points with their y */

typedef struct {
    affine_curve e;
    point p, q, difference;
} triple;

/* On a curve with B = 1.  Each point is a small multiple of one point, with or without (0, 0)
 * added, so equal and opposite ones, infinity and (0, 0) all occur. */
static triple draw_triple(void *curve, unsigned item)
{
    const point g = {random_number(), random_number(), false}, origin = {small(0), small(0), false};
    triple t = {.e = {over(sub(sqr(g.y), y_squared(small(0), g.x)), sqr(g.x)), small(1)}};
    for (point *p = &t.p; p; p = p == &t.p ? &t.q : NULL) {
        *p =
            multiple(t.e, random_below(2) ? g : negate(g), &(uint8_t){(uint8_t)random_below(3)}, 2);
        *p = random_below(3) ? *p : chord(t.e, *p, origin);
    }
    t.difference = chord(t.e, t.p, negate(t.q));
    put_curve(curve, item, t.e.a);
    return t;
}

static triple draw_pair(void *pair, void *curve, unsigned item)
{
    const triple t = draw_triple(curve, item);
    put_affine(pair, item, t.p);
    put_affine(nth(pair, 2), item, t.q);
    put_ratio(nth(pair, 4), item, x_of(t.difference));
    return t;
}

CHECK(is_pair, PAIRING)
{
    bool expected[VELU8_LANES] = {false};
    FOR_EACH_ITEM (item) {
        const triple t = draw_pair(in(0), in(1), item);
        const ratio thirds[] = {x_of(t.difference), x_of(chord(t.e, t.p, t.q)), x_infinity(),
                                x_of(t.p), whole(random_number())};
        const ratio third = thirds[random_below(LENGTH(thirds))];
        put_ratio(nth(in(0), 4), item, third);
        expected[item] = same_ratio(third, thirds[0]) || same_ratio(third, thirds[1]);
    }
    const unsigned mask = run();
    FOR_EACH_ITEM (item)
        expect_bit(mask, item, expected[item]);
}

CHECK(lift, PAIRING | SLOW)
{
    triple t[VELU8_LANES] = {0};
    FOR_EACH_ITEM (item)
        t[item] = draw_pair(in(1), in(2), item);
    run();
    FOR_EACH_ITEM (item) {
        const number p = t[item].p.y, q = t[item].q.y;
        const long sign = is_even(is_zero(p) ? q : p) ? 1 : -1;
        expect_numbers(0, item, (number[]){times(sign, p), times(sign, q)});
    }
}

/* Operand 3 is what `given` makes of the y of p and q. */
static void difference_by(number (*given)(number y_q, number y_p))
{
    triple t[VELU8_LANES] = {0};
    FOR_EACH_ITEM (item) {
        t[item] = draw_triple(in(4), item);
        put_affine(in(1), item, t[item].p);
        put_affine(in(2), item, t[item].q);
        put(in(3), item, given(t[item].q.y, t[item].p.y));
    }
    run();
    FOR_EACH_ITEM (item)
        expect_ratio(0, item, x_of(t[item].difference));
}

CHECK_BY(difference, PAIRING, difference_by(mul))
CHECK_BY(entangled_difference, PAIRING, difference_by(over))

CHECK(two_torsion, PAIRING | SLOW)
{
    number t[VELU8_LANES];
    FOR_EACH_ITEM (item) {
        t[item] = random_number();
        put_curve(in(1), item, neg(add(t[item], inv(t[item]))));
    }
    run();
    FOR_EACH_ITEM (item)
        expect_number(0, item, is_even(sub(t[item], inv(t[item]))) ? t[item] : inv(t[item]));
}

CHECK(elligator2, PAIRING)
{
    draw_inputs();
    FOR_EACH_ITEM (item)
        draw_affine_curve(in(2), item);
    run();
    FOR_EACH_ITEM (item) {
        const number a = coefficient_of(get_ratio(in(2), item)), z = plus(input(1, 0, item), 1);
        expect_numbers(0, item, (number[]){neg(a), z, sub(a, mul(a, z)), z});
    }
}
