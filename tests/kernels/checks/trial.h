/* One call of one kernel, with the checks that hold for every kernel.
 *
 * A check fills the inputs, calls run(), and states what it expects.  Operands are numbered as in
 * the kernel's row of kernels.def, counting buffers only, and have the shapes that it gives. */
#pragma once

#include "bench/model/kernels.h"
#include "tests/support/affine.h"
#include "tests/support/limbs.h"
#include "tests/support/random.h"
#include "tests/support/unit.h"

/* For messages, and to step through the patterns: the table's name, and the calls so far. */
extern const char *table_name;
extern unsigned trial_number;

/* The arguments other than buffers. */
extern kernel_arguments arguments;

/* Starts a trial.  That of a check's own kernel has begun when the check is called. */
void begin(const kernel_row *kernel);

/* The length of an array, or 1. */
size_t length_of(unsigned operand);
size_t size_of(unsigned operand); /* in bytes */

/* An operand as it is before the call, and after it. */
void *in(unsigned operand);
const void *out(unsigned operand);

/* Element k of an operand, before the call. */
number input(unsigned operand, unsigned k, unsigned item);

/* Crafts one item of an element.  Over the even calls, turns 0 and 1 meet in every pair of
 * patterns, and a later turn takes any.  Odd calls mix patterns with random values. */
#define ANY_TURN 2
void draw(void *element, unsigned item, unsigned magnitude, unsigned turn);

/* Crafts every input that consists of elements or sums, at magnitude 1. */
void draw_inputs(void);

/* Calls the kernel and returns its mask.  It must write only its results, in their proper
 * representation, must keep the caller's registers and MXCSR, and must give the same under every
 * aliasing that its shapes permit.  Inputs with equal bytes are tried as one buffer too. */
unsigned run(void);

void expect(bool holds, unsigned item, const char *otherwise);
void expect_number(unsigned operand, unsigned item, number expected);
void expect_numbers(unsigned operand, unsigned item, const number *expected); /* all of them */
void expect_ratio(unsigned operand, unsigned item, ratio expected);
void expect_bit(unsigned mask, unsigned item, bool expected);

ratio get_ratio(const void *pair, unsigned item);
