/* Weil and Tate pairings, by cubical ladders. */
#pragma once

#include "torsion.h"

enum { VELU8_MOST_PAIRINGS = 5 };

/* P and Q are affine.  If P is infinity or (0, 0), then so is Q. */
typedef struct velu8_pairing {
    const ec_point *p, *q, *difference;
} velu8_pairing;

/* values[k] = the pairing of list[k].  Those that share a pointer share that point's ladder.
 *
 * Both return the items with a point whose order does not divide the pairing's.  Tate's sees that
 * only of each P, and is right for any Q on the curve. */
velu8_mask velu8_weil(velu8_curves on, const velu8_order *order, fe *values,
                      const velu8_pairing *list, size_t count);
velu8_mask velu8_tate(velu8_curves on, fe *values, const velu8_pairing *list, size_t count);

/* The items whose point is infinity or (0, 0), and so can be no difference in a ladder. */
static inline velu8_mask velu8_exceptional(const velu8_table *table, const ec_point *p)
{
    return fe_is_zero(table, PART(table, p, x)) | ec_is_infinity(table, p);
}
