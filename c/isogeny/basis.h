/* A basis that all of a plan's items share, so that part of each ladder is done beforehand. */
#pragma once

#include "chain.h"

typedef struct velu8_fixed_basis {
    const velu8_field *field;
    size_t scalar_bits;

    /* [2^i]Q for each bit of a scalar, if a chain needs them: on the scalar table, and eight to a
     * point of the wide one. */
    ec_point *doubles[2];

    /* For a team whose schedule makes a multiple of the kernel by a ladder of its own. */
    ec_basis *multiples; /* that multiple of the basis, on the team's table */
    uint64_t *order;     /* of those points */
    size_t words, bits;
} velu8_fixed_basis;

/* Adds what a chain needs, from A and the x of P, Q and P - Q.  The basis has its field and size of
 * scalars, and at most one chain has a team.  False if memory runs out. */
bool velu8_basis_prepare(velu8_fixed_basis *fixed, const velu8_chain *chain, const uint8_t *curve,
                         const uint8_t *xs);
void velu8_basis_free(velu8_fixed_basis *fixed);

/* As the kernel ladder3, in half its products. */
void velu8_basis_ladder(const velu8_fixed_basis *fixed, const velu8_table *table, ec_basis *basis,
                        const uint8_t *scalars);

/* The first point of r becomes that multiple of P + [k]Q, on the team's table. */
void velu8_basis_shortcut(const velu8_fixed_basis *fixed, const velu8_table *table, ec_basis *r,
                          const uint8_t *scalar, const ec_curve *curve);
