/* The benchmark.  Each figure is one contender's; those to be compared run in one race. */
#pragma once

#include <stdbool.h>

#include <velu8/csidh.h>
#include <velu8/isogeny.h>

#include "c/field/prime.h"
#include "c/isogeny/plan.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define MAX_ITEMS 16
#define VARIANT_BYTES 48

/* options.c.  A filter is a comma list, and an empty one lets everything pass. */
typedef struct {
    const char *prime, *backend, *field, *kernel;
    const char *peers;  /* a folder, or empty */
    const char *record; /* a file that gets the report as JSON too, or empty */
    const char *csidh;  /* a set to time instead of all else, or empty */
    unsigned rounds;
    bool json;
} bench_options;

extern bench_options options;
void read_options(int argc, char **argv);
bool passes(const char *filter, const char *name);
bool is_asked_for(const char *name); /* by KERNEL, for what is too slow to run by default */

/* Whether to run an operation that, above 1,024 bits, needs both PRIME and KERNEL. */
bool wants_slow(const char *name, const velu8_field *field);

/* main.c.  These end the program if anything fails. */
__attribute__((format(printf, 1, 2))) _Noreturn void die(const char *format, ...);
void require(velu8_status status, const char *what);
void *allocate(size_t size); /* zeroed, and aligned for vectors */

/* race.c */
typedef struct contender {
    void (*run)(void *context); /* NULL for one that stays out of the race */
    void *context;
    const char *variant; /* NULL, or what sets it apart from others of its name */
    unsigned items, threads;
    const struct contender *baseline; /* NULL, or what it is meant to improve on */
    double minimum, median;           /* of one call, in TSC ticks */
    double quartiles[2];
    double cycles;         /* of the fastest call, on the calling thread */
    uint32_t default_cost; /* per item, if it is an entry of the planner's table */
} contender;

void race_start(void); /* once in each process */
void race(contender *contenders, size_t count);
void summarise(contender *c, double *ticks, size_t count); /* sets its ticks, and sorts these */
bool cycles_are_counted(void);                             /* else they are estimated */

/* report.c */
typedef struct {
    const velu8_field *field;
    const char *layout, *name;
    const contender *peer; /* NULL if there is none */
    double control;        /* for contenders on two threads */
} subject;

void report_start(void);
void report(const subject *about, const contender *contenders, size_t count);
void report_end(void);

/* control.c.  Two contenders that do the same independent multiplications, on one thread and on
 * each of two.  Their ratio is the most that a second thread could give during their race.
 * The first function fills in the pair and returns a pool of two threads, or NULL on one CPU. */
velu8_pool *pool_with_control(contender pair[2], const velu8_field *field);
double control_gain(const contender pair[2]);

/* peer.c.  A peer's parameters are all pointers.  Both give NULL if the function is not there. */
typedef int peer_function(void *, void *, void *, void *, void *, void *);
peer_function *peer_symbol(const char *file, const char *name);
peer_function *peer_wanted(const char *file, const char *name); /* and tells of its absence */

/* Of PQCrypto-SIDH: the prefix, then the prime's number and the suffix unless that is NULL. */
peer_function *peer_find(const velu8_prime *prime, const char *prefix, const char *suffix);

/* kernels.c */
#define LADDER_BITS 256
#define LADDER_VARIANT "256 bits"
void bench_kernels(const velu8_field *field);
contender kernel_enter(const velu8_table *table, const char *name); /* free its context */
void fill_elements(const velu8_table *table, void *buffer, size_t size);
void bench_lanes(const velu8_field *fp, const velu8_field *fp2); /* lanes.c.  fp2 may be NULL. */

/* batches.c.  Races one operation at several counts and on one and two threads. */
typedef struct {
    void *job;
    size_t count;
    velu8_pool *pool; /* of two threads, or NULL */
} batch;

#define MAX_PEERS 3 /* "vs peer" is against the first; the array may be NULL */

void race_batches(subject about, void (*run)(void *batch), void *job,
                  const contender peers[MAX_PEERS], bool large);

/* chains.c */
#define CHAIN_POINTS 3 /* pushed, as in key generation */

/* MAX_ITEMS isogenies of the highest degree ell^e that divides p + 1.  Where no supersingular curve
 * at hand has a point of order 3, those of that degree are single steps on another curve. */
typedef struct {
    const velu8_field *field;
    uint32_t ell, e;
    uint8_t *curves, *kernels, *xs, *codomains, *images;
} chain;

/* The least odd primes that divide p + 1, up to a limit below 2^24.  None for p = 1 mod 4. */
size_t odd_degrees(const velu8_field *field, uint32_t *ells, size_t most, uint32_t limit);

/* The factors of p + 1, on the heap.  If it is not smooth, its power of 2. */
velu8_factors smooth_order(const velu8_field *field);

void repeat_first(uint8_t *items, size_t size, size_t count);

/* Of 2 and 3, the least that the field has isogenies of. */
uint32_t least_degree(const velu8_field *field);

chain chain_make(const velu8_field *field, uint32_t ell);
void chain_run(const chain *c, const velu8_plan *plan, size_t count, velu8_pool *pool);
void chain_free(chain *c);

/* plans.c.  Races one item of a chain under each plan; the first is the baseline. */
typedef struct {
    const char *label;
    unsigned threads; /* 1 or 2 */
    velu8_plan_options options;
} plan_entry;

void race_plans(const char *name, const chain *c, size_t points, const plan_entry *entries,
                size_t count, contender peer);

/* Each takes Fp2, or Fp where the prime has no other field. */
void bench_chains(const velu8_field *field);
void bench_plans(const velu8_field *field);

/* smooth.c and torsion.c, for p = 3 mod 4.  The second takes Fp2. */
void bench_smooth(const velu8_field *fp, const velu8_field *fp2);
void bench_torsion(const velu8_field *field);

/* runtime.c */
void bench_runtime(const velu8_field *built);

/* theta.c.  Takes Fp2. */
void bench_theta(const velu8_field *field);

/* Each takes Fp2 for a prime of SIKE. */
void bench_sike(const velu8_field *field);
void bench_costs(const velu8_field *field);
const struct velu8_sike *sike_of(const velu8_prime *prime, const char *suffix); /* or NULL */

/* degrees.c, phases.c and vector_cost.c.  Each takes Fp. */
void bench_degrees(const velu8_field *field);
void bench_phases(const velu8_field *field);
void bench_vector_cost(const velu8_field *field);

/* csidh.c.  Takes Fp, and passes over a prime that has no sets. */
void bench_csidh(const velu8_field *field);

/* own_set.c reads a set from text, and csidh.c times it. */
#define MOST_ELLS 1000 /* more than divide any p + 1 */
void bench_own_set(const char *text);
void race_own_set(const velu8_field *field, const velu8_csidh *set);
