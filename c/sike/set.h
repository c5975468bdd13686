/* A SIKE set: its constants, and what is made from them on first use. */
#pragma once

#include "c/isogeny/plan.h"

#include <velu8/sike.h>

#define VELU8_SIKE_SETS 7
#define VELU8_SIKE_ELEMENT_BYTES 188 /* the longest, of p751 */

enum { VELU8_SIDE_2, VELU8_SIDE_3 };

struct velu8_sike {
    const velu8_field *fp, *fp2; /* on each back end; NULL if the build lacks the prime */
    size_t number;               /* below VELU8_SIKE_SETS */
    size_t message_bytes;
    struct {
        uint32_t e, scalar_bits;
        const char *basis[6]; /* re and im of the x of P, Q and P - Q, in hexadecimal */
    } sides[2];
};

/* *result = the set, if the build has its prime and a back end runs. */
velu8_status velu8_sike_choose(const velu8_sike **result, const velu8_sike *set);

/* All that a call needs, for one number of threads. */
typedef struct velu8_sike_plans {
    const velu8_field *field;
    uint8_t start_curve[VELU8_SIKE_ELEMENT_BYTES];
    uint8_t bases[2][3 * VELU8_SIKE_ELEMENT_BYTES];
    velu8_plan *to_public_key[2]; /* by side: from the start curve, pushing the other basis */
    velu8_plan *to_shared[2];     /* from a public key, pushing nothing */
} velu8_sike_plans;

velu8_status velu8_sike_plans_for(const velu8_sike_plans **plans, const velu8_sike *set,
                                  const velu8_pool *pool);

/* After that has succeeded, the plans last until this. */
void velu8_sike_return_plans(void);
