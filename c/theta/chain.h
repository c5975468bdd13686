/* A chain of (2,2)-isogenies from a product of two curves, on the common executor.
 *
 * A point slot has two points: the kernel's generators, or two pushed ones.  On the product they
 * are four halves, and later two theta points. */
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

typedef struct velu8_theta_shape {
    uint32_t n;     /* steps */
    uint32_t slots; /* of pushed points */

    /* The generators have order 2^(n + 2), and each y is off by an unknown factor.  The checks are
     * then SQIsign's, whose faults mean no more than failure. */
    bool torsion_above;
} velu8_theta_shape;

/* One way to run it.  With `across`, one item fills the lanes of the wide table, and whatever
 * happens only once runs on the scalar one. */
typedef struct velu8_theta_chain {
    velu8_chain chain;
    const velu8_table *home; /* of the items; NULL if there is no such way */
    bool across, torsion_above;
} velu8_theta_chain;

/* VELU8_NARROW1 stands for `across`, and the other narrow layouts have no way.  False if memory
 * runs out.  Free `chain` in either case. */
bool velu8_theta_chain_make(velu8_theta_chain *way, const velu8_field *field, velu8_layout layout,
                            velu8_theta_shape shape);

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

void velu8_theta_lay_out(velu8_theta_run *run, const velu8_theta_chain *way, velu8_arena *arena);

/* Fills a slot.  The kernel's comes after those of the pushed points. */
void velu8_theta_put(const velu8_theta_run *run, size_t slot, const ec_lifted *halves);

/* Finds the last null point.  It and the images are in dual coordinates. */
void velu8_theta_walk(velu8_theta_run *run, theta_point *null);
void velu8_theta_get(const velu8_theta_run *run, size_t slot, theta_point *images);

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
