/* The kernels of asm/theta that meet curves: gluing, splitting, and SQIsign's hints. */
#include "checks.h"
#include "tests/support/theta_numbers.h"

static theta theta_at(const void *operand, unsigned first, unsigned item)
{
    theta r;
    for (unsigned k = 0; k < 4; k++)
        r.at[k] = get(nth(operand, first + k), item);
    return r;
}

/* ---- Gluing */

/* A random point with a random Z, and the A of a curve through it. */
static point put_lifted(void *lifted, void *a, unsigned item)
{
    const point p = {random_number(), random_number(), false};
    const number z = random_number();
    put(lifted, item, mul(p.x, z));
    put(nth(lifted, 1), item, z);
    put(nth(lifted, 2), item, mul(p.y, sqr(z)));
    put(a, item, over(sub(sqr(p.y), y_squared(small(0), p.x)), sqr(p.x)));
    return p;
}

CHECK(lifted_dbl, THETA)
{
    point points[VELU8_LANES] = {0};
    FOR_EACH_ITEM (item)
        points[item] = put_lifted(in(1), in(2), item);
    run();
    FOR_EACH_ITEM (item) {
        const point twice =
            chord((affine_curve){input(2, 0, item), small(1)}, points[item], points[item]);
        const number z = get(nth(out(0), 1), item);
        expect(!is_zero(z), item, "the result is infinite");
        expect_numbers(0, item, (number[]){mul(twice.x, z), z, mul(twice.y, sqr(z))});
    }
}

CHECK(lifted_on_curve, THETA)
{
    unsigned kinds[VELU8_LANES] = {0};
    FOR_EACH_ITEM (item) {
        put_lifted(in(0), in(1), item);
        kinds[item] = random_below(4); /* off the curve, infinity, and twice as it is */
        if (kinds[item] < 2)
            put(nth(in(0), 2), item, small(0));
        if (kinds[item] == 1)
            put(nth(in(0), 1), item, small(0));
    }
    const unsigned mask = run();
    FOR_EACH_ITEM (item)
        expect_bit(mask, item, kinds[item] != 0);
}

/* The two forms of a structure, at a point. */
static ratio forms_at(const void *structure, unsigned item, ratio p)
{
    number values[2];
    for (unsigned k = 0; k < 2; k++) {
        const ratio form = get_ratio(nth(structure, 2 * k), item);
        values[k] = sub(mul(form.bottom, p.top), mul(form.top, p.bottom));
    }
    return (ratio){values[0], values[1]};
}

CHECK(theta_structure, THETA)
{
    FOR_EACH_ITEM (item)
        for (unsigned operand = 1; operand <= 3; operand++)
            put_ratio(in(operand), item, whole(random_number()));
    run();
    FOR_EACH_ITEM (item) {
        const ratio null = forms_at(out(0), item, x_infinity());
        const ratio expected[] = {whole(small(0)), whole(small(-1)), {null.top, neg(null.bottom)}};
        for (unsigned k = 0; k < 3; k++)
            expect(same_ratio(forms_at(out(0), item, get_ratio(in(1 + k), item)), expected[k]),
                   item, "a point has the wrong coordinates");
    }
}

/* Against H of the squares of the product's coordinates. */
CHECK(gluing_scaled_image, THETA)
{
    draw_inputs();
    run();
    FOR_EACH_ITEM (item) {
        const ratio s = forms_at(in(2), item, get_ratio(in(1), item)),
                    t = forms_at(nth(in(2), 4), item, get_ratio(nth(in(1), 3), item));
        const number aa = mul(s.top, t.top), bb = mul(s.bottom, t.bottom),
                     ab = mul(s.top, t.bottom), ba = mul(s.bottom, t.top), half = inv(small(2));
        const theta p = {{add(aa, bb), add(ab, ba), sub(aa, bb), sub(ab, ba)}};
        theta expected = theta_mul(hadamard(theta_mul(p, p)), (theta){{half, half, half, half}});
        expected.at[3] = mul(input(1, 2, item), input(1, 5, item));
        expect_numbers(0, item, expected.at);
    }
}

/* The first map takes w to a point whose last two coordinates are equal. */
CHECK(gluing_maps, THETA)
{
    draw_inputs();
    run();
    FOR_EACH_ITEM (item) {
        const theta inverse = theta_at(in(0), 0, item), w = theta_at(in(2), 0, item);
        theta null = theta_at(in(0), 4, item), lists[3];
        lists[0] = theta_mul(inverse, (theta){{w.at[3], w.at[3], w.at[3], w.at[3]}});
        lists[0].at[3] = mul(inverse.at[2], w.at[2]);
        lists[1] = inverse;
        expect_numbers(1, item, (const number *)lists);
        null.at[3] = small(0);
        lists[0] = cofactors(lists[1] = hadamard(null));
        lists[2] = theta_at(in(0), 8, item);
        expect_numbers(0, item, (const number *)lists);
    }
}

CHECK(gluing_eval, THETA)
{
    draw_inputs();
    run();
    FOR_EACH_ITEM (item) {
        const theta image = hadamard(theta_mul(theta_at(in(0), 0, item), theta_at(in(1), 0, item)));
        expect_numbers(0, item, image.at);
    }
}

/* ---- Splitting */

/* The constant of the even characteristic (c, s) is the sum of (-1)^(c.k) O[k] O[k + s]. */
CHECK(even_thetas, THETA)
{
    static const unsigned signs[] = {0, 1, 2, 3, 2, 0, 1, 0, 3, 0},
                          shifts[] = {0, 0, 0, 0, 1, 1, 2, 2, 3, 3};
    draw_inputs();
    run();
    FOR_EACH_ITEM (item) {
        const theta null = theta_at(in(1), 0, item);
        number expected[LENGTH(signs)];
        for (unsigned n = 0; n < LENGTH(signs); n++) {
            theta shifted;
            for (unsigned k = 0; k < 4; k++)
                shifted.at[k] = null.at[k ^ shifts[n]];
            expected[n] =
                over(hadamard(theta_mul(null, shifted)).at[signs[n]], small(shifts[n] ? 2 : 1));
        }
        expect_numbers(0, item, expected);
    }
}

static void draw_mask(void)
{
    arguments.mask = random_below(1U << table->width);
}

CHECK(times_i, THETA)
{
    draw_inputs();
    draw_mask();
    run();
    FOR_EACH_ITEM (item) {
        const long turned = arguments.mask >> item & 1;
        expect_number(0, item, mul(input(0, 0, item), gaussian_integer(1 - turned, turned)));
    }
}

CHECK(butterfly, THETA)
{
    draw_inputs();
    draw_mask();
    put(in(1), 0, random_number()); /* the two are never one buffer */
    run();
    FOR_EACH_ITEM (item) {
        const number a = input(0, 0, item), b = input(1, 0, item);
        expect_number(0, item, arguments.mask >> item & 1 ? add(a, b) : a);
        expect_number(1, item, arguments.mask >> item & 1 ? sub(a, b) : b);
    }
}

/* With the null point (u : v), a point of order 2 has x = (u^2 + v^2)/(u^2 - v^2). */
static number x_of_order_2(ratio null)
{
    return over(add(sqr(null.top), sqr(null.bottom)), sub(sqr(null.top), sqr(null.bottom)));
}

CHECK(theta_to_a, THETA)
{
    FOR_EACH_ITEM (item)
        put_ratio(in(1), item, whole(random_number()));
    run();
    FOR_EACH_ITEM (item)
        expect_ratio(0, item,
                     whole(curve_with_kernel(ISOGENY_2, x_of_order_2(get_ratio(in(1), item)))));
}

/* Three points fix the map. */
CHECK(theta_to_x, THETA)
{
    ratio expected[VELU8_LANES];
    FOR_EACH_ITEM (item) {
        const ratio null = whole(random_number());
        const ratio points[] = {null, {null.top, neg(null.bottom)}, {null.bottom, null.top}};
        const ratio xs[] = {x_infinity(), whole(small(0)), whole(x_of_order_2(null))};
        const unsigned k = random_below(LENGTH(points));
        put_ratio(in(1), item, points[k]);
        put_ratio(in(2), item, null);
        expected[item] = xs[k];
    }
    run();
    FOR_EACH_ITEM (item)
        expect_ratio(0, item, expected[item]);
}

/* ---- Hints */

CHECK(hinted_points, THETA)
{
    draw_inputs();
    draw_mask();
    run();
    FOR_EACH_ITEM (item) {
        const number n = input(1, 0, item), a = input(2, 0, item);
        const ratio u = arguments.mask >> item & 1 ? (ratio){neg(a), n} : whole(mul(n, a));
        expect_numbers(0, item,
                       (number[]){u.top, u.bottom, neg(add(u.top, mul(a, u.bottom))), u.bottom});
    }
}

CHECK(hint_fits, THETA)
{
    draw_inputs();
    draw_mask();
    const unsigned fits = run();
    FOR_EACH_ITEM (item) {
        const number n = input(0, 0, item), a = input(1, 0, item);
        expect_bit(fits, item,
                   arguments.mask >> item & 1
                       ? !is_square(n) && !is_square(sub(mul(plus(n, -1), sqr(a)), sqr(n)))
                       : is_square(y_squared(a, mul(n, a))));
    }
}

/* SQIsign's known answers show which of the two it is.  Here the choice survives a change of scale.
 */
CHECK(hinted_difference, THETA | SLOW)
{
    point points[VELU8_LANES][2] = {0};
    affine_curve curves[VELU8_LANES];
    ratio first[VELU8_LANES];
    for (unsigned turn = 0; turn < 2; turn++) {
        FOR_EACH_ITEM (item) {
            point *p = points[item];
            for (unsigned k = 0; k < 2; k++) {
                p[k] = turn ? p[k] : (point){random_number(), random_number(), false};
                put_ratio(in(1 + k), item, x_of(p[k]));
            }
            assert_true(curve_through(&curves[item], p[0], p[1]));
            put(in(3), item, value_of(curve_ratio(curves[item].a)));
            put(nth(in(3), 1), item, small(1));
        }
        run();
        FOR_EACH_ITEM (item) {
            const ratio sum = x_of(chord(curves[item], points[item][0], points[item][1])),
                        difference =
                            x_of(chord(curves[item], points[item][0], negate(points[item][1])));
            if (!turn)
                first[item] = same_ratio(get_ratio(out(0), item), sum) ? sum : difference;
            expect_ratio(0, item, first[item]);
        }
    }
}
