#include "group.h"

#include "c/base/shake.h"
#include "c/field/costs.h"
#include "logs.h"
#include "points.h"

/* The most that any work takes beside logarithms, a protocol's own included. */
enum { ELEMENTS = 112, OTHER_BYTES = 4096 };

void velu8_torsion_reserve(velu8_batch *batch, const velu8_torsion *torsion, size_t count)
{
    const velu8_table *table = torsion->field->table;
    const size_t bytes = (size_t)ELEMENTS * table->size + velu8_logs_scratch(torsion, table) +
                         sizeof(velu8_shake) + OTHER_BYTES;
    batch->thread_bytes = velu8_larger(batch->thread_bytes, bytes);
    batch->threads = velu8_larger(batch->threads, count);
    batch->stack_bytes = velu8_secret_stack_bytes(torsion->field);
}

void velu8_torsion_cycles(uint64_t *cycles, const velu8_torsion *torsion)
{
    enum { PRODUCTS_PER_BIT = 30, LEAST_BITS = 100 };
    const size_t bits = velu8_larger(torsion->field->table->bits, LEAST_BITS);
    velu8_product_cycles(cycles, torsion->field, bits * PRODUCTS_PER_BIT);
}

const velu8_table *velu8_torsion_choose_table(const velu8_torsion *torsion, velu8_group *group)
{
    const velu8_table *table = velu8_table_for(torsion->field, group->count);
    group->count = velu8_smaller(group->count, table->width);
    return table;
}

velu8_curves velu8_torsion_begin(const velu8_torsion *torsion, velu8_group *group,
                                 velu8_array curves, velu8_mask *out_of_range)
{
    const velu8_table *table = velu8_torsion_choose_table(torsion, group);
    return velu8_curves_of(torsion, table, group->count, velu8_items_of(curves, group).in,
                           group->scratch, out_of_range);
}
