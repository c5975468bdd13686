/* Secret integers mod N.  Each has torsion->words words. */
#pragma once

#include "torsion.h"

/* From scalar_bytes bytes.  Returns 1 if that is N or more, else 0. */
unsigned velu8_scalar_read(const velu8_torsion *torsion, uint64_t *r, const uint8_t *bytes);

/* r = a + bc mod N, for any integers of that size.  r may be any of them. */
void velu8_scalar_muladd(const velu8_torsion *torsion, uint64_t *r, const uint64_t *a,
                         const uint64_t *b, const uint64_t *c);

/* Writes four scalars that lie `stride` words apart, or their negatives, by the rule of
 * velu8_torsion_log. */
void velu8_matrix_write(const velu8_torsion *torsion, uint8_t *bytes, const uint64_t *entries,
                        size_t stride);
