#include "points.h"
#include "c/base/shake.h"
#include "c/field/divide.h"
#include "c/field/encode.h"

enum {
    CERTAINTY = 100, /* bits */
    LOST_BITS = 7,   /* a round gives those of p, less these */
    EXACT_LINES = 5
};

velu8_curves velu8_curves_of(const velu8_torsion *torsion, const velu8_table *table, size_t count,
                             const uint8_t *const *items, velu8_arena scratch,
                             velu8_mask *out_of_range)
{
    ec_curve *curve = TAKE(table, &scratch, ec_curve, 1);
    const velu8_curves on = {torsion, table, count, curve, scratch};
    fe *a = TAKE(table, &scratch, fe, 1);
    const velu8_mask mask = velu8_decode(table, a, items, 0);
    ec_affine_curve(table, curve, a);
    if (out_of_range)
        *out_of_range = mask;
    return on;
}

void velu8_multiply_by(const velu8_curves *on, ec_point *p, const velu8_multiplier *multiplier)
{
    for (uint32_t k = 0; k < multiplier->twos; k++)
        ec_cubical_dbl(on->table, p, p, on->curve);
    for (uint32_t k = 0; k < multiplier->threes; k++)
        ec_xtpl(on->table, p, p, on->curve);
    if (multiplier->bits > 1)
        ec_ladder(on->table, p, p, multiplier->rest, multiplier->bits, on->curve);
}

void velu8_make_affine(const velu8_curves *on, ec_point *points, size_t count)
{
    const velu8_table *table = on->table;
    uint8_t infinite[count];
    velu8_divide(on->torsion->field, table, (fe_fraction *)points, count, infinite);
    for (size_t k = 0; k < count; k++) {
        fe *x = PART(table, NTH(table, points, k), x), *z = NTH(table, x, 1);
        fe_one(table, z);
        fe_cswap(table, x, z, infinite[k]);
    }
}

void velu8_encode_points(const velu8_curves *on, uint8_t *const *items, ec_point *points,
                         size_t count)
{
    const velu8_table *table = on->table;
    velu8_make_affine(on, points, count);
    for (size_t k = 0; k < count; k++) {
        const ec_point *p = NTH(table, points, k);
        velu8_encode(table, items, k * velu8_encoded_bytes(table), PART(table, p, x),
                     ec_is_infinity(table, p));
    }
}

void velu8_complete_pair(const velu8_curves *on, ec_basis *pair)
{
    const velu8_table *table = on->table;
    ec_xdifference(table, PART(table, pair, diff), PART(table, pair, p), PART(table, pair, q),
                   on->curve);
    velu8_make_affine(on, (ec_point *)pair, 3);
}

/* ---- Counting points */

/* r = an element from a hash of each item's curve, its point and the round. */
static void hash_to_field(velu8_curves on, fe *r, const uint8_t *const *curves,
                          const uint8_t *const *points, uint8_t round)
{
    const size_t bytes = velu8_encoded_bytes(on.table);
    velu8_shake *shake = velu8_take(&on.scratch, 1, sizeof *shake);
    velu8_shake_init(shake, on.torsion->field->backend, on.count);
    velu8_bytes parts[3][VELU8_LANES];
    uint8_t *digests[VELU8_LANES] = {NULL};
    for (size_t k = 0; k < on.count; k++) {
        parts[0][k] = (velu8_bytes){&round, 1};
        parts[1][k] = (velu8_bytes){curves[k], bytes};
        parts[2][k] = points ? (velu8_bytes){points[k], bytes} : (velu8_bytes){0};
        digests[k] = velu8_take(&on.scratch, bytes, 1);
    }
    for (size_t part = 0; part < 3; part++)
        velu8_shake_absorb(shake, parts[part]);
    velu8_shake_squeeze(shake, digests, bytes);
    for (size_t k = 0; k < 2 * on.count; k++)
        digests[k / 2][bytes / (1 + k % 2) - 1] &= (uint8_t)((1U << (on.table->bits - 1) % 8) - 1);
    velu8_decode(on.table, r, (const uint8_t *const *)digests, 0);
}

/* r = re + im i, for every item. */
static void set_constant(const velu8_table *table, fe *r, uint64_t re, uint64_t im)
{
    uint64_t res[VELU8_LANES], ims[VELU8_LANES];
    for (size_t k = 0; k < VELU8_LANES; k++) {
        res[k] = re;
        ims[k] = im;
    }
    velu8_from_integers(table, r, res, ims);
}

/* r = a point of the curve, by Elligator, which takes at most two values of w^2 to one x.  It gives
 * (0, 0) for A = 0, which has (p + 1)^2 points.  It destroys w. */
static void map_to_curve(velu8_curves on, ec_point *r, fe *w)
{
    const velu8_table *table = on.table;
    fe *non_square = TAKE(table, &on.scratch, fe, 1);
    ec_point *both = TAKE(table, &on.scratch, ec_point, 2);
    set_constant(table, non_square, on.torsion->non_square, 1);
    fe_sqr(table, w, w);
    fe_mul(table, w, w, non_square);
    ec_elligator2(table, both, w, on.curve);
    EC_SELECT(table, r, both, NTH(table, both, 1), ec_on_curve(table, both, on.curve));
}

/* The items where [N](Q + [h]R) is infinity, for the R that w maps to.  Q is NULL for infinity. */
static velu8_mask passes_round(velu8_curves on, fe *w, const ec_point *q)
{
    const velu8_table *table = on.table;
    ec_point *r = TAKE(table, &on.scratch, ec_point, 1);
    map_to_curve(on, r, w);
    velu8_multiply_by(&on, r, &on.torsion->by_cofactor);
    const velu8_mask on_curve = q ? ec_xdifference(table, r, r, q, on.curve) : 0xff;
    velu8_multiply_by(&on, r, &on.torsion->by_order);
    return on_curve & ec_is_infinity(table, r);
}

/* The subgroup below has at most 2p + 2 values of x, or 10 for p = 7.  The w on five lines have 5p
 * different squares, or 21, and so give more than that. */
static velu8_mask inside_exactly(velu8_curves on, const ec_point *point)
{
    const velu8_table *table = on.table;
    const uint64_t p = on.torsion->field->prime->p[0];
    fe *w = TAKE(table, &on.scratch, fe, 1);
    velu8_mask inside = 0xff;
    for (uint64_t k = 0; k < EXACT_LINES * p; k++) {
        set_constant(table, w, k % p, k / p + 1);
        inside &= passes_round(on, w, NULL);
    }
    if (point) {
        ec_point *r = TAKE(table, &on.scratch, ec_point, 1);
        COPY(table, r, point, 1);
        velu8_multiply_by(&on, r, &on.torsion->by_order);
        inside &= ec_is_infinity(table, r);
    }
    return inside;
}

/* p + 1 kills every point of a right curve.  On a wrong one, the points that it kills are a
 * subgroup, whose order divides the error in the count, and so is at most 4p.  A point R from a
 * hash therefore lies in that subgroup, or in a given coset, with a chance below 64/p.  So [N](Q +
 * [h]R) is infinity only if the curve is right and Q is in E[N].  Below 128 that bound says too
 * little, and fixed points decide. */
velu8_mask velu8_outside_torsion(velu8_curves on, const uint8_t *const *curves,
                                 const ec_point *point, const uint8_t *const *point_bytes)
{
    const velu8_table *table = on.table;
    if (table->bits <= LOST_BITS)
        return ~inside_exactly(on, point);
    fe *w = TAKE(table, &on.scratch, fe, 1);
    velu8_mask inside = 0xff;
    for (size_t round = 0; round < velu8_shares(CERTAINTY, table->bits - LOST_BITS); round++) {
        hash_to_field(on, w, curves, point_bytes, (uint8_t)round);
        inside &= passes_round(on, w, point);
    }
    return ~inside;
}

/* ---- Pairs */

void velu8_cross_differences(velu8_curves on, ec_point *r, const ec_basis *first,
                             const ec_basis *second)
{
    const velu8_table *table = on.table;
    fe *ys = TAKE(table, &on.scratch, fe, 5), *product = NTH(table, ys, 4);
    ec_lift(table, ys, first, on.curve);
    ec_lift(table, NTH(table, ys, 2), second, on.curve);
    for (size_t k = 0; k < 4; k++) {
        fe_mul(table, product, NTH(table, ys, k / 2), NTH(table, ys, 2 + k % 2));
        ec_difference(table, NTH(table, r, k), NTH(table, (const ec_point *)first, k / 2),
                      NTH(table, (const ec_point *)second, k % 2), product, on.curve);
    }
}
