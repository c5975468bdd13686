/* What each kernel must compute.  A check makes one trial, on the table in use. */
#ifndef VELU8_TESTS_CHECKS_H
#define VELU8_TESTS_CHECKS_H

#include "trial.h"

/* A line of kernels.def without its check does not link. */
#define ROW(name, result, parameters) void check_##name(void);
#include "../../../asm/kernels.def"
#undef ROW

/* Crafts (top : bottom), other than (0 : 0), and returns it. */
ratio draw_ratio(void *pair, unsigned item, unsigned turn);
/* The same, with neither of the two zero; returns their quotient. */
number draw_unit(void *pair, unsigned item, unsigned turn);
/* Crafts a curve that is not singular, and returns its A. */
number draw_curve(void *pair, unsigned item);
/* Writes a given ratio, at a scale that makes one of the two a crafted element. */
void put_ratio(void *pair, unsigned item, ratio r);

/* From x to (x + 1 : x - 1), and back. */
ratio as_pair(ratio x);

/* A copy of a table with a broken kernel, or NULL if no fault has that name. */
const velu8_table *plant_fault(const velu8_table *sound, const char *fault);

#endif
