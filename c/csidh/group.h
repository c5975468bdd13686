/* Up to eight items of a call, from their bytes to their results, on one thread or a team. */
#pragma once

#include "method.h"
#include "walk.h"

/* One call.  With neither kind of exponent it has no results, and only validates. */
typedef struct velu8_csidh_job {
    const velu8_csidh *set;
    velu8_csidh_options options; /* with a field */
    size_t count;
    uint8_t *results;
    const uint8_t *pk; /* NULL for A = 0 */
    const int8_t *sk;
    const int32_t *exponents;
    velu8_status *each;
    bool validate;
    bool secret_results; /* a failed item gets random bytes */
    struct {
        velu8_csidh_stream stream;
        velu8_workers workers;
    } * shared; /* in the batch's memory */
} velu8_csidh_job;

/* The scratch that a thread needs. */
size_t velu8_csidh_group_bytes(const velu8_csidh_job *job);

/* Roughly, the `cycles` of a velu8_work for the job. */
void velu8_csidh_cycles(uint64_t *cycles, const velu8_csidh_job *job);

/* Whether the job is one action that several threads make faster. */
bool velu8_csidh_wants_workers(const velu8_csidh_job *job);

/* For the batch driver, with the job as its context. */
void velu8_csidh_group_run(const void *context, velu8_group *group);
