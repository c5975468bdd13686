/* The pool's behaviour.  Tasks share plain variables, so a race detector sees any missing order.
 * With the argument "race", one task leaves out a barrier, which a detector must report. */
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common.h"
#include "sched/team.h"

enum { MOST = 16 };

static velu8_pool *pool_of(unsigned threads)
{
    velu8_pool *pool;
    assert_int_equal(velu8_pool_start(&pool, threads), VELU8_OK);
    return pool;
}

/* In each round every member adds one to its neighbour's number from the round before. */
typedef struct relay {
    unsigned rounds, dawdle_microseconds, size;
    bool racy;
    unsigned number[2][MOST];
} relay;

static void run_relay(void *context, const velu8_team *team)
{
    relay *r = context;
    if (team->index == 0)
        r->size = team->size;
    for (unsigned round = 0; round < r->rounds; round++) {
        if (round && !r->racy)
            team->barrier(team);
        if (r->dawdle_microseconds && round % team->size == team->index)
            usleep(r->dawdle_microseconds);
        r->number[(round + 1) % 2][team->index] =
            r->number[round % 2][(team->index + 1) % team->size] + 1;
    }
}

/* Returns the team's size, or 0 if a number is wrong. */
static unsigned relay_on(velu8_pool *pool, unsigned wanted, relay r)
{
    pool->run(pool, wanted, run_relay, &r);
    for (unsigned i = 0; i < MOST; i++)
        if (r.number[r.rounds % 2][i] != (i < r.size ? r.rounds : 0))
            return 0;
    return r.size;
}

TEST(bad_arguments_are_refused)
{
    velu8_pool *pool = (velu8_pool *)&pool;
    assert_int_equal(velu8_pool_create(NULL, 2), VELU8_ERR_ARGUMENT);
    assert_int_equal(velu8_pool_create(&pool, 0), VELU8_ERR_ARGUMENT);
    assert_null(pool);
    assert_int_equal(velu8_pool_create(&pool, 1025), VELU8_ERR_ARGUMENT);
    velu8_pool_destroy(NULL);
}

TEST(a_pool_has_no_more_threads_than_cpus)
{
    cpu_set_t all, one;
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    velu8_pool *wide, *narrow;
    assert_int_equal(velu8_pool_create(&wide, 2), VELU8_OK);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    assert_int_equal(velu8_pool_create(&narrow, 1024), VELU8_OK);
    assert_int_equal(sched_setaffinity(0, sizeof all, &all), 0);
    assert_int_equal(relay_on(wide, MOST, (relay){.rounds = 3}), CPU_COUNT(&all) > 1 ? 2 : 1);
    assert_int_equal(relay_on(narrow, MOST, (relay){.rounds = 3}), 1);
    velu8_pool_destroy(wide);
    velu8_pool_destroy(narrow);
}

TEST(teams_of_every_size_follow_each_other)
{
    velu8_pool *pool = pool_of(MOST);
    for (unsigned i = 0; i < 3 * MOST; i++) {
        unsigned wanted = 1 + i * 7 % MOST;
        assert_int_equal(relay_on(pool, wanted, (relay){.rounds = 1 + i % 5}), wanted);
    }
    assert_int_equal(relay_on(pool, MOST + 1, (relay){.rounds = 2}), MOST);
    velu8_pool_destroy(pool);
}

TEST(barriers_hold_when_spinning_and_when_sleeping)
{
    for (unsigned size = 2; size <= 3; size++) {
        velu8_pool *pool = pool_of(size);
        assert_int_equal(relay_on(pool, size, (relay){.rounds = 2000}), size);
        assert_int_equal(relay_on(pool, size, (relay){.rounds = 20, .dawdle_microseconds = 1000}),
                         size);
        velu8_pool_destroy(pool);
    }
}

typedef struct traits {
    pthread_t thread;
    pid_t id;
    sigset_t blocked;
    size_t stack;
} traits;

static void note_traits(void *context, const velu8_team *team)
{
    traits *mine = (traits *)context + team->index;
    mine->thread = pthread_self();
    mine->id = gettid();
    pthread_sigmask(SIG_BLOCK, NULL, &mine->blocked);
    pthread_attr_t attributes;
    if (pthread_getattr_np(mine->thread, &attributes) == 0) {
        pthread_attr_getstacksize(&attributes, &mine->stack);
        pthread_attr_destroy(&attributes);
    }
}

TEST(workers_block_signals_and_have_room)
{
    traits seen[2] = {0};
    velu8_pool *pool = pool_of(2);
    pool->run(pool, 2, note_traits, seen);
    assert_true(pthread_equal(seen[0].thread, pthread_self()));
    assert_false(sigismember(&seen[0].blocked, SIGINT));
    assert_true(sigismember(&seen[1].blocked, SIGINT) && sigismember(&seen[1].blocked, SIGALRM));
    assert_true(seen[1].stack >= 256 << 10);
    velu8_pool_destroy(pool);
}

static uint64_t cpu_nanoseconds(pthread_t thread)
{
    clockid_t clock;
    struct timespec used;
    assert_int_equal(pthread_getcpuclockid(thread, &clock), 0);
    assert_int_equal(clock_gettime(clock, &used), 0);
    return (uint64_t)used.tv_sec * 1000000000 + (uint64_t)used.tv_nsec;
}

static bool is_asleep(pid_t id)
{
    char text[512];
    snprintf(text, sizeof text, "/proc/self/task/%d/stat", id);
    FILE *stat = fopen(text, "r");
    assert_non_null(stat);
    assert_non_null(fgets(text, sizeof text, stat));
    fclose(stat);
    return strstr(text, ") S ") != NULL;
}

TEST(an_idle_pool_uses_no_cpu)
{
    traits seen[2] = {0};
    velu8_pool *pool = pool_of(2);
    pool->run(pool, 2, note_traits, seen);
    bool still = false;
    for (int tries = 0; tries < 50 && !still; tries++) {
        uint64_t before = cpu_nanoseconds(seen[1].thread);
        usleep(200000);
        still = is_asleep(seen[1].id) && cpu_nanoseconds(seen[1].thread) == before;
    }
    assert_true(still);
    velu8_pool_destroy(pool);
}

typedef struct caller {
    velu8_pool *pool;
    unsigned result;
} caller;

static void *call_often(void *argument)
{
    caller *c = argument;
    for (int i = 0; i < 200; i++)
        c->result += relay_on(c->pool, 3, (relay){.rounds = 3}) > 0;
    return NULL;
}

TEST(two_callers_share_a_pool)
{
    velu8_pool *pool = pool_of(3);
    caller mine = {pool, 0}, other = {pool, 0};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, call_often, &other), 0);
    call_often(&mine);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_int_equal(mine.result + other.result, 400);
    velu8_pool_destroy(pool);
}

static void call_from_worker(void *context, const velu8_team *team)
{
    caller *c = context;
    if (team->index == 1)
        c->result = relay_on(c->pool, 2, (relay){.rounds = 3});
}

TEST(a_caller_that_finds_the_pool_busy_works_alone)
{
    caller c = {pool_of(2), 0};
    c.pool->run(c.pool, 2, call_from_worker, &c);
    assert_int_equal(c.result, 1);
    velu8_pool_destroy(c.pool);
}

TEST(a_child_works_alone_and_may_destroy_the_pool)
{
    velu8_pool *pool = pool_of(3);
    assert_int_equal(relay_on(pool, 3, (relay){.rounds = 3}), 3);
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        unsigned size = relay_on(pool, 3, (relay){.rounds = 3});
        velu8_pool_destroy(pool);
        execlp(size == 1 ? "true" : "false", "child", NULL); /* leaves any detector behind */
        _exit(2);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_int_equal(relay_on(pool, 3, (relay){.rounds = 3}), 3);
    velu8_pool_destroy(pool);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "race") == 0) {
        velu8_pool *pool = pool_of(2);
        relay_on(pool, 2, (relay){.rounds = 20, .dawdle_microseconds = 10000, .racy = true});
        velu8_pool_destroy(pool);
        return 0;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(a_pool_has_no_more_threads_than_cpus),
        cmocka_unit_test(teams_of_every_size_follow_each_other),
        cmocka_unit_test(barriers_hold_when_spinning_and_when_sleeping),
        cmocka_unit_test(workers_block_signals_and_have_room),
        cmocka_unit_test(an_idle_pool_uses_no_cpu),
        cmocka_unit_test(two_callers_share_a_pool),
        cmocka_unit_test(a_caller_that_finds_the_pool_busy_works_alone),
        cmocka_unit_test(a_child_works_alone_and_may_destroy_the_pool),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
