/* Tables of costs for drawings, docs and tests.  The library's own are in c/. */
#ifndef VELU8_MODELS_H
#define VELU8_MODELS_H

#include "../../sched/schedule.h"

/* Phalakarn et al., Table 4 and f_mul: 4-isogenies for p751 on AVX-512IFMA.  All else is free. */
static const velu8_costs paper_costs = {
    .multiply = 5200,
    .multiply_setup = 800,
    .ways = 8,
    .evaluate = {0, 4900, 5800, 9300, 9400, 13600, 14500, 16400, 16500}};

/* Round figures for 3-isogenies for p751 in scalar code. */
static const velu8_costs scalar_costs = {.multiply = 11000,
                                         .generate = 4500,
                                         .ways = 1,
                                         .evaluate = {0, 5600},
                                         .ladder = 17000,
                                         .barrier = 500,
                                         .transfer = 300};

#endif
