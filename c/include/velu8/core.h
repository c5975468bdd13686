/* Statuses, the back end and thread pools. */
#ifndef VELU8_CORE_H
#define VELU8_CORE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define VELU8_API extern "C" __attribute__((visibility("default")))
#else
#define VELU8_API __attribute__((visibility("default")))
#endif

/* The numbers are fixed; later releases only add to them. */
typedef enum {
    VELU8_OK = 0,
    VELU8_ERR_ARGUMENT = 1,            /* a null pointer, or a number out of its range */
    VELU8_ERR_MEMORY = 2,              /* an allocation failed */
    VELU8_ERR_THREAD = 3,              /* a thread could not be started */
    VELU8_ERR_RANDOM = 4,              /* the random source failed */
    VELU8_ERR_BACKEND_UNKNOWN = 5,     /* VELU8_BACKEND names no back end */
    VELU8_ERR_BACKEND_UNSUPPORTED = 6, /* it names one that this CPU, OS or build cannot run */
    VELU8_ERR_NAME = 7,                /* the build has no prime or parameter set of that name */
    VELU8_ERR_FIELD_DEGREE = 8,        /* a field's degree is neither 1 nor 2 */
    VELU8_ERR_RANGE = 9,               /* an element is p or more, or a scalar N or more */
    VELU8_ERR_SINGULAR = 10,           /* A = 2 or A = -2, or the input defines no curve */
    VELU8_ERR_KERNEL_ORDER = 11,       /* the kernel point's order is not the degree */
    VELU8_ERR_ELL_COMPOSITE = 12,      /* ell is not a prime */
    VELU8_ERR_ELL_UNSUPPORTED = 13,    /* ell is a prime of 2^24 or more */
    VELU8_ERR_HASSE = 14,              /* no curve over the field has that many points */
    VELU8_ERR_TWO_OVER_FP = 15,        /* velu8_plan_create needs Fp2 for ell = 2 */
    VELU8_ERR_ORDINARY = 16,           /* the curve is not supersingular */
    VELU8_ERR_KEY_SPACE = 17,          /* a secret key is outside its set's key space */
    VELU8_ERR_NO_FP2 = 18,             /* Fp2 was asked for, and p = 1 mod 4 */
    VELU8_ERR_ELL_REPEATED = 19,       /* a prime is listed twice */
    VELU8_ERR_NO_MODEL = 20,           /* the codomain has no Montgomery model over Fp */
    VELU8_ERR_NOT_ISOMORPHIC = 21,     /* two curves are not isomorphic over the field */
    VELU8_ERR_NEEDS_FP2 = 22,          /* the field is Fp, and the call needs Fp2 */
    VELU8_ERR_TORSION_ORDER = 23,      /* N is below 3, or does not divide p + 1 */
    VELU8_ERR_POINT_COUNT = 24,        /* the curve does not have (p + 1)^2 points */
    VELU8_ERR_NOT_TORSION = 25,        /* three x are not those of P, Q and P - Q in E[N] */
    VELU8_ERR_NOT_BASIS = 26,          /* they are, but P and Q do not generate E[N] */
    VELU8_ERR_NO_THETA = 27,           /* the prime has no theta kernels */
    VELU8_ERR_OFF_CURVE = 28,          /* a point's x and y do not satisfy its curve's equation */
    VELU8_ERR_NOT_ISOTROPIC = 29,      /* the Weil pairing of a kernel's generators is not 1 */
    VELU8_ERR_NO_GLUING = 30,          /* a theta chain's first step leads to a product */
    VELU8_ERR_PRODUCT_MIDWAY = 31,     /* a later one does, before the last */
    VELU8_ERR_NO_SPLITTING = 32,       /* the last one does not */
    VELU8_ERR_SIGNATURE = 33,          /* a signature is not valid for its key and message */
    VELU8_ERR_PRIME_SIZE = 34,         /* p is below 5, or not below 2^9216 */
    VELU8_ERR_PRIME_EVEN = 35,         /* p is even */
    VELU8_ERR_PRIME_COMPOSITE = 36,    /* p is odd and composite */
    VELU8_ERR_NO_RUNTIME = 37,         /* the build has no kernels for primes given at run time */
    VELU8_ERR_CSIDH_FIELD = 38,        /* CSIDH needs Fp, with p = 3 mod 4 */
    VELU8_ERR_CSIDH_ELLS = 39,         /* the ells are not odd ascending factors of p + 1 */
    VELU8_ERR_CSIDH_BOUNDS = 40,       /* the bounds do not cover the ells, or one is above 127 */
    VELU8_ERR_NOT_CTIDH = 41,          /* the set is not one of highctidh's four */
    VELU8_STATUS_MAX = 0x7fffffff      /* no status: it makes the type as wide as an int */
} velu8_status;

/* One static sentence that names the cause, for any value. */
VELU8_API const char *velu8_strerror(velu8_status status);

/* "major.minor.patch" of these headers, and of the library that is linked. */
#define VELU8_VERSION "0.1.0"
VELU8_API const char *velu8_version(void);

/* "ifma", "fma", "avx2", "adx" or "base": the first in the build that this CPU and OS run.  The
 * environment variable VELU8_BACKEND, read once, picks another; an empty value counts as unset.  If
 * it names one which is unknown or cannot run, this returns NULL and every *_find fails with a
 * status that says so. */
VELU8_API const char *velu8_backend(void);

/* Persistent worker threads, which sleep while idle.  The library starts no others.
 *
 * `threads` is 1 to 1024, and the caller counts as one.  A pool has no more threads than there are
 * CPUs that its creator may run on.  It does not see a container's CPU quota: ask for no more
 * threads than that allows, or they stall one another.  Several callers may share a pool: one that
 * finds it busy works on its own thread, as does a child after fork(), and a call that is too short
 * to pay for waking the others.  On failure *pool is NULL. */
typedef struct velu8_pool velu8_pool;
VELU8_API velu8_status velu8_pool_create(velu8_pool **pool, unsigned threads);

/* No call may be using the pool.  NULL is ignored. */
VELU8_API void velu8_pool_destroy(velu8_pool *pool);

#endif
