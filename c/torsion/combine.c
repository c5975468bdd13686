/* Bernstein's binary chain.  With the scalars' top bits so far as (s, t), three of the four points
 * [s + 0 or 1]P + [t + 0 or 1]Q are known: the one with two even scalars, the one with two odd
 * ones, and a mixed one.  Each bit takes a doubling and two additions, whose differences are fixed.
 */
#include "combine.h"
#include "c/field/divide.h"

enum { P, Q, SUM, DIFFERENCE, DIFFERENCES };

/* The items with that bit set in a, or in b.  Bits past `bits` are clear. */
static velu8_mask bits_at(const velu8_curves *on, const uint8_t *scalars, size_t which,
                          size_t index)
{
    const size_t bytes = on->torsion->scalar_bytes;
    velu8_mask mask = 0;
    for (size_t k = 0; k < on->count && index < 8 * bytes; k++)
        mask |= (scalars[(2 * k + which) * bytes + index / 8] >> index % 8 & 1U) << k;
    return mask;
}

/* The items where the point that a step doubles has an odd first scalar, or second. */
static velu8_mask doubles_odd(const velu8_curves *on, const uint8_t *scalars, size_t which,
                              size_t index)
{
    return bits_at(on, scalars, which, index) ^ bits_at(on, scalars, which, index + 1);
}

/* [k]: the items whose mixed point is odd in P, once the bits from k up are in.  A step needs it to
 * be the point that it doubles, or else the other term of the next one.  So this goes from the end.
 */
static const uint8_t *plan_mixed_points(velu8_curves *on, const uint8_t *scalars, size_t bits)
{
    uint8_t *odd_in_p = velu8_take(&on->scratch, bits + 1, 1);
    odd_in_p[0] = (uint8_t)bits_at(on, scalars, 0, 0);
    for (size_t k = 0; k < bits; k++) {
        const velu8_mask x = doubles_odd(on, scalars, 0, k), y = doubles_odd(on, scalars, 1, k);
        odd_in_p[k + 1] = (uint8_t)(x ^ (odd_in_p[k] & ~(x ^ y)));
    }
    return odd_in_p;
}

/* r = the one of the three points whose scalars have those parities. */
static void choose(const velu8_table *table, ec_point *r, const ec_point *known,
                   velu8_mask odd_in_p, velu8_mask odd_in_q)
{
    EC_SELECT(table, r, NTH(table, known, 1), known, odd_in_p);
    EC_SELECT(table, r, NTH(table, known, 2), r, odd_in_p ^ odd_in_q);
}

static const fe *inverse(const velu8_table *table, const fe_fraction *inverses, size_t k)
{
    return PART(table, NTH(table, inverses, k), num);
}

void velu8_combine(velu8_curves on, ec_point *r, const ec_basis *pair, const uint8_t *scalars)
{
    const velu8_table *table = on.table;
    const size_t bits = velu8_smaller(on.torsion->n.bits, 8 * on.torsion->scalar_bytes);
    const uint8_t *odd_in_p = plan_mixed_points(&on, scalars, bits);
    ec_point *even = TAKE(table, &on.scratch, ec_point, 5), *odd = NTH(table, even, 1),
             *mixed = NTH(table, even, 2), *doubled = NTH(table, even, 3),
             *term = NTH(table, even, 4);
    fe_fraction *inverses = TAKE(table, &on.scratch, fe_fraction, DIFFERENCES);
    fe *chosen = TAKE(table, &on.scratch, fe, 1);
    const ec_point *p = PART(table, pair, p), *q = PART(table, pair, q),
                   *diff = PART(table, pair, diff);
    ec_set_infinity(table, even);
    ec_xadd(table, odd, p, q, diff);
    EC_SELECT(table, mixed, p, q, odd_in_p[bits]);
    for (size_t k = 0; k < DIFFERENCES; k++)
        ec_one_over_x(table, NTH(table, inverses, k), (const ec_point *[]){p, q, odd, diff}[k]);
    velu8_divide(on.torsion->field, table, inverses, DIFFERENCES, NULL);

    for (size_t k = bits; k-- > 0;) {
        const velu8_mask x = doubles_odd(&on, scalars, 0, k), y = doubles_odd(&on, scalars, 1, k);
        choose(table, doubled, even, x, y);
        EC_SELECT(table, term, odd, even, x ^ ((x ^ y) & odd_in_p[k]));
        fe_select(table, chosen, inverse(table, inverses, P), inverse(table, inverses, Q),
                  odd_in_p[k]);
        ec_cubical_add(table, mixed, mixed, term, chosen);
        fe_select(table, chosen, inverse(table, inverses, DIFFERENCE),
                  inverse(table, inverses, SUM),
                  bits_at(&on, scalars, 0, k + 1) ^ bits_at(&on, scalars, 1, k + 1));
        ec_cubical_add(table, odd, odd, even, chosen);
        ec_cubical_dbl(table, even, doubled, on.curve);
    }
    choose(table, r, even, bits_at(&on, scalars, 0, 0), bits_at(&on, scalars, 1, 0));
}
