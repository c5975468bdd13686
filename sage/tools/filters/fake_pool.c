#include "fake_pool.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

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
static const fake_pool *current_pool;
static velu8_task *current_task;
static void *current_context;

static void insist(bool condition, const char *otherwise)
{
    if (!condition) {
        fprintf(stderr, "fake_pool: %s\n", otherwise);
        abort();
    }
}

/* It lies above an unmapped page, and lasts. */
static uint8_t *stack_of(member *m)
{
    if (!m->stack) {
        uint8_t *start = mmap(NULL, PAGE + STACK_BYTES, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        insist(start != MAP_FAILED && mprotect(start, PAGE, PROT_NONE) == 0,
               "no memory for a stack");
        m->stack = start + PAGE;
    }
    return m->stack;
}

static void prepare(member *m, void (*function)(void), ucontext_t *afterwards)
{
    insist(getcontext(&m->context) == 0, "getcontext failed");
    m->context.uc_stack = (stack_t){.ss_sp = stack_of(m), .ss_size = STACK_BYTES};
    m->context.uc_link = afterwards;
    makecontext(&m->context, function, 0);
}

/* Runs every member but the first up to its next barrier, or to its end. */
static void run_the_others(unsigned size)
{
    for (unsigned k = 1; k < size; k++) {
        running = &members[current_pool->backwards ? size - k : k];
        insist(swapcontext(&scheduler, &running->context) == 0, "swapcontext failed");
    }
}

/* The first member has reached a barrier or its end, and the others must reach the same. */
static void meet_the_others(unsigned size, bool done)
{
    if (!current_pool->backwards)
        run_the_others(size);
    for (unsigned k = 1; k < size; k++)
        insist(members[k].done == done, "some threads wait at a barrier for ever");
    if (current_pool->backwards && !done)
        run_the_others(size);
}

static void barrier(const velu8_team *team)
{
    if (team->index == 0)
        meet_the_others(team->size, false);
    else
        swapcontext(&members[team->index].context, &scheduler);
}

static void work(void)
{
    current_task(current_context, &running->team);
    running->done = true;
}

/* As in a real pool, the first member is the caller, on the caller's stack. */
static void run(struct velu8_pool *pool, unsigned wanted, velu8_task *task, void *context)
{
    fake_pool *fake = (fake_pool *)pool;
    insist(wanted >= 1, "a team of none is wanted");
    unsigned size = wanted < fake->granted ? wanted : fake->granted;
    if (size > fake->largest)
        fake->largest = size;
    current_pool = fake;
    current_task = task;
    current_context = context;
    for (unsigned k = 0; k < size; k++) {
        members[k].team = (velu8_team){.index = k, .size = size, .barrier = barrier};
        members[k].done = false;
        if (k > 0)
            prepare(&members[k], work, &scheduler);
    }
    if (fake->backwards)
        run_the_others(size);
    task(context, &members[0].team);
    meet_the_others(size, true);
    current_pool = NULL;
}

fake_pool make_fake_pool(unsigned threads)
{
    insist(threads >= 1 && threads <= FAKE_THREADS, "a pool has 1 to 16 threads");
    return (fake_pool){.pool = {.threads = threads, .run = run}, .granted = threads};
}

size_t stack_used(void (*function)(void))
{
    static size_t dirty = STACK_BYTES;
    static uint8_t painted[PAGE];
    uint8_t *const end = stack_of(&measured) + STACK_BYTES;
    memset(painted, PAINT, sizeof painted);
    memset(end - dirty, PAINT, dirty);

    ucontext_t caller;
    prepare(&measured, function, &caller);
    insist(swapcontext(&caller, &measured.context) == 0, "swapcontext failed");

    /* Frames touch each of their pages, but need not write to it. */
    const size_t gap = STACK_BYTES / 8;
    size_t depth = 0;
    for (size_t at = PAGE; at <= STACK_BYTES && at <= depth + gap; at += PAGE)
        if (memcmp(end - at, painted, PAGE) != 0)
            depth = at;
    while (memcmp(end - depth, painted, 64) == 0)
        depth -= 64;
    return dirty = depth;
}
