/* Logarithms among the Nth roots of unity. */
#pragma once

#include "torsion.h"

enum { VELU8_MOST_LOGS = 4 };

/* The items whose root of unity, of an order that divides the primes' product, has a smaller one.
 */
velu8_mask velu8_not_primitive(velu8_curves on, const fe *root, velu8_factors primes);

/* The logarithms of `count` roots to a primitive base.  Both are destroyed.  `logs` receives
 * uint64_t[count][on.count][torsion->words]. */
void velu8_logs(velu8_curves on, uint64_t *logs, fe *base, fe *roots, size_t count);

/* The most scratch that those two take. */
size_t velu8_logs_scratch(const velu8_torsion *torsion, const velu8_table *table);
