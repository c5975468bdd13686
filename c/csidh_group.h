/* Up to eight items of a call, from their bytes to their results, on one thread or one crew. */
#ifndef VELU8_CSIDH_GROUP_H
#define VELU8_CSIDH_GROUP_H

#include "csidh_method.h"
#include "csidh_walk.h"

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
    velu8_csidh_stream stream;
} velu8_csidh_job;

/* The memory that a thread needs, a multiple of VELU8_ALIGNMENT.  It ends up holding secrets. */
size_t velu8_csidh_group_bytes(const velu8_csidh_job *job);

/* Whether the job is one action that several threads make faster. */
bool velu8_csidh_wants_crew(const velu8_csidh_job *job);

/* Returns the first error among items `first` to `first + count - 1`.  The crew may be NULL. */
velu8_status velu8_csidh_group_run(const velu8_csidh_job *job, size_t first, size_t count,
                                   void *memory, velu8_csidh_crew *crew);

#endif
