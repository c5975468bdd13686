/* The kernels of isogenies.  A map is opaque, so generation and evaluation are tried together. */
#include "../../support/random.h"
#include "../../support/unit.h"
#include "checks.h"

/* Each of these fills the inputs of a kernel that generates an isogeny, and returns that. */

static isogeny draw_plain(isogeny_kind kind, unsigned item)
{
    for (unsigned turn = 0;; turn = 2) {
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

static isogeny draw_origin2_only(unsigned item)
{
    return origin_alone(draw_curve(in(2), item));
}

static isogeny draw_origin2(unsigned item)
{
    number order4 = draw_sign(in(3), item);
    for (unsigned turn = 0;; turn = 2) {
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

static void check_both(const char *generate, const char *evaluate, isogeny (*draw_one)(unsigned))
{
    isogeny phi[VELU8_LANES];
    begin(generate);
    for (unsigned item = 0; item < table->width; item++)
        phi[item] = draw_one(item);
    run();
    for (unsigned item = 0; item < table->width; item++)
        expect_ratio(0, item, curve_ratio(codomain(&phi[item])));

    ratio expected[VELU8_LANES];
    begin(evaluate);
    memcpy(in(2), out(1), kernel_shape_bytes(table, SHAPE_MAP));
    for (unsigned item = 0; item < table->width; item++)
        expected[item] = image(&phi[item], draw_argument(&phi[item], item));
    run();
    for (unsigned item = 0; item < table->width; item++)
        expect_ratio(0, item, expected[item]);
}

#define CHECK(name, generate, evaluate)                                                            \
    void check_##name(void)                                                                        \
    {                                                                                              \
        check_both(#generate, #evaluate, draw_##generate);                                         \
    }

CHECK(isog2, isog2, eval2)
CHECK(eval2, isog2, eval2)
CHECK(isog3, isog3, eval3)
CHECK(eval3, isog3, eval3)
CHECK(isog4, isog4, eval4)
CHECK(eval4, isog4, eval4)
CHECK(origin2_only, origin2_only, eval_origin2)
CHECK(origin2, origin2, eval_origin2)
CHECK(eval_origin2, origin2, eval_origin2)
CHECK(origin4, origin4, eval_origin4)
CHECK(eval_origin4, origin4, eval_origin4)
