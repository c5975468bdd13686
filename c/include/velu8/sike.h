/* SIKE.  BROKEN SINCE 2022: anyone can recover a secret key from its public key in minutes.  It is
 * here as a known-answer and benchmark workload, never for protecting data.
 *
 * The umbrella header leaves this one out.  Its rules for bytes, batches and threads hold. */
#ifndef VELU8_SIKE_H
#define VELU8_SIKE_H

#include <velu8/core.h>

/* name: "SIKEp377" "SIKEp434" "SIKEp503" "SIKEp546" "SIKEp610" "SIKEp697" "SIKEp751", and
 * "SIKEp434_compressed" "SIKEp503_compressed" "SIKEp610_compressed" "SIKEp751_compressed".
 * A set is static data and is never freed.  On failure *set is NULL. */
typedef struct velu8_sike velu8_sike;
VELU8_API velu8_status velu8_sike_find(const velu8_sike **set, const char *name);

/* Sizes in bytes, per item. */
VELU8_API size_t velu8_sike_pk_bytes(const velu8_sike *set);
VELU8_API size_t velu8_sike_sk_bytes(const velu8_sike *set);
VELU8_API size_t velu8_sike_ct_bytes(const velu8_sike *set);
VELU8_API size_t velu8_sike_ss_bytes(const velu8_sike *set);
VELU8_API size_t velu8_sike_keygen_coins_bytes(const velu8_sike *set);
VELU8_API size_t velu8_sike_encaps_coins_bytes(const velu8_sike *set);

/* coins: NULL for the system's randomness, else the rejection string and the secret scalar
 * of each item.  The scalar's excess bits are ignored, and with compression its lowest bit too.
 * After VELU8_ERR_RANDOM no output may be used. */
VELU8_API velu8_status velu8_sike_keygen(const velu8_sike *set, size_t count, uint8_t *pk,
                                         uint8_t *sk, const uint8_t *coins, velu8_pool *pool);

/* coins: NULL for the system's randomness, else m per item.  An item fails if its public key has an
 * element, residue or last byte out of range (VELU8_ERR_RANGE), defines no curve
 * (VELU8_ERR_SINGULAR) or gives a kernel of the wrong order (VELU8_ERR_KERNEL_ORDER).  That is not
 * a full validation of the key.
 *
 * The four residues of a compressed ciphertext are fixed only up to one common sign.  It is that of
 * velu8_torsion_log.  Decapsulation takes either. */
VELU8_API velu8_status velu8_sike_encaps(const velu8_sike *set, size_t count, uint8_t *ct,
                                         uint8_t *ss, const uint8_t *pk, const uint8_t *coins,
                                         velu8_status *each, velu8_pool *pool);

/* A malformed ciphertext is rejected implicitly, as the specification says. */
VELU8_API velu8_status velu8_sike_decaps(const velu8_sike *set, size_t count, uint8_t *ss,
                                         const uint8_t *ct, const uint8_t *sk, velu8_pool *pool);

/* NIST's three functions for each set, such as velu8_crypto_kem_keypair_SIKEp434, with the sizes of
 * their buffers, such as VELU8_SIKEp434_PUBLICKEYBYTES.  They return 0 or a velu8_status.
 *
 * Each set also has a direct accessor, such as velu8_sike_find_SIKEp434(&set).  From the static
 * library, it and those three link no other set or prime. */
#define VELU8_SIKE_DECLARE(set, pk_bytes, sk_bytes, ct_bytes, ss_bytes)                            \
    enum {                                                                                         \
        VELU8_##set##_PUBLICKEYBYTES = (pk_bytes),                                                 \
        VELU8_##set##_SECRETKEYBYTES = (sk_bytes),                                                 \
        VELU8_##set##_CIPHERTEXTBYTES = (ct_bytes),                                                \
        VELU8_##set##_BYTES = (ss_bytes)                                                           \
    };                                                                                             \
    VELU8_API velu8_status velu8_sike_find_##set(const velu8_sike **result);                       \
    VELU8_API int velu8_crypto_kem_keypair_##set(unsigned char *pk, unsigned char *sk);            \
    VELU8_API int velu8_crypto_kem_enc_##set(unsigned char *ct, unsigned char *ss,                 \
                                             const unsigned char *pk);                             \
    VELU8_API int velu8_crypto_kem_dec_##set(unsigned char *ss, const unsigned char *ct,           \
                                             const unsigned char *sk)

VELU8_SIKE_DECLARE(SIKEp377, 288, 328, 304, 16);
VELU8_SIKE_DECLARE(SIKEp434, 330, 374, 346, 16);
VELU8_SIKE_DECLARE(SIKEp503, 378, 434, 402, 24);
VELU8_SIKE_DECLARE(SIKEp546, 414, 472, 438, 24);
VELU8_SIKE_DECLARE(SIKEp610, 462, 524, 486, 24);
VELU8_SIKE_DECLARE(SIKEp697, 528, 603, 560, 32);
VELU8_SIKE_DECLARE(SIKEp751, 564, 644, 596, 32);
VELU8_SIKE_DECLARE(SIKEp434_compressed, 197, 350, 236, 16);
VELU8_SIKE_DECLARE(SIKEp503_compressed, 225, 407, 280, 24);
VELU8_SIKE_DECLARE(SIKEp610_compressed, 274, 491, 336, 24);
VELU8_SIKE_DECLARE(SIKEp751_compressed, 335, 602, 410, 32);
#undef VELU8_SIKE_DECLARE

#endif
