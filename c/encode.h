/* Between the bytes of the public formats and a table's elements.
 *
 * Item k's bytes are at items[k] + offset.  A null item decodes as 0, infinity or A = 0, and is not
 * encoded.  There are table->width items.  Nothing here branches on the bytes. */
#ifndef VELU8_ENCODE_H
#define VELU8_ENCODE_H

#include "table.h"

/* The k-th of several elements that lie back to back. */
static inline char *velu8_element(const velu8_table *table, const void *elements, size_t k)
{
    return (char *)elements + k * table->size;
}

/* The k-th of several points, or other things of two elements. */
static inline char *velu8_pair(const velu8_table *table, const void *pairs, size_t k)
{
    return velu8_element(table, pairs, 2 * k);
}

static inline unsigned velu8_all_items(const velu8_table *table)
{
    return (1U << table->width) - 1;
}

/* Both coordinates of r become those of a, for the items of the mask. */
static inline void velu8_select_pair(const velu8_table *table, void *r, const void *a,
                                     unsigned mask)
{
    table->select(r, a, r, mask);
    r = velu8_element(table, r, 1);
    table->select(r, velu8_element(table, a, 1), r, mask);
}

/* Declares `count` elements on the stack. */
#define VELU8_ELEMENTS(name, table, count)                                                         \
    _Alignas(VELU8_ALIGNMENT) char(name)[(size_t)(count) * (table)->size]

/* Each returns the items that are out of range.  Those become 0, infinity and A = 0. */
unsigned velu8_decode(const velu8_field *field, const velu8_table *table, void *r,
                      const uint8_t *const *items, size_t offset);
unsigned velu8_decode_point(const velu8_field *field, const velu8_table *table, void *r,
                            const uint8_t *const *items, size_t offset);
unsigned velu8_decode_curve(const velu8_field *field, const velu8_table *table, void *r,
                            const uint8_t *const *items, size_t offset);

/* The items of `infinite` become bytes 0xff. */
void velu8_encode(const velu8_field *field, const velu8_table *table, uint8_t *const *items,
                  size_t offset, const void *a, unsigned infinite);

#endif
