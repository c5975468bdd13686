/* The kernels of asm/curve, but for those on pairs. */
#include "checks.h"

ratio draw_ratio(void *pair, unsigned item, unsigned turn)
{
    for (;; turn = ANY_TURN) {
        draw(pair, item, 1, turn);
        draw(nth(pair, 1), item, 1, turn + 1);
        ratio r = get_ratio(pair, item);
        if (!is_zero(r.top) || !is_zero(r.bottom))
            return r;
    }
}

number draw_unit(void *pair, unsigned item, unsigned turn)
{
    for (;; turn = ANY_TURN) {
        number a = value_of(draw_ratio(pair, item, turn));
        if (!is_zero(a))
            return a;
    }
}

number draw_curve(void *pair, unsigned item)
{
    for (;;) {
        draw_unit(pair, item, ANY_TURN);
        number a = coefficient_of(get_ratio(pair, item));
        if (!is_singular(a))
            return a;
    }
}

void put_ratio(void *pair, unsigned item, ratio r)
{
    const number parts[] = {r.top, r.bottom};
    unsigned crafted = random_below(2);
    if (is_zero(parts[crafted]))
        crafted ^= 1;
    do
        draw(nth(pair, crafted), item, 1, ANY_TURN);
    while (is_zero(get(nth(pair, crafted), item)));
    number scale = over(get(nth(pair, crafted), item), parts[crafted]);
    put(nth(pair, crafted ^ 1), item, mul(scale, parts[crafted ^ 1]));
}

/* ---- Curves ---- */

/* One curve in four is singular. */
static number draw_any_curve(void *pair, unsigned item)
{
    if (random_below(4))
        return draw_curve(pair, item);
    number a = small(random_below(2) ? 2 : -2);
    put_ratio(pair, item, curve_ratio(a));
    return a;
}

CHECK(curve_from_a, EVERYWHERE)
{
    draw_inputs();
    run();
    for (unsigned item = 0; item < table->width; item++)
        expect_ratio(0, item, curve_ratio(get(in(1), item)));
}

static void check_fraction(ratio (*reference)(number))
{
    ratio expected[VELU8_LANES];
    for (unsigned item = 0; item < table->width; item++)
        expected[item] = reference(draw_any_curve(in(1), item));
    run();
    for (unsigned item = 0; item < table->width; item++)
        expect_ratio(0, item, expected[item]);
}

CHECK_BY(curve_to_a, EVERYWHERE, check_fraction(whole))
CHECK_BY(j_fraction, NOT_NARROW_FP, check_fraction(j_invariant))

CHECK(is_singular, EVERYWHERE)
{
    unsigned singular = 0;
    for (unsigned item = 0; item < table->width; item++) {
        singular |= (unsigned)is_singular(draw_any_curve(in(0), item)) << item;
        if (random_below(8) == 0) { /* C = 0 counts as singular */
            put(nth(in(0), 1), item, small(0));
            singular |= 1u << item;
        }
    }
    unsigned mask = run();
    for (unsigned item = 0; item < table->width; item++)
        expect_bit(mask, item, singular >> item & 1);
}

/* ---- One point ---- */

/* Any point of a crafted curve; now and then one of order 1 to 4. */
static point draw_point(affine_curve *e, void *pair, void *curve_pair, unsigned item)
{
    number k = random_number(), a;
    ratio x = whole(k);
    switch (random_below(16)) {
    case 0:
        x = (ratio){k, small(0)};
        a = draw_curve(curve_pair, item);
        break;
    case 1:
        x = whole(small(0));
        a = draw_curve(curve_pair, item);
        break;
    case 2:
    case 3:
    case 4:
        a = curve_with_kernel((isogeny_kind)random_below(ISOGENY_4 + 1), k);
        put_ratio(curve_pair, item, curve_ratio(a));
        break;
    default:
        a = draw_curve(curve_pair, item);
        return lift(e, a, draw_ratio(pair, item, 0));
    }
    put_ratio(pair, item, x);
    return lift(e, a, x);
}

/* `scalars` holds one for each item, `stride` bytes apart. */
static void run_multiple(const uint8_t *scalars, size_t stride, size_t bits)
{
    ratio expected[VELU8_LANES];
    for (unsigned item = 0; item < table->width; item++) {
        affine_curve e;
        point p = draw_point(&e, in(1), in(2), item);
        expected[item] = x_of(multiple(e, p, scalars + item * stride, bits));
    }
    run();
    for (unsigned item = 0; item < table->width; item++)
        expect_ratio(0, item, expected[item]);
}

CHECK_BY(xdbl, EVERYWHERE, run_multiple((const uint8_t[]){2}, 0, 2))
CHECK_BY(xtpl, EVERYWHERE, run_multiple((const uint8_t[]){3}, 0, 2))

/* Sets the scalars and their length, and returns the bytes of each.  Their excess bits are set at
 * random, and they end where their storage does. */
static size_t draw_scalars(size_t fewest_bits)
{
    static const size_t lengths[] = {9, 0, 1, 8, 2, 17, 65, 7, 64, 3, 16, 131};
    static uint8_t storage[VELU8_LANES * 17];
    arguments.bits = velu8_larger(lengths[trial_number % LENGTH(lengths)], fewest_bits);
    size_t bytes = (arguments.bits + 7) / 8;
    uint8_t *scalars = storage + sizeof storage - table->width * bytes;
    random_bytes(storage, sizeof storage);
    for (unsigned item = 0; item < table->width; item++)
        if (random_below(4) == 0)
            memset(scalars + item * bytes, random_below(2) ? 0xff : 0, bytes);
    arguments.scalars = scalars;
    return bytes;
}

CHECK(ladder, SLOW)
{
    size_t bytes = draw_scalars(0);
    run_multiple(arguments.scalars, bytes, arguments.bits);
}

/* ---- Two points ---- */

typedef struct {
    affine_curve e;
    point p, q, difference;
} triple;

static bool join(triple *t, number x_p, number x_q)
{
    t->p = (point){.x = x_p, .y = random_number()};
    t->q = (point){.x = x_q, .y = random_number()};
    if (!curve_through(&t->e, t->p, t->q))
        return false;
    t->difference = chord(t->e, t->p, negate(t->q));
    return true;
}

/* Two crafted points, and a curve through them on which they are independent. */
static triple draw_basis(void *p, void *q, void *difference, void *curve_pair, unsigned item)
{
    triple t;
    for (unsigned turn = 0;; turn = ANY_TURN)
        if (join(&t, draw_unit(p, item, turn), draw_unit(q, item, ANY_TURN)))
            break;
    put_ratio(difference, item, x_of(t.difference));
    put_ratio(curve_pair, item, curve_ratio(t.e.a));
    return t;
}

/* Now and then Q is -P, infinity or a multiple of P, in either order. */
static triple draw_summands(void *p, void *q, void *difference, void *curve_pair, unsigned item)
{
    if (random_below(4))
        return draw_basis(p, q, difference, curve_pair, item);
    triple t;
    do {
        uint8_t k = (uint8_t)random_below(4);
        t.p = draw_point(&t.e, p, curve_pair, item);
        t.q = negate(multiple(t.e, t.p, &k, 2));
        t.difference = chord(t.e, t.p, negate(t.q));
    } while (is_zero(t.difference.x));
    if (random_below(2))
        t = (triple){t.e, t.q, t.p, t.difference};
    put_ratio(p, item, x_of(t.p));
    put_ratio(q, item, x_of(t.q));
    put_ratio(difference, item, x_of(t.difference));
    return t;
}

CHECK(xadd, EVERYWHERE)
{
    triple t[VELU8_LANES] = {0};
    /* xadd takes no curve, so operand 4 is spare. */
    for (unsigned item = 0; item < table->width; item++)
        t[item] = draw_summands(in(1), in(2), in(3), in(4), item);
    run();
    for (unsigned item = 0; item < table->width; item++)
        expect_ratio(0, item, x_of(chord(t[item].e, t[item].p, t[item].q)));
}

CHECK(xdbladd, EVERYWHERE)
{
    triple t[VELU8_LANES] = {0};
    for (unsigned item = 0; item < table->width; item++)
        t[item] = draw_summands(in(2), in(3), in(4), in(5), item);
    run();
    for (unsigned item = 0; item < table->width; item++) {
        expect_ratio(0, item, x_of(chord(t[item].e, t[item].p, t[item].p)));
        expect_ratio(1, item, x_of(chord(t[item].e, t[item].p, t[item].q)));
    }
}

CHECK(ladder3, NOT_NARROW_FP | SLOW)
{
    ratio expected[VELU8_LANES];
    size_t bytes = draw_scalars(0);
    for (unsigned item = 0; item < table->width; item++) {
        triple t = draw_basis(in(0), nth(in(0), 2), nth(in(0), 4), in(1), item);
        point kq = multiple(t.e, t.q, arguments.scalars + item * bytes, arguments.bits);
        expected[item] = x_of(chord(t.e, t.p, kq));
    }
    run();
    for (unsigned item = 0; item < table->width; item++)
        expect_ratio(0, item, expected[item]);
}

/* A set bit adds Q to P, and a clear one subtracts it from P - Q. */
CHECK(ladder3_step, NOT_NARROW_FP)
{
    ratio expected[VELU8_LANES][2];
    const size_t bytes = draw_scalars(1);
    arguments.index = random_below((unsigned)arguments.bits);
    draw_inputs();
    for (unsigned item = 0; item < table->width; item++) {
        /* There is no curve among the operands, so operand 2 is spare. */
        const triple t = draw_basis(in(0), in(1), nth(in(0), 4), in(2), item);
        const uint8_t byte = arguments.scalars[item * bytes + arguments.index / 8];
        const bool set = byte >> arguments.index % 8 & 1;
        expected[item][0] = x_of(set ? chord(t.e, t.p, t.q) : t.p);
        expected[item][1] = x_of(set ? t.difference : chord(t.e, t.difference, negate(t.q)));
    }
    run();
    expect(memcmp(nth(in(0), 2), nth(out(0), 2), size_of(1)) == 0, 0, "basis.q is overwritten");
    for (unsigned item = 0; item < table->width; item++) {
        expect_ratio(0, item, expected[item][0]);
        expect(same_ratio(get_ratio(nth(out(0), 4), item), expected[item][1]), item,
               "the difference is wrong");
    }
}

CHECK(curve_from_x, NOT_NARROW_FP)
{
    triple t[VELU8_LANES] = {0};
    for (unsigned item = 0; item < table->width; item++) {
        unsigned turn = 0;
        do {
            draw(in(1), item, 1, turn);
            draw(in(2), item, 1, turn + 1);
            turn = ANY_TURN;
        } while (!join(&t[item], get(in(1), item), get(in(2), item)));
        put(in(3), item, t[item].difference.x);
    }
    run();
    for (unsigned item = 0; item < table->width; item++)
        expect_ratio(0, item, curve_ratio(t[item].e.a));
}
