/* Points and curves from their bytes, as c/field/encode.h decodes elements. */
#pragma once

#include "c/field/encode.h"
#include "kernels.h"

/* Each returns the items that are out of range.  Those and null ones become infinity, or A = 0. */
velu8_mask velu8_decode_point(const velu8_table *table, ec_point *r, const uint8_t *const *items,
                              size_t offset);
velu8_mask velu8_decode_curve(const velu8_table *table, ec_curve *r, const uint8_t *const *items,
                              size_t offset);
