/* Between the reference's numbers and the vectors of the public API. */
#pragma once

#include "api.h"

/* Each takes a value for every lane, and returns a new buffer. */
velu8_vec *vector_of(const number *values);
void *projective(const ratio *values); /* a point or a curve, with a random scale in each lane */

number value_in(const velu8_vec *vector, unsigned lane);
ratio ratio_in(const void *point_or_curve, unsigned lane);
