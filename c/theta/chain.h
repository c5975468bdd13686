/* A chain of (2,2)-isogenies from a product of two curves, on the common executor.
 *
 * A point slot has two points: the kernel's generators, or two pushed ones.  On the product they
 * are four halves, and later two theta points. */
#pragma once

#include "run.h"

typedef struct velu8_theta_shape {
    uint32_t n;     /* steps */
    uint32_t slots; /* of pushed points */

    /* The generators have order 2^(n + 2), and each y is off by an unknown factor.  The checks are
     * then SQIsign's, whose faults mean no more than failure. */
    bool torsion_above;
} velu8_theta_shape;

/* VELU8_NARROW1 stands for `across`, and the other narrow layouts have no way.  False if memory
 * runs out.  Free `chain` in either case. */
bool velu8_theta_chain_make(velu8_theta_chain *way, const velu8_field *field, velu8_layout layout,
                            velu8_theta_shape shape);

void velu8_theta_lay_out(velu8_theta_run *run, const velu8_theta_chain *way, velu8_arena *arena);

/* Fills a slot.  The kernel's comes after those of the pushed points. */
void velu8_theta_put(const velu8_theta_run *run, size_t slot, const ec_lifted *halves);

/* Finds the last null point.  It and the images are in dual coordinates. */
void velu8_theta_walk(velu8_theta_run *run, theta_point *null);
void velu8_theta_get(const velu8_theta_run *run, size_t slot, theta_point *images);
