/* Each operation on a thread with musl's stack of 128 KiB.  --plant gives it the least there is. */
#include <pthread.h>

#include "operations.h"

static void *run(void *argument)
{
    const operation *op = argument;
    void *at[MOST_SLOTS];
    allocate_slots(op, at);
    fill_slots(op, at, 0);
    return op->function(op->handle, op->count, at, NULL) == op->expected ? argument : NULL;
}

static void check(const operation *const *variants)
{
    pthread_attr_t attributes;
    pthread_t thread;
    void *result;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstacksize(&attributes, planted ? 16384 : 131072), 0);
    assert_int_equal(pthread_create(&thread, &attributes, run, (void *)variants[0]), 0);
    assert_int_equal(pthread_join(thread, &result), 0);
    assert_non_null(result);
    pthread_attr_destroy(&attributes);
}

int main(int argc, char **argv)
{
    return check_subject(argc, argv, 1, check);
}
