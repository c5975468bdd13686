/* A test of timing in the manner of dudect (Reparaz, Balasch, Verbauwhede: "Dude, is my code
 * constant time?"), for `make timing`.  Calls on one fixed input and on random ones alternate at
 * random, and Welch's t compares the two classes, in all samples and in the fastest of them.
 *
 * Half of the samples are a control, in which both classes get random inputs.
 *
 * SECONDS_EACH sets the time for each operation.  --plant adds a branch on one input byte.  The
 * subject `cpu` times the routines of reload.asm.  timing.py gives the verdicts. */
#include <math.h>
#include <sys/prctl.h>
#include <time.h>
#include <x86intrin.h>

#include "operations.h"

#define MOST_SAMPLES 2000000
#define FEWEST_SAMPLES 200

typedef struct {
    uint32_t ticks;
    bool is_random, is_control;
} sample;

static sample samples[MOST_SAMPLES];

typedef struct {
    double t, ticks; /* by which the fixed class is slower */
} difference;

static int by_ticks(const void *a, const void *b)
{
    const uint32_t x = ((const sample *)a)->ticks, y = ((const sample *)b)->ticks;
    return (x > y) - (x < y);
}

/* Over the samples of at most `most` ticks. */
static difference welch(size_t count, uint32_t most, bool control)
{
    double n[2] = {0}, mean[2] = {0}, squares[2] = {0};
    for (const sample *s = samples; s < samples + count && s->ticks <= most; s++) {
        if (s->is_control != control)
            continue;
        const double step = s->ticks - mean[s->is_random];
        mean[s->is_random] += step / ++n[s->is_random];
        squares[s->is_random] += step * (s->ticks - mean[s->is_random]);
    }
    if (n[0] < 2 || n[1] < 2)
        return (difference){0};
    const double variance = squares[0] / (n[0] - 1) / n[0] + squares[1] / (n[1] - 1) / n[1];
    return (difference){variance > 0 ? fabs(mean[0] - mean[1]) / sqrt(variance) : 0,
                        mean[0] - mean[1]};
}

/* The samples are sorted. */
static difference clearest(size_t count, bool control)
{
    const size_t percentiles[] = {25, 50, 75, 90, 99, 100};
    difference best = {0};
    for (size_t k = 0; k < LENGTH(percentiles); k++) {
        const difference d =
            welch(count, samples[(count - 1) * percentiles[k] / 100].ticks, control);
        best = d.t > best.t ? d : best;
    }
    return best;
}

static uint64_t ticks(void)
{
    _mm_lfence();
    const uint64_t now = __rdtsc();
    _mm_lfence();
    return now;
}

/* Both classes read every variant and keep one by a mask, so that they leave the caches alike. */
static void choose_inputs(const operation *const *variants, void *const *at, size_t chosen)
{
    FOR_EACH_SLOT (k, variants[0]) {
        uint8_t *to = at[k];
        const size_t size = variants[0]->slots[k].size;
        for (size_t v = 0; v < MOST_VARIANTS && variants[0]->slots[k].use & READ; v++) {
            const uint8_t *from = variants[v]->slots[k].input;
            uint8_t mask = (uint8_t) - (v == chosen);
            __asm__("" : "+r"(mask));
            size_t i = 0;
            for (; i + sizeof(__m128i) <= size; i += sizeof(__m128i))
                *(__m128i_u *)(to + i) ^=
                    (*(__m128i_u *)(to + i) ^ *(const __m128i_u *)(from + i)) &
                    _mm_set1_epi8((char)mask);
            for (; i < size; i++)
                to[i] ^= (to[i] ^ from[i]) & mask;
        }
    }
}

static void check(const operation *const *variants)
{
    const operation *op = variants[0];
    const char *seconds = getenv("SECONDS_EACH");
    const clock_t end = clock() + (clock_t)((seconds ? atof(seconds) : 2) * CLOCKS_PER_SEC);
    void *at[MOST_SLOTS];
    allocate_slots(op, at);

    size_t count = 0;
    for (; count < MOST_SAMPLES && (count < FEWEST_SAMPLES || count % 64 || clock() < end);
         count++) {
        const uint32_t is_random = random_below(2), is_control = random_below(2);
        choose_inputs(variants, at,
                      (is_random | is_control) * (1 + random_below(MOST_VARIANTS - 1)));
        _mm_mfence();
        const uint64_t start = ticks();
        op->function(op->handle, op->count, at, NULL);
        for (volatile int k = 0; planted && *(uint8_t *)at[1] && k < 100; k++)
            continue;
        const uint64_t taken = ticks() - start;
        samples[count] =
            (sample){taken < UINT32_MAX ? (uint32_t)taken : UINT32_MAX, is_random, is_control};
    }

    qsort(samples, count, sizeof *samples, by_ticks);
    const difference d = clearest(count, false);
    printf(
        "%-5s %-10s %-22s %8zu samples  median %10u ticks  |t| %6.1f  by %+8.1f  control %4.1f\n",
        field ? velu8_backend() : "-", field ? field->prime->name : "-", op->name, count,
        samples[count / 2].ticks, d.t, d.ticks, clearest(count, true).t);
    fflush(stdout);
}

/* ---- The CPU alone */

typedef void copy(void *to, const void *from);
copy copy_through_reloaded, copy_beside_reloaded, copy_behind_fence;
CALL(through, (copy_through_reloaded(v[0], v[1]), (void)h, VELU8_OK))
CALL(beside, (copy_beside_reloaded(v[0], v[1]), (void)h, VELU8_OK))
CALL(fenced, (copy_behind_fence(v[0], v[1]), (void)h, VELU8_OK))

static void check_copy(const char *name, call *function)
{
    static uint8_t inputs[MOST_VARIANTS][64];
    operation *operations = (void *)buffer(MOST_VARIANTS * sizeof *operations);
    const operation *variants[MOST_VARIANTS];
    random_bytes(inputs[1], sizeof inputs - sizeof *inputs);
    for (size_t v = 0; v < MOST_VARIANTS; v++) {
        operations[v] = (operation){name, function,
                                    .slots = {{BYTES, WRITTEN, sizeof *inputs, NULL},
                                              {BYTES, READ, sizeof *inputs, inputs[v]}}};
        variants[v] = &operations[v];
    }
    check(variants);
}

/* Without speculative store bypass a load waits more often, which makes the effect plain. */
static void time_the_cpu_alone(void **state)
{
    (void)state;
    check_copy("reloaded_by_default", call_through);
    const int refused = prctl(PR_SET_SPECULATION_CTRL, PR_SPEC_STORE_BYPASS, PR_SPEC_DISABLE, 0, 0);
    printf("Speculative store bypass is %s.\n", refused ? "as the system has it" : "off");
    check_copy("reloaded_pointers", call_through);
    check_copy("reloaded_but_unused", call_beside);
    check_copy("reloaded_then_fenced", call_fenced);
}

int main(int argc, char **argv)
{
    return argc > 1 && strcmp(argv[argc - 1], "cpu") == 0
               ? run_alone("time_the_cpu_alone", time_the_cpu_alone)
               : check_subject(argc, argv, MOST_VARIANTS, check);
}
