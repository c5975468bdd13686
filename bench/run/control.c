/* Two virtual CPUs are at times one core.  The control shows whether they were, and so it uses
 * neither the pool nor a barrier. */
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

#include "bench.h"

#define PRODUCTS 20000 /* milliseconds of work, which dwarfs the start of a thread */

static bool have_two_cpus(void)
{
    cpu_set_t cpus;
    return sched_getaffinity(0, sizeof cpus, &cpus) == 0 && CPU_COUNT(&cpus) > 1;
}

static void *multiply(void *context)
{
    const velu8_table *table = context;
    void *x = allocate(table->size);
    fill_elements(table, x, table->size);
    for (int k = 0; k < PRODUCTS; k++)
        fe_mul(table, x, x, x);
    free(x);
    return NULL;
}

static void on_one_thread(void *table)
{
    multiply(table);
}

static void on_two_threads(void *table)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, multiply, table))
        die("cannot start a thread");
    multiply(table);
    pthread_join(thread, NULL);
}

velu8_pool *pool_with_control(contender pair[2], const velu8_field *field)
{
    if (!have_two_cpus())
        return NULL;
    velu8_pool *pool;
    require(velu8_pool_create(&pool, 2), "velu8_pool_create");
    pair[0] = (contender){.run = on_one_thread, .context = (void *)field->table};
    pair[1] = (contender){.run = on_two_threads, .context = (void *)field->table};
    return pool;
}

double control_gain(const contender pair[2])
{
    return pair[0].run ? 2 * pair[0].minimum / pair[1].minimum : 0;
}
