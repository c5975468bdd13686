/* The kernels of asm/small/isomorphisms.inc.  A map is x -> (k0 x + k1)/k2. */
#include "checks.h"

static number apply(unsigned operand, unsigned item, number x)
{
    const void *map = out(operand);
    return over(add(mul(get(map, item), x), get(nth(map, 1), item)), get(nth(map, 2), item));
}

CHECK(eval1, EVERYWHERE)
{
    draw_inputs();
    run();
    for (unsigned item = 0; item < table->width; item++) {
        const number x = input(1, 0, item), z = input(1, 1, item);
        expect_numbers(0, item,
                       (number[]){add(mul(input(2, 0, item), x), mul(input(2, 1, item), z)),
                                  mul(input(2, 2, item), z)});
    }
}

/* Whether the map takes By^2 = f(x) for `from` to y^2 = f(x) for `to`, over the field.  Its slope u
 * must give f_to(map(x)) = u^3 f_from(x), and uB must be a square. */
static bool is_isomorphism(unsigned operand, unsigned item, number b, number from, number to)
{
    const number x = random_number(),
                 u = sub(apply(operand, item, small(1)), apply(operand, item, small(0)));
    return !is_zero(u) && is_square(mul(u, b)) &&
           equal(y_squared(to, apply(operand, item, x)), mul(mul(u, sqr(u)), y_squared(from, x)));
}

/* A curve with a point (t, 0), at which the cubic's slope is s^2.  Moving that to the origin, by
 * x -> (x - t)/s, gives A' and multiplies B by s. */
typedef struct {
    number a, other, s;
} models;

static models draw_models(void)
{
    const number r = random_number(), t = over(add(r, inv(r)), small(2)), s = sub(r, t),
                 a = neg(add(t, inv(t)));
    return (models){a, over(add(a, times(3, t)), s), s};
}

/* Now and then a curve with j = 0 or 1728, where the field has one, and its negative. */
static models draw_special(void)
{
    const number squares[] = {small(0), small(3), over(small(9), small(2)), sqr(random_number())};
    const number square = squares[random_below(LENGTH(squares))],
                 a = is_square(square) ? root(square) : small(1);
    return random_below(2) ? (models){a, a, small(1)} : (models){a, neg(a), small(-1)};
}

/* Over Fp, a curve with j = 1728 may be isomorphic to its quadratic twist. */
CHECK(isomorphism, NOT_NARROW | SLOW)
{
    models m[VELU8_LANES];
    bool expected[VELU8_LANES] = {false};
    for (unsigned item = 0; item < table->width; item++) {
        m[item] = random_below(2) ? draw_models() : draw_special();
        expected[item] =
            is_square(m[item].s) || same_ratio(j_invariant(m[item].a), whole(small(1728)));
        if (random_below(8) == 0) {
            m[item].other = random_number();
            expected[item] = false;
        }
        put(in(1), item, m[item].a);
        put(in(2), item, m[item].other);
    }
    const unsigned mask = run();
    for (unsigned item = 0; item < table->width; item++) {
        expect_bit(mask, item, expected[item]);
        expect(!expected[item] || is_isomorphism(0, item, small(1), m[item].a, m[item].other), item,
               "the map is no isomorphism");
    }
}

/* Whether By^2 = f(x) has a model with B = 1: at some point of order 2, the slope has a root s for
 * which Bs is a square. */
static bool has_model(number b, number a)
{
    const number discriminant = plus(sqr(a), -4);
    const number t =
        is_square(discriminant) ? over(sub(root(discriminant), a), small(2)) : small(0);
    const number ts[] = {small(0), t, inv(t)};
    for (size_t k = 0; k < LENGTH(ts); k++) {
        const number slope = plus(mul(ts[k], add(times(3, ts[k]), times(2, a))), 1);
        if (is_square(slope) &&
            (is_square(mul(b, root(slope))) || is_square(neg(mul(b, root(slope))))))
            return true;
    }
    return false;
}

CHECK(untwist, ONLY_FP | NOT_NARROW | SLOW)
{
    number a[VELU8_LANES], b[VELU8_LANES], non_square = small(2);
    while (is_square(non_square))
        non_square = plus(non_square, 1);
    arguments.mask = random_below(1U << table->width);
    for (unsigned item = 0; item < table->width; item++) {
        a[item] = random_below(2) ? draw_models().a : random_number();
        put_ratio(in(0), item, curve_ratio(a[item]));
        b[item] = mul(draw_unit(in(2), item, ANY_TURN),
                      arguments.mask >> item & 1 ? non_square : small(1));
    }
    const unsigned mask = run();
    for (unsigned item = 0; item < table->width; item++) {
        const bool exists = has_model(b[item], a[item]);
        const number found = coefficient_of(get_ratio(out(0), item));
        expect_bit(mask, item, !exists);
        expect(!exists || is_isomorphism(1, item, b[item], a[item], found), item,
               "the map is no isomorphism");
        expect(!is_square(b[item]) || equal(found, a[item]), item,
               "a curve with a square B has changed");
    }
}
