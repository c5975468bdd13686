/* The kernels of asm/theta/surfaces.inc in both layouts, and those of radicals.inc.  Whole chains
 * are checked against Sage. */
#include "checks.h"
#include "tests/support/theta_numbers.h"

/* Across lanes, an "item" is one of the two points of an element. */
static bool across;

#define FOR_EACH_POINT(item)                                                                       \
    for (unsigned(item) = 0; (item) < (across ? 2 : table->width); (item)++)

#define CHECK_BOTH(name)                                                                           \
    static void try_##name(void);                                                                  \
    CHECK_BY(theta_##name, THETA, (across = false, try_##name()))                                  \
    CHECK_BY(theta_##name##_across, THETA | ONLY_WIDE, (across = true, try_##name()))              \
    static void try_##name(void)

enum { INVERSE, NULL_POINT, DOUBLING };

static theta list_of(const void *operand, unsigned list, unsigned item)
{
    theta r;
    for (unsigned k = 0; k < 4; k++)
        r.at[k] =
            across ? get(nth(operand, list), 4 * item + k) : get(nth(operand, 4 * list + k), item);
    return r;
}

static void put_list(void *operand, unsigned list, unsigned item, theta a)
{
    for (unsigned k = 0; k < 4; k++)
        put(nth(operand, across ? list : 4 * list + k), across ? 4 * item + k : item, a.at[k]);
}

static void expect_list(unsigned operand, unsigned list, unsigned item, theta expected)
{
    const theta found = list_of(out(operand), list, item);
    for (unsigned k = 0; k < 4; k++)
        expect(equal(found.at[k], expected.at[k]), across ? 4 * item + k : item,
               "the value is wrong");
}

static theta scaled_image(theta p)
{
    return hadamard(theta_mul(hadamard(p), hadamard(p)));
}

CHECK_BOTH(hadamard)
{
    draw_inputs();
    run();
    FOR_EACH_POINT (item)
        expect_list(0, 0, item, hadamard(list_of(in(1), 0, item)));
}

/* Across lanes a surface stands twice. */
CHECK_BOTH(prepare)
{
    draw_inputs();
    if (across)
        put_list(in(0), NULL_POINT, 1, list_of(in(0), NULL_POINT, 0));
    run();
    FOR_EACH_POINT (item) {
        const theta null = list_of(in(0), NULL_POINT, item);
        expect_list(0, INVERSE, item, list_of(in(0), INVERSE, item));
        expect_list(0, NULL_POINT, item, null);
        expect_list(0, DOUBLING, item, cofactors(hadamard(theta_mul(null, null))));
    }
}

CHECK_BOTH(dbl)
{
    draw_inputs();
    run();
    FOR_EACH_POINT (item) {
        const theta p = list_of(in(1), 0, item), t = hadamard(theta_mul(p, p));
        expect_list(0, 0, item,
                    theta_mul(hadamard(theta_mul(theta_mul(t, t), list_of(in(2), DOUBLING, item))),
                              list_of(in(2), INVERSE, item)));
    }
}

CHECK_BOTH(scaled_image)
{
    draw_inputs();
    run();
    FOR_EACH_POINT (item)
        expect_list(0, 0, item, scaled_image(list_of(in(1), 0, item)));
}

CHECK_BOTH(eval)
{
    draw_inputs();
    run();
    FOR_EACH_POINT (item)
        expect_list(
            0, 0, item,
            theta_mul(scaled_image(list_of(in(1), 0, item)), list_of(in(2), INVERSE, item)));
}

/* The scaled images of points whose images are (x, x, y, y) and (z, w, z, w).  A defect from 0 to 3
 * makes one of those zero, and the defect 4 spoils the isotropy. */
static void put_scaled_images(unsigned item, theta null, unsigned defect)
{
    theta v = random_theta();
    if (defect < 4)
        v.at[defect] = small(0);
    const number x = v.at[0], y = v.at[1], z = v.at[2], w = v.at[3];
    put_list(in(1), 0, item, theta_mul(null, (theta){{x, x, defect == 4 ? neg(y) : y, y}}));
    put_list(in(1), !across, across ? 1 : item, theta_mul(null, (theta){{z, w, z, w}}));
}

CHECK_BOTH(codomain)
{
    const unsigned items = across ? 1 : table->width;
    theta nulls[VELU8_LANES];
    unsigned defects[VELU8_LANES];
    draw_inputs();
    for (unsigned item = 0; item < items; item++)
        put_scaled_images(item, nulls[item] = random_theta(), defects[item] = random_below(10));
    const unsigned failed = run();
    FOR_EACH_POINT (item) {
        const unsigned own = item % items, defect = defects[own];
        expect_bit(across ? 3 * (failed != 0) : failed, item, defect <= 4 && defect != 1);
        expect(defect <= 4 || (same_theta(list_of(out(0), NULL_POINT, item), nulls[own]) &&
                               same_theta(list_of(out(0), INVERSE, item), cofactors(nulls[own]))),
               item, "the codomain is wrong");
    }
}

/* ---- Roots */

CHECK(theta_roots, THETA | SLOW)
{
    across = false;
    FOR_EACH_POINT (item) {
        const theta null = random_theta();
        const number scale = random_number();
        theta squares = theta_mul(theta_mul(null, null), (theta){{scale, scale, scale, scale}});
        squares.at[random_below(4)] = random_number();
        put_list(in(1), 0, item, squares);
    }
    const unsigned exists = run();
    FOR_EACH_POINT (item) {
        const theta squares = list_of(in(1), 0, item);
        theta expected = {{small(1)}};
        bool all = true;
        for (unsigned k = 1; k < 4; k++) {
            const number quotient = over(squares.at[k], squares.at[0]);
            all &= is_square(quotient);
            expected.at[k] = is_square(quotient) ? root(quotient) : small(0);
        }
        expect_bit(exists, item, all);
        expect_list(0, 0, item, expected);
    }
}

CHECK(theta_orient, THETA)
{
    across = false;
    theta nulls[VELU8_LANES];
    bool isotropic[VELU8_LANES] = {false};
    FOR_EACH_POINT (item) {
        theta null = random_theta();
        null.at[0] = small(1);
        nulls[item] = null;
        const number b = null.at[1], c = null.at[2], d = null.at[3];
        isotropic[item] = random_below(2);
        put_list(in(1), 0, item, theta_mul(null, null));
        put_list(in(2), 0, item, theta_mul(null, (theta){{b, small(1), d, c}}));
        put_list(in(2), 1, item,
                 theta_mul(null, (theta){{c, isotropic[item] ? d : neg(d), small(1), b}}));
        null.at[3] = random_below(2) ? d : neg(d);
        put_list(in(0), 0, item, null);
    }
    const unsigned mask = run();
    FOR_EACH_POINT (item) {
        expect_bit(mask, item, isotropic[item]);
        expect_list(0, 0, item, nulls[item]);
    }
}

CHECK(theta_invert, THETA)
{
    across = false;
    draw_inputs();
    run();
    FOR_EACH_POINT (item)
        expect_list(0, INVERSE, item, cofactors(list_of(in(0), NULL_POINT, item)));
}
