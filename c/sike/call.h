/* What the schemes with and without compression share.  A call goes in chunks of items, each
 * through batches of chains and hashes.  The names are the specification's: ct = c0 || c1. */
#pragma once

#include "c/isogeny/isogenies.h"
#include "set.h"

/* What one item needs on the way. */
typedef struct velu8_sike_record {
    uint8_t coins[32 + 48]; /* m, or the rejection string and the secret scalar */
    uint8_t r[48];          /* the ephemeral scalar */
    uint8_t j[VELU8_SIKE_ELEMENT_BYTES];
    uint8_t images[3 * VELU8_SIKE_ELEMENT_BYTES];
    uint8_t curve[VELU8_SIKE_ELEMENT_BYTES], kernel[VELU8_SIKE_ELEMENT_BYTES];
    uint8_t reject; /* 0xff or 0 */
} velu8_sike_record;

struct velu8_sike_call {
    const velu8_sike *set;
    const velu8_sike_plans *plans;
    velu8_sike_sizes bytes;
    velu8_batch batch;
    size_t count; /* of this chunk, which the rest is for */
    uint8_t *pk, *sk, *ct;
    velu8_sike_record *records;
    velu8_status *statuses; /* two for each item */
};

#define EACH(c, member) ((velu8_array){(c)->records->member, sizeof(velu8_sike_record)})
#define FROM(c, buffer, offset) ((velu8_array){(c)->buffer + (offset), (c)->bytes.buffer})

/* From the start curve, with a plan of that side. */
velu8_isogenies velu8_sike_isogen(const velu8_sike_call *c, int side, velu8_array scalars,
                                  velu8_array images);

/* The records' r = H(m || pk), to the bytes of the ephemeral side's scalars. */
void velu8_sike_derive_scalars(const velu8_sike_call *c, velu8_array pks);
