/* Verification of SQIsign signatures, in the format of version 3.0 (NIST's third round).  There is
 * no signing.  The scheme is a candidate, and its format may still change.
 *
 * Nothing here is secret, and a call's time depends on its inputs.  Signatures are malleable:
 * anyone can turn a valid one into another for the same message. */
#ifndef VELU8_SQISIGN_H
#define VELU8_SQISIGN_H

#include <velu8/core.h>

/* "SQIsign_p324_3", "SQIsign_p500_27" or "SQIsign_p664_17", for NIST's levels I, III and V.  A set
 * is static.  On failure *set is NULL. */
typedef struct velu8_sqisign velu8_sqisign;
VELU8_API velu8_status velu8_sqisign_find(const velu8_sqisign **set, const char *name);

VELU8_API size_t velu8_sqisign_pk_bytes(const velu8_sqisign *set);
VELU8_API size_t velu8_sqisign_signature_bytes(const velu8_sqisign *set);

/* Returns VELU8_OK only if every item is valid.  Item k has its own signature and key, and the
 * message_bytes[k] bytes at messages[k], which may be NULL if there are none.  An item that is not
 * valid gets VELU8_ERR_SIGNATURE, whatever is wrong with its bytes.
 *
 * Any other status, such as VELU8_ERR_ARGUMENT for a null message with a length, or
 * VELU8_ERR_MEMORY, is the whole call's.  Then nothing was verified, and `each` is not written. */
VELU8_API velu8_status velu8_sqisign_verify(const velu8_sqisign *set, size_t count,
                                            const uint8_t *signatures, const uint8_t *pk,
                                            const uint8_t *const *messages,
                                            const size_t *message_bytes, velu8_status *each,
                                            velu8_pool *pool);

/* NIST's function for each set, such as velu8_crypto_sign_open_SQIsign_p324_3, with the sizes of a
 * key and a signature, such as VELU8_SQIsign_p324_3_PUBLICKEYBYTES.  sm is a signature and then its
 * message.  If that is valid, the function copies it to m, which may overlap sm, and returns 0.  On
 * any failure it returns -1, with *mlen = 0 and m as it was.
 *
 * Each set also has a direct accessor, such as velu8_sqisign_find_SQIsign_p324_3(&set).  From the
 * static library, those two link no other set or prime. */
#define VELU8_SQISIGN_DECLARE(set, pk_bytes, signature_bytes)                                      \
    enum { VELU8_##set##_PUBLICKEYBYTES = (pk_bytes), VELU8_##set##_BYTES = (signature_bytes) };   \
    VELU8_API velu8_status velu8_sqisign_find_##set(const velu8_sqisign **result);                 \
    VELU8_API int velu8_crypto_sign_open_##set(unsigned char *m, unsigned long long *mlen,         \
                                               const unsigned char *sm, unsigned long long smlen,  \
                                               const unsigned char *pk)

VELU8_SQISIGN_DECLARE(SQIsign_p324_3, 83, 200);
VELU8_SQISIGN_DECLARE(SQIsign_p500_27, 129, 306);
VELU8_SQISIGN_DECLARE(SQIsign_p664_17, 169, 406);
#undef VELU8_SQISIGN_DECLARE

#endif
