#include "fake_pool.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <cmocka.h>

#define STACK_BYTES ((size_t)4 << 20)
#define PAGE 4096
#define PAINT 0x5c

typedef struct {
    ucontext_t context;
    velu8_team team;
    bool done;
    uint8_t *stack;
} member;

static member members[FAKE_THREADS], measured, *running;
static ucontext_t scheduler;
static velu8_task *current_task;
static void *current_context;

/* It lies above an unmapped page, and lasts. */
static uint8_t *stack_of(member *m)
{
    if (!m->stack) {
        uint8_t *start = mmap(NULL, PAGE + STACK_BYTES, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        assert_true(start != MAP_FAILED);
        assert_int_equal(mprotect(start, PAGE, PROT_NONE), 0);
        m->stack = start + PAGE;
    }
    return m->stack;
}

static void prepare(member *m, void (*function)(void), ucontext_t *afterwards)
{
    assert_int_equal(getcontext(&m->context), 0);
    m->context.uc_stack = (stack_t){.ss_sp = stack_of(m), .ss_size = STACK_BYTES};
    m->context.uc_link = afterwards;
    makecontext(&m->context, function, 0);
}

static void barrier(const velu8_team *team)
{
    swapcontext(&members[team->index].context, &scheduler);
}

static void work(void)
{
    current_task(current_context, &running->team);
    running->done = true;
}

static void run(struct velu8_pool *pool, unsigned wanted, velu8_task *task, void *context)
{
    fake_pool *fake = (fake_pool *)pool;
    assert_true(wanted >= 1);
    unsigned size = wanted < fake->granted ? wanted : fake->granted;
    if (size > fake->largest)
        fake->largest = size;
    current_task = task;
    current_context = context;
    for (unsigned k = 0; k < size; k++) {
        members[k].team = (velu8_team){.index = k, .size = size, .barrier = barrier};
        members[k].done = false;
        prepare(&members[k], work, &scheduler);
    }
    for (unsigned done = 0; done < size;) {
        for (unsigned k = 0; k < size; k++) {
            running = &members[fake->backwards ? size - 1 - k : k];
            assert_int_equal(swapcontext(&scheduler, &running->context), 0);
            done += running->done;
        }
        if (done != 0 && done != size)
            fail_msg("%u of %u threads wait at a barrier for ever", size - done, size);
    }
}

fake_pool make_fake_pool(unsigned threads)
{
    assert_in_range(threads, 1, FAKE_THREADS);
    return (fake_pool){.pool = {.threads = threads, .run = run}, .granted = threads};
}

const uint8_t *stack_left(void (*function)(void), size_t *bytes)
{
    static size_t dirty = STACK_BYTES;
    static uint8_t painted[PAGE];
    uint8_t *const end = stack_of(&measured) + STACK_BYTES;
    memset(painted, PAINT, sizeof painted);
    memset(end - dirty, PAINT, dirty);

    ucontext_t caller;
    prepare(&measured, function, &caller);
    assert_int_equal(swapcontext(&caller, &measured.context), 0);

    /* Frames touch each of their pages, but need not write to it. */
    const size_t gap = STACK_BYTES / 8;
    size_t depth = 0;
    for (size_t at = PAGE; at <= STACK_BYTES && at <= depth + gap; at += PAGE)
        if (memcmp(end - at, painted, PAGE) != 0)
            depth = at;
    while (memcmp(end - depth, painted, 64) == 0)
        depth -= 64;
    *bytes = dirty = depth;
    return end - depth;
}

size_t stack_used(void (*function)(void))
{
    size_t bytes;
    stack_left(function, &bytes);
    return bytes;
}
