#include "heap.h"

#include <malloc.h>
#include <stdbool.h>

#include "wrap.h"

volatile heap_meter heap;

void watch_heap(size_t failing_call)
{
    heap.live = 0;
    heap.peak = 0;
    heap.calls = 0;
    heap.failing_call = failing_call;
}

static bool fails_now(void)
{
    return ++heap.calls == heap.failing_call;
}

static void *counted(void *block)
{
    heap.live += (long)malloc_usable_size(block);
    if (heap.live > heap.peak)
        heap.peak = heap.live;
    return block;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes these names. */
WRAP(void *, malloc, (size_t size))
{
    return fails_now() ? NULL : counted(__real_malloc(size));
}

WRAP(void *, calloc, (size_t count, size_t size))
{
    return fails_now() ? NULL : counted(__real_calloc(count, size));
}

WRAP(void *, aligned_alloc, (size_t alignment, size_t size))
{
    return fails_now() ? NULL : counted(__real_aligned_alloc(alignment, size));
}

WRAP(void *, realloc, (void *block, size_t size))
{
    if (fails_now())
        return NULL;
    heap.live -= (long)malloc_usable_size(block);
    return counted(__real_realloc(block, size));
}

WRAP(void, free, (void *block))
{
    heap.live -= (long)malloc_usable_size(block);
    __real_free(block);
}
/* NOLINTEND(bugprone-reserved-identifier) */
