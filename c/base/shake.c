#include "shake.h"

#include <string.h>

enum { RATE = 136, DOMAIN_AND_PAD = 0x1f, LAST_PAD = 0x80 };

void velu8_shake_init(velu8_shake *shake, velu8_backend_id backend, size_t count)
{
    *shake =
        (velu8_shake){.backend = &velu8_backends[count > 1 ? backend : VELU8_BASE], .count = count};
}

/* The states are uint64_t[block][word][lane], where a block is what one permutation takes. */
static uint64_t *state_of(velu8_shake *shake, size_t message)
{
    const size_t lane = message & (shake->backend->keccak_lanes - 1);
    return shake->states + (message - lane) * VELU8_KECCAK_WORDS + lane;
}

static uint8_t *byte_of(const velu8_shake *shake, uint64_t *state, size_t position)
{
    return (uint8_t *)&state[position / 8 * shake->backend->keccak_lanes] + position % 8;
}

/* Permutes the states whose rate is used up, and leaves the others as they are. */
static void permute_full(velu8_shake *shake)
{
    const size_t lanes = shake->backend->keccak_lanes;
    for (size_t first = 0; first < shake->count; first += lanes) {
        uint64_t *block = state_of(shake, first);
        _Alignas(VELU8_ALIGNMENT) uint64_t permuted[VELU8_KECCAK_WORDS * VELU8_LANES];
        bool done = false;
        for (size_t lane = 0; lane < lanes; lane++) {
            if (shake->positions[first + lane] < RATE)
                continue;
            if (!done)
                shake->backend->keccak(
                    memcpy(permuted, block, VELU8_KECCAK_WORDS * lanes * sizeof *block));
            done = true;
            for (size_t word = lane; word < VELU8_KECCAK_WORDS * lanes; word += lanes)
                block[word] = permuted[word];
            shake->positions[first + lane] = 0;
        }
    }
}

void velu8_shake_absorb(velu8_shake *shake, const velu8_bytes *parts)
{
    size_t done[VELU8_LANES] = {0};
    for (bool more = true; more; permute_full(shake)) {
        more = false;
        for (size_t k = 0; k < shake->count; k++) {
            uint64_t *state = state_of(shake, k);
            size_t position = shake->positions[k], next = done[k];
            for (; position < RATE && next < parts[k].length; position++)
                *byte_of(shake, state, position) ^= parts[k].start[next++];
            shake->positions[k] = position;
            done[k] = next;
            more |= next < parts[k].length;
        }
    }
}

void velu8_shake_squeeze(velu8_shake *shake, uint8_t *const *digests, size_t length)
{
    for (size_t k = 0; k < shake->count && !shake->squeezing; k++) {
        *byte_of(shake, state_of(shake, k), shake->positions[k]) ^= DOMAIN_AND_PAD;
        *byte_of(shake, state_of(shake, k), RATE - 1) ^= LAST_PAD;
        shake->positions[k] = RATE;
    }
    shake->squeezing = true;
    for (size_t done = 0; done < length;) {
        permute_full(shake);
        const size_t start = shake->positions[0];
        const size_t bytes = length - done < RATE - start ? length - done : RATE - start;
        for (size_t k = 0; k < shake->count; k++) {
            uint64_t *state = state_of(shake, k);
            for (size_t i = 0; i < bytes; i++)
                digests[k][done + i] = *byte_of(shake, state, start + i);
            shake->positions[k] += bytes;
        }
        done += bytes;
    }
}

void velu8_shake256(uint8_t *digest, size_t digest_bytes, const void *message, size_t length)
{
    velu8_shake shake;
    velu8_shake_init(&shake, VELU8_BASE, 1);
    velu8_shake_absorb(&shake, &(velu8_bytes){message, length});
    velu8_shake_squeeze(&shake, &digest, digest_bytes);
}
