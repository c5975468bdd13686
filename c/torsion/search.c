#include "search.h"
#include "c/base/integer.h"
#include "c/field/costs.h"
#include "c/field/encode.h"
#include "logs.h"
#include "pairings.h"
#include "points.h"

/* Candidates lie on several lines, since x - t is always a square on the line through t. */
enum { LINES = 4, LINE_BITS = 14, CANDIDATES = LINES << LINE_BITS };

void velu8_search(const velu8_torsion *torsion, const uint8_t *const *curves, velu8_mask items,
                  velu8_attempt *attempt, void *context, velu8_arena scratch)
{
    while (items) {
        const velu8_table *table =
            velu8_table_for(torsion->field, (size_t)__builtin_popcount(items));
        const uint8_t *chosen[VELU8_LANES] = {NULL};
        size_t numbers[VELU8_LANES] = {0}, count = 0;
        for (size_t k = 0; k < VELU8_LANES && count < table->width; k++)
            if (items >> k & 1) {
                chosen[count] = curves[k];
                numbers[count++] = k;
            }
        const velu8_mask done = attempt(
            context, velu8_curves_of(torsion, table, count, chosen, scratch, NULL), numbers);
        for (size_t k = 0; k < count; k++)
            items &= ~((done >> k & 1) << numbers[k]);
    }
}

/* ---- Bases.  By 2-descent, the two lists make every attempt right at the prime 2. */

typedef struct {
    velu8_group *group;
    uint8_t *const *bases;
    uint64_t tried[2][VELU8_LANES]; /* each item's candidates for P and for Q */
} basis_search;

/* The candidate of that number.  A small field has short lines, so there the next ones follow. */
static void candidate(const velu8_prime *prime, uint64_t number, uint64_t *re, uint64_t *im)
{
    *re = number / LINES + 1;
    *im = number % LINES + 1;
    if (prime->bits <= LINE_BITS) {
        *im = (*im + number / LINES / prime->p[0] * LINES) % prime->p[0];
        *re %= prime->p[0];
    }
}

/* r = each item's next point in the list of P or Q.  A point is twice another if x and x - t are
 * squares, where t is the x of another point of order 2.  Returns the items whose list has ended.
 */
static velu8_mask next_point(velu8_curves on, ec_point *r, uint64_t *tried, const size_t *items,
                             const fe *t)
{
    const velu8_table *table = on.table;
    const velu8_prime *prime = on.torsion->field->prime;
    fe *x = PART(table, r, x), *shifted = TAKE(table, &on.scratch, fe, 1);
    uint64_t re[VELU8_LANES] = {0}, im[VELU8_LANES] = {0};
    velu8_mask ended = 0;
    fe_one(table, PART(table, r, z));
    for (velu8_mask open = (1U << on.count) - 1; open;) {
        for (size_t k = 0; k < on.count; k++) {
            if (!(open >> k & 1))
                continue;
            do
                candidate(prime, tried[items[k]]++, &re[k], &im[k]);
            while (tried[items[k]] <= CANDIDATES &&
                   velu8_integer_is_square(re[k] * re[k] + im[k] * im[k], prime->p, table->words) !=
                       (t != NULL));
            ended |= (unsigned)(tried[items[k]] > CANDIDATES) << k;
        }
        velu8_from_integers(table, x, re, im);
        velu8_mask found = open & ec_on_curve(table, r, on.curve);
        if (t && found) {
            fe_sub(table, shifted, x, t);
            found &= ~fe_is_square(table, shifted);
        }
        open &= ~(found | ended);
    }
    return ended;
}

/* The items whose points of E[N] are dependent at an odd prime, or lack it in their order. */
static velu8_mask fails_at_odd_primes(velu8_curves on, const ec_basis *basis)
{
    const velu8_table *table = on.table;
    const velu8_order *radical = &on.torsion->radical;
    ec_basis *pair = TAKE(table, &on.scratch, ec_basis, 1);
    fe *value = TAKE(table, &on.scratch, fe, 1);
    COPY(table, pair, basis, 1);
    for (size_t k = 0; k < 2; k++)
        velu8_multiply_by(&on, NTH(table, (ec_point *)pair, k), &on.torsion->to_radical);
    velu8_complete_pair(&on, pair);
    velu8_weil(
        on, radical, value,
        &(velu8_pairing){PART(table, pair, p), PART(table, pair, q), PART(table, pair, diff)}, 1);
    return velu8_not_primitive(on, value, radical->primes);
}

static velu8_mask try_basis(void *context, velu8_curves on, const size_t *items)
{
    basis_search *s = context;
    const velu8_table *table = on.table;
    ec_basis *basis = TAKE(table, &on.scratch, ec_basis, 1);
    fe *t = TAKE(table, &on.scratch, fe, 1);
    ec_two_torsion(table, t, on.curve);
    velu8_mask ended = 0;
    for (size_t k = 0; k < 2; k++) {
        ended |= next_point(on, NTH(table, (ec_point *)basis, k), s->tried[k], items, k ? t : NULL);
        velu8_multiply_by(&on, NTH(table, (ec_point *)basis, k), &on.torsion->by_cofactor);
    }
    const velu8_mask found =
        ~ended & ~(on.torsion->radical.primes.count ? fails_at_odd_primes(on, basis) : 0);

    uint8_t *results[VELU8_LANES] = {NULL};
    for (size_t k = 0; k < on.count; k++) {
        results[k] = found >> k & 1 ? s->bases[items[k]] : NULL;
        velu8_group_fail(s->group, (ended >> k & 1) << items[k], VELU8_ERR_NOT_BASIS);
    }
    if (found & ((1U << on.count) - 1)) {
        ec_xdifference(table, PART(table, basis, diff), PART(table, basis, p),
                       PART(table, basis, q), on.curve);
        velu8_encode_points(&on, results, (ec_point *)basis, 3);
    }
    return found | ended;
}

void velu8_find_bases(const velu8_torsion *torsion, velu8_group *group, uint8_t *const *bases,
                      const uint8_t *const *curves)
{
    velu8_search(torsion, curves, velu8_group_good(group), try_basis,
                 &(basis_search){group, .bases = bases}, group->scratch);
}
