#include "multiples.h"
#include "sizes.h"

enum { PAIR = 2, STEP = 3 }; /* the last three multiples come before the step */

void velu8_pair_multiple(const velu8_table *table, void *r, const void *base, uint32_t first,
                         uint32_t apart, const void *curve)
{
    const unsigned doublings = (unsigned)__builtin_ctz(first | apart);
    const size_t bits = velu8_bit_length((first + (table->width - 1) * apart) >> doublings);
    velu8_copy(table, r, base, PAIR);
    if (bits > 1) {
        uint8_t scalars[VELU8_LANES * sizeof first];
        const size_t bytes = (bits + 7) / 8;
        for (uint32_t item = 0; item < table->width; item++)
            memcpy(scalars + item * bytes, &(uint32_t){(first + item * apart) >> doublings}, bytes);
        table->pair_of(r, r);
        table->ladder(r, r, scalars, bits, curve);
        table->pair_of(r, r);
    }
    for (unsigned k = 0; k < doublings; k++)
        table->pair_dbl(r, r, curve);
}

velu8_multiples velu8_multiples_of(velu8_ring *ring, const void *base, const void *curve,
                                   velu8_progression numbers)
{
    return (velu8_multiples){
        ring->table, base, curve, numbers, velu8_ring_take(ring, VELU8_MULTIPLES_ELEMENTS), 0};
}

static char *place(const velu8_multiples *m, size_t k)
{
    return velu8_element(m->table, m->pairs, PAIR * k);
}

const void *velu8_next_multiple(velu8_multiples *m)
{
    const velu8_progression n = m->numbers;
    const size_t k = m->made++;
    char *next = place(m, k % STEP);
    if (k == 2)
        velu8_pair_multiple(m->table, place(m, STEP), m->base, n.step, 0, m->curve);
    if (k < 2)
        velu8_pair_multiple(m->table, next, m->base, n.first + (uint32_t)k * n.step, n.apart,
                            m->curve);
    else
        m->table->pair_add(next, place(m, (k - 1) % STEP), place(m, STEP),
                           place(m, (k - 2) % STEP));
    return next;
}
