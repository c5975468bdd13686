/* One set of buffers for each call of <velu8/csidh.h> that allocates or draws random bytes. */
#ifndef VELU8_TESTS_CSIDH_JOB_H
#define VELU8_TESTS_CSIDH_JOB_H

#include "api.h"

typedef struct {
    const velu8_csidh *set;
    size_t count;
    int8_t *sk;
    uint8_t *zeros, *result; /* the zeros serve as public keys and as public exponents */
    velu8_pool *pool;
} csidh_job;

enum { KEYGEN, VALIDATE, VARTIME, PUBLIC, ACTION, SHARED, CSIDH_CALLS };

/* With fresh secret keys and no pool.  Skips the test if the build lacks the set. */
csidh_job make_csidh_job(const char *name, size_t count);

velu8_status run_csidh(const csidh_job *job, int call);

#endif
