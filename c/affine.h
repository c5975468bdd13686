/* Many quotients for one inversion. */
#ifndef VELU8_AFFINE_H
#define VELU8_AFFINE_H

#include "table.h"

/* Replaces the numerator of each of `count` fractions by their quotient, and destroys the
 * denominator.  A zero denominator gives 0, and sets the item's bit in infinite[k].
 *
 * The one inversion runs on the table `inverter`. */
void velu8_make_affine(const velu8_field *field, const velu8_table *table,
                       const velu8_table *inverter, void *const *fractions, size_t count,
                       uint8_t *infinite);

#endif
