/* The splitting of c/theta/splitting.h, in every theta structure of a product.  A chain reaches
 * only four of the ten cases. */
#include "c/field/encode.h"
#include "c/theta/splitting.h"
#include "tests/support/api.h"
#include "tests/support/theta_numbers.h"

enum { CHANGES = 60, ROUNDS = 120 };

static bool is_greater(number a, number b)
{
    mpz_t x, y;
    const int by_im = mpz_cmp(get_part(x, &a, 1), get_part(y, &b, 1));
    return (by_im ? by_im : mpz_cmp(get_part(x, &a, 0), get_part(y, &b, 0))) > 0;
}

/* A curve on its greatest model, and a point of it. */
typedef struct {
    number a;
    ratio x;
} factor;

/* Sends infinity and a point of order 2 to their places, by each of the six maps that keep the
 * form. */
static factor on_greatest_model(ratio null, ratio p)
{
    const number u = null.top, v = null.bottom;
    const number t = over(add(sqr(u), sqr(v)), sub(sqr(u), sqr(v))), a = neg(add(t, inv(t)));
    const ratio x = {add(mul(u, p.bottom), mul(v, p.top)), sub(mul(u, p.bottom), mul(v, p.top))};
    factor best = {a, x};
    for (unsigned k = 1; k < 6; k++) {
        const number origin = k < 2 ? small(0) : k < 4 ? t : inv(t);
        const number s = times(k % 2 ? -1 : 1, k < 2 ? small(1) : root(plus(sqr(origin), -1)));
        const factor other = {over(add(a, times(3, origin)), s),
                              {sub(x.top, mul(origin, x.bottom)), mul(s, x.bottom)}};
        best = is_greater(other.a, best.a) ? other : best;
    }
    return best;
}

/* These generate all changes of structure. */
static theta change(theta p, unsigned which)
{
    const number one = small(1), i = gaussian_integer(0, 1);
    return which == 0   ? hadamard(p)
           : which == 1 ? theta_mul(p, (theta){{one, i, one, i}})
           : which == 2 ? theta_mul(p, (theta){{one, one, one, small(-1)}})
                        : (theta){{p.at[0], p.at[2], p.at[1], p.at[3]}};
}

static theta product_of(ratio p, ratio q)
{
    return (theta){
        {mul(p.top, q.top), mul(p.top, q.bottom), mul(p.bottom, q.top), mul(p.bottom, q.bottom)}};
}

/* In every lane. */
static theta_point *load(const velu8_table *on, theta p)
{
    theta_point *r = buffer(BYTES(on, theta_point));
    uint8_t *bytes = buffer(element_bytes);
    for (size_t k = 0; k < 4; k++) {
        encode(bytes, p.at[k]);
        velu8_decode(on, NTH(on, (fe *)r, k),
                     (const uint8_t *[]){bytes, bytes, bytes, bytes, bytes, bytes, bytes, bytes},
                     0);
    }
    return r;
}

static number last_lane(const velu8_table *on, const void *elements, size_t k)
{
    uint8_t *items[VELU8_LANES] = {NULL};
    items[on->width - 1] = buffer(element_bytes);
    velu8_encode(on, items, 0, velu8_skip(on, elements, k), 0);
    return decode(items[on->width - 1]);
}

static velu8_mask split(velu8_splitting *s, theta null, unsigned constants)
{
    const velu8_table *on = field->table;
    const size_t size = (size_t)VELU8_SPLITTING_ELEMENTS * on->size;
    return velu8_split(s, field, on, &(velu8_arena){buffer(size), .size = size}, load(on, null),
                       constants) &
           velu8_all_items(on);
}

/* Returns the set of the constants that vanished. */
static unsigned check_product(unsigned round)
{
    const velu8_table *on = field->table;
    const ratio nulls[] = {whole(random_number()), whole(random_number())};
    const ratio points[] = {round % 3 == 1 ? whole(small(0)) : whole(random_number()),
                            round % 4 == 1   ? whole(small(0))
                            : round % 4 == 2 ? x_infinity()
                                             : nulls[1]};
    theta null = product_of(nulls[0], nulls[1]), p = product_of(points[0], points[1]);
    for (unsigned k = 0; k < CHANGES; k++) {
        const unsigned which = random_below(4);
        null = change(null, which);
        p = change(p, which);
    }
    velu8_splitting s;
    assert_int_equal(split(&s, null, VELU8_ANY_SPLITTING), 0);
    theta_point *image = load(on, p);
    velu8_split_point(&s, image);
    for (size_t k = 0; k < 2; k++) {
        const factor expected = on_greatest_model(nulls[k], points[k]);
        const size_t side = !equal(last_lane(on, s.coefficients, 0), expected.a);
        assert_true(equal(last_lane(on, s.coefficients, side), expected.a));
        assert_true(
            same_ratio((ratio){last_lane(on, image, 2 * side), last_lane(on, image, 2 * side + 1)},
                       expected.x));
    }
    unsigned vanished = 0;
    for (unsigned k = 0; k < LENGTH(s.vanishing); k++)
        vanished |= (s.vanishing[k] & 1) << k;
    assert_int_equal(split(&s, null, VELU8_ANY_SPLITTING & ~vanished), velu8_all_items(on));
    return vanished;
}

TEST(a_product_splits_in_each_of_the_ten_cases)
{
    choose_field("p324", 2);
    unsigned seen = 0;
    for (unsigned round = 0; round < ROUNDS; round++)
        seen |= check_product(round);
    assert_int_equal(seen, VELU8_ANY_SPLITTING);
}

TEST(a_jacobian_or_a_singular_factor_does_not_split)
{
    choose_field("p324", 2);
    velu8_splitting s;
    const velu8_mask all = velu8_all_items(field->table);
    assert_int_equal(split(&s, random_theta(), VELU8_ANY_SPLITTING), all);
    for (long k = -1; k <= 1; k++) {
        const ratio good = whole(random_number()), singular = whole(small(k));
        assert_int_equal(split(&s, product_of(good, singular), VELU8_ANY_SPLITTING), all);
        assert_int_equal(split(&s, product_of(singular, good), VELU8_ANY_SPLITTING), all);
    }
}
