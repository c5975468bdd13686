/* The state of a theta chain, which its steps and its gluing share. */
#pragma once

#include "c/isogeny/chain.h"
#include "kernels.h"

enum { VELU8_THETA_HALVES = 4 }; /* the first point on each curve, then the second */

/* Of a kernel.  An item has only the first that the chain meets. */
typedef enum {
    VELU8_THETA_ORDER,
    VELU8_THETA_NOT_ISOTROPIC,
    VELU8_THETA_NO_GLUING,
    VELU8_THETA_PRODUCT_MIDWAY,
    VELU8_THETA_NO_SPLITTING,
    VELU8_THETA_FAULTS
} velu8_theta_fault;

/* One way to run a chain.  With `across`, one item fills the lanes of the wide table, and whatever
 * happens only once runs on the scalar one. */
typedef struct velu8_theta_chain {
    velu8_chain chain;
    const velu8_table *home; /* of the items; NULL if there is no such way */
    bool across, torsion_above;
} velu8_theta_chain;

/* A chain under way.  Its elements are on the home table. */
typedef struct velu8_theta_run {
    velu8_chain_state state;
    const velu8_theta_chain *way;
    velu8_mask faults[VELU8_THETA_FAULTS];
    fe *coefficients; /* A1 and A2, which the caller writes */
    theta_forms *structures;
    theta_point *gluing_maps;
    velu8_arena scratch;
} velu8_theta_run;

static inline velu8_mask velu8_theta_failed(const velu8_theta_run *run)
{
    velu8_mask failed = 0;
    for (size_t k = 0; k < VELU8_THETA_FAULTS; k++)
        failed |= run->faults[k];
    return failed;
}

static inline void velu8_theta_fail(velu8_theta_run *run, velu8_theta_fault fault, velu8_mask mask)
{
    run->faults[fault] |= mask & ~velu8_theta_failed(run) & velu8_all_items(run->way->home);
}
