#include "encode.h"

velu8_mask velu8_decode_point(const velu8_table *table, ec_point *r, const uint8_t *const *items,
                              size_t offset)
{
    const size_t bytes = velu8_encoded_bytes(table);
    velu8_mask infinite = 0;
    for (unsigned item = 0; item < table->width; item++) {
        unsigned common = 0xff;
        for (size_t k = 0; items[item] && k < bytes; k++)
            common &= items[item][offset + k];
        infinite |= (common + 1) >> 8 << item;
    }

    /* Bytes 0xff are out of range too, so both leave x = 0, and (0 : 1) swaps to infinity. */
    fe *x = PART(table, r, x), *z = PART(table, r, z);
    const velu8_mask out_of_range = velu8_decode(table, x, items, offset);
    fe_one(table, z);
    fe_cswap(table, x, z, out_of_range | infinite);
    return out_of_range & ~infinite;
}

velu8_mask velu8_decode_curve(const velu8_table *table, ec_curve *r, const uint8_t *const *items,
                              size_t offset)
{
    LOCAL(table, fe, a, 1);
    const velu8_mask out_of_range = velu8_decode(table, a, items, offset);
    ec_curve_from_a(table, r, a);
    return out_of_range;
}
