/* A SIKE set: its constants, and what is made from them on first use. */
#ifndef VELU8_SIKE_INTERNAL_H
#define VELU8_SIKE_INTERNAL_H

#include "plan.h"

#include <velu8/sike.h>

#define VELU8_SIKE_SETS 7
#define VELU8_SIKE_ELEMENT_BYTES 188 /* the longest, of p751 */

enum { VELU8_SIDE_2, VELU8_SIDE_3 };

typedef struct velu8_sike_parameters {
    const char *name, *prime;
    size_t message_bytes;
    struct {
        uint32_t e, scalar_bits;
        const char *basis[6]; /* re and im of the x of P, Q and P - Q, in hexadecimal */
    } sides[2];
} velu8_sike_parameters;

extern const velu8_sike_parameters velu8_sike_sets[VELU8_SIKE_SETS];

/* All that a call needs, for one number of threads. */
typedef struct velu8_sike_plans {
    const velu8_field *field;
    uint8_t start_curve[VELU8_SIKE_ELEMENT_BYTES];
    uint8_t bases[2][3 * VELU8_SIKE_ELEMENT_BYTES];
    velu8_plan *to_public_key[2]; /* by side: from the start curve, pushing the other basis */
    velu8_plan *to_shared[2];     /* from a public key, pushing nothing */
} velu8_sike_plans;

struct velu8_sike {
    const velu8_sike_parameters *parameters;
    _Atomic(velu8_sike_plans *) *plans; /* by threads - 1; once made they stay */
};

velu8_status velu8_sike_plans_for(const velu8_sike_plans **plans, const velu8_sike *set,
                                  const velu8_pool *pool);

/* After that has succeeded, the plans last until this. */
void velu8_sike_return_plans(void);

#endif
