#include "fake_pool.h"

#include <ucontext.h>

#include "unit.h"

#define STACK_BYTES ((size_t)256 * 1024)
#define PAINT 0x5c

typedef struct {
    ucontext_t context;
    velu8_team team;
    bool done;
    _Alignas(64) uint8_t stack[STACK_BYTES];
} member;

static member members[FAKE_THREADS], measured, *running;
static ucontext_t scheduler;
static velu8_task *current_task;
static void *current_context;

static void prepare(member *m, void (*function)(void), ucontext_t *afterwards)
{
    assert_int_equal(getcontext(&m->context), 0);
    m->context.uc_stack = (stack_t){.ss_sp = m->stack, .ss_size = sizeof m->stack};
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

size_t stack_used(void (*function)(void))
{
    ucontext_t caller;
    memset(measured.stack, PAINT, STACK_BYTES);
    prepare(&measured, function, &caller);
    assert_int_equal(swapcontext(&caller, &measured.context), 0);
    static uint8_t painted[64];
    memset(painted, PAINT, sizeof painted);
    size_t clean = 0;
    while (memcmp(measured.stack + clean, painted, sizeof painted) == 0)
        clean += sizeof painted;
    return STACK_BYTES - clean;
}
