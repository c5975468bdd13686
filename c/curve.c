/* <velu8/curve.h> on the kernels of a table. */
#include "affine.h"
#include "lanes.h"
#include "wipe.h"

#include <velu8/curve.h>

/* In elements. */
enum { SINGLE = 1, PAIR = 2, MAP = 3, BASIS = 6 };

size_t velu8_point_size(const velu8_field *field)
{
    return PAIR * velu8_vec_size(field);
}

size_t velu8_curve_size(const velu8_field *field)
{
    return PAIR * velu8_vec_size(field);
}

size_t velu8_map_size(const velu8_field *field)
{
    return MAP * velu8_vec_size(field);
}

static velu8_vec *coordinate(const velu8_field *field, const void *pair, unsigned k)
{
    return (velu8_vec *)velu8_at_lane(field->table, pair, k * VELU8_LANES);
}

velu8_vec *velu8_point_x(const velu8_field *field, const velu8_point *p)
{
    return coordinate(field, p, 0);
}

velu8_vec *velu8_point_z(const velu8_field *field, const velu8_point *p)
{
    return coordinate(field, p, 1);
}

velu8_vec *velu8_curve_a24(const velu8_field *field, const velu8_curve *curve)
{
    return coordinate(field, curve, 0);
}

velu8_vec *velu8_curve_c24(const velu8_field *field, const velu8_curve *curve)
{
    return coordinate(field, curve, 1);
}

/* ---- Bytes */

velu8_status velu8_point_load(const velu8_field *field, velu8_point *r, const uint8_t *bytes,
                              size_t lanes)
{
    if (!velu8_can_load(field, r, bytes, lanes))
        return VELU8_ERR_ARGUMENT;
    const velu8_table *table = field->table;
    const velu8_lane_bytes items = velu8_split_bytes(field, bytes, lanes);
    unsigned out_of_range = 0;
    VELU8_ELEMENTS(point, table, PAIR);
    FOR_EACH_GROUP (lane, table) {
        out_of_range |= velu8_decode_point(field, table, point, items.in + lane, 0) << lane;
        velu8_scatter(table, r, point, PAIR, lane);
    }
    return velu8_load_status(out_of_range, 0);
}

velu8_status velu8_curve_load(const velu8_field *field, velu8_curve *r, const uint8_t *bytes,
                              size_t lanes)
{
    if (!velu8_can_load(field, r, bytes, lanes))
        return VELU8_ERR_ARGUMENT;
    const velu8_table *table = field->table;
    const velu8_lane_bytes items = velu8_split_bytes(field, bytes, lanes);
    unsigned out_of_range = 0, singular = 0;
    VELU8_ELEMENTS(curve, table, PAIR);
    VELU8_ELEMENTS(a_zero, table, PAIR);
    velu8_decode_curve(field, table, a_zero, (const uint8_t *const[VELU8_LANES]){NULL}, 0);
    FOR_EACH_GROUP (lane, table) {
        out_of_range |= velu8_decode_curve(field, table, curve, items.in + lane, 0) << lane;
        singular |= table->is_singular(curve) << lane;
        velu8_select_pair(table, curve, a_zero, singular >> lane);
        velu8_scatter(table, r, curve, PAIR, lane);
    }
    return velu8_load_status(out_of_range, singular);
}

/* quotients = a vector of what `to_fraction` makes of a point or curve, or of the point itself if
 * that is NULL.  Returns the lanes with a zero denominator. */
VELU8_OWN_FRAME static unsigned divide(const velu8_field *field, void *quotients, const void *pair,
                                       void (*to_fraction)(void *, const void *))
{
    const velu8_table *table = field->table;
    const unsigned groups = VELU8_LANES / table->width;
    VELU8_ELEMENTS(fractions, table, PAIR * groups);
    void *each[VELU8_LANES];
    FOR_EACH_GROUP (lane, table) {
        void *fraction = each[lane] = velu8_at_lane(table, fractions, PAIR * lane);
        velu8_gather(table, fraction, pair, PAIR, lane);
        if (to_fraction) {
            VELU8_ELEMENTS(curve, table, PAIR);
            memcpy(curve, fraction, sizeof curve);
            to_fraction(fraction, curve);
        }
    }

    uint8_t infinite[VELU8_LANES];
    velu8_make_affine(field, table, table, each, groups, infinite);
    unsigned lanes = 0;
    FOR_EACH_GROUP (lane, table) {
        velu8_scatter(table, quotients, each[lane], SINGLE, lane);
        lanes |= (unsigned)infinite[lane] << lane;
    }
    return lanes;
}

VELU8_OWN_FRAME static void store_affine(const velu8_field *field, uint8_t *bytes, size_t lanes,
                                         const void *pair,
                                         void (*to_fraction)(void *, const void *))
{
    const velu8_table *table = field->table;
    const velu8_lane_bytes items = velu8_split_bytes(field, bytes, lanes);
    VELU8_ELEMENTS(affine, table, VELU8_LANES / table->width);
    const unsigned infinite = divide(field, affine, pair, to_fraction);
    FOR_EACH_GROUP (lane, table)
        velu8_encode(field, table, items.out + lane, 0, velu8_at_lane(table, affine, lane),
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
    store_affine(field, bytes, lanes, curve, field->table->curve_to_a);
    velu8_wipe(field);
}

void velu8_j_invariant(const velu8_field *field, velu8_vec *r, const velu8_curve *curve)
{
    divide(field, r, curve, field->table->j_fraction);
    velu8_wipe(field);
}

/* ---- Formulas */

enum { MOST_OPERANDS = 6 };
typedef struct {
    const void *vectors;
    unsigned count; /* of vectors; 0 ends a list */
} operand;

/* Runs a kernel whose first `results` operands are written and whose others are read.  Kernels are
 * assembly, and ignore the argument registers that they do not take. */
static void apply(const velu8_table *table, void (*kernel)(void), unsigned results,
                  const operand operands[MOST_OPERANDS])
{
    typedef void any_kernel(const void *, const void *, const void *, const void *, const void *,
                            const void *);
    const bool in_place = table->width == VELU8_LANES;
    VELU8_ELEMENTS(copies, table, in_place ? 1 : MOST_OPERANDS * MAP);
    const void *at[MOST_OPERANDS];
    for (size_t k = 0; k < MOST_OPERANDS; k++)
        at[k] = in_place ? operands[k].vectors : velu8_element(table, copies, k * MAP);

    FOR_EACH_GROUP (lane, table) {
        for (unsigned k = results; !in_place && k < MOST_OPERANDS; k++)
            velu8_gather(table, (void *)at[k], operands[k].vectors, operands[k].count, lane);
        ((any_kernel *)kernel)(at[0], at[1], at[2], at[3], at[4], at[5]);
        for (unsigned k = 0; !in_place && k < results; k++)
            velu8_scatter(table, (void *)operands[k].vectors, at[k], operands[k].count, lane);
    }
}

#define APPLY(kernel, results, ...)                                                                \
    apply(field->table, (void (*)(void))field->table->kernel, results,                             \
          (const operand[MOST_OPERANDS]){__VA_ARGS__})

void velu8_xdbl(const velu8_field *field, velu8_point *r, const velu8_point *p,
                const velu8_curve *curve)
{
    APPLY(xdbl, 1, {r, PAIR}, {p, PAIR}, {curve, PAIR});
}

void velu8_xtpl(const velu8_field *field, velu8_point *r, const velu8_point *p,
                const velu8_curve *curve)
{
    APPLY(xtpl, 1, {r, PAIR}, {p, PAIR}, {curve, PAIR});
}

void velu8_xadd(const velu8_field *field, velu8_point *r, const velu8_point *p,
                const velu8_point *q, const velu8_point *p_minus_q)
{
    APPLY(xadd, 1, {r, PAIR}, {p, PAIR}, {q, PAIR}, {p_minus_q, PAIR});
}

void velu8_xdbladd(const velu8_field *field, velu8_point *twice, velu8_point *sum,
                   const velu8_point *p, const velu8_point *q, const velu8_point *p_minus_q,
                   const velu8_curve *curve)
{
    APPLY(xdbladd, 2, {twice, PAIR}, {sum, PAIR}, {p, PAIR}, {q, PAIR}, {p_minus_q, PAIR},
          {curve, PAIR});
}

void velu8_curve_from_x(const velu8_field *field, velu8_curve *r, const velu8_vec *x_p,
                        const velu8_vec *x_q, const velu8_vec *x_p_minus_q)
{
    APPLY(curve_from_x, 1, {r, PAIR}, {x_p, SINGLE}, {x_q, SINGLE}, {x_p_minus_q, SINGLE});
}

/* A map of degree 2 or 3 has only two elements. */
#define ISOGENY(degree, elements)                                                                  \
    void velu8_isog##degree(const velu8_field *field, velu8_curve *codomain, velu8_map *map,       \
                            const velu8_point *kernel)                                             \
    {                                                                                              \
        APPLY(isog##degree, 2, {codomain, PAIR}, {map, elements}, {kernel, PAIR});                 \
    }                                                                                              \
    void velu8_eval##degree(const velu8_field *field, velu8_point *r, const velu8_point *p,        \
                            const velu8_map *map)                                                  \
    {                                                                                              \
        APPLY(eval##degree, 1, {r, PAIR}, {p, PAIR}, {map, elements});                             \
    }

ISOGENY(2, PAIR)
ISOGENY(3, PAIR)
ISOGENY(4, MAP)

/* ---- Ladders */

VELU8_OWN_FRAME static void ladder(const velu8_field *field, velu8_point *r, const velu8_point *p,
                                   const uint8_t *scalars, size_t bits, const velu8_curve *curve)
{
    const velu8_table *table = field->table;
    VELU8_ELEMENTS(point, table, PAIR);
    VELU8_ELEMENTS(on, table, PAIR);
    FOR_EACH_GROUP (lane, table) {
        velu8_gather(table, point, p, PAIR, lane);
        velu8_gather(table, on, curve, PAIR, lane);
        table->ladder(point, point, bits ? scalars + lane * ((bits + 7) / 8) : NULL, bits, on);
        velu8_scatter(table, r, point, PAIR, lane);
    }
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
    VELU8_ELEMENTS(basis, table, BASIS);
    VELU8_ELEMENTS(on, table, PAIR);
    FOR_EACH_GROUP (lane, table) {
        for (size_t k = 0; k < BASIS / PAIR; k++)
            velu8_gather(table, velu8_element(table, basis, PAIR * k), points[k], PAIR, lane);
        velu8_gather(table, on, curve, PAIR, lane);
        table->ladder3(basis, bits ? scalars + lane * ((bits + 7) / 8) : NULL, bits, on);
        velu8_scatter(table, r, basis, PAIR, lane);
    }
}

void velu8_ladder3(const velu8_field *field, velu8_point *r, const velu8_point *p,
                   const velu8_point *q, const velu8_point *p_minus_q, const uint8_t *scalars,
                   size_t bits, const velu8_curve *curve)
{
    ladder3(field, r, (const velu8_point *const[]){p, q, p_minus_q}, scalars, bits, curve);
    velu8_wipe(field);
}
