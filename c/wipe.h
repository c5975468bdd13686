/* Wiping what a computation leaves on the stack and in registers. */
#ifndef VELU8_WIPE_H
#define VELU8_WIPE_H

#include <velu8/field.h>

/* velu8_wipe zeroes this thread's stack below the caller's frame, as deep as any work on the field
 * goes, and every register that a call may change.  The caller's own frame stays: secrets belong in
 * functions that have returned, and that are in another file or marked with this. */
#define VELU8_OWN_FRAME __attribute__((noinline))

#endif
