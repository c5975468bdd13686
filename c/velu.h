/* Isogenies of prime degree ell > 3.  The kernel's multiples are never stored: one pass finds them
 * in turn, and feeds each to the codomain and to every point that goes along.  On a route with a
 * grid, a pass is a run of square-root Velu. */
#ifndef VELU8_VELU_H
#define VELU8_VELU_H

#include "plan.h"

/* Degrees 2 and 3 have kernels of their own. */
static inline bool velu8_streams(uint32_t ell)
{
    return ell > 3;
}

/* One scalar for each item, as the ladder and the codomain take them. */
typedef struct velu8_degrees {
    uint8_t bytes[VELU8_LANES * sizeof(uint32_t)];
    size_t bits;
} velu8_degrees;

velu8_degrees velu8_equal_degrees(uint32_t ell);

/* In elements: the pair of the kernel point, then that of its double or, on a grid, its curve. */
#define VELU8_VELU_MAP 4
#define VELU8_VELU_POINTS 32 /* the most in one pass */

typedef struct velu8_velu {
    const velu8_plan *plan;
    const velu8_route *route;
    const velu8_table *table, *widest;
    char *map, *scratch;
    void *codomain; /* NULL if the map was generated before */
    const void *kernel, *domain;
    size_t count, room;
    const velu8_table *tables[VELU8_VELU_POINTS];
    velu8_phase_hook *hook; /* or NULL */
} velu8_velu;

/* The bytes of scratch for one worker of the route's schedule. */
size_t velu8_velu_scratch(const velu8_plan *plan, const velu8_route *route);

void velu8_velu_begin(velu8_velu *pass, const velu8_plan *plan, const velu8_route *route, void *map,
                      void *scratch);

/* Has the pass write the map and the codomain. */
void velu8_velu_generate(velu8_velu *pass, void *codomain, const void *kernel, const void *domain);

/* The place for one more point, on one of the route's evaluators.  NULL if the pass is full. */
void *velu8_velu_add(velu8_velu *pass, const velu8_table *there);

/* Replaces each point by its image.  A team of several is for a grid: each thread brings an equal
 * pass, and only the first touches points and curves. */
void velu8_velu_run(const velu8_velu *pass, const velu8_team *team);
void *velu8_velu_point(const velu8_velu *pass, size_t k);

#endif
