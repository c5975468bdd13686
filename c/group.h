/* One group of items, from their bytes through a chain and back to bytes. */
#ifndef VELU8_GROUP_H
#define VELU8_GROUP_H

#include "chain.h"

/* An array has an entry for each item of the route's table; an unused one is NULL throughout. */
typedef struct velu8_group {
    const uint8_t *curves[VELU8_LANES];  /* NULL where the basis gives the curve */
    const uint8_t *kernels[VELU8_LANES]; /* one x; with scalars, those of P, Q and P - Q */
    const uint8_t *scalars[VELU8_LANES];
    const uint8_t *xs[VELU8_LANES];
    uint8_t *codomains[VELU8_LANES]; /* each output may be NULL */
    uint8_t *invariants[VELU8_LANES];
    uint8_t *images[VELU8_LANES];
    velu8_status statuses[VELU8_LANES];
    bool trusted, own_basis; /* as in velu8_chain */
} velu8_group;

size_t velu8_group_memory(const velu8_plan *plan, const velu8_route *route);

/* Every thread of the team calls this with the same plan, route and memory.  Only the first one's
 * group is read, and only it gets statuses. */
void velu8_group_run(velu8_group *group, const velu8_plan *plan, const velu8_route *route,
                     char *memory, const velu8_team *team);

#endif
