#include "basis.h"
#include "chain.h"
#include "integer.h"
#include "repack.h"
#include "ring.h"

#include <stdlib.h>

enum { POINT = 2, CURVE = 2, BASIS = 3 * POINT }; /* in elements */

static void *allocate_points(const velu8_table *table, size_t count)
{
    const size_t bytes = velu8_round_up(count * POINT * table->size);
    void *points = aligned_alloc(VELU8_ALIGNMENT, bytes);
    return points ? memset(points, 0, bytes) : NULL;
}

/* Every item of the table gets the same curve and three points. */
static void decode(const velu8_field *field, const velu8_table *table, void *curve, void *basis,
                   const uint8_t *a, const uint8_t *xs)
{
    const uint8_t *curves[VELU8_LANES], *bases[VELU8_LANES];
    for (size_t item = 0; item < VELU8_LANES; item++) {
        curves[item] = a;
        bases[item] = xs;
    }
    velu8_decode_curve(field, table, curve, curves, 0);
    for (size_t k = 0; k < 3; k++)
        velu8_decode_point(field, table, velu8_pair(table, basis, k), bases,
                           k * velu8_field_bytes(field));
}

/* ---- The doubles of Q */

static bool has_route_on(const velu8_plan *plan, uint32_t lanes)
{
    bool found = plan->together.table && plan->together.table->lanes == lanes;
    for (size_t n = 1; n <= VELU8_LANES; n++)
        found |= plan->alone[plan->cheapest[n]].table->lanes == lanes;
    return found;
}

static bool make_doubles(void **doubles, const velu8_plan *plan, velu8_layout layout,
                         const uint8_t *a, const uint8_t *xs)
{
    const velu8_table *table = plan->field->layouts[layout];
    if (!table || !has_route_on(plan, table->lanes))
        return true;
    if (!(*doubles = allocate_points(table, velu8_shares(plan->scalar_bits, table->width))))
        return false;
    VELU8_ELEMENTS(curve, table, CURVE);
    VELU8_ELEMENTS(basis, table, BASIS);
    decode(plan->field, table, curve, basis, a, xs);
    char *q = velu8_pair(table, basis, 1);
    for (size_t i = 0; i < plan->scalar_bits; i++) {
        velu8_select_pair(table, velu8_pair(table, *doubles, i / table->width), q,
                          1U << i % table->width);
        table->xdbl(q, q, curve);
    }
    return true;
}

/* [2^i]Q for every item of the table, in `room` if it has to be moved. */
static const void *double_of(const velu8_plan *plan, const velu8_table *table, void *room, size_t i)
{
    if (table->lanes == 1)
        return velu8_pair(table, plan->basis.scalar_doubles, i);
    const velu8_table *const *layouts = plan->field->layouts, *wide = layouts[VELU8_WIDE];
    const char *eight = velu8_pair(wide, plan->basis.wide_doubles, i / VELU8_LANES);
    if (!table->narrow)
        velu8_repeat_lanes(wide, room, eight, i % VELU8_LANES, 1, POINT);
    else /* one item's narrow point is valid in every narrow table */
        velu8_unpack(layouts[VELU8_NARROW1], room, wide, eight, i % VELU8_LANES, POINT);
    return room;
}

void velu8_basis_ladder(const velu8_plan *plan, const velu8_table *table, void *basis,
                        const uint8_t *scalars)
{
    char *p = basis, *q = velu8_pair(table, basis, 1), *diff = velu8_pair(table, basis, 2);
    const size_t bits = plan->scalar_bits, bytes = velu8_shares(bits, 8);
    unsigned swapped = 0;
    for (size_t i = 0; i <= bits; i++) {
        unsigned set = 0;
        for (size_t item = 0; i < bits && item < table->width; item++)
            set |= (scalars[item * bytes + i / 8] >> i % 8 & 1U) << item;
        for (size_t part = 0; part < POINT; part++)
            table->cswap(velu8_element(table, p, part), velu8_element(table, diff, part),
                         set ^ swapped);
        swapped = set;
        if (i < bits)
            table->xadd(diff, double_of(plan, table, q, i), diff, p);
    }
}

/* ---- The shortcut */

static uint32_t shortcut_times(const velu8_schedule *schedule)
{
    for (uint32_t k = 0; k < schedule->first[schedule->shape.workers]; k++)
        if (schedule->ops[k].kind == VELU8_OP_LADDER && schedule->ops[k].times)
            return schedule->ops[k].times;
    return 0;
}

static bool make_shortcut(velu8_plan *plan, const uint8_t *a, const uint8_t *xs)
{
    const uint32_t times = shortcut_times(&plan->together.schedule);
    if (!times)
        return true;
    const velu8_table *table = plan->together.table;
    velu8_fixed_basis *basis = &plan->basis;
    basis->words = plan->scalar_bits / 64 + 2;
    basis->order = calloc(basis->words, sizeof *basis->order);
    basis->multiples = allocate_points(table, 3);
    if (!basis->order || !basis->multiples)
        return false;

    VELU8_ELEMENTS(curve, table, CURVE);
    decode(plan->field, table, curve, basis->multiples, a, xs);
    for (size_t k = 0; k < 3; k++) {
        void *point = velu8_pair(table, basis->multiples, k);
        velu8_multiply(table, plan->ell, point, point, times, curve);
    }

    basis->order[0] = 1;
    for (uint32_t k = plan->ell == 2 ? 2 * times : times; k < plan->e; k++)
        velu8_integer_scale(basis->order, basis->words, plan->ell);
    for (size_t bit = 0; bit < 64 * basis->words; bit++)
        if (basis->order[bit / 64] >> bit % 64 & 1)
            basis->bits = plan->ell == 2 ? bit : bit + 1;
    return true;
}

void velu8_basis_shortcut(const velu8_plan *plan, void *points, const uint8_t *scalar,
                          const void *curve)
{
    const velu8_table *table = plan->together.table;
    const velu8_fixed_basis *basis = &plan->basis;
    uint64_t rest[basis->words];
    memset(rest, 0, sizeof rest);
    velu8_integer_remainder(rest, scalar, plan->scalar_bits, basis->order, basis->words);
    velu8_copy(table, points, basis->multiples, BASIS);
    table->ladder3(points, (const uint8_t *)rest, basis->bits, curve);
}

/* ---- Both */

bool velu8_basis_make(velu8_plan *plan, const uint8_t *curve, const uint8_t *xs)
{
    return make_doubles(&plan->basis.scalar_doubles, plan, VELU8_SCALAR, curve, xs) &&
           make_doubles(&plan->basis.wide_doubles, plan, VELU8_WIDE, curve, xs) &&
           make_shortcut(plan, curve, xs);
}

void velu8_basis_free(velu8_fixed_basis *basis)
{
    free(basis->scalar_doubles);
    free(basis->wide_doubles);
    free(basis->multiples);
    free(basis->order);
}
