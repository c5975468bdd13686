#include "multiples.h"

enum { STEP = 3 }; /* the index of [step]base, after the last three multiples */

velu8_scalars velu8_scalars_of(const velu8_table *table, uint32_t first, uint32_t apart)
{
    velu8_scalars scalars = {.bits = velu8_bit_length(first + (table->width - 1) * apart)};
    const size_t bytes = velu8_shares(scalars.bits, 8);
    for (uint32_t item = 0; item < table->width; item++)
        memcpy(scalars.bytes + item * bytes, &(uint32_t){first + item * apart}, bytes);
    return scalars;
}

void velu8_pair_multiple(const velu8_table *table, ec_pair *r, const ec_pair *base, uint32_t first,
                         uint32_t apart, const ec_curve *curve)
{
    const unsigned doublings = (unsigned)__builtin_ctz(first | apart);
    const velu8_scalars odd = velu8_scalars_of(table, first >> doublings, apart >> doublings);
    COPY(table, r, base, 1);
    if (odd.bits > 1) {
        ec_point *point = (ec_point *)r;
        ec_point_of(table, point, r);
        ec_ladder(table, point, point, odd.bytes, odd.bits, curve);
        ec_pair_of(table, r, point);
    }
    for (unsigned k = 0; k < doublings; k++)
        ec_pair_dbl(table, r, r, curve);
}

velu8_multiples velu8_multiples_of(const velu8_table *table, velu8_arena *arena,
                                   const ec_pair *base, const ec_curve *curve,
                                   velu8_progression numbers)
{
    return (velu8_multiples){table, base, curve, numbers, TAKE(table, arena, ec_pair, STEP + 1), 0};
}

const ec_pair *velu8_next_multiple(velu8_multiples *m)
{
    const velu8_table *table = m->table;
    const velu8_progression n = m->numbers;
    const size_t k = m->made++;
    ec_pair *next = NTH(table, m->pairs, k % STEP), *step = NTH(table, m->pairs, STEP);
    if (k == 2)
        velu8_pair_multiple(table, step, m->base, n.step, 0, m->curve);
    if (k < 2)
        velu8_pair_multiple(table, next, m->base, n.first + (uint32_t)k * n.step, n.apart,
                            m->curve);
    else
        ec_pair_add(table, next, NTH(table, m->pairs, (k - 1) % STEP), step,
                    NTH(table, m->pairs, (k - 2) % STEP));
    return next;
}
