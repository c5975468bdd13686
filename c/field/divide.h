/* Many quotients for one inversion, by Montgomery's trick. */
#pragma once

#include "kernels.h"

/* An inversion has nothing to pack, so a narrow table leaves it to the scalar or the wide one. */
static inline const velu8_table *velu8_inverter(const velu8_field *field, const velu8_table *table)
{
    return !table->narrow ? table : field->layouts[table->width == 1 ? VELU8_SCALAR : VELU8_WIDE];
}

/* Replaces the numerator of each fraction by their quotient, and destroys the denominator.  A zero
 * denominator gives 0, and sets the item's bit in infinite[k], unless that is NULL. */
void velu8_divide(const velu8_field *field, const velu8_table *table, fe_fraction *fractions,
                  size_t count, uint8_t *infinite);
