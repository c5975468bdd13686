/* SHAKE256 of FIPS 202, on many messages of one length. */
#ifndef VELU8_SHAKE_H
#define VELU8_SHAKE_H

#include "batch.h"

/* Bytes of each message or digest, in an array of them. */
typedef struct velu8_piece {
    velu8_array array;
    size_t bytes;
} velu8_piece;

/* Digest k is that of prefix k || suffix k, for k below `count`.  A vector back end takes four or
 * eight at a time.  A digest may overlap its own message. */
void velu8_shake256(velu8_backend_id backend, size_t count, velu8_piece digests,
                    velu8_piece prefixes, velu8_piece suffixes);

#endif
