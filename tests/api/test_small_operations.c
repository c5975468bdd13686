/* Integers, halves, parts, powers and shared inverses of <velu8/field.h>, and the repeated
 * doublings, tests and differences of <velu8/curve.h>, at their edges. */
#include "tests/support/on_lanes.h"
#include "tests/support/pairs.h"

/* -1, 0 and 1 are among eight values, and take turns with random ones among fewer. */
static velu8_vec *some_vector(number *values)
{
    static unsigned turn;
    for (unsigned k = 0; k < lane_count; k++) {
        const unsigned kind = turn++ % 7;
        values[k] = kind < 3 ? small((long)kind - 1) : random_number();
    }
    return vector_of(values);
}

static void check_lane(const velu8_vec *r, unsigned lane, number expected)
{
    if (!equal(value_in(r, lane), expected))
        fail_msg("lane %u is wrong", lane);
}

static number integer(int64_t value)
{
    mpz_t n;
    mpz_init_set_si(n, value);
    number a = {0};
    set_part(&a, 0, n);
    mpz_clear(n);
    return a;
}

LANES_TEST(set_int_and_mul_int_take_every_integer_of_their_type)
{
    const int64_t values[] = {
        0,         1,         -1,           2, 3, -6, INT32_MAX, INT32_MIN, (int64_t)1 << 32,
        INT64_MAX, INT64_MIN, INT64_MIN + 1};
    number a[VELU8_LANES];
    for (size_t n = 0; n < LENGTH(values); n++) {
        velu8_vec *r = buffer(velu8_vec_size(field)), *v = some_vector(a);
        velu8_set_int(field, r, values[n]);
        for (unsigned k = 0; k < lane_count; k++)
            check_lane(r, k, integer(values[n]));
        if (values[n] < INT32_MIN || values[n] > INT32_MAX)
            continue;
        velu8_mul_int(field, v, v, (int32_t)values[n]);
        for (unsigned k = 0; k < lane_count; k++)
            check_lane(v, k, mul(a[k], integer(values[n])));
    }
}

LANES_TEST(halves_conjugates_and_parts_are_those_of_the_reference)
{
    number a[VELU8_LANES];
    const velu8_vec *v = some_vector(a);
    void (*const calls[])(const velu8_field *, velu8_vec *,
                          const velu8_vec *) = {velu8_half, velu8_conj, velu8_re, velu8_im};
    for (size_t n = 0; n < LENGTH(calls); n++) {
        velu8_vec *r = copy_of(v, velu8_vec_size(field));
        calls[n](field, r, r);
        for (unsigned k = 0; k < lane_count; k++) {
            number re = {0}, im = {0};
            memcpy(re.part[0], a[k].part[0], sizeof re.part[0]);
            memcpy(im.part[0], a[k].part[1], sizeof im.part[0]);
            const number expected[] = {over(a[k], small(2)), sub(times(2, re), a[k]), re, im};
            check_lane(r, k, expected[n]);
        }
    }
}

/* The exponent is zero, then all ones, and then random. */
LANES_TEST(a_power_takes_just_the_low_bits_and_0_to_the_0_is_1)
{
    const size_t lengths[] = {0, 1, 2, 7, 8, 9, 65, 200};
    number a[VELU8_LANES];
    mpz_t exponent;
    mpz_init(exponent);
    for (size_t n = 0; n < 3 * (LENGTH(lengths) - short_run); n++) {
        const size_t bits = lengths[n / 3], size = (bits + 7) / 8;
        uint8_t *bytes = memset(buffer(size), n % 3 ? 0xff : 0, size);
        if (n % 3 == 2)
            random_bytes(bytes, size);
        mpz_import(exponent, size, -1, 1, 0, 0, bytes);
        mpz_fdiv_r_2exp(exponent, exponent, bits);
        velu8_vec *r = some_vector(a);
        velu8_pow(field, r, r, bytes, bits);
        for (unsigned k = 0; k < lane_count; k++)
            check_lane(r, k, long_power(a[k], exponent));
    }
    mpz_clear(exponent);
}

LANES_TEST(a_zero_in_any_lanes_spoils_no_other_inverse)
{
    const uint8_t masks[] = {0, 0xff, 1, 0x80, 0x7f, 0xfe, 0x55, 0x18};
    for (size_t n = 0; n < LENGTH(masks); n++) {
        number a[VELU8_LANES];
        for (unsigned k = 0; k < lane_count; k++)
            a[k] = masks[n] >> k & 1 ? small(0) : random_number();
        velu8_vec *r = vector_of(a);
        velu8_inv(field, r, r);
        for (unsigned k = 0; k < lane_count; k++)
            check_lane(r, k, inv(a[k]));
    }
}

/* ---- Points */

enum {
    AT_INFINITY,
    ORIGIN,
    ORDER_2,
    ON_CURVE,
    ALSO_ON_CURVE,
    ON_TWIST,
    ALSO_ON_TWIST,
    ORDER_4,
    KINDS
};

/* A curve for each lane, with an x of each kind. */
typedef struct {
    number a[VELU8_LANES];
    ratio xs[VELU8_LANES][KINDS];
    velu8_curve *curve;
} curves;

static curves *make_curves(void)
{
    curves *c = buffer(sizeof *c);
    ratio coefficients[VELU8_LANES];
    for (unsigned k = 0; k < lane_count; k++) {
        const number t = random_number();
        c->a[k] = curve_with_kernel(ISOGENY_2, t);
        coefficients[k] = curve_ratio(c->a[k]);
        ratio *xs = c->xs[k];
        xs[AT_INFINITY] = x_infinity();
        xs[ORIGIN] = whole(small(0));
        xs[ORDER_2] = whole(t);
        xs[ORDER_4] = whole(small(1));
        for (unsigned kind = ON_CURVE; kind <= ALSO_ON_TWIST; kind++)
            do
                xs[kind] = whole(random_number());
            while (is_square(y_squared(c->a[k], xs[kind].top)) != (kind < ON_TWIST));
    }
    c->curve = projective(coefficients);
    return c;
}

/* Lane k has the kind k + shift. */
static velu8_point *points_of(const curves *c, unsigned shift, ratio *xs)
{
    for (unsigned k = 0; k < lane_count; k++)
        xs[k] = c->xs[k][(k + shift) % KINDS];
    return projective(xs);
}

LANES_TEST(repeated_doubling_takes_every_point_and_no_doubling_at_all)
{
    const curves *c = make_curves();
    const size_t counts[] = {0, 1, 2, 3, 20};
    for (unsigned n = 0; n < LENGTH(counts); n++) {
        ratio xs[VELU8_LANES];
        velu8_point *p = points_of(c, n, xs), *r = n % 2 ? p : buffer(velu8_point_size(field));
        velu8_xdbl_n(field, r, p, counts[n], c->curve);
        for (unsigned k = 0; k < lane_count; k++) {
            affine_curve twist;
            point q = lift(&twist, c->a[k], xs[k]);
            for (size_t j = 0; j < counts[n]; j++)
                q = chord(twist, q, q);
            assert_true(same_ratio(ratio_in(r, k), x_of(q)));
        }
    }
}

LANES_TEST(infinity_and_order_2_are_on_the_curve_and_the_twist_is_not)
{
    const curves *c = make_curves();
    for (unsigned shift = 0; shift < KINDS; shift += lane_count < 3 ? 1 : 3) {
        ratio xs[VELU8_LANES];
        const unsigned found = velu8_on_curve(field, points_of(c, shift, xs), c->curve);
        assert_int_equal(found & ~ALL_LANES, 0);
        for (unsigned k = 0; k < lane_count; k++)
            assert_int_equal(found >> k & 1,
                             is_zero(xs[k].bottom) || is_square(y_squared(c->a[k], xs[k].top)));
    }
}

/* Fewer lanes take a sample. */
LANES_TEST(every_two_kinds_of_point_have_the_stated_equality_and_difference)
{
    const curves *c = make_curves();
    for (unsigned shift = 0; shift < KINDS; shift++) {
        ratio us[VELU8_LANES], vs[VELU8_LANES], expected;
        velu8_point *p = points_of(c, 3 * shift, us), *q = points_of(c, 4 * shift, vs),
                    *r = shift % 2 ? p : q;
        assert_int_equal(velu8_point_equal(field, p, q), shift ? 0 : ALL_LANES);
        const unsigned found = velu8_xdifference(field, r, p, q, c->curve);
        assert_int_equal(found & ~ALL_LANES, 0);
        for (unsigned k = 0; k < lane_count; k++) {
            assert_int_equal(found >> k & 1, x_difference(&expected, c->a[k], us[k], vs[k]));
            assert_true(same_ratio(ratio_in(r, k), expected));
        }
    }
}
