/* Every public function that takes a buffer, with inputs for it, in one form that each checker of
 * this folder and the fuzzer can drive.  A new function needs a CALL and an OFFER, and a new kind
 * of subject a row in operations.c.  A program's arguments name a subject, and so its operations:
 *
 *     field PRIME DEGREE
 *     chain PRIME DEGREE ELL E POINTS COUNT     supersingular curves, and kernels of order ELL^E
 *     wrong PRIME DEGREE ELL E POINTS COUNT     random ones, which are refused after the same work
 *     smooth PRIME DEGREE FACTORS COUNT         random ones too, for a degree such as 2^5*3*7
 *     torsion PRIME FACTORS COUNT
 *     theta PRIME N POINTS COUNT                random ones too
 *     sqisign PRIME COUNT
 *     sike SET COUNT
 *     csidh SET COUNT
 *     own_csidh PRIME COUNT                     a few of its ells; the prime may be a number
 *
 * Before it may stand --only GLOB, --threads N, --plant for the checker's own planted fault,
 * --lanes N for the field of `field` and `smooth`, and --siblings N, which forces square-root Velu
 * on a small grid with that many trees side by side. */
#pragma once

#include "c/base/factors.h"
#include "tests/support/api.h"
#include "tests/support/wrap.h"

#define MOST_SLOTS 7
#define MOST_VARIANTS 17

typedef enum { BYTES, INTEGERS, VECTOR, POINT, CURVE, MAP } slot_kind;
enum { READ = 1, WRITTEN = 2, SECRET = 4, OPTIONAL = 8 };

typedef struct {
    slot_kind kind;
    unsigned use; /* 0 ends a list */
    size_t size;
    const void *input;
} slot;

typedef velu8_status call(const void *handle, size_t count, void *const *at, velu8_pool *pool);

enum {
    WIPES = 1,           /* it ends with velu8_wipe, or takes no secret */
    CHECKS_POINTERS = 2, /* and its count, or its number of lanes */
    BATCH = 4,
    ALLOCATES = 8, /* though it is no batch */
    DRAWS = 16     /* from the system's randomness, if its optional inputs are null */
};

typedef struct {
    const char *name;
    call *function;
    unsigned traits;
    const void *handle; /* a field, plan or set */
    size_t count;
    velu8_status expected;
    slot slots[MOST_SLOTS + 1];
} operation;

#define FOR_EACH_SLOT(k, op) for (size_t(k) = 0; (op)->slots[k].use; (k)++)

extern unsigned threads, subject_lanes;
extern int siblings; /* or -1 */
extern bool planted;

/* Whether there is --plant, and the variable PLANT names this fault. */
bool has_fault(const char *name);

/* The body of main: checks each operation of the subject, given with so many different inputs.
 * Variant 0 of a field has zeros where it can.  `field` is the subject's. */
int check_subject(int argc, char **argv, size_t variants,
                  void (*check)(const operation *const *variants));

/* New buffers for an operation, and their contents before a call. */
void allocate_slots(const operation *op, void **at);
void fill_slots(const operation *op, void *const *at, uint8_t dirt);

/* The system's randomness is replaced by that of random_seed.  A stutter is an interruption, and
 * then one byte. */
typedef enum { RANDOM_WORKS, RANDOM_FAILS, RANDOM_STUTTERS } random_mode;
extern random_mode random_source;

/* If set, this is shown all of it. */
extern void (*on_random_bytes)(void *bytes, size_t size);

typedef struct {
    const char *name;
    void (*offer)(const char *const *words);
    const char *prime;      /* of the example */
    const char *example[7]; /* a quick one for the fuzzer: the words after the name, then NULL */
} subject_kind;

extern const subject_kind subject_kinds[];
extern const size_t subject_kind_count;

/* The operations of a kind's example.  They last until the next call, as long as buffers do. */
const operation *offer_example(const subject_kind *kind, size_t *count);

/* ---- For the files that define subjects */

void offer(operation op);
extern bool with_zeros;          /* this variant has zeros where it can */
extern velu8_plan *offered_plan; /* these serve every variant */
extern velu8_torsion *offered_torsion;
extern velu8_theta_plan *offered_theta_plan;

void offer_field(const char *const *words);
void offer_chain(const char *const *words);
void offer_wrong(const char *const *words);
void offer_smooth(const char *const *words);
void offer_torsion(const char *const *words);
void offer_theta(const char *const *words);
void offer_sqisign(const char *const *words);
void offer_sike(const char *const *words);
void offer_csidh(const char *const *words);
void offer_own_csidh(const char *const *words);

static inline unsigned number_in(const char *word)
{
    return (unsigned)strtoul(word, NULL, 10);
}

#define ANY_BATCH (WIPES | CHECKS_POINTERS | BATCH)

static inline slot output(size_t size)
{
    return (slot){BYTES, WRITTEN | (size ? 0 : OPTIONAL), size, NULL};
}

static inline slot given(const void *bytes, size_t size)
{
    return (slot){BYTES, READ | (size ? 0 : OPTIONAL), size, bytes};
}

static inline slot with(unsigned use, slot s)
{
    s.use |= use;
    return s;
}

static inline slot statuses(size_t count)
{
    return (slot){INTEGERS, WRITTEN | OPTIONAL, count * sizeof(velu8_status), NULL};
}

uint8_t *random_elements(size_t count);

/* From a word such as 2^5*3*7.  They last until the next call. */
velu8_factors factors_in(const char *word);

#define CALL(name, expression)                                                                     \
    static velu8_status call_##name(const void *h, size_t n, void *const *v, velu8_pool *pool)     \
    {                                                                                              \
        (void)n, (void)pool;                                                                       \
        return (expression);                                                                       \
    }
#define OFFER(name, traits, handle, count, ...)                                                    \
    offer((operation){#name, call_##name, traits, handle, count, VELU8_OK, {__VA_ARGS__}})
