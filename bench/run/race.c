/* Timing.  Contenders take turns, round after round, so that a noisy machine slows them alike. */
#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <x86intrin.h>

#include "bench.h"

/* In ticks.  A sample repeats a short call until reading the clock costs nothing in comparison.
 * AVX-512 lowers the core's clock for up to 2 ms, so a turn first waits out its predecessor's. */
#define SAMPLE 50000
#define WARM_UP 5000000
#define TURN_SAMPLES 16
#define TURN 10000000

#define CHAIN_ADDS 20000

typedef struct {
    uint64_t repeats;
    bool brief; /* enough for a warm-up to matter */
    size_t samples;
    double *ticks;  /* of each sample */
    double *clocks; /* cycles per tick, after each turn */
} record;

static int counter = -1;

static uint64_t now(void)
{
    _mm_lfence();
    uint64_t ticks = __rdtsc();
    _mm_lfence();
    return ticks;
}

static uint64_t counted_cycles(void)
{
    uint64_t cycles = 0;
    return counter >= 0 && read(counter, &cycles, sizeof cycles) > 0 ? cycles : 0;
}

/* An addition of two registers takes one cycle on every core.  One of a constant may take none. */
static double cycles_per_tick(void)
{
    uint64_t best = UINT64_MAX, x = 1;
    for (int attempt = 0; attempt < 3; attempt++) {
        uint64_t start = now();
        for (int k = 0; k < CHAIN_ADDS / 100; k++)
            __asm__ volatile(".rept 100; add %0, %0; .endr" : "+r"(x));
        uint64_t ticks = now() - start;
        best = ticks < best ? ticks : best;
    }
    return CHAIN_ADDS / (double)best;
}

void race_start(void)
{
    if (counter >= 0)
        close(counter); /* it may count the parent */
    struct perf_event_attr cycles = {.type = PERF_TYPE_HARDWARE,
                                     .size = sizeof cycles,
                                     .config = PERF_COUNT_HW_CPU_CYCLES,
                                     .exclude_kernel = 1,
                                     .exclude_hv = 1};
    counter = (int)syscall(SYS_perf_event_open, &cycles, 0, -1, -1, 0);
    cycles_per_tick();
    if (counter >= 0 && counted_cycles() < CHAIN_ADDS) { /* a virtual counter may stand still */
        close(counter);
        counter = -1;
    }
}

bool cycles_are_counted(void)
{
    return counter >= 0;
}

static uint64_t time_calls(const contender *c, uint64_t repeats)
{
    uint64_t start = now();
    for (uint64_t k = 0; k < repeats; k++)
        c->run(c->context);
    return now() - start;
}

static record calibrate(const contender *c)
{
    record r = {.repeats = 1,
                .ticks = allocate(sizeof(double) * options.rounds * TURN_SAMPLES),
                .clocks = allocate(sizeof(double) * options.rounds)};
    r.brief = time_calls(c, 1) < 10 * (uint64_t)WARM_UP;
    /* Twice, since one interruption would end the doubling early. */
    for (int attempt = 0; r.brief && attempt < 2; attempt++)
        while (time_calls(c, r.repeats) < SAMPLE)
            r.repeats *= 2;
    return r;
}

static void take_turn(contender *c, record *r, bool warm)
{
    for (uint64_t spent = 0; !warm && r->brief && spent < WARM_UP;)
        spent += time_calls(c, r->repeats);
    for (uint64_t k = 0, spent = 0; k < TURN_SAMPLES && spent < TURN; k++) {
        uint64_t before = counted_cycles();
        uint64_t ticks = time_calls(c, r->repeats);
        uint64_t cycles = counted_cycles() - before;
        double each = (double)ticks / (double)r->repeats;
        if (r->samples == 0 || each < c->minimum) {
            c->minimum = each;
            c->cycles = (double)cycles / (double)r->repeats;
        }
        r->ticks[r->samples++] = each;
        spent += ticks;
    }
}

static int compare(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* Sorts the values.  The second quartile is the median. */
static double quartile(double *values, size_t count, size_t which)
{
    qsort(values, count, sizeof *values, compare);
    const size_t quarters = (count - 1) * which;
    const double below = values[quarters / 4], above = values[(quarters + 3) / 4];
    return below + (above - below) * (double)(quarters % 4) / 4;
}

void summarise(contender *c, double *ticks, size_t count)
{
    c->minimum = quartile(ticks, count, 0);
    c->quartiles[0] = quartile(ticks, count, 1);
    c->median = quartile(ticks, count, 2);
    c->quartiles[1] = quartile(ticks, count, 3);
}

void race(contender *contenders, size_t count)
{
    record *records = allocate(count * sizeof *records);
    for (size_t k = 0; k < count; k++)
        if (contenders[k].run)
            records[k] = calibrate(&contenders[k]);
    size_t last = count;
    for (unsigned round = 0; round < options.rounds; round++) {
        for (size_t k = 0; k < count; k++) {
            if (!contenders[k].run)
                continue;
            take_turn(&contenders[k], &records[k], k == last);
            records[k].clocks[round] = cycles_per_tick();
            last = k;
        }
    }
    for (size_t k = 0; k < count; k++) {
        if (!contenders[k].run)
            continue;
        summarise(&contenders[k], records[k].ticks, records[k].samples);
        if (!cycles_are_counted())
            contenders[k].cycles =
                contenders[k].minimum * quartile(records[k].clocks, options.rounds, 2);
        free(records[k].ticks);
        free(records[k].clocks);
    }
    free(records);
}
