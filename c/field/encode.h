/* Between the bytes of the public formats and a table's elements.
 *
 * Item k's bytes are at items[k] + offset.  A null item decodes as 0, and is not encoded.  There
 * are table->width items.  Nothing here branches on the bytes. */
#pragma once

#include "kernels.h"

static inline size_t velu8_encoded_bytes(const velu8_table *table)
{
    return table->degree * velu8_shares(table->bits, 8);
}

/* Returns the items that are out of range, which become 0. */
velu8_mask velu8_decode(const velu8_table *table, fe *r, const uint8_t *const *items,
                        size_t offset);

/* The items of `infinite` become bytes 0xff. */
void velu8_encode(const velu8_table *table, uint8_t *const *items, size_t offset, const fe *a,
                  velu8_mask infinite);

/* Item k becomes re[k] + im[k] i, on a table of Fp2 that is not narrow.  The integers are below p.
 */
void velu8_from_integers(const velu8_table *table, fe *r, const uint64_t *re, const uint64_t *im);
