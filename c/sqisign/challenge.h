/* The challenge curve: the quotient by [4]K, in the model that K's image of order 4 picks. */
#pragma once

#include "c/isogeny/chain.h"

/* For the items that a theta chain takes in that layout.  False if memory runs out.
 * Free the chain in either case. */
bool velu8_challenge_make(velu8_chain *chain, const velu8_field *field, velu8_layout layout,
                          uint32_t lambda);

/* The scratch that velu8_challenge takes. */
size_t velu8_challenge_bytes(const velu8_chain *chain, const velu8_table *home);

/* a = the coefficient, for K = P + [k]Q.  The basis and the curve are on the home table, and k has
 * lambda bits for each of its items.  Returns the items where K does not have the order
 * 2^(lambda + 2), or lies above (0, 0). */
velu8_mask velu8_challenge(const velu8_chain *chain, const velu8_table *home, velu8_arena scratch,
                           fe *a, const ec_basis *basis, const ec_curve *curve,
                           const uint8_t *scalars);
