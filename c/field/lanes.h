/* Moving elements between lanes, and between the tables of one field. */
#pragma once

#include "kernels.h"

#define VELU8_OWN_LANES UINT64_C(0x0706050403020100)
#define VELU8_EACH_LANE(byte) ((byte)*UINT64_C(0x0101010101010101))

/* In the lanes of the mask, lane l of each element of r = lane (byte l of `from`) of a. */
static inline void velu8_shuffle(const velu8_table *table, fe *r, const fe *a, velu8_lanes from,
                                 velu8_mask lanes, size_t elements)
{
    fe_shuffle(table, (fe_vector *)r, (const fe_vector *)a, from, lanes,
               table->narrow ? elements : elements * table->degree);
}

/* r repeats lanes `first` to first + span - 1 of a.  The span divides `first`.  r may be a. */
static inline void velu8_repeat_lanes(const velu8_table *wide, fe *r, const fe *a, unsigned first,
                                      unsigned span, size_t elements)
{
    const velu8_lanes from = (VELU8_OWN_LANES & VELU8_EACH_LANE(span - 1)) + VELU8_EACH_LANE(first);
    velu8_shuffle(wide, r, a, from, 0xff, elements);
}

/* A wider table has positions for several groups of a narrow or scalar table's items.  A narrow
 * table shares its limbs with the wider ones, and a scalar one's elements move as bytes. */

/* The positions that the wide table has for a narrow table's groups, and otherwise 1. */
static inline uint32_t velu8_ways(const velu8_table *table)
{
    return table->narrow ? table->lanes / table->width : 1;
}

/* Position k of r = groups[k], for k below `count`.  The other positions repeat the first.  Each is
 * an array of so many elements.  From a table to itself, this and the next are a copy. */
void velu8_pack(const velu8_table *wider, void *r, const velu8_table *table,
                const void *const *groups, size_t count, size_t elements);

/* groups[k] = position k of a, for k below `count`.  A null group is left out. */
void velu8_unpack(const velu8_table *table, void *const *groups, size_t count,
                  const velu8_table *wider, const void *a, size_t elements);

/* A mask of the table's items, in every position. */
velu8_mask velu8_pack_mask(const velu8_table *wider, const velu8_table *table, velu8_mask mask);

/* Inverses and roots have nothing to pack, so a narrow table leaves them to the narrowest of the
 * others. */
static inline const velu8_table *velu8_inverter(const velu8_field *f, const velu8_table *table)
{
    const velu8_layout several = f->layouts[VELU8_HALF] ? VELU8_HALF : VELU8_WIDE;
    return !table->narrow ? table : f->layouts[table->width == 1 ? VELU8_SCALAR : several];
}

/* The same items on another table: from one to its velu8_inverter, or back. */
static inline void velu8_move(const velu8_table *to, void *r, const velu8_table *from,
                              const void *a, size_t elements)
{
    if (to->lanes > from->lanes || to->width > from->width)
        velu8_pack(to, r, from, &a, 1, elements);
    else
        velu8_unpack(to, &r, 1, from, a, elements);
}
