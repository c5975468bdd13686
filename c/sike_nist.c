/* NIST's three functions for each SIKE set: a batch of one, on the calling thread. */
#include <velu8/sike.h>

#define WITH_SET(name, call)                                                                       \
    {                                                                                              \
        const velu8_sike *set;                                                                     \
        const velu8_status status = velu8_sike_find(&set, #name);                                  \
        return (int)(status == VELU8_OK ? (call) : status);                                        \
    }

/* clang-format off */
#define NIST_API(name)                                                                             \
    int velu8_crypto_kem_keypair_##name(unsigned char *pk, unsigned char *sk)                      \
    WITH_SET(name, velu8_sike_keygen(set, 1, pk, sk, NULL, NULL))                                  \
    int velu8_crypto_kem_enc_##name(unsigned char *ct, unsigned char *ss, const unsigned char *pk) \
    WITH_SET(name, velu8_sike_encaps(set, 1, ct, ss, pk, NULL, NULL, NULL))                        \
    int velu8_crypto_kem_dec_##name(unsigned char *ss, const unsigned char *ct,                    \
                                    const unsigned char *sk)                                       \
    WITH_SET(name, velu8_sike_decaps(set, 1, ss, ct, sk, NULL))
/* clang-format on */

NIST_API(SIKEp377)
NIST_API(SIKEp434)
NIST_API(SIKEp503)
NIST_API(SIKEp546)
NIST_API(SIKEp610)
NIST_API(SIKEp697)
NIST_API(SIKEp751)
