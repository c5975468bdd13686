/* The reference for Fp and Fp2, on GMP.  Numbers pass by value, so that formulas read as such. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include <gmp.h>

#include "c/field/table.h"

#define NUMBER_WORDS 144

/* re and im, each below p and as long as p.  Over Fp, im is zero. */
typedef struct {
    mp_limb_t part[2][NUMBER_WORDS];
} number;

/* The field of all that follows. */
extern mpz_t modulus;
extern unsigned field_degree;
void use_field(const velu8_prime *prime, unsigned degree);

/* Sets re (0) or im (1) to an integer mod p. */
void set_part(number *a, unsigned part, const mpz_t value);
/* A read-only view of it. */
mpz_srcptr get_part(mpz_t view, const number *a, unsigned part);

/* r = an integer in [0, bound). */
void random_integer(mpz_t r, const mpz_t bound);
number random_number(void);

number small(long value);
number gaussian_integer(long re, long im); /* over Fp2 */
number add(number a, number b);
number sub(number a, number b);
number neg(number a);
number conjugate(number a);
number mul(number a, number b);
number sqr(number a);
number times(long k, number a);
number plus(number a, long k);
number inv(number a); /* 0 gives 0 */
number over(number a, number b);
number long_power(number a, const mpz_t k); /* 0^0 = 1 */
bool is_zero(number a);
bool equal(number a, number b);
bool is_square(number a);
/* Whether the first non-zero coordinate is even, as that of velu8_sqrt's root is. */
bool is_even(number a);
/* That root, of a square. */
number root(number a);
