/* CSIDH over any prime: the reference on GMP, and sets made from lists of numbers. */
#pragma once

#include "api.h"

/* choose_field for Fp of any prime, which lasts until the next call.  False if the build makes no
 * field at run time. */
bool choose_own_field(const mpz_t p);
bool choose_small_field(unsigned long p);

/* The least odd primes below 1,000 that divide p + 1.  Returns how many. */
size_t least_ells(uint32_t *ells, size_t most);

/* A set of those, in which the first two share a bound of 2 and each other has 1.  NULL if there is
 * no such prime. */
velu8_csidh *make_least_set(size_t most);

/* A source that gives random_bytes. */
velu8_random_source draw_for_tests;

/* By counting points, for p below 2^16.  The curve is not singular. */
bool has_p_plus_1_points(unsigned long a);

/* A supersingular curve after so many isogenies of degree ell, or after those of a whole key. */
number walk(number a, uint32_t ell, int32_t steps);
number act(const velu8_csidh *set, number a, const int32_t *exponents);
