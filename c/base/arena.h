/* Arrays, one after another, in a block of memory. */
#pragma once

#include "sizes.h"

/* The memory is aligned to 64.  An arena without memory only measures.  A function that gets an
 * arena by value may take from it, and all that it took is free again when it returns. */
typedef struct velu8_arena {
    char *memory;
    size_t size, used;
} velu8_arena;

/* The array is aligned as its size allows, up to 64.  So there is no gap after one of that size.
 * Sizes are public and planned ahead, so running out is a bug.  It ends the program, and not in
 * another thread's memory. */
static inline void *velu8_take(velu8_arena *arena, size_t count, size_t size)
{
    const size_t alignment = (size_t)1 << __builtin_ctzll(size | VELU8_ALIGNMENT);
    const size_t start = (arena->used + alignment - 1) & ~(alignment - 1);
    arena->used = start + count * size;
    if (arena->memory && arena->used > arena->size)
        __builtin_trap();
    return arena->memory ? arena->memory + start : NULL;
}

/* An arena of whole cache lines, which a thread can have to itself. */
static inline velu8_arena velu8_take_arena(velu8_arena *arena, size_t bytes)
{
    const size_t lines = velu8_shares(bytes, VELU8_ALIGNMENT);
    return (velu8_arena){velu8_take(arena, lines, VELU8_ALIGNMENT), .size = velu8_round_up(bytes)};
}
