/* Isogenies of degree 2, 3 and 4.  A map is opaque, so it is checked by evaluating it. */
#include "checks.h"

/* Each of these fills the inputs of a kernel that generates an isogeny, and returns that. */

static isogeny draw_plain(isogeny_kind kind, unsigned item)
{
    for (unsigned turn = 0;; turn = ANY_TURN) {
        isogeny phi = {.kind = kind, .k = draw_unit(in(2), item, turn)};
        phi.a = curve_with_kernel(kind, phi.k);
        if (!is_singular(phi.a) && !equal(sqr(sqr(phi.k)), small(1)))
            return phi;
    }
}

static isogeny draw_isog2(unsigned item)
{
    return draw_plain(ISOGENY_2, item);
}

static isogeny draw_isog3(unsigned item)
{
    return draw_plain(ISOGENY_3, item);
}

static isogeny draw_isog4(unsigned item)
{
    return draw_plain(ISOGENY_4, item);
}

static number draw_sign(void *pair, unsigned item)
{
    number x = small(random_below(2) ? 1 : -1);
    put_ratio(pair, item, whole(x));
    return x;
}

/* Whether 3b^2 - 2Ab - 4 is a square for b = -2, 2 or A. */
static bool has_origin_map(number a)
{
    return is_square(plus(a, 2)) || is_square(plus(neg(a), 2)) || is_square(plus(sqr(a), -4));
}

static isogeny draw_origin2_only(unsigned item)
{
    number a = draw_curve(in(2), item);
    while (!has_origin_map(a))
        a = draw_curve(in(2), item);
    return origin_alone(a);
}

static isogeny draw_origin2(unsigned item)
{
    number order4 = draw_sign(in(3), item);
    for (unsigned turn = 0;; turn = ANY_TURN) {
        number order8 = draw_unit(in(2), item, turn), a = curve_with_double(order8, order4);
        if (!is_singular(a) && !equal(sqr(order8), small(1))) {
            put_ratio(in(4), item, curve_ratio(a));
            return origin_in_chain(a, order8, order4);
        }
    }
}

static isogeny draw_origin4(unsigned item)
{
    number k = draw_sign(in(2), item);
    return (isogeny){.kind = ORIGIN_4, .a = draw_curve(in(3), item), .k = k};
}

/* Any point; now and then infinity, (0, 0) or the kernel's generator. */
static ratio draw_argument(const isogeny *phi, unsigned item)
{
    const ratio special[] = {x_infinity(), whole(small(0)), whole(phi->k)};
    unsigned choice = random_below(4 * LENGTH(special));
    if (choice >= LENGTH(special))
        return draw_ratio(in(1), item, 0);
    put_ratio(in(1), item, special[choice]);
    return special[choice];
}

typedef isogeny drawer(unsigned item);
static isogeny drawn[VELU8_LANES];

static void check_codomain(drawer *draw_one)
{
    for (unsigned item = 0; item < table->width; item++)
        drawn[item] = draw_one(item);
    run();
    for (unsigned item = 0; item < table->width; item++)
        expect_ratio(0, item, curve_ratio(codomain(&drawn[item])));
}

static void check_images(size_t generate, size_t evaluate, drawer *draw_one)
{
    begin(&kernel_rows[generate]);
    check_codomain(draw_one);

    ratio expected[VELU8_LANES];
    begin(&kernel_rows[evaluate]);
    memcpy(in(2), out(1), size_of(2));
    for (unsigned item = 0; item < table->width; item++)
        expected[item] = image(&drawn[item], draw_argument(&drawn[item], item));
    run();
    for (unsigned item = 0; item < table->width; item++)
        expect_ratio(0, item, expected[item]);
}

#define IMAGES(generate, evaluate)                                                                 \
    check_images(KERNEL_##generate, KERNEL_##evaluate, draw_##generate)

CHECK_BY(isog2, EVERYWHERE, check_codomain(draw_isog2))
CHECK_BY(eval2, EVERYWHERE, IMAGES(isog2, eval2))
CHECK_BY(isog3, EVERYWHERE, check_codomain(draw_isog3))
CHECK_BY(eval3, EVERYWHERE, IMAGES(isog3, eval3))
CHECK_BY(isog4, EVERYWHERE, check_codomain(draw_isog4))
CHECK_BY(eval4, EVERYWHERE, IMAGES(isog4, eval4))
CHECK_BY(origin2, EVERYWHERE, check_codomain(draw_origin2))
CHECK_BY(eval_origin2, EVERYWHERE, IMAGES(origin2, eval_origin2))
CHECK_BY(origin4, EVERYWHERE, check_codomain(draw_origin4))
CHECK_BY(eval_origin4, EVERYWHERE, IMAGES(origin4, eval_origin4))

CHECK(origin2_only, NOT_NARROW | SLOW)
{
    number a[VELU8_LANES];
    for (unsigned item = 0; item < table->width; item++)
        a[item] = draw_curve(in(2), item);
    const unsigned mask = run();
    for (unsigned item = 0; item < table->width; item++)
        expect_bit(mask, item, has_origin_map(a[item]));
    IMAGES(origin2_only, eval_origin2);
}
