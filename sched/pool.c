/* The thread pool: the only file that starts threads.
 *
 * All ordering between threads comes from mutexes.  Atomics only tell a spinning thread when to
 * take one, so race detectors understand the library as it is shipped, without annotations. */
#include <link.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "team.h"

enum {
    MAX_THREADS = 1024,
    MAX_CPUS = 1 << 14, /* Linux allows 8,192 */
    STACK_BYTES = 1 << 21,
    WIPE_ON_FORK = 18, /* MADV_WIPEONFORK, which glibc names from 2.27 */
    CACHE_LINE = 64,
    WAKE_CYCLES = 500000,     /* an idle virtual CPU takes up to two thirds of that to start */
    SPIN_BURST = 64,          /* pauses between two looks at the clock */
    SPIN_NANOSECONDS = 100000 /* longer than it takes to wake a sleeping CPU */
};

/* Opens once each time that enough threads have arrived. */
typedef struct gate {
    alignas(CACHE_LINE) pthread_mutex_t mutex;
    unsigned arrived, sleepers;
    alignas(CACHE_LINE) atomic_uint openings;
    pthread_cond_t opened;
} gate;

typedef struct member {
    gate start;
    alignas(CACHE_LINE) atomic_int cpu; /* where it last arrived at a barrier */
    struct pool *pool;
    pthread_t thread;
} member;

typedef struct pool {
    velu8_pool interface;
    pid_t *process;       /* its creator, in a page that a child of fork() finds zeroed */
    pthread_mutex_t busy; /* held by the caller that has the team */
    velu8_task *task;     /* NULL ends the threads */
    void *context;
    unsigned team_size;
    gate barrier;
    member members[]; /* the first stands for the caller */
} pool;

/* The gate is zeroed.  With default attributes, neither call can fail on Linux. */
static void gate_init(gate *g)
{
    pthread_mutex_init(&g->mutex, NULL);
    pthread_cond_init(&g->opened, NULL);
}

static void gate_destroy(gate *g)
{
    pthread_cond_destroy(&g->opened);
    pthread_mutex_destroy(&g->mutex);
}

/* The mutex is held for a few instructions, and pthread_mutex_lock would sleep at once. */
static void gate_lock(gate *g)
{
    for (unsigned tries = 0; tries < SPIN_BURST; tries++) {
        if (pthread_mutex_trylock(&g->mutex) == 0)
            return;
        __builtin_ia32_pause();
    }
    pthread_mutex_lock(&g->mutex);
}

static unsigned gate_openings(gate *g)
{
    return atomic_load_explicit(&g->openings, memory_order_relaxed);
}

/* Returns whether this was the last of `parties` arrivals, which opens the gate. */
static bool gate_arrive(gate *g, unsigned parties)
{
    gate_lock(g);
    bool last = ++g->arrived == parties;
    if (last) {
        g->arrived = 0;
        atomic_fetch_add_explicit(&g->openings, 1, memory_order_relaxed);
        if (g->sleepers)
            pthread_cond_broadcast(&g->opened);
    }
    pthread_mutex_unlock(&g->mutex);
    return last;
}

static int64_t nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Whether a spin would keep another member of the team from running. */
static bool shares_cpu(const velu8_team *team)
{
    pool *p = team->shared;
    int cpu = sched_getcpu();
    for (unsigned i = 0; i < team->size; i++)
        if (i != team->index && atomic_load(&p->members[i].cpu) == cpu)
            return true;
    return false;
}

static bool opens_soon(gate *g, unsigned seen)
{
    for (unsigned i = 0; i < SPIN_BURST; i++) {
        if (gate_openings(g) != seen)
            return true;
        __builtin_ia32_pause();
    }
    return false;
}

/* Returns once the gate has opened more than `seen` times. */
static void gate_wait(gate *g, unsigned seen, const velu8_team *team)
{
    if (!opens_soon(g, seen) && !shares_cpu(team)) {
        int64_t deadline = nanoseconds() + SPIN_NANOSECONDS;
        while (!opens_soon(g, seen) && nanoseconds() < deadline)
            continue;
    }
    gate_lock(g);
    while (gate_openings(g) == seen) {
        int cancel; /* a cancelled caller would leave its team waiting for ever */
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel);
        g->sleepers++;
        pthread_cond_wait(&g->opened, &g->mutex);
        g->sleepers--;
        pthread_setcancelstate(cancel, &cancel);
    }
    pthread_mutex_unlock(&g->mutex);
}

static bool team_arrive(const velu8_team *team)
{
    pool *p = team->shared;
    int cpu = sched_getcpu();
    if (atomic_load(&p->members[team->index].cpu) != cpu)
        atomic_exchange(&p->members[team->index].cpu, cpu);
    return gate_arrive(&p->barrier, team->size);
}

static void team_barrier(const velu8_team *team)
{
    if (team->size == 1)
        return;
    pool *p = team->shared;
    unsigned seen = gate_openings(&p->barrier);
    if (!team_arrive(team))
        gate_wait(&p->barrier, seen, team);
}

static void *serve(void *argument)
{
    member *self = argument;
    pool *p = self->pool;
    velu8_team team = {(unsigned)(self - p->members), 1, team_barrier, p};
    for (unsigned seen = 0;; seen++) {
        gate_wait(&self->start, seen, &team);
        if (!p->task)
            return NULL;
        team.size = p->team_size;
        p->task(p->context, &team);
        team_arrive(&team);
    }
}

/* A child of fork() has none.  It may have its parent's id, in a namespace or by reuse. */
static bool has_threads(const pool *p)
{
    return *p->process == getpid();
}

static void run(velu8_pool *interface, unsigned wanted, velu8_task *task, void *context)
{
    pool *p = (pool *)interface;
    unsigned size = wanted < interface->threads ? wanted : interface->threads;
    if (size < 2 || !has_threads(p) || pthread_mutex_trylock(&p->busy) != 0) {
        task(context, &(velu8_team){0, 1, team_barrier, p});
        return;
    }
    p->task = task;
    p->context = context;
    p->team_size = size;
    for (unsigned i = 1; i < size; i++)
        gate_arrive(&p->members[i].start, 1);
    velu8_team team = {0, size, team_barrier, p};
    task(context, &team);
    team_barrier(&team);
    pthread_mutex_unlock(&p->busy);
}

static int add_thread_local_bytes(struct dl_phdr_info *object, size_t size, void *total)
{
    (void)size;
    for (const ElfW(Phdr) *h = object->dlpi_phdr; h < object->dlpi_phdr + object->dlpi_phnum; h++)
        if (h->p_type == PT_TLS)
            *(size_t *)total += h->p_memsz + 2 * h->p_align;
    return 0;
}

/* Counts each thread that starts in interface.threads.  They inherit a mask of all signals. */
static void start_threads(pool *p, unsigned threads)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return;
    size_t stack = STACK_BYTES; /* from which glibc takes the program's thread-local storage */
    dl_iterate_phdr(add_thread_local_bytes, &stack);
    pthread_attr_setstacksize(&attributes, stack);
    sigset_t all, callers;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    for (; p->interface.threads < threads; p->interface.threads++) {
        member *m = &p->members[p->interface.threads];
        gate_init(&m->start);
        if (pthread_create(&m->thread, &attributes, serve, m) != 0) {
            gate_destroy(&m->start);
            break;
        }
    }
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    pthread_attr_destroy(&attributes);
}

velu8_status velu8_pool_start(velu8_pool **result, unsigned threads)
{
    *result = NULL;
    pool *p = aligned_alloc(alignof(pool), sizeof *p + threads * sizeof(member));
    if (!p)
        return VELU8_ERR_MEMORY;
    pid_t *process =
        mmap(NULL, sizeof *process, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (process == MAP_FAILED) {
        free(p);
        return VELU8_ERR_MEMORY;
    }
    madvise(process, sizeof *process, WIPE_ON_FORK); /* before Linux 4.14, the id must do */
    *process = getpid();
    *p = (pool){.interface = {.threads = 1, .run = run}, .process = process};
    pthread_mutex_init(&p->busy, NULL);
    gate_init(&p->barrier);
    for (unsigned i = 0; i < threads; i++)
        p->members[i] = (member){.cpu = -1, .pool = p};
    start_threads(p, threads);
    if (p->interface.threads < threads) {
        velu8_pool_destroy(&p->interface);
        return VELU8_ERR_THREAD;
    }
    *result = &p->interface;
    return VELU8_OK;
}

velu8_status velu8_pool_create(velu8_pool **result, unsigned threads)
{
    if (!result)
        return VELU8_ERR_ARGUMENT;
    *result = NULL;
    if (threads < 1 || threads > MAX_THREADS)
        return VELU8_ERR_ARGUMENT;
    cpu_set_t allowed[MAX_CPUS / CPU_SETSIZE];
    if (sched_getaffinity(0, sizeof allowed, allowed) == 0) {
        const unsigned cpus = (unsigned)CPU_COUNT_S(sizeof allowed, allowed);
        threads = threads < cpus ? threads : cpus;
    }
    const velu8_status status = velu8_pool_start(result, threads);
    if (status == VELU8_OK)
        (*result)->wake_cycles = WAKE_CYCLES;
    return status;
}

static void stop_threads(pool *p)
{
    int cancel;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel);
    p->task = NULL;
    for (unsigned i = 1; i < p->interface.threads; i++)
        gate_arrive(&p->members[i].start, 1);
    for (unsigned i = 1; i < p->interface.threads; i++) {
        pthread_join(p->members[i].thread, NULL);
        gate_destroy(&p->members[i].start);
    }
    gate_destroy(&p->barrier);
    pthread_mutex_destroy(&p->busy);
    pthread_setcancelstate(cancel, &cancel);
}

void velu8_pool_destroy(velu8_pool *interface)
{
    pool *p = (pool *)interface;
    if (!p)
        return;
    if (has_threads(p)) /* else its copies of the mutexes may be locked */
        stop_threads(p);
    munmap(p->process, sizeof *p->process);
    free(p);
}
