#include "shake.h"

#include <string.h>

/* asm/keccak.asm */
void velu8_keccak_x1(uint64_t *state);
void velu8_keccak_x4(uint64_t *state);
void velu8_keccak_x8(uint64_t *state);

enum { RATE = 136, STATE_WORDS = 25, DOMAIN_AND_PAD = 0x1f, LAST_PAD = 0x80 };

/* Messages `first` to `first + count - 1`, in as many of the state's lanes. */
typedef struct {
    _Alignas(VELU8_ALIGNMENT) uint64_t state[STATE_WORDS * VELU8_LANES];
    size_t lanes, first, count, position;
} sponge;

static void permute(sponge *s)
{
    (s->lanes == 1 ? velu8_keccak_x1 : s->lanes == 4 ? velu8_keccak_x4 : velu8_keccak_x8)(s->state);
    s->position = 0;
}

static uint8_t *state_byte(sponge *s, size_t lane, size_t position)
{
    return (uint8_t *)&s->state[position / 8 * s->lanes + lane] + position % 8;
}

static void absorb(sponge *s, velu8_piece piece)
{
    for (size_t k = 0; k < piece.bytes; k++) {
        for (size_t lane = 0; lane < s->count; lane++)
            *state_byte(s, lane, s->position) ^= velu8_item(piece.array, s->first + lane)[k];
        if (++s->position == RATE)
            permute(s);
    }
}

static void squeeze(sponge *s, velu8_piece piece)
{
    for (size_t lane = 0; lane < s->count; lane++) {
        *state_byte(s, lane, s->position) ^= DOMAIN_AND_PAD;
        *state_byte(s, lane, RATE - 1) ^= LAST_PAD;
    }
    for (size_t k = 0; k < piece.bytes; k++) {
        if (k % RATE == 0)
            permute(s);
        for (size_t lane = 0; lane < s->count; lane++)
            velu8_item(piece.array, s->first + lane)[k] = *state_byte(s, lane, k % RATE);
    }
}

void velu8_shake256(velu8_backend_id backend, size_t count, velu8_piece digests,
                    velu8_piece prefixes, velu8_piece suffixes)
{
    sponge s;
    for (size_t first = 0; first < count; first += s.count) {
        const size_t left = count - first;
        const size_t lanes = left > 1 ? velu8_backends[backend].keccak_lanes : 1;
        s = (sponge){.lanes = lanes, .first = first, .count = left < lanes ? left : lanes};
        absorb(&s, prefixes);
        absorb(&s, suffixes);
        squeeze(&s, digests);
    }
    explicit_bzero(&s, sizeof s);
}
