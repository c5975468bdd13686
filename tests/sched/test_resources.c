/* Failed allocations and threads, and the stack.  The linker routes sched/'s calls through here. */
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#include "common.h"
#include "sched/team.h"

static long successes = -1; /* before the one call that fails */
static long blocks, threads;

static bool fails(void)
{
    return successes >= 0 && successes-- == 0;
}

static void *counted(void *block)
{
    blocks += block != NULL;
    return block;
}

/* NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the linker's names */
#define WRAP(type, name, ...)                                                                      \
    type __real_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__)

WRAP(void *, malloc, size_t size)
{
    return fails() ? NULL : counted(__real_malloc(size));
}

WRAP(void *, calloc, size_t count, size_t size)
{
    return fails() ? NULL : counted(__real_calloc(count, size));
}

WRAP(void *, aligned_alloc, size_t alignment, size_t size)
{
    return fails() ? NULL : counted(__real_aligned_alloc(alignment, size));
}

WRAP(void *, realloc, void *old, size_t size)
{
    if (fails())
        return NULL;
    blocks += old == NULL;
    return __real_realloc(old, size);
}

WRAP(void, free, void *block)
{
    blocks -= block != NULL;
    __real_free(block);
}

WRAP(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes,
     void *(*start)(void *), void *argument)
{
    int error = fails() ? EAGAIN : __real_pthread_create(thread, attributes, start, argument);
    threads += !error;
    return error;
}

WRAP(int, pthread_join, pthread_t thread, void **result)
{
    threads--;
    return __real_pthread_join(thread, result);
}
/* NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses) */

TEST(any_failed_allocation_fails_the_plan_and_leaks_nothing)
{
    velu8_shape shape = {30, true, 9, VELU8_KERNEL_FIXED, 3, false};
    for (int method = 0; method <= VELU8_METHOD_PCS_CG; method++) {
        for (long n = 0, reached = true; reached; n++) {
            velu8_schedule schedule;
            successes = n;
            bool made = velu8_schedule_make(&schedule, &shape, &scalar_costs, (velu8_method)method);
            reached = successes < 0;
            successes = -1;
            assert_int_equal(made, !reached);
            assert_int_equal(blocks, made);
            velu8_schedule_free(&schedule);
        }
    }
}

TEST(a_failed_thread_gives_a_status_and_leaks_nothing)
{
    for (long n = 0; n < 5; n++) {
        velu8_pool *pool = (velu8_pool *)&pool;
        successes = n;
        assert_int_equal(velu8_pool_start(&pool, 5), n ? VELU8_ERR_THREAD : VELU8_ERR_MEMORY);
        assert_null(pool);
        assert_int_equal(blocks, 0);
        assert_int_equal(threads, 0);
    }
}

TEST(a_pool_starts_one_thread_less_than_its_size)
{
    for (unsigned size = 1; size <= 3; size++) {
        velu8_pool *pool;
        assert_int_equal(velu8_pool_start(&pool, size), VELU8_OK);
        assert_int_equal(threads, size - 1);
        velu8_pool_destroy(pool);
        assert_int_equal(threads, 0);
        assert_int_equal(blocks, 0);
    }
}

static int plans_made;

static void plan_long_chains(void)
{
    velu8_shape shape = {5000, true, 3, VELU8_KERNEL_FIXED, 4, false};
    for (int method = 0; method <= VELU8_METHOD_PCS_CG; method++) {
        velu8_schedule schedule;
        plans_made += velu8_schedule_make(&schedule, &shape, &paper_costs, (velu8_method)method);
        velu8_schedule_free(&schedule);
    }
}

TEST(planning_takes_at_most_16_kib_of_stack)
{
    enum { PAINT = 0xa5 };
    static unsigned char stack[256 << 10];
    memset(stack, PAINT, sizeof stack);
    ucontext_t caller, callee;
    assert_int_equal(getcontext(&callee), 0);
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    callee.uc_link = &caller;
    makecontext(&callee, plan_long_chains, 0);
    assert_int_equal(swapcontext(&caller, &callee), 0);
    assert_int_equal(plans_made, VELU8_METHOD_PCS_CG + 1);
    size_t untouched = 0;
    while (stack[untouched] == PAINT)
        untouched++;
    assert_in_range(sizeof stack - untouched, 1, 16 << 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_failed_allocation_fails_the_plan_and_leaks_nothing),
        cmocka_unit_test(a_failed_thread_gives_a_status_and_leaks_nothing),
        cmocka_unit_test(a_pool_starts_one_thread_less_than_its_size),
        cmocka_unit_test(planning_takes_at_most_16_kib_of_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
