/* A set's key space and its direct accessor.  Each prime's sets have a file of their own, so that
 * they can link alone. */
#pragma once

#include "primes.h"
#include "set.h"

/* `kind` ends the name of a velu8_csidh_style.  The last arguments are the velu8_csidh_repeat of
 * its batches. */
#define VELU8_DEFINE_CSIDH(name, prime, kind, ...)                                                 \
    velu8_status velu8_csidh_find_##name(const velu8_csidh **set)                                  \
    {                                                                                              \
        static const velu8_csidh_repeat key_space[] = {__VA_ARGS__, {0}};                          \
        static velu8_csidh_definition definition = {VELU8_FP_OF_##prime, key_space,                \
                                                    .style = VELU8_CSIDH_##kind};                  \
        return velu8_csidh_choose(set, &definition);                                               \
    }
