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

typedef struct velu8_sike_call {
    const velu8_sike *set;
    const velu8_sike_plans *plans;
    velu8_sike_sizes bytes;
    velu8_batch batch;
    size_t count; /* of this chunk, which the rest is for */
    uint8_t *pk, *sk, *ct;
    velu8_sike_record *records;
    velu8_status *statuses; /* two for each item */
} velu8_sike_call;

#define EACH(c, member) ((velu8_array){(c)->records->member, sizeof(velu8_sike_record)})
#define FROM(c, buffer, offset) ((velu8_array){(c)->buffer + (offset), (c)->bytes.buffer})

typedef enum { VELU8_KEYGEN, VELU8_ENCAPS, VELU8_DECAPS } velu8_sike_operation;

typedef struct velu8_sike_scheme {
    int static_side; /* of the secret key */
    /* Fills in the sizes of the keys and of c0, from the others. */
    void (*sizes)(velu8_sike_sizes *bytes, const velu8_sike *set, size_t element);
    /* Adds to the plans that lead to public keys.  Destroy them in any case. */
    velu8_status (*make_plans)(velu8_sike_plans *plans, const velu8_sike *set, unsigned threads);
    void (*destroy_torsion)(velu8_torsion *torsion); /* or NULL */
    void (*reserve)(velu8_sike_call *c, velu8_sike_operation operation);

    /* From the start of each secret key, writes the public key and what follows its copy there. */
    void (*keygen)(const velu8_sike_call *c);
    /* From the records' m, writes c0, their j, and each item's first status. */
    void (*encaps)(const velu8_sike_call *c);
    /* The first writes the records' j.  From their m, the second writes their `reject`. */
    void (*decrypt)(const velu8_sike_call *c);
    void (*check)(const velu8_sike_call *c);
} velu8_sike_scheme;

extern const velu8_sike_scheme velu8_sike_plain, velu8_sike_compressed;

/* From the start curve, with a plan of that side. */
velu8_isogenies velu8_sike_isogen(const velu8_sike_call *c, int side, velu8_array scalars,
                                  velu8_array images);

/* The records' r = H(m || pk), to the bytes of the ephemeral side's scalars. */
void velu8_sike_derive_scalars(const velu8_sike_call *c, velu8_array pks);
