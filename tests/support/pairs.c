#include "pairs.h"

bool x_difference(ratio *r, number a, ratio u, ratio v)
{
    *r = is_zero(u.bottom) ? v : is_zero(v.bottom) ? u : x_infinity();
    if (is_zero(u.bottom) || is_zero(v.bottom) || same_ratio(u, v))
        return true;
    const number x = value_of(u), y = value_of(v), xy = mul(x, y), gap = sqr(sub(x, y));
    const number b = times(2, add(mul(plus(xy, 1), add(x, y)), times(2, mul(a, xy))));
    const number square = sub(sqr(b), times(4, mul(gap, sqr(plus(xy, -1)))));
    if (is_square(square))
        *r = (ratio){add(b, root(square)), times(2, gap)};
    return is_square(square);
}

point point_at(number a, ratio x)
{
    if (is_zero(x.bottom))
        return (point){.infinite = true};
    const number value = value_of(x);
    assert_true(is_square(y_squared(a, value)));
    return (point){.x = value, .y = root(y_squared(a, value))};
}

static ratio difference_of(point_pair two)
{
    return x_of(chord(two.e, two.p, negate(two.q)));
}

point_pair pair_at(number a, ratio u, ratio v)
{
    point_pair two = {{a, small(1)}, point_at(a, u), point_at(a, v)};
    ratio wanted;
    assert_true(x_difference(&wanted, a, u, v));
    if (!same_ratio(difference_of(two), wanted))
        two.q = negate(two.q);
    assert_true(same_ratio(difference_of(two), wanted));
    return two;
}

void encode_pair(uint8_t *bytes, point_pair two)
{
    encode_x(element(bytes, 0), x_of(two.p));
    encode_x(element(bytes, 1), x_of(two.q));
    encode_x(element(bytes, 2), difference_of(two));
}

point combination(point_pair two, const mpz_t a, const mpz_t b)
{
    return chord(two.e, long_multiple(two.e, two.p, a), long_multiple(two.e, two.q, b));
}

/* t += p, and f times the value at q of the function with the divisor (t) + (p) - (t + p) - (O). */
static void add_line(affine_curve e, ratio *f, point *t, point p, point q)
{
    const point sum = chord(e, *t, p);
    if (t->infinite || p.infinite) {
        /* The function is 1. */
    } else if (sum.infinite) {
        f->top = mul(f->top, sub(q.x, p.x));
    } else {
        const number slope =
            equal(t->x, p.x)
                ? over(plus(mul(p.x, add(times(3, p.x), times(2, e.a))), 1), times(2, p.y))
                : over(sub(t->y, p.y), sub(t->x, p.x));
        f->top = mul(f->top, sub(sub(q.y, p.y), mul(slope, sub(q.x, p.x))));
        f->bottom = mul(f->bottom, sub(q.x, sum.x));
    }
    *t = sum;
}

/* The function with the divisor n(p) - n(O), at q; or 0 if q meets a line. */
static number miller(affine_curve e, point p, point q, const mpz_t n)
{
    ratio f = whole(small(!q.infinite));
    point t = p;
    for (size_t bit = mpz_sizeinbase(n, 2) - 1; bit--;) {
        f = (ratio){sqr(f.top), sqr(f.bottom)};
        add_line(e, &f, &t, t, q);
        if (mpz_tstbit(n, bit))
            add_line(e, &f, &t, p, q);
    }
    assert_true(t.infinite);
    return value_of(f);
}

number weil_pairing(point_pair two, const mpz_t n)
{
    const number value = over(miller(two.e, two.p, two.q, n), miller(two.e, two.q, two.p, n));
    return mpz_odd_p(n) ? neg(value) : value;
}

number tate_pairing(point_pair two, const mpz_t n)
{
    mpz_t exponent;
    mpz_init(exponent);
    mpz_mul(exponent, modulus, modulus);
    mpz_sub_ui(exponent, exponent, 1);
    mpz_divexact(exponent, exponent, n);
    const number value = long_power(miller(two.e, two.p, two.q, n), exponent);
    mpz_clear(exponent);
    return value;
}

void encode_integer(uint8_t *bytes, size_t size, const mpz_t n)
{
    assert_true(mpz_sizeinbase(n, 256) <= size);
    mpz_export(memset(bytes, 0, size), NULL, -1, 1, 0, 0, n);
}
