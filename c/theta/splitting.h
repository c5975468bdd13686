/* From the last surface of a chain to two Montgomery curves.  No table here is narrow. */
#pragma once

#include "models.h"

/* Sets of the even theta constants, in the order of the kernel even_thetas. */
enum { VELU8_ANY_SPLITTING = 0x3ff, VELU8_SQISIGN_SPLITTING = 1 << 3 };

typedef struct velu8_splitting {
    const velu8_table *table;
    velu8_mask vanishing[10]; /* the items where each even theta constant is zero */
    velu8_model models[2];
    theta_pair *nulls; /* of the two factors */
    fe *coefficients;
} velu8_splitting;

#define VELU8_SPLITTING_ELEMENTS                                                                   \
    (6 + VELU8_MODEL_ELEMENTS) /* from the arena; it keeps the first 6 */

/* Returns the items where none of the given constants is zero, or a factor is singular.  The null
 * point is destroyed. */
velu8_mask velu8_split(velu8_splitting *splitting, const velu8_field *field,
                       const velu8_table *table, velu8_arena *arena, theta_point *null,
                       unsigned constants);

/* In place, a point of that surface becomes an ec_point on each factor. */
void velu8_split_point(const velu8_splitting *splitting, theta_point *point);
