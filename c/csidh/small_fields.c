/* Fresh points over a small field.
 *
 * Elligator reaches half of the x, and which half depends on the curve.  Over a small field that
 * shows in the chance of a kernel, which is public.  So here x is uniform on the projective
 * line, and is drawn until the curve and its twist both have one.  Each has p + 1 points: two over
 * each of its own x, and one over each x of order 1 or 2.  A coin gives those x to one or the
 * other, so that a draw is on either side with chance 1/2, and uniform there, whatever the curve.
 */
#include "c/base/declassify.h"
#include "c/base/integer.h"
#include "walk.h"

/* A side that all of these miss, with chance 2^-160, keeps infinity and finds no kernel. */
enum { MOST_DRAWS = 160, FRACTION_WORDS = 3 };

/* The number p stands for infinity.  It decodes as 0, whose point has the same odd part.  Returns
 * the coins. */
static velu8_mask draw_points(velu8_csidh_walk *walk, const velu8_table *table, ec_point *point)
{
    uint64_t fractions[VELU8_LANES][FRACTION_WORDS], numbers[VELU8_LANES];
    const uint8_t *items[VELU8_LANES] = {NULL};
    velu8_mask coins = 0;
    velu8_csidh_draw(&walk->stream, (uint8_t *)fractions, walk->count * sizeof *fractions);
    for (size_t k = 0; k < walk->count; k++) {
        numbers[k] =
            velu8_integer_scale(fractions[k], FRACTION_WORDS, walk->lanes.field->prime->p[0] + 1);
        coins |= (velu8_mask)velu8_integer_scale(fractions[k], FRACTION_WORDS, 2) << k;
        items[k] = (const uint8_t *)&numbers[k];
    }
    velu8_decode(table, PART(table, point, x), items, 0);
    fe_one(table, PART(table, point, z));
    return coins;
}

/* A narrow table has no test for squares, so this works on another. */
void velu8_csidh_sample_uniformly(velu8_csidh_walk *walk)
{
    const velu8_table *table = velu8_inverter(walk->lanes.field, walk->lanes.table);
    velu8_arena scratch = walk->lanes.scratch;
    ec_curve *curve = TAKE(table, &scratch, ec_curve, 1);
    ec_point *own = TAKE(table, &scratch, ec_point, 4), *twist = NTH(table, own, 1),
             *drawn = NTH(table, own, 2), *twice = NTH(table, own, 3);
    velu8_move(table, curve, walk->lanes.table, walk->curve, sizeof(ec_curve));
    ec_set_infinity(table, own);
    ec_set_infinity(table, twist);

    const velu8_mask all = (1U << walk->count) - 1;
    velu8_mask have_own = 0, have_twist = 0;
    for (unsigned draws = 0; draws < MOST_DRAWS && (have_own & have_twist) != all; draws++) {
        const velu8_mask coins = draw_points(walk, table, drawn);
        ec_xdbl(table, twice, drawn, curve);
        /* Public: each bit is a fair coin on every supersingular curve. */
        const velu8_mask on_curve = velu8_declassify(ec_on_curve(table, drawn, curve) &
                                                     ~(ec_is_infinity(table, twice) & coins) & all);
        EC_SELECT(table, own, drawn, own, on_curve);
        EC_SELECT(table, twist, twist, drawn, on_curve);
        have_own |= on_curve;
        have_twist |= ~on_curve & all;
    }
    velu8_move(walk->lanes.table, walk->stack, table, own, 2 * sizeof(ec_point));
}
