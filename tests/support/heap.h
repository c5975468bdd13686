/* A meter on the heap, which can also refuse an allocation.  A program that uses it is linked with
 * WRAP_HEAP of tests.mk. */
#pragma once

#include <stddef.h>

typedef struct {
    long live, peak; /* bytes */
    size_t calls, failing_call;
} heap_meter;

/* Volatile, since compilers take it that malloc changes no variable. */
extern volatile heap_meter heap;

/* Counts from now; allocation number `failing_call`, from 1, will fail. */
void watch_heap(size_t failing_call);
