/* velu8_keccak_x8 for any CPU, to go with model_tables.h. */
#ifndef VELU8_TESTS_MODEL_KECCAK_H
#define VELU8_TESTS_MODEL_KECCAK_H

#include <velu8/field.h>

#define KECCAK_WORDS 25

void velu8_keccak_x1(uint64_t *state);

static inline void model_keccak_x8(uint64_t *states)
{
    for (size_t lane = 0; lane < VELU8_LANES; lane++) {
        uint64_t state[KECCAK_WORDS];
        for (size_t k = 0; k < KECCAK_WORDS; k++)
            state[k] = states[k * VELU8_LANES + lane];
        velu8_keccak_x1(state);
        for (size_t k = 0; k < KECCAK_WORDS; k++)
            states[k * VELU8_LANES + lane] = state[k];
    }
}

#endif
