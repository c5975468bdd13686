/* <velu8/curve.h> on the kernels of a table, but for its isogenies. */
#include "vectors.h"
#include "c/base/erase.h"
#include "c/field/divide.h"
#include "encode.h"

size_t velu8_point_size(const velu8_field *field)
{
    return sizeof(ec_point) * velu8_vec_size(field);
}

size_t velu8_curve_size(const velu8_field *field)
{
    return sizeof(ec_curve) * velu8_vec_size(field);
}

#define COORDINATE(type, name, k)                                                                  \
    velu8_vec *type##_##name(const velu8_field *field, const type *operand)                        \
    {                                                                                              \
        return (velu8_vec *)velu8_at_lane(field->table, operand, (k)*VELU8_LANES);                 \
    }

COORDINATE(velu8_point, x, 0)
COORDINATE(velu8_point, z, 1)
COORDINATE(velu8_curve, a24, 0)
COORDINATE(velu8_curve, c24, 1)

/* ---- Bytes */

velu8_status velu8_point_load(const velu8_field *field, velu8_point *r, const uint8_t *bytes,
                              size_t lanes)
{
    if (!velu8_can_load(field, r, bytes, lanes))
        return VELU8_ERR_ARGUMENT;
    const velu8_table *table = field->table;
    const velu8_items items = velu8_split_bytes(field, bytes, lanes);
    velu8_mask out_of_range = 0;
    LOCAL(table, ec_point, point, 1);
    FOR_EACH_GROUP (lane, table) {
        out_of_range |= velu8_decode_point(table, point, items.in + lane, 0) << lane;
        velu8_scatter(table, r, point, sizeof(ec_point), lane);
    }
    return velu8_load_status(out_of_range, 0);
}

velu8_status velu8_curve_load(const velu8_field *field, velu8_curve *r, const uint8_t *bytes,
                              size_t lanes)
{
    if (!velu8_can_load(field, r, bytes, lanes))
        return VELU8_ERR_ARGUMENT;
    const velu8_table *table = field->table;
    const velu8_items items = velu8_split_bytes(field, bytes, lanes);
    velu8_mask out_of_range = 0, singular = 0;
    LOCAL(table, ec_curve, curve, 1);
    LOCAL(table, ec_curve, a_zero, 1);
    velu8_decode_curve(table, a_zero, (const uint8_t *const[VELU8_LANES]){NULL}, 0);
    FOR_EACH_GROUP (lane, table) {
        out_of_range |= velu8_decode_curve(table, curve, items.in + lane, 0) << lane;
        singular |= ec_is_singular(table, curve) << lane;
        EC_SELECT(table, curve, a_zero, curve, singular >> lane);
        velu8_scatter(table, r, curve, sizeof(ec_curve), lane);
    }
    return velu8_load_status(out_of_range, singular);
}

typedef void fraction_of_curve(const velu8_table *table, fe_fraction *r, const ec_curve *curve);

/* quotients = a vector of what `to_fraction` makes of a curve, or of a point's X/Z if that is NULL.
 * Returns the lanes with a zero denominator. */
VELU8_OWN_FRAME static velu8_mask divide(const velu8_field *field, void *quotients,
                                         const void *operand, fraction_of_curve *to_fraction)
{
    const velu8_table *table = field->table;
    const unsigned groups = VELU8_LANES / table->width;
    LOCAL(table, fe_fraction, fractions, groups);
    FOR_EACH_GROUP (lane, table) {
        fe_fraction *fraction = NTH(table, fractions, lane / table->width);
        if (to_fraction) {
            LOCAL(table, ec_curve, curve, 1);
            velu8_gather(table, curve, operand, sizeof(ec_curve), lane);
            to_fraction(table, fraction, curve);
        } else {
            velu8_gather(table, fraction, operand, sizeof(ec_point), lane);
        }
    }

    uint8_t infinite[VELU8_LANES];
    velu8_divide(field, table, fractions, groups, infinite);
    velu8_mask lanes = 0;
    FOR_EACH_GROUP (lane, table) {
        velu8_scatter(table, quotients, NTH(table, fractions, lane / table->width), 1, lane);
        lanes |= (velu8_mask)infinite[lane / table->width] << lane;
    }
    return lanes;
}

VELU8_OWN_FRAME static void store_affine(const velu8_field *field, uint8_t *bytes, size_t lanes,
                                         const void *operand, fraction_of_curve *to_fraction)
{
    const velu8_table *table = field->table;
    const velu8_items items = velu8_split_bytes(field, bytes, lanes);
    LOCAL(table, fe, affine, VELU8_LANES / table->width);
    const velu8_mask infinite = divide(field, affine, operand, to_fraction);
    FOR_EACH_GROUP (lane, table)
        velu8_encode(table, items.out + lane, 0, velu8_at_lane(table, affine, lane),
                     infinite >> lane);
}

void velu8_point_store(const velu8_field *field, uint8_t *bytes, const velu8_point *p, size_t lanes)
{
    store_affine(field, bytes, lanes, p, NULL);
    velu8_wipe(field);
}

void velu8_curve_store(const velu8_field *field, uint8_t *bytes, const velu8_curve *curve,
                       size_t lanes)
{
    store_affine(field, bytes, lanes, curve, ec_curve_to_a);
    velu8_wipe(field);
}

void velu8_j_invariant(const velu8_field *field, velu8_vec *r, const velu8_curve *curve)
{
    divide(field, r, curve, ec_j_fraction);
    velu8_wipe(field);
}

/* ---- Formulas */

void velu8_xdbl(const velu8_field *field, velu8_point *r, const velu8_point *p,
                const velu8_curve *curve)
{
    ON_ALL_LANES(ec_xdbl, RESULT(ec_point, r), INPUT(ec_point, p), INPUT(ec_curve, curve));
}

void velu8_xtpl(const velu8_field *field, velu8_point *r, const velu8_point *p,
                const velu8_curve *curve)
{
    ON_ALL_LANES(ec_xtpl, RESULT(ec_point, r), INPUT(ec_point, p), INPUT(ec_curve, curve));
}

void velu8_xadd(const velu8_field *field, velu8_point *r, const velu8_point *p,
                const velu8_point *q, const velu8_point *p_minus_q)
{
    ON_ALL_LANES(ec_xadd, RESULT(ec_point, r), INPUT(ec_point, p), INPUT(ec_point, q),
                 INPUT(ec_point, p_minus_q));
}

void velu8_xdbladd(const velu8_field *field, velu8_point *twice, velu8_point *sum,
                   const velu8_point *p, const velu8_point *q, const velu8_point *p_minus_q,
                   const velu8_curve *curve)
{
    ON_ALL_LANES(ec_xdbladd, RESULT(ec_point, twice), RESULT(ec_point, sum), INPUT(ec_point, p),
                 INPUT(ec_point, q), INPUT(ec_point, p_minus_q), INPUT(ec_curve, curve));
}

void velu8_curve_from_x(const velu8_field *field, velu8_curve *r, const velu8_vec *x_p,
                        const velu8_vec *x_q, const velu8_vec *x_p_minus_q)
{
    ON_ALL_LANES(ec_curve_from_x, RESULT(ec_curve, r), INPUT(fe, x_p), INPUT(fe, x_q),
                 INPUT(fe, x_p_minus_q));
}

uint8_t velu8_point_equal(const velu8_field *field, const velu8_point *p, const velu8_point *q)
{
    RETURN_LANES(ec_point_equal, INPUT(ec_point, p), INPUT(ec_point, q));
}

/* ---- With square roots */

VELU8_OWN_FRAME static uint8_t on_curve(const velu8_field *field, const velu8_point *p,
                                        const velu8_curve *curve)
{
    RETURN_LANES(ec_on_curve, INPUT(ec_point, p), INPUT(ec_curve, curve));
}

uint8_t velu8_on_curve(const velu8_field *field, const velu8_point *p, const velu8_curve *curve)
{
    return velu8_wipe_but(field, on_curve(field, p, curve));
}

VELU8_OWN_FRAME static uint8_t xdifference(const velu8_field *field, velu8_point *r,
                                           const velu8_point *p, const velu8_point *q,
                                           const velu8_curve *curve)
{
    RETURN_LANES(ec_xdifference, RESULT(ec_point, r), INPUT(ec_point, p), INPUT(ec_point, q),
                 INPUT(ec_curve, curve));
}

uint8_t velu8_xdifference(const velu8_field *field, velu8_point *r, const velu8_point *p,
                          const velu8_point *q, const velu8_curve *curve)
{
    return velu8_wipe_but(field, xdifference(field, r, p, q, curve));
}

/* ---- Ladders */

static void double_repeatedly(const velu8_table *table, ec_point *r, const ec_point *p, size_t n,
                              const ec_curve *curve)
{
    memmove(r, p, BYTES(table, ec_point));
    for (size_t k = 0; k < n; k++)
        ec_xdbl(table, r, r, curve);
}

VELU8_OWN_FRAME static void xdbl_n(const velu8_field *field, velu8_point *r, const velu8_point *p,
                                   size_t n, const velu8_curve *curve)
{
    ON_ALL_LANES(double_repeatedly, RESULT(ec_point, r), INPUT(ec_point, p), n,
                 INPUT(ec_curve, curve));
}

void velu8_xdbl_n(const velu8_field *field, velu8_point *r, const velu8_point *p, size_t n,
                  const velu8_curve *curve)
{
    xdbl_n(field, r, p, n, curve);
    velu8_wipe(field);
}

static const uint8_t *scalars_from(const uint8_t *scalars, size_t bits, unsigned lane)
{
    return bits ? scalars + lane * velu8_shares(bits, 8) : NULL;
}

VELU8_OWN_FRAME static void ladder(const velu8_field *field, velu8_point *r, const velu8_point *p,
                                   const uint8_t *scalars, size_t bits, const velu8_curve *curve)
{
    ON_ALL_LANES(ec_ladder, RESULT(ec_point, r), INPUT(ec_point, p),
                 scalars_from(scalars, bits, lane), bits, INPUT(ec_curve, curve));
}

void velu8_ladder(const velu8_field *field, velu8_point *r, const velu8_point *p,
                  const uint8_t *scalars, size_t bits, const velu8_curve *curve)
{
    ladder(field, r, p, scalars, bits, curve);
    velu8_wipe(field);
}

VELU8_OWN_FRAME static void ladder3(const velu8_field *field, velu8_point *r,
                                    const velu8_point *const points[3], const uint8_t *scalars,
                                    size_t bits, const velu8_curve *curve)
{
    const velu8_table *table = field->table;
    LOCAL(table, ec_basis, basis, 1);
    LOCAL(table, ec_curve, on, 1);
    FOR_EACH_GROUP (lane, table) {
        for (size_t k = 0; k < 3; k++)
            velu8_gather(table, NTH(table, (ec_point *)basis, k), points[k], sizeof(ec_point),
                         lane);
        velu8_gather(table, on, curve, sizeof(ec_curve), lane);
        ec_ladder3(table, basis, scalars_from(scalars, bits, lane), bits, on);
        velu8_scatter(table, r, basis, sizeof(ec_point), lane);
    }
}

void velu8_ladder3(const velu8_field *field, velu8_point *r, const velu8_point *p,
                   const velu8_point *q, const velu8_point *p_minus_q, const uint8_t *scalars,
                   size_t bits, const velu8_curve *curve)
{
    ladder3(field, r, (const velu8_point *const[]){p, q, p_minus_q}, scalars, bits, curve);
    velu8_wipe(field);
}
