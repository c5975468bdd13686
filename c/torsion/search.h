/* Searches on public curves, where each item takes its own number of attempts. */
#pragma once

#include "c/base/batch.h"
#include "torsion.h"

/* An attempt on some items of a group, whose numbers in it are `items`.  Returns those that are
 * done, as a mask of the table. */
typedef velu8_mask velu8_attempt(void *context, velu8_curves on, const size_t *items);

/* Repeats the attempt until all items of the mask are done, each time on the cheapest table for
 * those that are left.  The curves are in range. */
void velu8_search(const velu8_torsion *torsion, const uint8_t *const *curves, velu8_mask items,
                  velu8_attempt *attempt, void *context, velu8_arena scratch);

/* Writes the basis of <velu8/torsion.h> for each item that has not failed.  Those have (p + 1)^2
 * points. */
void velu8_find_bases(const velu8_torsion *torsion, velu8_group *group, uint8_t *const *bases,
                      const uint8_t *const *curves);
