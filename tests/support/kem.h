/* The buffers of a batch of SIKE exchanges. */
#pragma once

#include <velu8/sike.h>

#include "api.h"

typedef struct {
    uint8_t *bytes;
    size_t each, size; /* of one item, and of all */
} array;

typedef struct {
    const velu8_sike *set;
    size_t count;
    array keygen_coins, encaps_coins, pk, sk, ct, sent, received;
} exchange;

uint8_t *item_of(const array *a, size_t k);

/* With random coins, and outputs that are UNTOUCHED.  Chooses the set's Fp2 as the field. */
exchange make_exchange(const char *set, size_t count);

/* The same coins for the first `count` items, and new outputs. */
exchange same_coins(const exchange *x, size_t count);

velu8_status run_keygen(const exchange *x, velu8_pool *pool);
velu8_status run_encaps(const exchange *x, velu8_pool *pool);
velu8_status run_decaps(const exchange *x, velu8_pool *pool);

/* All three, which must succeed and agree on the secrets. */
void run_exchange(const exchange *x, velu8_pool *pool);

/* x's outputs equal the first of the other's. */
void check_prefix(const exchange *x, const exchange *longer);

/* Encapsulates to x's keys, which must get these statuses.  A valid key gives the outputs of
 * `good`, and a bad one an all-ones ciphertext and a random secret. */
void check_encaps(const exchange *x, const exchange *good, const velu8_status *expected);
