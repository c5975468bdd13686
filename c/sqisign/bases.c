#include "bases.h"
#include "c/curve/encode.h"
#include "c/curve/multiples.h"
#include "c/field/lanes.h"
#include "c/torsion/combine.h"

enum { FIRST_SEARCHED = 128, SEARCHED_OF_TYPE_0 = 256, SEARCHED_OF_TYPE_1 = 1024 };

/* ---- Hints.  A hint is 2h + type. */

typedef struct {
    uint64_t h[VELU8_LANES];
    velu8_mask types;
} choice;

/* n = h or 1 + ih, as asm/theta/hints.inc takes it. */
static void load_choice(const velu8_table *table, fe *n, const choice *c)
{
    uint64_t re[VELU8_LANES], im[VELU8_LANES];
    for (size_t k = 0; k < VELU8_LANES; k++) {
        re[k] = c->types >> k & 1 ? 1 : c->h[k];
        im[k] = c->types >> k & 1 ? c->h[k] : 0;
    }
    velu8_from_integers(table, n, re, im);
}

/* Finds h for the items of `open`, and returns those that have none. */
static velu8_mask search(const velu8_table *table, fe *n, choice *c, const fe *a, velu8_mask open)
{
    velu8_mask failed = 0;
    for (unsigned tried = 0; open && tried < SEARCHED_OF_TYPE_1; tried++) {
        for (size_t k = 0; k < VELU8_LANES; k++)
            c->h[k] = open >> k & 1 ? FIRST_SEARCHED + tried : c->h[k];
        load_choice(table, n, c);
        open &= ~ec_hint_fits(table, n, a, c->types);
        if (tried + 1 == SEARCHED_OF_TYPE_0) {
            failed = open & ~c->types;
            open &= c->types;
        }
    }
    return failed | open;
}

/* Until a basis ends, its first two points are the hint's U and V. */
static ec_point *point_of(const velu8_table *table, const velu8_hinted *hinted, size_t k)
{
    return NTH(table, (ec_point *)PART(table, hinted, basis), k);
}

velu8_mask velu8_basis_begin(velu8_sqisign_items on, velu8_hinted *hinted, const uint8_t *hints,
                             velu8_mask alive)
{
    const velu8_table *table = on.table;
    const fe *a = PART(table, hinted, a);
    ec_curve *curve = PART(table, hinted, curve);
    ec_affine_curve(table, curve, a);
    const velu8_mask at_start = fe_is_zero(table, a), singular = ec_is_singular(table, curve);
    choice c = {{0}, 0};
    velu8_mask open = 0;
    for (size_t k = 0; k < on.count; k++) {
        c.h[k] = hints[k] / 2;
        c.types |= (hints[k] & 1U) << k;
        open |= (velu8_mask)(c.h[k] == 0) << k;
    }
    fe *n = TAKE(table, &on.scratch, fe, 1);
    const velu8_mask lost = search(table, n, &c, a, open & alive & ~at_start & ~singular);
    load_choice(table, n, &c);
    ec_hinted_points(table, point_of(table, hinted, 0), n, a, c.types);

    const velu8_scalars odd_part = velu8_scalars_of(table, on.plans->set->c, 0);
    ec_point *constant = TAKE(table, &on.scratch, ec_point, 1);
    const uint8_t *starts[VELU8_LANES];
    for (size_t k = 0; k < VELU8_LANES; k++)
        starts[k] = on.plans->start_basis;
    for (size_t k = 0; k < 2; k++) {
        ec_point *point = point_of(table, hinted, k);
        ec_ladder(table, point, point, odd_part.bytes, odd_part.bits, curve);
        velu8_decode_point(table, constant, starts, k * velu8_encoded_bytes(table));
        EC_SELECT(table, point, constant, point, at_start);
    }
    return singular | lost;
}

/* The difference is Q, except where A = 0. */
void velu8_basis_end(velu8_sqisign_items on, velu8_hinted *hinted)
{
    const velu8_table *table = on.table;
    ec_point *second = point_of(table, hinted, 1), *third = point_of(table, hinted, 2);
    ec_hinted_difference(table, third, point_of(table, hinted, 0), second,
                         PART(table, hinted, curve));
    const velu8_mask usual = ~fe_is_zero(table, PART(table, hinted, a));
    fe_cswap(table, PART(table, second, x), PART(table, third, x), usual);
    fe_cswap(table, PART(table, second, z), PART(table, third, z), usual);
}

/* ---- Doublings */

static uint64_t doubling_cost(const velu8_table *table)
{
    const velu8_rates rates = velu8_rates_of(table);
    return VELU8_COST(pairing, cubical_dbl);
}

static void double_point(const velu8_table *table, ec_point *point, const ec_curve *curve,
                         uint32_t times)
{
    for (uint32_t k = 0; k < times; k++)
        ec_cubical_dbl(table, point, point, curve);
}

/* The cheapest table with room for so many points of each item, or else the items' own. */
static const velu8_table *table_for_points(const velu8_sqisign_items *on, size_t points)
{
    const velu8_table *best = on->table;
    uint64_t least = points * doubling_cost(best);
    for (int layout = 0; on->table->width == 1 && layout < VELU8_LAYOUTS; layout++) {
        const velu8_table *table = on->plans->field->layouts[layout];
        if (table && table->width >= points && doubling_cost(table) < least) {
            best = table;
            least = doubling_cost(table);
        }
    }
    return best;
}

void velu8_basis_double(velu8_sqisign_items on, velu8_hinted *both, size_t count, uint32_t times)
{
    const velu8_table *table = on.table, *wider = table_for_points(&on, 2 * count);
    void *points[4];
    const void *curves[4];
    for (size_t k = 0; k < 2 * count; k++) {
        points[k] = point_of(table, NTH(table, both, k / 2), k % 2);
        curves[k] = PART(table, NTH(table, both, k / 2), curve);
        if (wider == table)
            double_point(table, points[k], curves[k], times);
    }
    if (wider == table)
        return;
    ec_point *point = TAKE(wider, &on.scratch, ec_point, 1);
    ec_curve *curve = TAKE(wider, &on.scratch, ec_curve, 1);
    velu8_pack(wider, point, table, (const void *const *)points, 2 * count, sizeof *point);
    velu8_pack(wider, curve, table, curves, 2 * count, sizeof *curve);
    double_point(wider, point, curve, times);
    velu8_unpack(table, points, 2 * count, wider, point, sizeof *point);
}

/* ---- The matrix */

void velu8_basis_apply(velu8_sqisign_items on, ec_point *r, const velu8_hinted *hinted,
                       const uint8_t *const *matrices)
{
    const velu8_table *table = on.table, *wider = table_for_points(&on, 2);
    const size_t bytes = on.plans->torsion->scalar_bytes, column = 2 * bytes * on.count;
    uint8_t *columns = velu8_take(&on.scratch, 2 * column, 1);
    for (size_t k = 0; k < 4 * on.count; k++)
        memcpy(columns + k % 2 * column + k / 2 * bytes, matrices[k / 4] + k % 4 * bytes, bytes);
    if (wider == table) {
        const velu8_curves curves = {on.plans->torsion, table, on.count, PART(table, hinted, curve),
                                     on.scratch};
        for (size_t k = 0; k < 2; k++)
            velu8_combine(curves, NTH(table, r, k), PART(table, hinted, basis),
                          columns + k * column);
        return;
    }
    velu8_hinted *twice = TAKE(wider, &on.scratch, velu8_hinted, 1);
    ec_point *both = TAKE(wider, &on.scratch, ec_point, 1);
    velu8_pack(wider, twice, table, (const void *[]){hinted}, 1, sizeof *hinted);
    velu8_combine(
        (velu8_curves){on.plans->torsion, wider, 2, PART(wider, twice, curve), on.scratch}, both,
        PART(wider, twice, basis), columns);
    velu8_unpack(table, (void *[]){r, NTH(table, r, 1)}, 2, wider, both, sizeof *both);
}
