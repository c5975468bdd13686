/* A pool in a program with much thread-local storage, whose children have their parent's id, on a
 * machine of 4,096 CPUs of which it may use three.  Prints the pool's threads, and those of a team
 * in the parent and in a child. */
#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../../../sched/team.h"

static _Thread_local volatile char storage[3 << 20];

pid_t getpid(void)
{
    return 1;
}

int sched_getaffinity(pid_t pid, size_t cpusetsize, cpu_set_t *cpuset)
{
    (void)pid;
    if (8 * cpusetsize < 4096) {
        errno = EINVAL;
        return -1;
    }
    CPU_ZERO_S(cpusetsize, cpuset);
    for (size_t cpu = 5; cpu < 4096; cpu += 2000)
        CPU_SET_S(cpu, cpusetsize, cpuset);
    return 0;
}

static void use_the_stack(void *size, const velu8_team *team)
{
    volatile char frame[3 << 19];
    for (size_t k = sizeof frame; k > 0; k -= 1024)
        frame[k - 1] = storage[k];
    if (team->index == 0)
        *(unsigned *)size = team->size + (unsigned)frame[1023];
}

static unsigned team_size(velu8_pool *pool)
{
    unsigned size = 0;
    pool->run(pool, pool->threads, use_the_stack, &size);
    return size;
}

int main(void)
{
    velu8_pool *pool;
    if (velu8_pool_create(&pool, 8) != VELU8_OK)
        return 1;
    const unsigned in_parent = team_size(pool);
    if (fork() == 0) {
        alarm(60);
        const unsigned in_child = team_size(pool);
        velu8_pool_destroy(pool);
        _exit((int)in_child);
    }
    int status = 0;
    wait(&status);
    printf("%u %u %d\n", pool->threads, in_parent, WEXITSTATUS(status));
    velu8_pool_destroy(pool);
    return 0;
}
