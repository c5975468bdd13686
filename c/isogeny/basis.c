#include "basis.h"
#include "c/base/integer.h"
#include "c/curve/encode.h"

#include <stdlib.h>

static void *allocate_points(const velu8_table *table, size_t count)
{
    const size_t bytes = velu8_round_up(count * BYTES(table, ec_point));
    void *points = aligned_alloc(VELU8_ALIGNMENT, bytes);
    return points ? memset(points, 0, bytes) : NULL;
}

/* Every item of the table gets the same curve and basis. */
static void decode(const velu8_table *table, ec_curve *curve, ec_basis *basis, const uint8_t *a,
                   const uint8_t *xs)
{
    const uint8_t *curves[VELU8_LANES], *bases[VELU8_LANES];
    for (size_t item = 0; item < VELU8_LANES; item++) {
        curves[item] = a;
        bases[item] = xs;
    }
    velu8_decode_curve(table, curve, curves, 0);
    for (size_t k = 0; k < 3; k++)
        velu8_decode_point(table, NTH(table, (ec_point *)basis, k), bases,
                           k * velu8_encoded_bytes(table));
}

/* ---- The doubles of Q */

static bool make_doubles(velu8_fixed_basis *fixed, bool wide, const uint8_t *a, const uint8_t *xs)
{
    const velu8_table *table = fixed->field->layouts[wide ? VELU8_WIDE : VELU8_SCALAR];
    ec_point **doubles = &fixed->doubles[wide];
    if (*doubles)
        return true;
    if (!(*doubles = allocate_points(table, velu8_shares(fixed->scalar_bits, table->width))))
        return false;
    LOCAL(table, ec_curve, curve, 1);
    LOCAL(table, ec_basis, basis, 1);
    decode(table, curve, basis, a, xs);
    ec_point *q = PART(table, basis, q);
    for (size_t i = 0; i < fixed->scalar_bits; i++) {
        ec_point *kept = NTH(table, *doubles, i / table->width);
        EC_SELECT(table, kept, q, kept, 1U << i % table->width);
        ec_xdbl(table, q, q, curve);
    }
    return true;
}

/* [2^i]Q for every item of the table, in `room` if it has to be moved. */
static const ec_point *double_of(const velu8_fixed_basis *fixed, const velu8_table *table,
                                 ec_point *room, size_t i)
{
    if (table->lanes == 1)
        return NTH(table, fixed->doubles[0], i);
    const velu8_table *const *layouts = fixed->field->layouts, *wide = layouts[VELU8_WIDE];
    const ec_point *eight = NTH(wide, fixed->doubles[1], i / VELU8_LANES);
    void *groups[VELU8_LANES] = {NULL};
    groups[i % VELU8_LANES] = room;
    if (table->narrow) /* one item's narrow point is valid in every narrow table */
        velu8_unpack(layouts[VELU8_NARROW1], groups, VELU8_LANES, wide, eight, sizeof(ec_point));
    else
        velu8_repeat_lanes(wide, (fe *)room, (const fe *)eight, i % VELU8_LANES, 1,
                           sizeof(ec_point));
    return room;
}

void velu8_basis_ladder(const velu8_fixed_basis *fixed, const velu8_table *table, ec_basis *basis,
                        const uint8_t *scalars)
{
    for (size_t i = 0; i < fixed->scalar_bits; i++)
        ec_ladder3_step(table, basis, double_of(fixed, table, PART(table, basis, q), i), scalars,
                        fixed->scalar_bits, i);
}

/* ---- The shortcut */

static uint32_t shortcut_times(const velu8_schedule *schedule)
{
    for (uint32_t k = 0; k < schedule->first[schedule->shape.workers]; k++)
        if (schedule->ops[k].kind == VELU8_OP_LADDER && schedule->ops[k].times)
            return schedule->ops[k].times;
    return 0;
}

static bool make_shortcut(velu8_fixed_basis *fixed, const velu8_chain *chain, const uint8_t *a,
                          const uint8_t *xs)
{
    const uint32_t times = shortcut_times(&chain->schedule), steps = chain->schedule.shape.steps;
    if (!times)
        return true;
    const velu8_table *table = chain->table;
    fixed->words = fixed->scalar_bits / 64 + 2;
    fixed->order = calloc(fixed->words, sizeof *fixed->order);
    fixed->multiples = allocate_points(table, 3);
    if (!fixed->order || !fixed->multiples)
        return false;

    LOCAL(table, ec_curve, curve, 1);
    decode(table, curve, fixed->multiples, a, xs);
    for (size_t k = 0; k < 3; k++) {
        ec_point *point = NTH(table, (ec_point *)fixed->multiples, k);
        velu8_chain_multiply(chain, point, point, steps - 1, times, curve);
    }

    /* A remainder has the bits of the order, or one fewer if that is a power of 2. */
    fixed->order[0] = 1;
    for (uint32_t step = 0; step < steps - times; step++)
        velu8_integer_scale(fixed->order, fixed->words, velu8_chain_step(chain, step)->degree);
    for (size_t bit = 0, ones = 0; bit < 64 * fixed->words; bit++)
        if (velu8_integer_bit(fixed->order, bit))
            fixed->bits = bit + (ones++ > 0);
    return true;
}

void velu8_basis_shortcut(const velu8_fixed_basis *fixed, const velu8_table *table, ec_basis *r,
                          const uint8_t *scalar, const ec_curve *curve)
{
    uint64_t rest[fixed->words];
    memset(rest, 0, sizeof rest);
    velu8_integer_remainder(rest, scalar, fixed->scalar_bits, fixed->order, fixed->words);
    COPY(table, r, fixed->multiples, 1);
    ec_ladder3(table, r, (const uint8_t *)rest, fixed->bits, curve);
}

bool velu8_basis_prepare(velu8_fixed_basis *fixed, const velu8_chain *chain, const uint8_t *curve,
                         const uint8_t *xs)
{
    return make_doubles(fixed, chain->table->lanes > 1, curve, xs) &&
           make_shortcut(fixed, chain, curve, xs);
}

void velu8_basis_free(velu8_fixed_basis *fixed)
{
    free(fixed->doubles[0]);
    free(fixed->doubles[1]);
    free(fixed->multiples);
    free(fixed->order);
}
