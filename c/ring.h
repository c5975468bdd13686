/* Arrays of a table's elements, scratch memory, and the lanes that a computation leaves spare. */
#ifndef VELU8_RING_H
#define VELU8_RING_H

#include "encode.h"

#include <string.h>

/* It passes by value, so what a function takes of the scratch is free again on return.
 *
 * A span below 8 is for the wide table.  It says that every operand repeats after that many lanes,
 * as every result then does, so two independent computations fit side by side in twice the span. */
typedef struct velu8_ring {
    const velu8_table *table;
    char *scratch;
    unsigned span;
} velu8_ring;

/* With no lanes to spare, on a scalar or the wide table. */
static inline velu8_ring velu8_ring_of(const velu8_table *table, void *scratch)
{
    return (velu8_ring){table, scratch, VELU8_LANES};
}

static inline velu8_ring velu8_ring_spanning(velu8_ring ring, unsigned span)
{
    ring.span = span;
    return ring;
}

static inline char *velu8_ring_take(velu8_ring *ring, size_t elements)
{
    char *taken = ring->scratch;
    ring->scratch = velu8_element(ring->table, taken, elements);
    return taken;
}

static inline void velu8_copy(const velu8_table *table, void *r, const void *a, size_t elements)
{
    memcpy(r, a, elements * table->size);
}

static inline void velu8_clear(const velu8_table *table, void *r, size_t elements)
{
    memset(r, 0, elements * table->size);
}

/* Lane indices for the shuffle kernel, a byte each. */
#define VELU8_OWN_LANES UINT64_C(0x0706050403020100)
#define VELU8_EACH_LANE(byte) ((byte)*UINT64_C(0x0101010101010101))

/* r repeats lanes `first` to first + span - 1 of a.  The span divides `first`.  r may be a. */
static inline void velu8_repeat_lanes(const velu8_table *wide, void *r, const void *a,
                                      unsigned first, unsigned span, size_t elements)
{
    const uint64_t from = (VELU8_OWN_LANES & VELU8_EACH_LANE(span - 1)) + VELU8_EACH_LANE(first);
    wide->shuffle(r, a, from, 0xff, elements * wide->degree);
}

/* `both`, which may be either array, holds the two side by side. */
static inline void velu8_ring_join(const velu8_ring *ring, void *both, const void *lower,
                                   const void *upper, size_t elements)
{
    const velu8_table *table = ring->table;
    const unsigned upper_lanes = 0xffU / ((1U << ring->span) + 1) << ring->span;
    for (size_t k = 0; k < elements; k++)
        table->select(velu8_element(table, both, k), velu8_element(table, upper, k),
                      velu8_element(table, lower, k), upper_lanes);
}

/* The reverse, in place: `both` is left with the lower array. */
static inline void velu8_ring_split(const velu8_ring *ring, void *both, void *upper,
                                    size_t elements)
{
    const velu8_table *table = ring->table;
    const uint64_t bit = VELU8_EACH_LANE(ring->span);
    table->shuffle(upper, both, VELU8_OWN_LANES | bit, 0xff, elements * table->degree);
    table->shuffle(both, both, VELU8_OWN_LANES & ~bit, 0xff, elements * table->degree);
}

#endif
