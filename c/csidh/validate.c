/* Whether curves are supersingular.
 *
 * Such a curve and its twist have p + 1 points, so that kills every x.  An ordinary one has
 * p + 1 - t, with 0 < |t| < 2 sqrt(p), and p + 1 kills 2|t| of them at most.  With its twist's,
 * that is fewer than 4 sqrt(p) values of x. */
#include "c/base/declassify.h"
#include "c/base/shake.h"
#include "walk.h"

enum {
    EXACT_BITS = 12, /* up to which more x are tried than an ordinary curve passes */
    SOUNDNESS = 200  /* in bits, beyond that */
};

/* A random x of bits - 1 bits passes an ordinary curve with a chance below 2^(3 - bits/2).  The one
 * p with fewer than 4 sqrt(p) elements and an odd ell is 11, where no such curve passes them all.
 */
static size_t points_to_try(const velu8_prime *prime)
{
    if (prime->bits <= EXACT_BITS)
        return velu8_smaller(prime->p[0], (size_t)4 << velu8_shares(prime->bits, 2));
    return velu8_shares((size_t)2 * SOUNDNESS, prime->bits - 6);
}

/* It tries one point, unless it has no step to take. */
bool velu8_csidh_walk_notices(const velu8_csidh *set)
{
    uint32_t steps = 0;
    for (size_t r = 0; r < set->key_space.count; r++)
        steps |= set->key_space.at[r].bound;
    return steps && points_to_try(set->field->prime) == 1;
}

/* The number itself, or a hash of it and the curve, so that no curve can be made to suit it. */
static void choose_x(const velu8_csidh_walk *walk, fe *x, uint64_t number)
{
    const size_t bytes = velu8_field_bytes(walk->lanes.field);
    if (walk->lanes.field->prime->bits <= EXACT_BITS) {
        const uint8_t *items[VELU8_LANES];
        for (size_t k = 0; k < VELU8_LANES; k++)
            items[k] = (const uint8_t *)&number;
        velu8_decode(walk->lanes.table, x, items, 0);
        return;
    }
    for (size_t k = 0; k < walk->count; k++) {
        velu8_csidh_stream hash = {.position = number};
        velu8_shake256(hash.seed, sizeof hash.seed, walk->items[k]->curve, bytes);
        velu8_csidh_draw(&hash, walk->random + k * bytes, bytes);
    }
    velu8_csidh_random_element(walk, x, walk->random);
}

void velu8_csidh_walk_validate(velu8_csidh_walk *walk)
{
    const velu8_csidh *set = walk->set;
    const velu8_table *table = walk->lanes.table;
    ec_point *point = walk->stack;
    velu8_csidh_move_curves(walk, false);
    for (size_t k = 0; k < set->prime_count; k++)
        walk->factors[k] = (velu8_csidh_choice){&set->primes[k], 1, NULL};

    const size_t points = points_to_try(set->field->prime);
    velu8_mask passed = (1U << walk->count) - 1;
    for (size_t number = 0; number < points && passed; number++) {
        choose_x(walk, PART(table, point, x), number);
        fe_one(table, PART(table, point, z));
        velu8_csidh_multiply(
            &walk->lanes, walk->curve,
            &(velu8_csidh_multiples){point, 1, &set->cofactor, walk->factors, set->prime_count});
        /* Public: every valid curve passes, and any other fails its item. */
        passed = velu8_declassify(passed & ec_is_infinity(table, point));
    }
    velu8_csidh_reject(walk, ~passed);
}
