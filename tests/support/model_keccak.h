/* velu8_keccak_x8 for any CPU.  The model tables have the identity of ifma, and so hash eight
 * messages at once.  For one file of a program that is linked with --wrap=velu8_keccak_x8. */
#pragma once

#include "c/base/shake.h"
#include "wrap.h"

void velu8_keccak_x1(uint64_t *state);

WRAP(void, velu8_keccak_x8, (uint64_t * states))
{
    for (size_t lane = 0; lane < VELU8_LANES; lane++) {
        uint64_t state[VELU8_KECCAK_WORDS];
        for (size_t k = 0; k < VELU8_KECCAK_WORDS; k++)
            state[k] = states[k * VELU8_LANES + lane];
        velu8_keccak_x1(state);
        for (size_t k = 0; k < VELU8_KECCAK_WORDS; k++)
            states[k * VELU8_LANES + lane] = state[k];
    }
}
