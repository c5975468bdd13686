/* The executor: one run of a schedule, on a group of items in a table's own form. */
#ifndef VELU8_CHAIN_H
#define VELU8_CHAIN_H

#include "../sched/team.h"
#include "plan.h"
#include "sizes.h"

typedef struct velu8_chain {
    const velu8_plan *plan;
    const velu8_route *route;
    char *memory; /* velu8_chain_memory() bytes */

    /* Where the plan has scalars: three points, and one scalar per item. */
    const void *basis;
    const uint8_t *scalars;
    bool own_basis; /* every item has the plan's fixed one */

    /* Set if the kernels are known to have the right order and not to hold (0, 0). */
    bool trusted;

    /* Masks that the run sets.  at_origin is secret: for the head, and for the first step. */
    unsigned wrong_order, at_origin[2];
} velu8_chain;

size_t velu8_chain_memory(const velu8_plan *plan, const velu8_route *route);

/* Before a run, slots 0 to plan->block - 1 hold the points and the next one the kernel, unless it
 * comes from the basis.  After it the first hold the images. */
void *velu8_chain_slot(const velu8_chain *chain, size_t slot);
void *velu8_chain_domain(const velu8_chain *chain);
const void *velu8_chain_codomain(const velu8_chain *chain);

/* Every thread of the team calls this, and sees all results on return.  The team has no more
 * threads than the route has workers. */
void velu8_chain_run(velu8_chain *chain, const velu8_team *team);

/* r = [d^times]p, where d is ell, or 4 for ell = 2.  times > 0. */
void velu8_multiply(const velu8_table *table, uint32_t ell, void *r, const void *p, uint32_t times,
                    const void *curve);

#endif
