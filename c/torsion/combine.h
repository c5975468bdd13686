/* A combination of two points, from the x of them and of their difference. */
#pragma once

#include "torsion.h"

/* r = [a]P + [b]Q, for a pair whose P, Q, P + Q and P - Q have orders above 2.  Each of on.count
 * items has a || b, in 2 * scalar_bytes bytes. */
void velu8_combine(velu8_curves on, ec_point *r, const ec_basis *pair, const uint8_t *scalars);
