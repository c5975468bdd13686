/* Moves between a narrow table and a wider one of the same back end, which share their limbs.  The
 * wider table has room for several of the narrow one's groups; `place` counts them. */
#ifndef VELU8_REPACK_H
#define VELU8_REPACK_H

#include "table.h"

/* The groups of this table that the wide one has room for. */
static inline uint32_t velu8_ways(const velu8_table *table)
{
    return table->narrow ? table->lanes / table->width : 1;
}

/* Place 0 must be filled first, and then fills the others too. */
void velu8_pack(const velu8_table *wider, void *to, unsigned place, const velu8_table *narrow,
                const void *from, size_t elements);
void velu8_unpack(const velu8_table *narrow, void *to, const velu8_table *wider, const void *from,
                  unsigned place, size_t elements);

/* A mask of the narrow table's items, in every place. */
unsigned velu8_pack_mask(const velu8_table *wider, const velu8_table *narrow, unsigned mask);

#endif
