/* Addition chains, with an item in each lane or across the lanes, and Elligator. */
#include "checks.h"

/* Crafts one item of a chain's three points, and gives the three that a step must leave.  Now and
 * then the summand that the step drops is infinity, and the new sum is (0 : 0). */
static void draw_chain(void *chain, unsigned item, unsigned swaps, bool active, ratio *expected)
{
    affine_curve e;
    point summands[2];
    do
        for (unsigned k = 0; k < 2; k++)
            summands[k] =
                (point){.x = draw_unit(nth(chain, 2 * k), item, ANY_TURN), .y = random_number()};
    while (!curve_through(&e, summands[0], summands[1]));
    const bool lost = random_below(8) == 0;
    if (lost) {
        summands[!swaps] = (point){.infinite = true};
        put_ratio(nth(chain, swaps ? 0 : 2), item, x_infinity());
    }
    point c = chord(e, summands[0], summands[1]);
    put_ratio(nth(chain, 4), item, x_of(c));
    expected[0] = x_of(summands[swaps]);
    expected[1] = x_of(c);
    expected[2] = !active ? x_of(c)
                  : lost  ? (ratio){small(0), small(0)}
                          : x_of(chord(e, summands[swaps], c));
}

static void draw_masks(void)
{
    arguments.mask = random_below(1u << table->width);
    arguments.active = random_below(1u << table->width) | random_below(1u << table->width);
}

CHECK(dac_step, ONLY_CSIDH)
{
    ratio expected[VELU8_LANES][3];
    draw_masks();
    FOR_EACH_ITEM (item)
        draw_chain(in(0), item, arguments.mask >> item & 1, arguments.active >> item & 1,
                   expected[item]);
    run();
    FOR_EACH_ITEM (item)
        for (unsigned k = arguments.active >> item & 1 ? 0 : 2; k < 3; k++)
            expect_same(get_ratio(nth(out(0), 2 * k), item), item, expected[item][k]);
}

/* ---- Across lanes, where an "item" is the even lane of a point */

/* Moves the limbs of that item of a pair to two lanes of one element. */
static void put_across(void *element, unsigned item, const void *pair)
{
    for (unsigned k = 0; k < 2; k++) {
        const lane to = lane_at(element, item + k, table->lane_bytes),
                   from = lane_at(nth(pair, k), item, table->lane_bytes);
        for (size_t limb = 0; limb < table->limbs; limb++)
            set_raw(to, limb, raw(from, limb));
    }
}

static ratio get_across(const void *element, unsigned item)
{
    return (ratio){get(element, item), get(element, item + 1)};
}

CHECK(xdbl_across, ONLY_CSIDH | NOT_SCALAR | NOT_NARROW)
{
    LOCAL(table, ec_point, pair, 1);
    ratio expected[VELU8_LANES];
    for (unsigned item = 0; item < table->width; item += 2) {
        affine_curve e;
        const number a = draw_curve(pair, item);
        put_across(in(2), item, pair);
        const point p = lift(&e, a, draw_ratio(pair, item, 0));
        put_across(in(1), item, pair);
        expected[item] = x_of(chord(e, p, p));
    }
    run();
    for (unsigned item = 0; item < table->width; item += 2)
        expect_same(get_across(out(0), item), item, expected[item]);
}

CHECK(dac_step_across, ONLY_CSIDH | NOT_SCALAR | NOT_NARROW)
{
    LOCAL(table, ec_point, chain, 3);
    ratio expected[VELU8_LANES][3];
    draw_masks();
    arguments.mask = 3 * (arguments.mask & 0x55);
    arguments.active = 3 * (arguments.active & 0x55);
    for (unsigned item = 0; item < table->width; item += 2) {
        draw_chain(chain, item, arguments.mask >> item & 1, arguments.active >> item & 1,
                   expected[item]);
        for (unsigned k = 0; k < 3; k++)
            put_across(nth(in(0), k), item, NTH(table, chain, k));
    }
    run();
    for (unsigned item = 0; item < table->width; item += 2)
        for (unsigned k = arguments.active >> item & 1 ? 0 : 2; k < 3; k++)
            expect_same(get_across(nth(out(0), k), item), item, expected[item][k]);
}

/* ---- Elligator */

/* One curve in four has A = 0. */
CHECK(elligator, ONLY_CSIDH)
{
    number a[VELU8_LANES], u[VELU8_LANES];
    for (unsigned item = 0; item < table->width; item++) {
        a[item] = draw_curve(in(3), item);
        if (random_below(4) == 0) {
            a[item] = small(0);
            put_ratio(in(3), item, curve_ratio(a[item]));
        }
        unsigned turn = 0;
        do {
            draw(in(2), item, 1, turn);
            u[item] = get(in(2), item);
            turn = ANY_TURN;
        } while (is_zero(u[item]) || equal(sqr(u[item]), small(1)));
    }
    run();
    for (unsigned item = 0; item < table->width; item++) {
        number x = is_zero(a[item]) ? u[item] : over(a[item], plus(sqr(u[item]), -1));
        number other = neg(add(x, a[item])), side = get(out(1), item);
        expect_same(get_ratio(out(0), item), item, whole(x));
        expect_same(get_ratio(nth(out(0), 2), item), item, whole(other));
        expect(is_zero(side) == is_zero(y_squared(a[item], x)) &&
                   is_square(mul(side, y_squared(a[item], x))) &&
                   is_square(neg(mul(side, y_squared(a[item], other)))),
               item, "the side is wrong");
    }
}
