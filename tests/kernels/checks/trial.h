/* One call of one kernel, with the checks that hold for every kernel.
 *
 * A check calls begin(), fills the inputs, calls run(), and states what it expects.  Operands are
 * numbered as in the kernel's prototype, counting buffers only. */
#ifndef VELU8_TESTS_TRIAL_H
#define VELU8_TESTS_TRIAL_H

#include "../../../bench/model/kernels.h"
#include "../../support/affine.h"
#include "../../support/limbs.h"

/* For messages, and to step through the patterns: the table's name, and the calls so far. */
extern const char *table_name;
extern unsigned trial_number;

/* The arguments other than buffers. */
extern kernel_arguments arguments;

void begin(const char *kernel);

/* An operand as it is before the call, and after it. */
void *in(unsigned operand);
const void *out(unsigned operand);

/* One of two elements that are no operand. */
#define ELEMENT_CAPACITY ((size_t)32768)
void *scratch_element(unsigned k);

/* Crafts one item of an element.  Over the even calls, turns 0 and 1 meet in every pair of
 * patterns, and a later turn takes any.  Odd calls mix patterns with random values. */
void draw(void *element, unsigned item, unsigned weight, unsigned turn);

/* Calls the kernel and returns its mask.  It must write only its results, in their proper
 * representation, must keep the caller's registers and MXCSR, and must give the same under every
 * aliasing that its shapes permit.  Inputs with equal bytes are tried as one buffer too. */
unsigned run(void);

void expect(bool holds, unsigned item, const char *otherwise);
void expect_number(unsigned operand, unsigned item, number expected);
void expect_ratio(unsigned operand, unsigned item, ratio expected);
void expect_bit(unsigned mask, unsigned item, bool expected);

ratio get_ratio(const void *pair, unsigned item);

#endif
