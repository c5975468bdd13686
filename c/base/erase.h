/* Erasing what a computation leaves on the stack and in registers. */
#pragma once

#include <stddef.h>

/* Zeroes that many bytes of this thread's stack below the caller's frame, and every register that a
 * call may change. */
void velu8_erase(size_t stack_bytes);

/* The caller's own frame stays.  So secrets belong in functions that have returned, and that are in
 * another file or marked with this. */
#define VELU8_OWN_FRAME __attribute__((noinline))
