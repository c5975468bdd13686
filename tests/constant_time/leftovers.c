/* Each operation runs twice, on different inputs, from the same registers, stack and heap. Whatever
 * differs afterwards, on any thread of its pool, is a leftover.  Its stack is measured too.
 *
 * --plant leaves out the velu8_wipe that follows a short call, and frees a copy of an input. */
#include <sys/mman.h>

#include "c/base/cpu.h"
#include "operations.h"
#include "sage/tools/filters/fake_pool.h"

#define REGISTER_BYTES 4096
#define XSAVE_HEADER (128 + 512)           /* which registers were in use, not what they held */
#define PAINT UINT64_C(0x00005c5c5c5c5c5c) /* a subnormal, for test_subnormals.py */
#define BEYOND 16384                       /* bytes that are watched below velu8_stack_bytes */
#define ARENA_BYTES ((size_t)64 << 20)

void observe(void (*function)(void), uint8_t *seen, size_t depth, size_t has_xsave);

/* ---- A heap that starts afresh for each call, and keeps what is freed */

static struct {
    uint8_t *start;
    size_t used;
    bool open;
} arena;

static void *take(size_t size)
{
    uint64_t *block = (uint64_t *)(arena.start + arena.used);
    size = (size + VELU8_ALIGNMENT - 1) / VELU8_ALIGNMENT * VELU8_ALIGNMENT;
    arena.used += size;
    assert_in_range(arena.used, 0, ARENA_BYTES);
    for (size_t k = 0; k < size / sizeof *block; k++)
        block[k] = PAINT;
    return block;
}

/* NOLINTBEGIN(bugprone-reserved-identifier) */
WRAP(void *, malloc, (size_t size))
{
    return arena.open ? take(size) : __real_malloc(size);
}

WRAP(void *, calloc, (size_t count, size_t size))
{
    return arena.open ? memset(take(count * size), 0, count * size) : __real_calloc(count, size);
}

WRAP(void *, aligned_alloc, (size_t alignment, size_t size))
{
    return arena.open ? take(size) : __real_aligned_alloc(alignment, size);
}

WRAP(void, free, (void *block))
{
    if (!arena.open)
        __real_free(block);
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* ---- Watching the caller and each worker */

static struct {
    operation op; /* a copy, so that its address is the same in both runs */
    void *at[MOST_SLOTS];
    velu8_pool spy, *pool;
    fake_pool fake;
    velu8_task *task;
    void *context;
    const velu8_team *team;
    velu8_status status;
    size_t depth;
    uint8_t *seen; /* the caller's record, then each worker's last */
} now;

static void watch(void (*function)(void), size_t thread)
{
    uint8_t *seen = now.seen + thread * (REGISTER_BYTES + now.depth);
    observe(function, seen, now.depth, velu8_cpu_has(VELU8_CPU_AVX) != 0);
    memset(seen + XSAVE_HEADER, 0, 64);
}

static void run_task(void)
{
    now.task(now.context, now.team);
}

static void watch_task(void *context, const velu8_team *team)
{
    (void)context;
    now.team = team;
    if (team->index == 0) /* the caller, which is being watched */
        run_task();
    else
        watch(run_task, team->index);
}

static void watch_pool(velu8_pool *pool, unsigned wanted, velu8_task *task, void *context)
{
    (void)pool;
    now.task = task;
    now.context = context;
    now.fake.pool.run(&now.fake.pool, wanted, watch_task, NULL);
}

static void run_call(void)
{
    const operation *op = &now.op;
    now.status = op->function(op->handle, op->count, now.at, now.pool);
    if (!(op->traits & WIPES) && !planted)
        velu8_wipe(field);
}

/* Returns what all threads left, followed by the heap. */
static uint8_t *leftovers_of(const operation *op, uint64_t seed, size_t *size)
{
    const size_t records = threads * (REGISTER_BYTES + now.depth);
    now.op = *op;
    fill_slots(op, now.at, 0);
    memset(now.seen, 0, records);
    random_seed(seed);

    arena.used = 0;
    arena.open = true;
    watch(run_call, 0);
    if (planted)
        memcpy(take(op->slots[1].size), now.at[1], op->slots[1].size);
    arena.open = false;
    assert_int_equal(now.status, op->expected);
    if (memcmp(now.seen, &now.status, sizeof now.status) == 0) /* in eax, and public */
        memset(now.seen, 0, sizeof now.status);

    *size = records + arena.used;
    uint8_t *all = memcpy(buffer(*size), now.seen, records);
    memcpy(all + records, arena.start, arena.used);
    return all;
}

static bool differ(const uint8_t *a, const uint8_t *b, size_t size, const char *what, size_t thread)
{
    if (memcmp(a, b, size) == 0)
        return false;
    size_t count = 0, last = 0;
    for (size_t k = 0; k < size; k++)
        if (a[k] != b[k])
            count++, last = k;
    fprintf(stderr, "%zu bytes are left in %s, up to byte %zu of %zu, by %s\n", count, what, last,
            size, thread ? "a worker" : "the caller");
    return true;
}

static bool is_painted(const uint8_t *bytes, size_t size)
{
    const uint64_t paint = PAINT;
    return memcmp(bytes, &paint, sizeof paint) == 0 &&
           memcmp(bytes, bytes + sizeof paint, size - sizeof paint) == 0;
}

static void check(const operation *const *variants)
{
    const size_t limit = velu8_stack_bytes(field);
    now.depth = (limit + BEYOND) / VELU8_ALIGNMENT * VELU8_ALIGNMENT;
    const size_t record = REGISTER_BYTES + now.depth;
    now.seen = buffer(threads * record);
    now.fake = make_fake_pool(threads);
    now.spy = (velu8_pool){.threads = threads, .run = watch_pool};
    now.pool = threads > 1 ? &now.spy : NULL;
    allocate_slots(variants[0], now.at);

    /* The first call binds symbols and fills caches. */
    fill_slots(variants[0], now.at, 0);
    variants[0]->function(variants[0]->handle, variants[0]->count, now.at,
                          now.pool ? &now.fake.pool : NULL);
    velu8_wipe(field);

    size_t size, same_size;
    const uint8_t *a = leftovers_of(variants[0], 1, &size);
    const uint8_t *b = leftovers_of(variants[1], 2, &same_size);
    assert_int_equal(size, same_size);
    unsigned leftovers = 0;
    for (size_t thread = 0; thread < threads; thread++, a += record, b += record) {
        leftovers += differ(a, b, REGISTER_BYTES, "the registers", thread);
        leftovers += differ(a + REGISTER_BYTES, b + REGISTER_BYTES, now.depth, "the stack", thread);
        if (thread == 0 && !is_painted(a + REGISTER_BYTES, now.depth - limit))
            fail_msg("it takes more stack than the %zu bytes of velu8_stack_bytes", limit);
    }
    leftovers += differ(a, b, size - threads * record, "the heap", 0);
    assert_int_equal(leftovers, 0);
}

int main(int argc, char **argv)
{
    arena.start =
        mmap(NULL, ARENA_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return arena.start == MAP_FAILED ? 2 : check_subject(argc, argv, 2, check);
}
