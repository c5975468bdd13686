/* SHAKE256 of FIPS 202, on up to eight messages at once.  Lengths are public. */
#pragma once

#include "backend.h"

#include <velu8/field.h>

typedef struct velu8_bytes {
    const uint8_t *start;
    size_t length;
} velu8_bytes;

enum { VELU8_KECCAK_WORDS = 25 };

/* It is as secret as the messages. */
typedef struct velu8_shake {
    _Alignas(VELU8_ALIGNMENT) uint64_t states[VELU8_KECCAK_WORDS * VELU8_LANES];
    const velu8_backend_info *backend;
    size_t count, positions[VELU8_LANES];
    bool squeezing;
} velu8_shake;

/* For 1 to 8 messages, of which a vector back end permutes four or eight at a time. */
void velu8_shake_init(velu8_shake *shake, velu8_backend_id backend, size_t count);

/* Appends a part, of any length, to each message. */
void velu8_shake_absorb(velu8_shake *shake, const velu8_bytes *parts);

/* The next bytes of each digest.  Nothing more can be absorbed. */
void velu8_shake_squeeze(velu8_shake *shake, uint8_t *const *digests, size_t length);

/* All of that, for one message in one part. */
void velu8_shake256(uint8_t *digest, size_t digest_bytes, const void *message, size_t length);
