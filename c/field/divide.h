/* Many quotients for one inversion, by Montgomery's trick. */
#pragma once

#include "lanes.h"

/* Replaces the numerator of each fraction by their quotient, and destroys the denominator.  A zero
 * denominator gives 0, and sets the item's bit in infinite[k], unless that is NULL. */
void velu8_divide(const velu8_field *field, const velu8_table *table, fe_fraction *fractions,
                  size_t count, uint8_t *infinite);
