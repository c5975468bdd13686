/* A set's constants, its direct accessor, and NIST's three functions: each a batch of one, on the
 * calling thread.  Every set has a file of its own, so that it can link alone.
 *
 * The destructor's priority puts it after those of a shared object that holds the library. */
#pragma once

#include "primes.h"
#include "set.h"

#define VELU8_WITH_SET(name, call)                                                                 \
    {                                                                                              \
        const velu8_sike *set;                                                                     \
        const velu8_status status = velu8_sike_find_##name(&set);                                  \
        return (int)(status == VELU8_OK ? (call) : status);                                        \
    }

/* clang-format off */
#define VELU8_DEFINE_SIKE(name, scheme, prime, ...)                                                \
    static velu8_cache cache;                                                                      \
    static const velu8_sike this_set = {&velu8_sike_##scheme, VELU8_FP_OF_##prime,                 \
                                        VELU8_FP2_OF_##prime, &cache, __VA_ARGS__};                \
    __attribute__((destructor(101))) static void unload(void)                                      \
    {                                                                                              \
        velu8_sike_empty_cache(&this_set);                                                         \
    }                                                                                              \
    velu8_status velu8_sike_find_##name(const velu8_sike **result)                                 \
    {                                                                                              \
        return velu8_sike_choose(result, &this_set);                                               \
    }                                                                                              \
    int velu8_crypto_kem_keypair_##name(unsigned char *pk, unsigned char *sk)                      \
    VELU8_WITH_SET(name, velu8_sike_keygen(set, 1, pk, sk, NULL, NULL))                            \
    int velu8_crypto_kem_enc_##name(unsigned char *ct, unsigned char *ss, const unsigned char *pk) \
    VELU8_WITH_SET(name, velu8_sike_encaps(set, 1, ct, ss, pk, NULL, NULL, NULL))                  \
    int velu8_crypto_kem_dec_##name(unsigned char *ss, const unsigned char *ct,                    \
                                    const unsigned char *sk)                                       \
    VELU8_WITH_SET(name, velu8_sike_decaps(set, 1, ss, ct, sk, NULL))
/* clang-format on */
