/* Compressed public keys and ciphertexts, as docs/formats.md describes them.  Each holds a curve,
 * what finds a basis on it, and the images P' and Q' in that basis, once it has lost its cofactor:
 *
 *     P' = [a0]B0 + [b0]B1        Q' = [a1]B0 + [b1]B1 */
#pragma once

#include "c/torsion/torsion.h"
#include "call.h"

static inline velu8_array velu8_key_curves(const velu8_sike_call *c)
{
    return FROM(c, pk, (size_t)3 * c->set->sides[VELU8_SIDE_3].residue_bytes);
}

static inline velu8_array velu8_ciphertext_curves(const velu8_sike_call *c)
{
    return FROM(c, ct, (size_t)4 * c->set->sides[VELU8_SIDE_2].residue_bytes);
}

/* For the batch driver, with the call as their context.  The first two take the records' curve and
 * images.  The others write their kernel, P' + [k]Q' for the ephemeral or the secret scalar, and
 * fail an item whose residues or last bytes are out of range. */
void velu8_compress_keys(const void *context, velu8_group *group);
void velu8_compress_ciphertexts(const void *context, velu8_group *group);
void velu8_kernels_of_keys(const void *context, velu8_group *group);
void velu8_kernels_of_ciphertexts(const void *context, velu8_group *group);

/* ---- compression.c: what the two formats share */

/* Begins a group on the records' curves, which it copies to the output. */
velu8_curves velu8_publish_curves(const velu8_sike_call *c, int side, velu8_group *group,
                                  velu8_array output);

/* Four roots of unity from the arena, whose logarithms are in the ratio a0 : b0 : a1 : b1.  They
 * are Tate pairings of the records' images with the basis, which keeps its cofactor. */
fe *velu8_pair_with_basis(const velu8_sike_call *c, const velu8_group *group, velu8_curves *on,
                          const ec_basis *basis);

/* Writes the records' kernel.  `matrices` has each item's a0, b0, a1 and b1 in the torsion's words.
 */
void velu8_write_kernels(const velu8_sike_call *c, const velu8_group *group, velu8_curves on,
                         const ec_basis *basis, const uint64_t *matrices, velu8_array scalars);
