/* A set's constants, its direct accessor, and NIST's function.  Every set has a file of its own, so
 * that it can link alone.
 *
 * The destructor's priority puts it after those of a shared object that holds the library. */
#pragma once

#include "primes.h"
#include "set.h"

/* clang-format off */
#define VELU8_DEFINE_SQISIGN(name, prime, ...)                                                     \
    static velu8_cache cache;                                                                      \
    static const velu8_sqisign this_set = {VELU8_FP_OF_##prime, VELU8_FP2_OF_##prime, &cache,      \
                                           __VA_ARGS__};                                           \
    __attribute__((destructor(101))) static void unload(void)                                      \
    {                                                                                              \
        velu8_sqisign_empty_cache(&this_set);                                                      \
    }                                                                                              \
    velu8_status velu8_sqisign_find_##name(const velu8_sqisign **result)                           \
    {                                                                                              \
        return velu8_sqisign_choose(result, &this_set);                                            \
    }                                                                                              \
    int velu8_crypto_sign_open_##name(unsigned char *m, unsigned long long *mlen,                  \
                                      const unsigned char *sm, unsigned long long smlen,           \
                                      const unsigned char *pk)                                     \
    {                                                                                              \
        return velu8_sqisign_open(&this_set, m, mlen, sm, smlen, pk);                              \
    }
/* clang-format on */
