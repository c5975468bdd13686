/* The small operations of asm/field/small.inc and asm/curve/differences.inc. */
#include "checks.h"

static void check_function(number (*reference)(number))
{
    draw_inputs();
    run();
    for (unsigned item = 0; item < table->width; item++)
        expect_number(0, item, reference(input(1, 0, item)));
}

static number multiple_of(number a)
{
    const number high = times((long)1 << 32, times((long)(arguments.vectors >> 32), a));
    return add(high, times((long)(uint32_t)arguments.vectors, a));
}

CHECK(mul_int, NOT_NARROW)
{
    const size_t edges[] = {0, 1, 2, SIZE_MAX, (size_t)1 << 63};
    arguments.vectors =
        trial_number < LENGTH(edges) ? edges[trial_number] : random_word() >> random_below(64);
    check_function(multiple_of);
}

static number half_of(number a)
{
    return over(a, small(2));
}

static number real_part(number a)
{
    return half_of(add(a, conjugate(a)));
}

static number imaginary_part(number a)
{
    number r = small(0);
    memcpy(r.part[0], a.part[1], sizeof r.part[0]);
    return r;
}

CHECK_BY(half, NOT_NARROW, check_function(half_of))
CHECK_BY(conj, NOT_NARROW, check_function(conjugate))
CHECK_BY(re, NOT_NARROW, check_function(real_part))
CHECK_BY(im, NOT_NARROW, check_function(imaginary_part))

/* ---- Points */

/* Now and then infinity, (0, 0) or the other. */
static ratio draw_x(void *pair, unsigned item, ratio other)
{
    const ratio special[] = {x_infinity(), whole(small(0)), other};
    const unsigned choice = random_below(3 * LENGTH(special));
    if (choice >= LENGTH(special))
        return draw_ratio(pair, item, ANY_TURN);
    put_ratio(pair, item, special[choice]);
    return special[choice];
}

CHECK(point_equal, NOT_NARROW)
{
    bool same[VELU8_LANES] = {false};
    for (unsigned item = 0; item < table->width; item++) {
        const ratio p = draw_x(in(0), item, whole(small(1)));
        same[item] = same_ratio(p, draw_x(in(1), item, p));
    }
    const unsigned mask = run();
    for (unsigned item = 0; item < table->width; item++)
        expect_bit(mask, item, same[item]);
}

CHECK(on_curve, NOT_NARROW | SLOW)
{
    bool on[VELU8_LANES] = {false};
    for (unsigned item = 0; item < table->width; item++) {
        const number a = draw_curve(in(1), item);
        on[item] = is_square(y_squared(a, value_of(draw_x(in(0), item, whole(small(1))))));
    }
    const unsigned mask = run();
    for (unsigned item = 0; item < table->width; item++)
        expect_bit(mask, item, on[item]);
}

/* By the header's rule, the one of p + q and p - q whose x exceeds the other's by the even root
 * over (u - v)^2. */
static bool find_difference(ratio *r, number a, ratio x_p, ratio x_q)
{
    const number u = value_of(x_p), v = value_of(x_q);
    *r = is_zero(x_p.bottom) ? x_q : is_zero(x_q.bottom) ? x_p : x_infinity();
    if (is_zero(x_p.bottom) || is_zero(x_q.bottom) || equal(u, v))
        return true;
    affine_curve e = {a, y_squared(a, u)};
    e.b = is_zero(e.b) ? y_squared(a, v) : e.b;
    e.b = is_zero(e.b) ? small(1) : e.b;
    if (!is_square(over(y_squared(a, v), e.b)))
        return false;
    const point p = {u, root(over(y_squared(a, u), e.b)), false},
                q = {v, root(over(y_squared(a, v), e.b)), false};
    const number sum = chord(e, p, q).x, difference = chord(e, p, negate(q)).x;
    *r = whole(is_even(mul(sub(sum, difference), sqr(sub(u, v)))) ? sum : difference);
    return true;
}

CHECK(xdifference, NOT_NARROW | SLOW)
{
    ratio expected[VELU8_LANES];
    bool exists[VELU8_LANES] = {false};
    for (unsigned item = 0; item < table->width; item++) {
        const number a = draw_curve(in(3), item);
        const ratio p = draw_x(in(1), item, whole(small(1)));
        exists[item] = find_difference(&expected[item], a, p, draw_x(in(2), item, p));
    }
    const unsigned mask = run();
    for (unsigned item = 0; item < table->width; item++) {
        expect_bit(mask, item, exists[item]);
        expect_ratio(0, item, expected[item]);
    }
}
