/* What polynomial arithmetic works with: a table, scratch memory, and the lanes that are spare. */
#pragma once

#include "c/field/lanes.h"

/* It passes by value, so what a function takes of the scratch is free again on return.
 *
 * A span below 8 is for the wide table.  It says that every operand repeats after that many lanes,
 * as every result then does, so two independent computations fit side by side in twice the span. */
typedef struct velu8_workspace {
    const velu8_table *table;
    velu8_arena scratch;
    unsigned span;
} velu8_workspace;

/* With no lanes to spare. */
static inline velu8_workspace velu8_workspace_of(const velu8_table *table, velu8_arena scratch)
{
    return (velu8_workspace){table, scratch, VELU8_LANES};
}

static inline velu8_workspace velu8_with_span(velu8_workspace ws, unsigned span)
{
    ws.span = span;
    return ws;
}

/* `both`, which may be either array, holds the two side by side. */
static inline void velu8_join_lanes(const velu8_workspace *ws, fe *both, const fe *lower,
                                    const fe *upper, size_t elements)
{
    const velu8_table *table = ws->table;
    const velu8_mask upper_lanes = 0xffU / ((1U << ws->span) + 1) << ws->span;
    for (size_t k = 0; k < elements; k++)
        fe_select(table, NTH(table, both, k), NTH(table, upper, k), NTH(table, lower, k),
                  upper_lanes);
}

/* The reverse, in place, for operands of any type: `both` is left with the lower array. */
static inline void velu8_split_lanes(const velu8_workspace *ws, void *both, void *upper,
                                     size_t elements)
{
    const velu8_lanes bit = VELU8_EACH_LANE(ws->span);
    velu8_shuffle(ws->table, upper, both, VELU8_OWN_LANES | bit, 0xff, elements);
    velu8_shuffle(ws->table, both, both, VELU8_OWN_LANES & ~bit, 0xff, elements);
}
