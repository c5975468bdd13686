/* A pool whose threads are coroutines.  Its teams may be larger than the CPU, it runs where threads
 * cannot, and a race between two barriers shows on every run, in one order or the other. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "sched/team.h"

#define FAKE_THREADS 16

typedef struct {
    struct velu8_pool pool;
    unsigned granted; /* the largest team that it gives */
    bool backwards;   /* the order in which members reach each barrier */
    unsigned largest; /* the largest team so far */
} fake_pool;

fake_pool make_fake_pool(unsigned threads);

/* The bytes of stack that a function takes, with those of a few small frames around it. */
size_t stack_used(void (*function)(void));
