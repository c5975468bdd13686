/* The public eight-lane types on a table of any width.
 *
 * A public vector is 8 / width of the table's elements, back to back.  So on a scalar table the
 * coordinates of one lane's point lie a whole vector apart, and must be brought together. */
#pragma once

#include "c/base/batch.h"
#include "c/base/declassify.h"
#include "encode.h"

#define FOR_EACH_GROUP(lane, table)                                                                \
    for (unsigned(lane) = 0; (lane) < VELU8_LANES; (lane) += (table)->width)

/* The element of a vector that starts with this lane. */
static inline fe *velu8_at_lane(const velu8_table *table, const void *vector, unsigned lane)
{
    return velu8_skip(table, vector, lane / table->width);
}

/* Between one group's elements, back to back, and `count` vectors. */
static inline void velu8_gather(const velu8_table *table, void *elements, const void *vectors,
                                size_t count, unsigned lane)
{
    for (unsigned k = 0; k < count; k++)
        COPY(table, NTH(table, (fe *)elements, k),
             velu8_at_lane(table, vectors, k * VELU8_LANES + lane), 1);
}

static inline void velu8_scatter(const velu8_table *table, void *vectors, const void *elements,
                                 size_t count, unsigned lane)
{
    for (unsigned k = 0; k < count; k++)
        COPY(table, velu8_at_lane(table, vectors, k * VELU8_LANES + lane),
             NTH(table, (const fe *)elements, k), 1);
}

/* The first `lanes` encoded elements of a buffer, as items for encode.h. */
static inline velu8_items velu8_split_bytes(const velu8_field *field, const uint8_t *bytes,
                                            size_t lanes)
{
    return velu8_items_of((velu8_array){bytes, velu8_field_bytes(field)},
                          &(velu8_group){.count = velu8_smaller(lanes, VELU8_LANES)});
}

static inline bool velu8_can_load(const velu8_field *field, const void *r, const uint8_t *bytes,
                                  size_t lanes)
{
    return field && r && (uintptr_t)r % VELU8_ALIGNMENT == 0 && lanes <= VELU8_LANES &&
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
