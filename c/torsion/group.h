/* Running this folder's work on the batch driver, for its public calls and for protocols. */
#pragma once

#include "c/base/batch.h"
#include "torsion.h"

/* Before the batch is opened: raises its needs to those of `count` items. */
void velu8_torsion_reserve(velu8_batch *batch, const velu8_torsion *torsion, size_t count);

/* The least `cycles` of a velu8_work here: those of the ladders that count a curve's points. */
void velu8_torsion_cycles(uint64_t *cycles, const velu8_torsion *torsion);

/* The cheapest table for the group's items.  It lowers their count to what that holds. */
const velu8_table *velu8_torsion_choose_table(const velu8_torsion *torsion, velu8_group *group);

/* That, and then it decodes their curves.  Those out of range get A = 0, and go to *out_of_range
 * unless that is NULL. */
velu8_curves velu8_torsion_begin(const velu8_torsion *torsion, velu8_group *group,
                                 velu8_array curves, velu8_mask *out_of_range);
