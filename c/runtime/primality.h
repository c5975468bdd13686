/* What is found by computing modulo a public odd n >= 5.  The table is the scalar one of Z/n, and n
 * has its words. */
#pragma once

#include "c/field/kernels.h"

/* The test of Baillie, Pomerance, Selfridge and Wagstaff.  No composite is known to pass it, and
 * none below 2^64 does. */
bool velu8_is_probable_prime(const velu8_table *table, const uint64_t *n);

/* For a prime n: an integer whose order is the whole power of 2 in n - 1. */
void velu8_find_root_of_unity(const velu8_table *table, uint64_t *root, const uint64_t *n);
