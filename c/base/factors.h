/* Degrees and orders, as lists of prime powers. */
#pragma once

#include <stdbool.h>
#include <velu8/isogeny.h>

#define VELU8_ELL_LIMIT ((uint32_t)1 << 24)

typedef struct velu8_factors {
    velu8_factor *at;
    size_t count;
} velu8_factors;

/* Checks that the ells are distinct primes, and copies those with e > 0 to the heap, ascending.
 * Free sorted->at in any case. */
velu8_status velu8_factors_sort(velu8_factors *sorted, const velu8_factor *given, size_t count);

/* x = their product.  False if it does not fit. */
bool velu8_factors_product(uint64_t *x, size_t words, velu8_factors factors);
