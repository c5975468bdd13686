/* The first step of a chain, on the home table. */
#pragma once

#include "run.h"

#define VELU8_GLUING_ELEMENTS 26 /* of scratch, for velu8_glue */

/* Checks four halves of order 8 above the kernel, and finds the run's structures and maps.  The
 * codomain is in the usual coordinates. */
void velu8_glue(velu8_theta_run *run, velu8_arena scratch, theta_surface *codomain,
                const ec_lifted *halves);

/* The images of two points.  They must not overlap the halves. */
void velu8_glue_points(const velu8_theta_run *run, theta_point *images, const ec_lifted *halves);
