/* A SIKE set: its constants, its scheme, and what is made from them on first use. */
#pragma once

#include "c/base/cache.h"
#include "c/isogeny/plan.h"
#include <velu8/sike.h>
#include <velu8/torsion.h>

#define VELU8_SIKE_ELEMENT_BYTES 188 /* the longest, of p751 */

enum { VELU8_SIDE_2, VELU8_SIDE_3 };

/* All that a call needs, for one number of threads. */
typedef struct velu8_sike_plans {
    const velu8_field *field;
    uint8_t start_curve[VELU8_SIKE_ELEMENT_BYTES];
    uint8_t bases[2][3 * VELU8_SIKE_ELEMENT_BYTES];
    velu8_plan *to_public_key[2]; /* by side: from the start curve, pushing the other basis */
    velu8_plan *to_shared[2];     /* from a public key, pushing nothing */

    /* With compression. */
    velu8_plan *to_image; /* from the start curve on the side of 3, pushing one point */
    velu8_torsion *torsion[2];
    uint8_t pairing[VELU8_SIKE_ELEMENT_BYTES]; /* Tate's, of the basis on the side of 2 */
} velu8_sike_plans;

struct velu8_sike {
    const struct velu8_sike_scheme *scheme;
    const velu8_field *fp, *fp2; /* on each back end; NULL if the build lacks the prime */
    velu8_cache *cache;          /* of plans, by threads - 1 */
    size_t message_bytes;
    bool discard_pivots; /* for the benchmark: see velu8_shape */
    struct {
        uint32_t e, scalar_bits;
        uint32_t residue_bytes; /* of an integer mod 2^e or 3^e, with compression */
        const char *basis[6];   /* re and im of the x of P, Q and P - Q, in hexadecimal */
    } sides[2];
};

/* *result = the set, if the build has its prime and a back end runs. */
velu8_status velu8_sike_choose(const velu8_sike **result, const velu8_sike *set);

/* In bytes.  A secret key starts with its coins, which the public key follows. */
typedef struct velu8_sike_sizes {
    size_t message, coins, pk, sk, ct;
} velu8_sike_sizes;

velu8_sike_sizes velu8_sike_sizes_of(const velu8_sike *set);

typedef struct velu8_sike_call velu8_sike_call;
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

/* NULL if memory runs out.  Return them to the set's cache. */
const velu8_sike_plans *velu8_sike_plans_for(const velu8_sike *set, const velu8_pool *pool);
void velu8_sike_empty_cache(const velu8_sike *set);
