/* velu8_isomorphism.  A batch's `kernels` hold the curves to which it maps. */
#include "tests/support/chain.h"

/* Expects the map 3x' + A' = u(3x + A), or a failure if u is no square. */
static void set_item(batch *b, size_t item, number from, number to, number u)
{
    encode(element(b->curves, item), from);
    encode(element(b->kernels, item), to);
    for (size_t k = item * b->points; k < (item + 1) * b->points; k++) {
        const ratio x = k % 5 == 1 ? x_infinity() : whole(k % 5 == 2 ? small(0) : random_number());
        const number top = sub(mul(u, add(times(3, x.top), from)), to);
        encode_x(element(b->xs, k), x);
        encode_x(element(b->images, k), (ratio){top, times(3, x.bottom)});
    }
    b->each[item] = VELU8_OK;
    if (is_zero(u) || !is_square(u))
        expect_failure(b, item, VELU8_ERR_NOT_ISOMORPHIC);
}

static void check_isomorphisms(const batch *b)
{
    const size_t size = b->count * b->points * element_bytes;
    uint8_t *images = size ? buffer(size) : NULL;
    velu8_status *each = buffer(b->count * sizeof *each), first = VELU8_OK;
    for (size_t item = b->count; item--;)
        first = b->each[item] ? b->each[item] : first;
    assert_int_equal(velu8_isomorphism(field, b->count, b->points, images, b->curves, b->kernels,
                                       size ? b->xs : NULL, each),
                     first);
    assert_memory_equal(each, b->each, b->count * sizeof *each);
    if (size)
        assert_memory_equal(images, b->images, size);
}

/* x = sx' + t moves the point (t, 0) to the origin, where s^2 = t^2 - 1, or 1 for t = 0.  That
 * gives the curve if s is a square, and else its twist.  Even items have a square s. */
static batch make_isomorphisms(size_t count, size_t points)
{
    batch b = allocate_batch(0, 0, count, points);
    for (size_t item = 0; item < count; item++) {
        number s, t, a;
        do {
            const number m = random_number();
            t = over(add(m, inv(m)), small(2));
            s = over(sub(m, inv(m)), small(2));
            a = curve_with_kernel(ISOGENY_2, t);
        } while (item % 2 == 0 && !is_square(s));
        if (item % 6 >= 4) {
            t = small(0);
            s = small(item % 2 ? -1 : 1);
        }
        set_item(&b, item, a, over(add(a, times(3, t)), s), inv(s));
    }
    return b;
}

FIELD_TEST(each_model_of_a_curve_has_the_stated_map_and_a_twist_has_none)
{
    const batch all = make_isomorphisms(12, 2);
    const size_t counts[] = {12, 0, 1, 2, 3, 4, 8};
    for (size_t n = 0; n < (short_run ? 3 : LENGTH(counts)); n++) {
        const batch b = slice(&all, n, counts[n]);
        check_isomorphisms(&b);
    }
}

TEST(any_number_of_points_works)
{
    choose_field("p434", 2);
    const size_t numbers[] = {0, 65, 1, 64, 130};
    for (size_t n = 0; n < (short_run ? 2 : LENGTH(numbers)); n++) {
        const batch b = make_isomorphisms(short_run ? 2 : 9, numbers[n]);
        check_isomorphisms(&b);
    }
}

/* Or 0, for curves with different j. */
static number stated_u(number from, number to)
{
    if (!same_ratio(j_invariant(from), j_invariant(to)))
        return small(0);
    if (is_zero(j_invariant(from).top))
        return over(to, from);
    if (equal(sqr(from), sqr(to)))
        return small(1);
    const number square = over(plus(sqr(to), -3), plus(sqr(from), -3));
    return !is_square(square)        ? small(0)
           : is_square(root(square)) ? root(square)
                                     : neg(root(square));
}

FIELD_TEST(j_0_and_1728_take_the_stated_choice)
{
    const number squares[] = {small(3), over(small(9), small(2))};
    number curves[5] = {small(0)};
    size_t count = 1;
    for (size_t k = 0; k < 2 * LENGTH(squares); k++)
        if (is_square(squares[k / 2]))
            curves[count++] = times(k % 2 ? -1 : 1, root(squares[k / 2]));
    batch b = allocate_batch(0, 0, count * count, 2);
    for (size_t item = 0; item < b.count; item++) {
        const number from = curves[item / count], to = curves[item % count];
        set_item(&b, item, from, to, stated_u(from, to));
    }
    check_isomorphisms(&b);
}

TEST(a_bad_item_fails_alone_with_the_first_status_that_applies)
{
    choose_field("p434", 2);
    const batch all = make_isomorphisms(9, 2);
    for (size_t item = 0; item < all.count; item += short_run ? 4 : 1) {
        batch b = slice(&all, 0, all.count);
        uint8_t *const inputs[] = {element(b.curves, item), element(b.kernels, item),
                                   element(b.xs, 2 * item + 1)};
        encode(inputs[item % 2], random_number());
        expect_failure(&b, item, VELU8_ERR_NOT_ISOMORPHIC);
        check_isomorphisms(&b);
        encode(inputs[item % 2], small(item % 4 < 2 ? 2 : -2));
        expect_failure(&b, item, VELU8_ERR_SINGULAR);
        check_isomorphisms(&b);
        spoil(inputs[item % 3], (unsigned)item);
        expect_failure(&b, item, VELU8_ERR_RANGE);
        check_isomorphisms(&b);
    }
}
