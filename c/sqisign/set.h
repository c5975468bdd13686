/* A set of SQIsign: its constants, and what is made from them on first use. */
#pragma once

#include "c/base/cache.h"
#include "c/theta/plan.h"
#include "c/torsion/torsion.h"

#include <velu8/sqisign.h>

#define VELU8_SQISIGN_ELEMENT_BYTES 168 /* the longest, of p664 */

/* p = c * 2^f - 1. */
struct velu8_sqisign {
    const velu8_field *fp, *fp2; /* on each back end; NULL if the build lacks the prime */
    velu8_cache *cache;
    uint8_t c;
    uint32_t f;
    uint32_t lambda;            /* the bits of a challenge */
    uint32_t n;                 /* the steps of the response, whose matrix is mod 2^(n + 2) */
    const char *start_basis[4]; /* re and im of x(P) and x(Q) in E[2^f] for A = 0, in hexadecimal */
};

typedef struct velu8_sqisign_plans {
    const velu8_sqisign *set;
    const velu8_field *field;
    uint8_t start_basis[2 * VELU8_SQISIGN_ELEMENT_BYTES];
    velu8_torsion *torsion; /* of order 2^(n + 2) */

    /* A group that takes response.ways[k] takes challenges[k]. */
    velu8_chain challenges[VELU8_LAYOUTS];
    velu8_theta_plan response;
} velu8_sqisign_plans;

/* *result = the set, if the build has its prime and a back end runs. */
velu8_status velu8_sqisign_choose(const velu8_sqisign **result, const velu8_sqisign *set);

/* Where the parts of a signature start, after A_aux.  A key is A and then its hint. */
typedef struct velu8_sqisign_format {
    size_t element, entry; /* the bytes of each */
    size_t matrix, challenge, hints, end;
} velu8_sqisign_format;

velu8_sqisign_format velu8_sqisign_format_of(const velu8_sqisign *set);

/* NULL if memory runs out.  Return them to the set's cache. */
const velu8_sqisign_plans *velu8_sqisign_plans_of(const velu8_sqisign *set);
void velu8_sqisign_empty_cache(const velu8_sqisign *set);

/* NIST's crypto_sign_open. */
int velu8_sqisign_open(const velu8_sqisign *set, unsigned char *m, unsigned long long *mlen,
                       const unsigned char *sm, unsigned long long smlen, const unsigned char *pk);
