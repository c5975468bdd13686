/* A ladder to [n]P carries [n]P + Q along, for each Q that P is paired with.  The kernel
 * `monodromy` then gives Miller's function of order 2n.  For an odd N, n = N, and that is the
 * square of the one wanted.
 *
 * The ladder fails if P, Q or P - Q is infinity or (0, 0).  Then the Weil pairing is 1, or that of
 * order 2 between (0, 0) and [N/2]P, and masks put it in.  The Tate pairing is its (-h)th power,
 * for the cofactor h. */
#include "pairings.h"
#include "c/base/integer.h"
#include "c/field/divide.h"
#include "c/field/power.h"

enum { SIDES = 2, POINTS = 3 };

/* For each pairing, and on side 1 with P and Q exchanged. */
typedef struct {
    const velu8_pairing *list;
    size_t count, sides;
    fe_fraction *inverses;                 /* 1/x of P, Q and P - Q */
    fe_fraction *monodromies;              /* by side, then by pairing */
    velu8_mask apart[VELU8_MOST_PAIRINGS]; /* [n]P is neither infinity nor (0, 0) */
    velu8_mask wrong;
} ladders;

static const ec_point *point_of(const velu8_pairing *pairing, size_t k)
{
    return k == 0 ? pairing->p : k == 1 ? pairing->q : pairing->difference;
}

static const fe *inverse_of(const velu8_table *table, const ladders *l, size_t pairing, size_t k)
{
    return PART(table, NTH(table, l->inverses, POINTS * pairing + k), num);
}

/* A run is side * count + pairing. */
static const ec_point *base_of(const ladders *l, size_t run)
{
    return point_of(&l->list[run % l->count], run / l->count);
}

/* Takes all runs that have the base of this one. */
static void run_ladder(velu8_curves on, const velu8_order *order, ladders *l, size_t first)
{
    const velu8_table *table = on.table;
    const ec_point *base = base_of(l, first);
    const fe *inverse = inverse_of(table, l, first % l->count, first / l->count);
    size_t runs[SIDES * VELU8_MOST_PAIRINGS], count = 0, last_one = 0;
    for (size_t run = first; run < l->sides * l->count; run++)
        if (base_of(l, run) == base)
            runs[count++] = run;
    ec_point *sums = TAKE(table, &on.scratch, ec_point, count);
    ec_point *low = TAKE(table, &on.scratch, ec_point, 2), *high = NTH(table, low, 1);
    ec_set_infinity(table, low);
    COPY(table, high, base, 1);
    for (size_t k = 0; k < count; k++)
        COPY(table, NTH(table, sums, k),
             /* NOLINTNEXTLINE(*DivideZero): a run belongs to a pairing */
             point_of(&l->list[runs[k] % l->count], 1 - runs[k] / l->count), 1);

    while (!velu8_integer_bit(order->ladder.words, last_one))
        last_one++;
    for (size_t index = order->ladder.bits; index-- > 0;) {
        const unsigned bit = velu8_integer_bit(order->ladder.words, index);
        ec_point *twice = bit ? high : low, *other = bit ? low : high;
        for (size_t k = 0; k < count; k++)
            ec_cubical_add(
                table, NTH(table, sums, k), NTH(table, sums, k), twice,
                inverse_of(table, l, runs[k] % l->count, bit ? 2 : 1 - runs[k] / l->count));
        if (bit || index > last_one) /* after the last one, nothing reads `high` */
            ec_cubical_add(table, other, other, twice, inverse);
        if (!bit || index > last_one)
            ec_cubical_dbl(table, twice, twice, on.curve);
    }

    const velu8_mask regular = ~velu8_exceptional(table, base),
                     apart = regular & ~velu8_exceptional(table, low);
    for (size_t k = 0; k < count; k++) {
        ec_monodromy(table, NTH(table, l->monodromies, runs[k]), NTH(table, sums, k), low);
        if (runs[k] < l->count)
            l->apart[runs[k]] = apart;
    }
    if (order->even)
        ec_cubical_dbl(table, low, low, on.curve);
    l->wrong |= regular & ~ec_is_infinity(table, low);
}

static ladders run_ladders(velu8_curves *on, const velu8_order *order, const velu8_pairing *list,
                           size_t count, size_t sides)
{
    const velu8_table *table = on->table;
    ladders l = {list, count, sides,
                 .inverses = TAKE(table, &on->scratch, fe_fraction, POINTS * count)};
    l.monodromies = TAKE(table, &on->scratch, fe_fraction, sides * count);
    for (size_t k = 0; k < POINTS * count; k++)
        ec_one_over_x(table, NTH(table, l.inverses, k), point_of(&list[k / POINTS], k % POINTS));
    velu8_divide(on->torsion->field, table, l.inverses, POINTS * count, NULL);
    for (size_t run = 0; run < sides * count; run++) {
        size_t first = 0;
        while (base_of(&l, first) != base_of(&l, run))
            first++;
        if (first == run)
            run_ladder(*on, order, &l, run);
    }
    return l;
}

/* Divides the first side's fractions, raises them to a power, and puts in the exceptional values.
 * -1 is among those only if `signs` is set. */
static velu8_mask finish(velu8_curves on, const velu8_order *order, const ladders *l, fe *values,
                         const velu8_number *power, bool signs)
{
    const velu8_table *table = on.table;
    fe *one = TAKE(table, &on.scratch, fe, 2), *minus_one = NTH(table, one, 1);
    fe_one(table, one);
    fe_neg(table, minus_one, one);
    velu8_divide(on.torsion->field, table, l->monodromies, l->count, NULL);
    velu8_mask wrong = l->wrong;
    for (size_t k = 0; k < l->count; k++) {
        fe *value = NTH(table, values, k);
        velu8_power(table, value, PART(table, NTH(table, l->monodromies, k), num),
                    (const uint8_t *)power->words, power->bits, ec_unit_sqr);
        velu8_mask origin = 0, infinite = 0;
        for (size_t point = 0; point < POINTS; point++) {
            origin |= fe_is_zero(table, PART(table, point_of(&l->list[k], point), x));
            infinite |= ec_is_infinity(table, point_of(&l->list[k], point));
        }
        fe_select(table, value, one, value, origin | infinite);
        if (signs)
            fe_select(table, value, minus_one, value, origin & l->apart[k]);
        if (!order->even)
            wrong |= origin;
    }
    return wrong;
}

velu8_mask velu8_weil(velu8_curves on, const velu8_order *order, fe *values,
                      const velu8_pairing *list, size_t count)
{
    const velu8_table *table = on.table;
    const ladders l = run_ladders(&on, order, list, count, SIDES);
    for (size_t k = 0; k < count; k++) {
        fe_fraction *top = NTH(table, l.monodromies, k), *bottom = NTH(table, top, count);
        fe_cswap(table, PART(table, bottom, num), PART(table, bottom, den), 0xff);
        ec_pair_mul(table, (ec_pair *)top, (ec_pair *)top, (ec_pair *)bottom);
    }
    return finish(on, order, &l, values,
                  order->even ? &(velu8_number){&(uint64_t){1}, 1} : &order->root, order->even);
}

velu8_mask velu8_tate(velu8_curves on, fe *values, const velu8_pairing *list, size_t count)
{
    const velu8_torsion *t = on.torsion;
    const ladders l = run_ladders(&on, &t->order, list, count, 1);
    for (size_t k = 0; k < count; k++)
        ec_to_unit(on.table, NTH(on.table, l.monodromies, k));
    return finish(on, &t->order, &l, values, &t->tate_power, !t->by_cofactor.twos);
}
