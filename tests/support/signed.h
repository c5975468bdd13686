/* Batches of the valid signatures of SQIsign in tests/vectors/sqisign. */
#pragma once

#include <velu8/sqisign.h>

#include "api.h"

/* The arguments of velu8_sqisign_verify, in buffers that end at an unmapped page. */
typedef struct {
    const velu8_sqisign *set;
    size_t count;
    size_t signature_bytes, pk_bytes; /* of one item */
    uint8_t *signatures, *pk;
    const uint8_t **messages; /* NULL where one is empty.  Items of one signature share theirs. */
    size_t *message_bytes;
    velu8_status *each; /* UNTOUCHED at first */
} signed_batch;

/* The set's signatures from number `first` on, cyclically.  Chooses its Fp2 as the field.
 * Number 0 has a short message, 1 an empty one and 2 one of 300 bytes.  The hints of 3 and 4 need a
 * search, and the key of 5 has A = 0. */
signed_batch make_signed(const char *set, size_t first, size_t count);

uint8_t *signature_of(const signed_batch *b, size_t k);
uint8_t *key_of(const signed_batch *b, size_t k);
velu8_status run_verify(const signed_batch *b, velu8_pool *pool);

/* In a new buffer, of half as many bytes as there are digits. */
uint8_t *from_hex(const char *digits);
