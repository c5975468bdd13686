/* The operations of <velu8/field.h> and <velu8/curve.h>. */
#include "operations.h"

#define BITS 11
#define MASK(k) (*(uint8_t *)v[k])
#define DONE(action) ((action), VELU8_OK)

CALL(load, velu8_load(h, v[0], v[1], n))
CALL(point_load, velu8_point_load(h, v[0], v[1], n))
CALL(curve_load, velu8_curve_load(h, v[0], v[1], n))
CALL(store, DONE(velu8_store(h, v[0], v[1], n)))
CALL(point_store, DONE(velu8_point_store(h, v[0], v[1], n)))
CALL(curve_store, DONE(velu8_curve_store(h, v[0], v[1], n)))
CALL(sqrt, DONE(MASK(2) = velu8_sqrt(h, v[0], v[1])))
CALL(is_square, DONE(MASK(0) = velu8_is_square(h, v[1])))
CALL(is_zero, DONE(MASK(0) = velu8_is_zero(h, v[1])))
CALL(equal, DONE(MASK(0) = velu8_equal(h, v[1], v[2])))
CALL(select, DONE(velu8_select(h, v[0], v[1], v[2], MASK(3))))
CALL(cswap, DONE(velu8_cswap(h, v[0], v[1], MASK(2))))
CALL(broadcast, DONE(velu8_broadcast(h, v[0], v[1], MASK(2))))
CALL(ladder, DONE(velu8_ladder(h, v[0], v[1], v[2], BITS, v[3])))
CALL(ladder3, DONE(velu8_ladder3(h, v[0], v[1], v[2], v[3], v[4], BITS, v[5])))
CALL(set_int, DONE(velu8_set_int(h, v[0], -12345)))
CALL(mul_int, DONE(velu8_mul_int(h, v[0], v[1], -77)))
CALL(pow, DONE(velu8_pow(h, v[0], v[1], (const uint8_t *)"\xb7\x1d", 13)))
CALL(xdbl_n, DONE(velu8_xdbl_n(h, v[0], v[1], 3, v[2])))
CALL(point_equal, DONE(MASK(0) = velu8_point_equal(h, v[1], v[2])))
CALL(on_curve, DONE(MASK(0) = velu8_on_curve(h, v[1], v[2])))
CALL(xdifference, DONE(MASK(4) = velu8_xdifference(h, v[0], v[1], v[2], v[3])))

#define TWO(name) CALL(name, DONE(velu8_##name(h, v[0], v[1])))
#define THREE(name) CALL(name, DONE(velu8_##name(h, v[0], v[1], v[2])))
#define FOUR(name) CALL(name, DONE(velu8_##name(h, v[0], v[1], v[2], v[3])))
/* clang-format off */
TWO(neg) TWO(sqr) TWO(inv) TWO(j_invariant) TWO(half) TWO(conj) TWO(re) TWO(im)
THREE(add) THREE(sub) THREE(mul) THREE(permute) THREE(xdbl) THREE(xtpl)
THREE(isog2) THREE(isog3) THREE(isog4) THREE(eval2) THREE(eval3) THREE(eval4)
FOUR(xadd) FOUR(curve_from_x)
CALL(xdbladd, DONE(velu8_xdbladd(h, v[0], v[1], v[2], v[3], v[4], v[5])))

static size_t size_of(slot_kind kind)
{
    return (kind == VECTOR ? 1 : kind == MAP ? 3 : 2) * velu8_vec_size(field);
}
/* clang-format on */

static slot result(slot_kind kind)
{
    return (slot){kind, WRITTEN, size_of(kind), NULL};
}

static slot some_bytes(size_t size)
{
    uint8_t *bytes = memset(buffer(size), 0, size);
    random_bytes(bytes, with_zeros ? 0 : size);
    return (slot){BYTES, READ | SECRET, size, bytes};
}

static slot encoded(void)
{
    uint8_t *bytes = buffer(lane_count * element_bytes);
    for (size_t lane = 0; lane < lane_count; lane++)
        encode(element(bytes, lane), with_zeros ? small(0) : random_number());
    return (slot){BYTES, READ | SECRET, lane_count * element_bytes, bytes};
}

/* Any vectors are a point, a curve or a map, if not a meaningful one. */
static slot operand(slot_kind kind)
{
    uint8_t *vectors = buffer(size_of(kind));
    for (size_t at = 0; at < size_of(kind); at += size_of(VECTOR))
        assert_int_equal(velu8_load(field, (void *)(vectors + at), encoded().input, lane_count), 0);
    return (slot){kind, READ | SECRET, size_of(kind), vectors};
}

static slot updated(slot s)
{
    s.use |= WRITTEN;
    return s;
}

#define ON_LANES(name, traits, ...) OFFER(name, traits, field, lane_count, __VA_ARGS__)

void offer_field(const char *const *words)
{
    choose_field(words[0], number_in(words[1]));
    choose_lanes(subject_lanes);
    const slot a = operand(VECTOR), b = operand(VECTOR), c = operand(VECTOR), r = result(VECTOR);
    const slot p = operand(POINT), q = operand(POINT), d = operand(POINT), to = result(POINT);
    const slot on = operand(CURVE), map = operand(MAP), bytes = encoded(), mask = some_bytes(1);
    const slot scalars = some_bytes((size_t)lane_count * ((BITS + 7) / 8));
    const slot text = {BYTES, WRITTEN, bytes.size, NULL}, lanes = {BYTES, WRITTEN, 1, NULL};

    ON_LANES(load, CHECKS_POINTERS, r, bytes);
    ON_LANES(store, 0, text, a);
    ON_LANES(add, 0, r, a, b);
    ON_LANES(sub, 0, r, a, b);
    ON_LANES(neg, 0, r, a);
    ON_LANES(mul, 0, r, a, b);
    ON_LANES(sqr, 0, r, a);
    ON_LANES(set_int, 0, r);
    ON_LANES(mul_int, 0, r, a);
    ON_LANES(half, 0, r, a);
    ON_LANES(conj, 0, r, a);
    ON_LANES(re, 0, r, a);
    ON_LANES(im, 0, r, a);
    ON_LANES(pow, WIPES, r, a);
    ON_LANES(inv, WIPES, r, a);
    ON_LANES(sqrt, WIPES, r, a, lanes);
    ON_LANES(is_square, WIPES, lanes, a);
    ON_LANES(is_zero, 0, lanes, a);
    ON_LANES(equal, 0, lanes, a, b);
    ON_LANES(select, 0, r, a, b, mask);
    ON_LANES(cswap, 0, updated(a), updated(b), mask);
    ON_LANES(permute, 0, r, a, some_bytes(lane_count));
    ON_LANES(broadcast, 0, r, a, mask);

    ON_LANES(point_load, CHECKS_POINTERS, to, bytes);
    ON_LANES(curve_load, CHECKS_POINTERS, result(CURVE), bytes);
    ON_LANES(point_store, WIPES, text, p);
    ON_LANES(curve_store, WIPES, text, on);
    ON_LANES(j_invariant, WIPES, r, on);
    ON_LANES(curve_from_x, 0, result(CURVE), a, b, c);
    ON_LANES(xdbl, 0, to, p, on);
    ON_LANES(xdbl_n, WIPES, to, p, on);
    ON_LANES(point_equal, 0, lanes, p, q);
    ON_LANES(on_curve, WIPES, lanes, p, on);
    ON_LANES(xdifference, WIPES, to, p, q, on, lanes);
    ON_LANES(xtpl, 0, to, p, on);
    ON_LANES(xadd, 0, to, p, q, d);
    ON_LANES(xdbladd, 0, to, to, p, q, d, on);
    ON_LANES(ladder, WIPES, to, p, scalars, on);
    ON_LANES(ladder3, WIPES, to, p, q, d, scalars, on);
    ON_LANES(isog2, 0, result(CURVE), result(MAP), p);
    ON_LANES(isog3, 0, result(CURVE), result(MAP), p);
    ON_LANES(isog4, 0, result(CURVE), result(MAP), p);
    ON_LANES(eval2, 0, to, p, map);
    ON_LANES(eval3, 0, to, p, map);
    ON_LANES(eval4, 0, to, p, map);
}
