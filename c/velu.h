/* Isogenies of prime degree ell > 3.  The kernel's multiples are never stored: one pass finds them
 * in turn, and feeds each to the codomain and to every point that goes along. */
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

#define VELU8_VELU_MAP 4     /* elements: the pairs of the kernel point and of its double */
#define VELU8_VELU_POINTS 32 /* the most in one pass */

typedef struct velu8_velu {
    const velu8_table *table, *widest;
    uint32_t ell;
    char *map, *scratch;
    void *codomain; /* NULL if the map was generated before */
    const void *domain;
    size_t count, room;
    const velu8_table *tables[VELU8_VELU_POINTS];
} velu8_velu;

/* The bytes of scratch for one worker of the route's schedule. */
size_t velu8_velu_scratch(const velu8_route *route);

void velu8_velu_begin(velu8_velu *pass, const velu8_route *route, uint32_t ell, void *map,
                      void *scratch);

/* Writes the map, and has the pass write the codomain. */
void velu8_velu_generate(velu8_velu *pass, void *codomain, const void *kernel, const void *domain);

/* The place for one more point, on one of the route's evaluators.  NULL if the pass is full. */
void *velu8_velu_add(velu8_velu *pass, const velu8_table *there);

/* Replaces each point by its image. */
void velu8_velu_run(const velu8_velu *pass);
void *velu8_velu_point(const velu8_velu *pass, size_t k);

#endif
