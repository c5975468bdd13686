/* velu8_isomorphism. */
#include "c/base/batch.h"
#include "c/curve/encode.h"
#include "c/field/costs.h"
#include "c/field/divide.h"
#include "kernels.h"
#include <velu8/isogeny.h>

enum { BLOCK = 64 }; /* the points that share an inversion */

typedef struct {
    const velu8_field *field;
    size_t points;
    velu8_array images, from, to, xs;
} call;

/* Returns the items with a point out of range. */
static velu8_mask map_points(const call *c, const velu8_group *group, const velu8_table *table,
                             const ec_map *map, velu8_arena scratch)
{
    const size_t bytes = velu8_encoded_bytes(table);
    const velu8_items xs = velu8_items_of(c->xs, group), images = velu8_items_of(c->images, group);
    ec_point *block = TAKE(table, &scratch, ec_point, velu8_smaller(c->points, BLOCK));
    velu8_mask out_of_range = 0;
    for (size_t first = 0; first < c->points; first += BLOCK) {
        const size_t count = velu8_smaller(c->points - first, BLOCK);
        for (size_t k = 0; k < count; k++) {
            out_of_range |=
                velu8_decode_point(table, NTH(table, block, k), xs.in, (first + k) * bytes);
            ec_eval1(table, NTH(table, block, k), NTH(table, block, k), map);
        }
        uint8_t infinite[BLOCK];
        velu8_divide(c->field, table, (fe_fraction *)block, count, infinite);
        for (size_t k = 0; k < count; k++)
            velu8_encode(table, images.out, (first + k) * bytes,
                         PART(table, NTH(table, block, k), x), infinite[k]);
    }
    return out_of_range;
}

static void run_group(const void *context, velu8_group *group)
{
    const call *c = context;
    const velu8_table *table = velu8_table_for(c->field, group->count);
    group->count = velu8_smaller(group->count, table->width);
    fe *a = TAKE(table, &group->scratch, fe, 2);
    ec_map *map = TAKE(table, &group->scratch, ec_map, 1);
    velu8_mask out_of_range = 0, singular = 0;
    for (size_t k = 0; k < 2; k++) {
        out_of_range |=
            velu8_decode(table, NTH(table, a, k), velu8_items_of(k ? c->to : c->from, group).in, 0);
        ec_curve_from_a(table, (ec_curve *)map, NTH(table, a, k));
        singular |= ec_is_singular(table, (ec_curve *)map);
    }
    const velu8_mask isomorphic = ec_isomorphism(table, map, a, NTH(table, a, 1));
    out_of_range |= map_points(c, group, table, map, group->scratch);

    velu8_group_fail(group, out_of_range, VELU8_ERR_RANGE);
    velu8_group_fail(group, singular, VELU8_ERR_SINGULAR);
    velu8_group_fail(group, ~isomorphic, VELU8_ERR_NOT_ISOMORPHIC);
    velu8_group_invalidate(group, c->images);
}

velu8_status velu8_isomorphism(const velu8_field *field, size_t count, size_t points,
                               uint8_t *images, const uint8_t *from, const uint8_t *to,
                               const uint8_t *xs, velu8_status *each)
{
    if (!field)
        return VELU8_ERR_ARGUMENT;
    if (!count)
        return VELU8_OK;
    const size_t bytes = velu8_field_bytes(field), row = points * bytes;
    if (!from || !to || (points && (!images || !xs)) ||
        velu8_larger(points, 1) > PTRDIFF_MAX / bytes / count)
        return VELU8_ERR_ARGUMENT;
    const call c = {field, points, {images, row}, {from, bytes}, {to, bytes}, {xs, row}};
    const size_t elements = 2 + sizeof(ec_map) + velu8_smaller(points, BLOCK) * sizeof(ec_point);
    velu8_batch batch = {.thread_bytes = elements * field->table->size,
                         .stack_bytes = velu8_secret_stack_bytes(field)};
    return velu8_batch_once(&batch, &(velu8_work){run_group, &c, count, .each = each});
}
