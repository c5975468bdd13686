/* Each operation's use of the heap and of the system's randomness, and what it does when they fail.
 *
 * PLANT=NAME with --plant puts a fault of `plant` below around every call. */
#include "operations.h"
#include "sage/tools/filters/fake_pool.h"
#include "tests/support/heap.h"

#define MIB ((size_t)1 << 20)

static const operation *op;
static size_t drawn;

static velu8_status plant(void *const *at, velu8_pool *pool)
{
    const velu8_status status = op->function(op->handle, op->count, at, pool);
    static void *volatile block;
    if (has_fault("waste") || (has_fault("leak") && status == VELU8_ERR_MEMORY))
        block = malloc(2 * MIB);
    if (has_fault("waste"))
        free(block);
    if ((has_fault("write") && status == VELU8_ERR_MEMORY) ||
        (has_fault("stutter") && random_source == RANDOM_STUTTERS))
        *(uint8_t *)at[0] ^= 1;
    return (has_fault("memory") && status == VELU8_ERR_MEMORY) ||
                   (has_fault("random") && status == VELU8_ERR_RANDOM)
               ? VELU8_OK
               : status;
}

static void count_drawn(void *bytes, size_t size)
{
    (void)bytes;
    drawn += size;
}

static velu8_status run(void *const *at, size_t failing_allocation, random_mode source)
{
    fake_pool fake = make_fake_pool(threads);
    velu8_pool *pool = threads > 1 ? &fake.pool : NULL;
    fill_slots(op, at, UNTOUCHED);
    random_seed(1);
    drawn = 0;
    random_source = source;
    watch_heap(failing_allocation);
    const velu8_status status =
        planted ? plant(at, pool) : op->function(op->handle, op->count, at, pool);
    heap.failing_call = 0;
    random_source = RANDOM_WORKS;
    return status;
}

static void check_heap(void *const *at, size_t allocations)
{
    if (allocations && !(op->traits & (BATCH | ALLOCATES)))
        fail_msg("it allocates");
    for (size_t failing = 1; failing <= allocations; failing++) {
        if (run(at, failing, RANDOM_WORKS) != VELU8_ERR_MEMORY)
            fail_msg("the failure of allocation %zu is not reported", failing);
        if (heap.live)
            fail_msg("it leaks when allocation %zu fails", failing);
        FOR_EACH_SLOT (k, op)
            if (at[k] && !(op->slots[k].use & READ) &&
                !is_filled(at[k], op->slots[k].size, UNTOUCHED))
                fail_msg("buffer %zu is written when allocation %zu fails", k, failing);
    }
}

static void check_randomness(void *const *at, void *const *expected)
{
    if (run(at, 0, RANDOM_FAILS) != VELU8_ERR_RANDOM)
        fail_msg("the failure of the random source is not reported");
    assert_int_equal(heap.live, 0);
    assert_int_equal(run(at, 0, RANDOM_STUTTERS), op->expected);
    FOR_EACH_SLOT (k, op)
        if (at[k] && memcmp(at[k], expected[k], op->slots[k].size) != 0)
            fail_msg("buffer %zu differs when the random source stutters", k);
}

static void check(const operation *const *variants)
{
    op = variants[0];
    on_random_bytes = count_drawn;
    void *at[MOST_SLOTS], *expected[MOST_SLOTS];
    allocate_slots(op, at);
    allocate_slots(op, expected);

    /* An optional input stands for the system's randomness. */
    FOR_EACH_SLOT (k, op)
        if (op->slots[k].use & OPTIONAL && op->slots[k].use & READ && op->slots[k].size) {
            assert_int_equal(run(at, 0, RANDOM_FAILS), op->expected);
            at[k] = expected[k] = NULL;
        }

    assert_int_equal(run(expected, 0, RANDOM_WORKS), op->expected);
    if (heap.live) /* a first call may fill a cache */
        assert_int_equal(run(expected, 0, RANDOM_WORKS), op->expected);
    assert_int_equal(heap.live, 0);
    assert_int_equal(drawn > 0, (op->traits & DRAWS) != 0);
    if ((size_t)heap.peak > threads * MIB)
        fail_msg("it takes %ld bytes of heap, over 1 MiB a thread", heap.peak);
    check_heap(at, heap.calls);
    if (op->traits & DRAWS)
        check_randomness(at, expected);
}

int main(int argc, char **argv)
{
    return check_subject(argc, argv, 1, check);
}
