#include "affine.h"

static const point infinity = {.infinite = true};

ratio whole(number a)
{
    return (ratio){a, small(1)};
}

ratio x_infinity(void)
{
    return (ratio){small(1), small(0)};
}

ratio x_of(point p)
{
    return p.infinite ? x_infinity() : whole(p.x);
}

number value_of(ratio r)
{
    return over(r.top, r.bottom);
}

static bool is_defined(ratio r)
{
    return !is_zero(r.top) || !is_zero(r.bottom);
}

bool same_ratio(ratio r, ratio s)
{
    return is_defined(r) && is_defined(s) && equal(mul(r.top, s.bottom), mul(s.top, r.bottom));
}

ratio curve_ratio(number a)
{
    return (ratio){plus(a, 2), small(4)};
}

number coefficient_of(ratio r)
{
    return plus(times(4, value_of(r)), -2);
}

bool is_singular(number a)
{
    return equal(sqr(a), small(4));
}

ratio j_invariant(number a)
{
    number t = plus(sqr(a), -3);
    return (ratio){times(256, mul(t, sqr(t))), plus(sqr(a), -4)};
}

/* x^2 + ax + 1 */
static number quadratic(number a, number x)
{
    return plus(mul(x, add(x, a)), 1);
}

number y_squared(number a, number x)
{
    return mul(x, quadratic(a, x));
}

point lift(affine_curve *twist, number a, ratio x)
{
    *twist = (affine_curve){a, small(1)};
    if (is_zero(x.bottom))
        return infinity;
    point p = {.x = value_of(x)};
    const number b = y_squared(a, p.x);
    if (!is_zero(b)) {
        twist->b = b;
        p.y = small(1);
    }
    return p;
}

/* Each point gives B(y/x)^2 - A = x + 1/x. */
bool curve_through(affine_curve *e, point p, point q)
{
    number slope_p = sqr(over(p.y, p.x)), sum_p = add(p.x, inv(p.x));
    number slope_q = sqr(over(q.y, q.x)), sum_q = add(q.x, inv(q.x));
    e->b = over(sub(sum_p, sum_q), sub(slope_p, slope_q));
    e->a = sub(mul(e->b, slope_p), sum_p);
    return !is_zero(slope_p) && !is_zero(slope_q) && !is_zero(e->b) && !is_singular(e->a);
}

point negate(point p)
{
    p.y = neg(p.y);
    return p;
}

point chord(affine_curve e, point p, point q)
{
    if (p.infinite || q.infinite)
        return p.infinite ? q : p;
    number slope;
    if (!equal(p.x, q.x))
        slope = over(sub(q.y, p.y), sub(q.x, p.x));
    else if (is_zero(add(p.y, q.y)))
        return infinity;
    else
        slope = over(plus(mul(p.x, add(times(3, p.x), times(2, e.a))), 1), times(2, mul(e.b, p.y)));
    number x = sub(mul(e.b, sqr(slope)), add(e.a, add(p.x, q.x)));
    return (point){.x = x, .y = sub(mul(slope, sub(p.x, x)), p.y)};
}

point multiple(affine_curve e, point p, const uint8_t *k, size_t bits)
{
    point r = infinity;
    while (bits--) {
        r = chord(e, r, r);
        if (k[bits / 8] >> bits % 8 & 1)
            r = chord(e, r, p);
    }
    return r;
}

point long_multiple(affine_curve e, point p, const mpz_t k)
{
    return multiple(e, p, (const uint8_t *)mpz_limbs_read(k),
                    mpz_sgn(k) ? mpz_sizeinbase(k, 2) : 0);
}

/* x([2]P) = (k^2 - 1)^2 / (4k(k^2 + Ak + 1)) */
number curve_with_double(number k, number twice)
{
    number value = over(sqr(plus(sqr(k), -1)), times(4, mul(k, twice)));
    return over(sub(value, plus(sqr(k), 1)), k);
}

number curve_with_kernel(isogeny_kind kind, number k)
{
    if (kind == ISOGENY_3)
        return curve_with_double(k, k);
    number order2 = kind == ISOGENY_2 ? k : over(plus(sqr(k), 1), times(2, k));
    return neg(add(order2, inv(order2)));
}

isogeny origin_alone(number a)
{
    const number candidates[] = {small(-2), small(2), a};
    isogeny phi = {.kind = ORIGIN_2, .a = a};
    for (size_t k = 0; k < sizeof candidates / sizeof *candidates; k++) {
        phi.b = candidates[k];
        phi.s = plus(mul(phi.b, sub(times(3, phi.b), times(2, a))), -4);
        if (is_square(phi.s))
            break;
    }
    phi.s = is_square(phi.s) ? root(phi.s) : small(0);
    return phi;
}

isogeny origin_in_chain(number a, number order8, number order4)
{
    number b = times(-2, order4);
    return (isogeny){.kind = ORIGIN_2, .a = a, .b = b, .s = over(quadratic(b, order8), order8)};
}

/* Costello and Hisil's A' = (A + 6 sum(1/k - k)) prod(k)^2, which the library does not use. */
static number odd_codomain(const isogeny *phi)
{
    affine_curve e;
    const point kernel = lift(&e, phi->a, whole(phi->k));
    number sum = phi->a, product = small(1);
    point p = kernel;
    for (uint32_t n = phi->degree / 2; n--; p = chord(e, p, kernel)) {
        sum = add(sum, times(6, sub(inv(p.x), p.x)));
        product = mul(product, p.x);
    }
    return mul(sum, sqr(product));
}

static ratio odd_image(const isogeny *phi, number x)
{
    affine_curve e;
    const point kernel = lift(&e, phi->a, whole(phi->k));
    ratio r = whole(x);
    point p = kernel;
    for (uint32_t n = phi->degree / 2; n--; p = chord(e, p, kernel))
        r = (ratio){mul(r.top, sqr(plus(mul(p.x, x), -1))), mul(r.bottom, sqr(sub(x, p.x)))};
    return r;
}

number codomain(const isogeny *phi)
{
    number a = phi->a, k = phi->k;
    switch (phi->kind) {
    case ISOGENY_ODD:
        return odd_codomain(phi);
    case ISOGENY_2:
        return plus(times(-4, sqr(k)), 2);
    case ISOGENY_3:
        return mul(k, plus(mul(k, sub(a, times(6, k))), 6));
    case ISOGENY_4:
        return plus(times(4, sqr(sqr(k))), -2);
    case ORIGIN_2:
        return over(sub(a, times(3, phi->b)), phi->s);
    default:
        return over(times(2, add(a, times(6, k))), sub(a, times(2, k)));
    }
}

ratio image(const isogeny *phi, ratio at)
{
    if (is_zero(at.bottom))
        return at;
    number x = value_of(at), k = phi->k;
    number zero = plus(mul(k, x), -1), pole = sub(x, k), k2_1 = plus(sqr(k), 1);
    switch (phi->kind) {
    case ISOGENY_ODD:
        return odd_image(phi, x);
    case ISOGENY_2:
        return (ratio){mul(x, zero), pole};
    case ISOGENY_3:
        return (ratio){mul(x, sqr(zero)), sqr(pole)};
    case ISOGENY_4:
        return (ratio){mul(mul(x, sub(mul(k2_1, x), times(2, k))), sqr(zero)),
                       mul(sqr(pole), sub(k2_1, times(2, mul(k, x))))};
    case ORIGIN_2:
        return (ratio){quadratic(phi->b, x), mul(phi->s, x)};
    default:
        return (ratio){mul(sqr(add(x, k)), quadratic(phi->a, x)),
                       mul(mul(sub(times(2, k), phi->a), x), sqr(pole))};
    }
}
