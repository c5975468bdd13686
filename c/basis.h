/* A basis that all of a plan's items share, so that part of each ladder is done beforehand. */
#ifndef VELU8_BASIS_H
#define VELU8_BASIS_H

#include "table.h"

#include <velu8/isogeny.h>

typedef struct velu8_fixed_basis {
    /* [2^i]Q for each bit of a scalar, if a route needs them: on the scalar table, and eight to a
     * point of the wide one. */
    void *scalar_doubles, *wide_doubles;

    /* For a team whose schedule makes [d^times] of the kernel by a ladder of its own. */
    void *multiples; /* [d^times] of the basis, on the team's table */
    uint64_t *order; /* of those points */
    size_t words, bits;
} velu8_fixed_basis;

/* Fills plan->basis, once the routes are made, from A and the x of P, Q and P - Q.  False if memory
 * runs out. */
bool velu8_basis_make(velu8_plan *plan, const uint8_t *curve, const uint8_t *xs);
void velu8_basis_free(velu8_fixed_basis *basis);

/* As the kernel ladder3 on the plan's own basis, in half its products. */
void velu8_basis_ladder(const velu8_plan *plan, const velu8_table *table, void *basis,
                        const uint8_t *scalars);

/* The first of three points becomes [d^times](P + [k]Q), on the team's table. */
void velu8_basis_shortcut(const velu8_plan *plan, void *points, const uint8_t *scalar,
                          const void *curve);

#endif
