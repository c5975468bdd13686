/* The back ends, as data. */
#pragma once

#include "cpu.h"

#include <stdbool.h>
#include <velu8/core.h>

#define VELU8_NEEDS_ADX (VELU8_CPU_BMI2 | VELU8_CPU_ADX)
#define VELU8_NEEDS_AVX2 (VELU8_CPU_AVX | VELU8_CPU_AVX2)
#define VELU8_NEEDS_AVX512                                                                         \
    (VELU8_NEEDS_ADX | VELU8_NEEDS_AVX2 | VELU8_CPU_AVX512F | VELU8_CPU_AVX512VL |                 \
     VELU8_CPU_AVX512DQ)

/* X(id, name, scalar, Keccak's lanes, features, ...), from the slowest to the fastest.  The name is
 * that of VELU8_BACKEND and of the objects, which have the layouts.  `scalar` is the back end whose
 * scalar table it borrows.  Of those that a CPU runs, the last one counts. */
/* clang-format off */
#define VELU8_EACH_BACKEND(X, ...)                                                                 \
    X(VELU8_BASE,      base, base, 1, 0,                                              __VA_ARGS__) \
    X(VELU8_ADX,       adx,  adx,  1, VELU8_NEEDS_ADX,                                __VA_ARGS__) \
    X(VELU8_AVX2_BASE, avx2, base, 4, VELU8_NEEDS_AVX2,                               __VA_ARGS__) \
    X(VELU8_AVX2,      avx2, adx,  4, VELU8_NEEDS_AVX2 | VELU8_NEEDS_ADX,             __VA_ARGS__) \
    X(VELU8_FMA,       fma,  adx,  8, VELU8_NEEDS_AVX512,                             __VA_ARGS__) \
    X(VELU8_IFMA,      ifma, adx,  8, VELU8_NEEDS_AVX512 | VELU8_CPU_AVX512IFMA,      __VA_ARGS__)
/* clang-format on */

#define VELU8_BACKEND_ID(id, ...) id,
typedef enum { VELU8_EACH_BACKEND(VELU8_BACKEND_ID, ) VELU8_BACKENDS } velu8_backend_id;

typedef struct velu8_backend_info {
    const char *name;
    void (*keccak)(uint64_t *states);
    unsigned keccak_lanes, features;
    bool built; /* BACKENDS may leave it out */
} velu8_backend_info;

extern const velu8_backend_info velu8_backends[VELU8_BACKENDS];

/* 1 if the build has the back end, and this CPU and OS run it. */
int velu8_backend_runs(velu8_backend_id backend);

/* The best of that name, or of all for NULL, that runs.  With VELU8_ERR_BACKEND_UNSUPPORTED it is
 * the best of that name. */
velu8_status velu8_backend_find(velu8_backend_id *backend, const char *name);

/* The back end in use, or the reason why there is none. */
velu8_status velu8_backend_choose(velu8_backend_id *backend);
