/* Powers with a public exponent. */
#pragma once

#include "kernels.h"

typedef void velu8_squaring(const velu8_table *table, fe *r, const fe *a);

/* r = a to the low `bits` bits of the little-endian exponent.  r may be a. */
void velu8_power(const velu8_table *table, fe *r, const fe *a, const uint8_t *exponent, size_t bits,
                 velu8_squaring *square);
