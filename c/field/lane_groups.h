/* The public vectors of 1, 2, 4 or 8 lanes, on a table of any width.
 *
 * On a scalar table a vector is an element for each lane, back to back, and then padding to a
 * multiple of 64 bytes.  So the coordinates of one lane's point lie a whole vector apart, and must
 * be brought together.  On any other table it is one element.  The spare lanes of a table that is
 * wider than the field hold elements too, which no result shows. */
#pragma once

#include "c/base/batch.h"
#include "c/base/declassify.h"
#include "encode.h"
#include "lanes.h"

static inline unsigned velu8_lanes_of(const velu8_field *field)
{
    return VELU8_LANES >> field->halvings;
}

/* A kernel's mask without the spare lanes. */
static inline uint8_t velu8_own_lanes(const velu8_field *field, velu8_mask mask)
{
    return (uint8_t)(mask & ~(~0U << velu8_lanes_of(field)));
}

/* Vectors take `layout` if the field has it and p has least_bits.  `otherwise` is the
 * wide layout or the scalar one.  A narrow layout must have just the field's lanes. */
typedef struct velu8_layout_rule {
    uint16_t layout, otherwise, least_bits;
} velu8_layout_rule;

/* By back end, halvings and degree - 1.  Eight lanes need none. */
extern const velu8_layout_rule velu8_layout_rules[VELU8_BACKENDS][VELU8_HALVINGS][2];

static inline const velu8_table *velu8_vector_table(const velu8_field *field)
{
    if (!field->halvings || field->table->width == 1)
        return field->table;
    const velu8_layout_rule *rule =
        &velu8_layout_rules[field->backend][field->halvings][field->table->degree - 1];
    const velu8_table *table = field->layouts[rule->layout];
    return table && table->bits >= rule->least_bits ? table : field->layouts[rule->otherwise];
}

/* For the inverses and roots of vectors. */
static inline const velu8_table *velu8_vector_inverter(const velu8_field *field)
{
    return velu8_inverter(field, velu8_vector_table(field));
}

/* The form of a field's vectors. */
typedef struct velu8_vectors {
    const velu8_table *table;
    unsigned lanes, size;
} velu8_vectors;

static inline velu8_vectors velu8_vectors_of(const velu8_field *field)
{
    const velu8_table *table = velu8_vector_table(field);
    const unsigned lanes = velu8_lanes_of(field);
    return (velu8_vectors){
        table, lanes,
        table->width > 1 ? table->size : (unsigned)velu8_round_up((size_t)lanes * table->size)};
}

/* A scalar table takes each lane in turn, and any other has one group, at lane 0. */
#define FOR_EACH_GROUP(lane, field, table)                                                         \
    for (unsigned(lane) = 0, lane##_end = velu8_lanes_of(field); (lane) < lane##_end;              \
         (lane) += (table)->width)

static inline unsigned velu8_groups(const velu8_field *field, const velu8_table *table)
{
    return table->width > 1 ? 1 : velu8_lanes_of(field);
}

/* The element of a vector that starts with a group's lane. */
static inline fe *velu8_at_lane(const velu8_table *table, const void *vector, unsigned lane)
{
    return velu8_skip(table, vector, lane);
}

static inline fe *velu8_nth_vector(velu8_vectors form, const void *vectors, size_t k)
{
    return (fe *)((char *)vectors + k * form.size);
}

/* Between a vector, which is one element, and a group's element on another table of the field.
 * That is the scalar one, or it has room for all lanes.  Other groups' lanes stay as they are. */
void velu8_move_out(const velu8_table *table, fe *r, velu8_vectors form, const fe *vector,
                    unsigned lane);
void velu8_move_in(velu8_vectors form, fe *vector, const velu8_table *table, const fe *a,
                   unsigned lane);

/* Between one group's elements on a table, back to back, and `count` vectors. */
static inline void velu8_gather(const velu8_table *table, void *elements, velu8_vectors form,
                                const void *vectors, size_t count, unsigned lane)
{
    for (size_t k = 0; k < count; k++) {
        fe *element = NTH(table, (fe *)elements, k), *vector = velu8_nth_vector(form, vectors, k);
        if (table == form.table)
            COPY(table, element, velu8_at_lane(table, vector, lane), 1);
        else
            velu8_move_out(table, element, form, vector, lane);
    }
}

static inline void velu8_scatter(velu8_vectors form, void *vectors, const velu8_table *table,
                                 const void *elements, size_t count, unsigned lane)
{
    for (size_t k = 0; k < count; k++) {
        fe *element = NTH(table, (fe *)elements, k), *vector = velu8_nth_vector(form, vectors, k);
        if (table == form.table)
            COPY(table, velu8_at_lane(table, vector, lane), element, 1);
        else
            velu8_move_in(form, vector, table, element, lane);
    }
}

/* The first `lanes` encoded elements of a buffer, as items for encode.h. */
static inline velu8_items velu8_split_bytes(const velu8_field *field, const uint8_t *bytes,
                                            size_t lanes)
{
    return velu8_items_of((velu8_array){bytes, velu8_field_bytes(field)},
                          &(velu8_group){.count = velu8_smaller(lanes, velu8_lanes_of(field))});
}

static inline bool velu8_can_load(const velu8_field *field, const void *r, const uint8_t *bytes,
                                  size_t lanes)
{
    return field && r && (uintptr_t)r % VELU8_ALIGNMENT == 0 && lanes <= velu8_lanes_of(field) &&
           (bytes || !lanes);
}

/* The status of the first bad lane. */
static inline velu8_status velu8_load_status(unsigned out_of_range, unsigned singular)
{
    const unsigned bad = out_of_range | singular, first = bad & (0 - bad);
    const unsigned any_bad = (bad + 0xff) >> 8, range_first = ((first & out_of_range) + 0xff) >> 8;
    /* Public: the two make up the call's status.  Which lane was bad stays secret. */
    return !velu8_declassify(any_bad)      ? VELU8_OK
           : velu8_declassify(range_first) ? VELU8_ERR_RANGE
                                           : VELU8_ERR_SINGULAR;
}

/* Wipes, and returns the mask.  That lies at a known address meanwhile, so that it can be wiped
 * too. */
static inline uint8_t velu8_wipe_but(const velu8_field *field, uint8_t mask)
{
    volatile uint8_t kept = mask;
    velu8_wipe(field);
    const uint8_t result = kept;
    kept = 0;
    return result;
}
