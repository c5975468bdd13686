/* Tables of costs for drawings, docs and tests.  The library's own are in c/. */
#pragma once

#include "sched/schedule.h"

/* Phalakarn et al., Table 4 and f_mul: 4-isogenies for p751 on AVX-512IFMA.  All else is free. */
static const velu8_step_costs paper_step = {
    .multiply = 5200, .evaluate = {0, 4900, 5800, 9300, 9400, 13600, 14500, 16400, 16500}};
static const velu8_costs paper_costs = {&paper_step, 1, .multiply_setup = 800, .ways = 8};

/* Round figures for 3-isogenies for p751 in scalar code. */
static const velu8_step_costs scalar_step = {
    .multiply = 11000, .generate = 4500, .evaluate = {0, 5600}};
static const velu8_costs scalar_costs = {
    &scalar_step, 1, .ways = 1, .ladder = 17000, .barrier = 500, .transfer = 300};
