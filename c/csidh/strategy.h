/* The cheapest way from two fresh points to a kernel for each of some batches.  All of it is
 * public.
 *
 * For several batches one needs a point of the curve and one of its twist; for a single batch, only
 * the one that its sign chooses.  A strategy splits the batches in two.  The points of the first
 * part are the whole's, multiplied by the second part's primes.  Those of the second are the
 * whole's, multiplied by the first part's primes, as any step may be a dummy, and then pushed
 * through its isogenies.  Where a single item has lanes to spare, both multiplications run side by
 * side. */
#pragma once

#include "lanes.h"

/* Costs are in eighths of a multiplication on the lanes' table.  Those of whole strategies stop
 * at 2^32 - 1, which takes many degrees in the millions. */
typedef struct velu8_csidh_strategy {
    const velu8_csidh *set;
    const velu8_csidh_lanes *lanes;
    size_t count;
    const velu8_csidh_batch **batches; /* ascending: the last pushes no points */
    uint64_t *multiply, *push;         /* one point's, summed over the batches before each */
    uint32_t *cost;                    /* at i * count + j, for batches i to j, both included */
    uint16_t *second;                  /* likewise: where their second part starts */
} velu8_csidh_strategy;

/* Room for a round of so many batches. */
void velu8_csidh_strategy_lay_out(velu8_csidh_strategy *strategy, velu8_arena *arena,
                                  size_t batches);

static inline uint32_t velu8_csidh_points_for(size_t first, size_t last)
{
    return first == last ? 1 : 2;
}

/* Whether side by side is cheaper for batches `first` to `last`, split before `second`. */
bool velu8_csidh_side_by_side(const velu8_csidh_strategy *strategy, size_t first, size_t second,
                              size_t last);

/* For the round that takes batches `round`, `round + rounds` ... of a list. */
void velu8_csidh_strategy_make(velu8_csidh_strategy *strategy,
                               const velu8_csidh_batch *const *batches, size_t count, size_t round,
                               size_t rounds);

/* SIMBA: the number of rounds to divide the batches into.  Each round pays for fresh points, but
 * has a smaller strategy.  The strategy is only room to work in. */
size_t velu8_csidh_rounds(velu8_csidh_strategy *strategy, const velu8_csidh_batch *const *batches,
                          size_t count);
