/* Priorities for precedence-constrained scheduling.  A task is one multiplication or one
 * evaluation, and is named after the point that it makes. */
#pragma once

#include "strategy.h"

typedef struct velu8_labels {
    uint32_t *label;  /* by task; a higher one goes first */
    uint32_t *origin; /* by row: the task origin + c makes the row's point on curve c */
} velu8_labels;

/* Hu's label is the length of the longest path from a task to the end.  Coffman and Graham's orders
 * the tasks of one length by the labels of their successors.  Free the labels even on failure. */
bool velu8_labels_make(velu8_labels *labels, const velu8_strategy *strategy, bool coffman_graham);
void velu8_labels_free(velu8_labels *labels);
