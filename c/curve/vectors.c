/* <velu8/curve.h> on the kernels of a table, but for its isogenies. */
#include "c/base/erase.h"
#include "c/field/divide.h"
#include "c/field/lane_calls.h"
#include "encode.h"

#include <velu8/curve.h>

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
        return (velu8_vec *)velu8_nth_vector(velu8_vectors_of(field), operand, k);                 \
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
    const velu8_vectors form = velu8_vectors_of(field);
    const velu8_table *table = form.table;
    const velu8_items items = velu8_split_bytes(field, bytes, lanes);
    velu8_mask out_of_range = 0;
    LOCAL(table, ec_point, point, 1);
    FOR_EACH_GROUP (lane, field, table) {
        out_of_range |= velu8_decode_point(table, point, items.in + lane, 0) << lane;
        velu8_scatter(form, r, table, point, sizeof(ec_point), lane);
    }
    return velu8_load_status(out_of_range, 0);
}

velu8_status velu8_curve_load(const velu8_field *field, velu8_curve *r, const uint8_t *bytes,
                              size_t lanes)
{
    if (!velu8_can_load(field, r, bytes, lanes))
        return VELU8_ERR_ARGUMENT;
    const velu8_vectors form = velu8_vectors_of(field);
    const velu8_table *table = form.table;
    const velu8_items items = velu8_split_bytes(field, bytes, lanes);
    velu8_mask out_of_range = 0, singular = 0;
    LOCAL(table, ec_curve, curve, 1);
    LOCAL(table, ec_curve, a_zero, 1);
    velu8_decode_curve(table, a_zero, (const uint8_t *const[VELU8_LANES]){NULL}, 0);
    FOR_EACH_GROUP (lane, field, table) {
        out_of_range |= velu8_decode_curve(table, curve, items.in + lane, 0) << lane;
        singular |= ec_is_singular(table, curve) << lane;
        EC_SELECT(table, curve, a_zero, curve, singular >> lane);
        velu8_scatter(form, r, table, curve, sizeof(ec_curve), lane);
    }
    return velu8_load_status(out_of_range, velu8_own_lanes(field, singular));
}

typedef void fraction_of_curve(const velu8_table *table, fe_fraction *r, const ec_curve *curve);

/* quotients = a vector of what `to_fraction` makes of a curve, or of a point's X/Z if that is NULL.
 * Returns the lanes with a zero denominator. */
VELU8_OWN_FRAME static velu8_mask divide(const velu8_field *field, const velu8_table *table,
                                         void *quotients, const void *operand,
                                         fraction_of_curve *to_fraction)
{
    const velu8_vectors form = velu8_vectors_of(field);
    const unsigned groups = velu8_groups(field, table);
    LOCAL(table, fe_fraction, fractions, groups);
    FOR_EACH_GROUP (lane, field, table) {
        fe_fraction *fraction = NTH(table, fractions, lane);
        if (to_fraction) {
            LOCAL(table, ec_curve, curve, 1);
            velu8_gather(table, curve, form, operand, sizeof(ec_curve), lane);
            to_fraction(table, fraction, curve);
        } else {
            velu8_gather(table, fraction, form, operand, sizeof(ec_point), lane);
        }
    }

    uint8_t infinite[VELU8_LANES];
    velu8_divide(field, table, fractions, groups, infinite);
    velu8_mask lanes = 0;
    FOR_EACH_GROUP (lane, field, table) {
        velu8_scatter(form, quotients, table, NTH(table, fractions, lane), 1, lane);
        lanes |= (velu8_mask)infinite[lane] << lane;
    }
    return lanes;
}

VELU8_OWN_FRAME static void store_affine(const velu8_field *field, uint8_t *bytes, size_t lanes,
                                         const void *operand, fraction_of_curve *to_fraction)
{
    const velu8_table *table = velu8_vector_table(field);
    const velu8_items items = velu8_split_bytes(field, bytes, lanes);
    LOCAL(table, fe, affine, velu8_groups(field, table));
    const velu8_mask infinite = divide(field, table, affine, operand, to_fraction);
    FOR_EACH_GROUP (lane, field, table)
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
    divide(field, TABLE_WITH(curve, j_fraction, velu8_vector_inverter(field)), r, curve,
           ec_j_fraction);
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
    ON_TABLE(TABLE_WITH(curve, curve_from_x, field->table), 5, ec_curve_from_x, RESULT(ec_curve, r),
             INPUT(fe, x_p), INPUT(fe, x_q), INPUT(fe, x_p_minus_q));
}

uint8_t velu8_point_equal(const velu8_field *field, const velu8_point *p, const velu8_point *q)
{
    RETURN_LANES(TABLE_WITH(curve, point_equal, field->table), 4, ec_point_equal,
                 INPUT(ec_point, p), INPUT(ec_point, q));
}

/* ---- With square roots */

VELU8_OWN_FRAME static uint8_t on_curve(const velu8_field *field, const velu8_point *p,
                                        const velu8_curve *curve)
{
    RETURN_LANES(velu8_vector_inverter(field), 4, ec_on_curve, INPUT(ec_point, p),
                 INPUT(ec_curve, curve));
}

uint8_t velu8_on_curve(const velu8_field *field, const velu8_point *p, const velu8_curve *curve)
{
    return velu8_wipe_but(field, on_curve(field, p, curve));
}

/* The stack has no room for wide copies of the operands above a root (c/field/stack.c). */
VELU8_OWN_FRAME static uint8_t xdifference(const velu8_field *field, velu8_point *r,
                                           const velu8_point *p, const velu8_point *q,
                                           const velu8_curve *curve)
{
    RETURN_LANES(TABLE_WITH(curve, xdifference, field->layouts[VELU8_SCALAR]), 8, ec_xdifference,
                 RESULT(ec_point, r), INPUT(ec_point, p), INPUT(ec_point, q),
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

/* A table with spare lanes reads scalars for those too, so it gets a copy on the stack.  That may
 * take an element and this many bytes.  Longer scalars go to the scalar table. */
enum { SCALAR_ROOM = 512 };

static size_t copied_bytes(const velu8_field *field, const velu8_table *table, size_t bits)
{
    return table->width > velu8_lanes_of(field) ? table->width * velu8_shares(bits, 8) : 0;
}

static const velu8_table *ladder_table(const velu8_field *field, const velu8_table *best,
                                       size_t bits)
{
    return copied_bytes(field, best, bits) <= best->size + SCALAR_ROOM
               ? best
               : field->layouts[VELU8_SCALAR];
}

/* The scalars of a group.  `copy` has copied_bytes. */
static const uint8_t *scalars_for(const velu8_field *field, const velu8_table *table, uint8_t *copy,
                                  const uint8_t *scalars, size_t bits, unsigned lane)
{
    const size_t each = velu8_shares(bits, 8), size = copied_bytes(field, table, bits);
    if (size)
        return memcpy(memset(copy, 0, size), scalars, velu8_lanes_of(field) * each);
    return bits ? scalars + lane * each : NULL;
}

VELU8_OWN_FRAME static void ladder(const velu8_field *field, velu8_point *r, const velu8_point *p,
                                   const uint8_t *scalars, size_t bits, const velu8_curve *curve)
{
    const velu8_table *table = ladder_table(field, velu8_vector_table(field), bits);
    uint8_t copy[copied_bytes(field, table, bits) + 1];
    ON_TABLE(table, 6, ec_ladder, RESULT(ec_point, r), INPUT(ec_point, p),
             scalars_for(field, table, copy, scalars, bits, lane), bits, INPUT(ec_curve, curve));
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
    const velu8_vectors form = velu8_vectors_of(field);
    const velu8_table *table =
        ladder_table(field, TABLE_WITH(curve, ladder3, velu8_vector_inverter(field)), bits);
    uint8_t copy[copied_bytes(field, table, bits) + 1];
    LOCAL(table, ec_basis, basis, 1);
    LOCAL(table, ec_curve, on, 1);
    FOR_EACH_GROUP (lane, field, table) {
        for (size_t k = 0; k < 3; k++)
            velu8_gather(table, NTH(table, (ec_point *)basis, k), form, points[k], sizeof(ec_point),
                         lane);
        velu8_gather(table, on, form, curve, sizeof(ec_curve), lane);
        ec_ladder3(table, basis, scalars_for(field, table, copy, scalars, bits, lane), bits, on);
        velu8_scatter(form, r, table, basis, sizeof(ec_point), lane);
    }
}

void velu8_ladder3(const velu8_field *field, velu8_point *r, const velu8_point *p,
                   const velu8_point *q, const velu8_point *p_minus_q, const uint8_t *scalars,
                   size_t bits, const velu8_curve *curve)
{
    ladder3(field, r, (const velu8_point *const[]){p, q, p_minus_q}, scalars, bits, curve);
    velu8_wipe(field);
}
