/* The calls of batches.c on a set of SQIsign. */
#pragma once

#include "request.h"

/* Each message comes after its length, a number of four bytes. */
velu8_status verify_signatures(const velu8_sqisign *set, size_t count, const uint8_t *signatures,
                               const uint8_t *pk, bytes messages, velu8_status *each,
                               velu8_pool *pool);

/* x(P), x(Q) and x(P - Q) in E[2^g], for each curve and hint in the format of a key.  g is a number
 * of four bytes, which all items repeat.  A singular curve or a search without a result gets
 * VELU8_ERR_SIGNATURE. */
velu8_status find_hinted_bases(const velu8_sqisign *set, size_t count, uint8_t *bases,
                               const uint8_t *pk, uint8_t *g, velu8_status *each);
