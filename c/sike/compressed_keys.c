/* A compressed public key: three residues mod 3^b, A, and the bytes k0 + 128 flag, k1 and the
 * flips. */
#include "c/field/encode.h"
#include "c/torsion/group.h"
#include "c/torsion/logs.h"
#include "c/torsion/points.h"
#include "c/torsion/scalars.h"
#include "c/torsion/search.h"
#include "compression.h"

enum {
    FLAG = 0x80,
    TABULATED = 20,      /* the format numbers each later candidate one higher */
    LAST_CANDIDATE = 120 /* which a search reaches with a chance below 2^-180 */
};

/* Each item's two candidates, and the items that flip them. */
typedef struct {
    uint64_t numbers[2][VELU8_LANES];
    velu8_mask flips[2];
} choice;

/* Candidate k has x = -A/(1 + Uk^2), or its flip -x - A.  Returns both. */
static ec_point *candidates(velu8_curves *on, const uint64_t *numbers)
{
    ec_point *both = TAKE(on->table, &on->scratch, ec_point, 2);
    fe *w = TAKE(on->table, &on->scratch, fe, 1);
    uint64_t re[VELU8_LANES], im[VELU8_LANES];
    for (size_t k = 0; k < VELU8_LANES; k++) {
        im[k] = numbers[k] * numbers[k];
        re[k] = im[k] * on->torsion->non_square;
    }
    velu8_from_integers(on->table, w, re, im);
    ec_elligator2(on->table, both, w, on->curve);
    return both;
}

static ec_basis *basis_of(velu8_curves *on, const choice *chosen)
{
    ec_basis *basis = TAKE(on->table, &on->scratch, ec_basis, 1);
    for (size_t k = 0; k < 2; k++) {
        velu8_curves inner = *on;
        const ec_point *both = candidates(&inner, chosen->numbers[k]);
        EC_SELECT(on->table, NTH(on->table, (ec_point *)basis, k), NTH(on->table, both, 1), both,
                  chosen->flips[k]);
    }
    velu8_complete_pair(on, basis);
    return basis;
}

/* ---- Compressing */

typedef struct {
    choice chosen;
    uint64_t tried[VELU8_LANES];
    uint8_t first[VELU8_LANES][VELU8_SIKE_ELEMENT_BYTES]; /* the x of [(p + 1)/3]B0 */
} search;

/* Candidates are independent modulo triples if (p + 1)/3 takes them to distinct x other than
 * infinity. */
static velu8_mask try_candidate(void *context, velu8_curves on, const size_t *items)
{
    search *s = context;
    const velu8_table *table = on.table;
    const size_t bytes = velu8_encoded_bytes(table);
    uint64_t numbers[VELU8_LANES] = {0};
    uint8_t *xs[VELU8_LANES] = {NULL};
    for (size_t k = 0; k < on.count; k++) {
        numbers[k] = ++s->tried[items[k]];
        xs[k] = velu8_take(&on.scratch, bytes, 1);
    }
    ec_point *point = candidates(&on, numbers);
    const velu8_mask flips = ~ec_on_curve(table, point, on.curve);
    EC_SELECT(table, point, NTH(table, point, 1), point, flips);
    velu8_multiply_by(&on, point, &on.torsion->by_cofactor);
    velu8_multiply_by(&on, point, &on.torsion->to_radical);
    velu8_encode_points(&on, xs, point, 1);

    const velu8_mask triples = ec_is_infinity(table, point);
    velu8_mask done = 0;
    for (size_t k = 0; k < on.count; k++) {
        const size_t item = items[k], which = s->chosen.numbers[0][item] != 0;
        if (numbers[k] < LAST_CANDIDATE &&
            (triples >> k & 1 || (which && !memcmp(xs[k], s->first[item], bytes))))
            continue;
        memcpy(s->first[item], xs[k], bytes);
        s->chosen.numbers[which][item] = numbers[k];
        s->chosen.flips[which] |= (flips >> k & 1) << item;
        done |= (velu8_mask)which << k;
    }
    return done;
}

/* The residues are (b0, a1, b1)/a0, or with the flag (a0, a1, b1)/b0.  So they are logarithms to
 * the base g^a0, unless 3 divides a0. */
void velu8_compress_keys(const void *context, velu8_group *group)
{
    const velu8_sike_call *c = context;
    velu8_curves on = velu8_publish_curves(c, VELU8_SIDE_3, group, velu8_key_curves(c));
    const velu8_torsion *torsion = on.torsion;
    const velu8_table *table = on.table;
    const velu8_items curves = velu8_items_of(velu8_key_curves(c), group);
    search *s = memset(velu8_take(&on.scratch, 1, sizeof *s), 0, sizeof *s);
    velu8_search(torsion, curves.in, velu8_group_good(group), try_candidate, s, on.scratch);

    const ec_basis *basis = basis_of(&on, &s->chosen);
    fe *values = velu8_pair_with_basis(c, group, &on, basis);
    const velu8_mask flags = velu8_not_primitive(on, values, torsion->order.primes);
    fe_cswap(table, values, NTH(table, values, 1), flags);
    uint64_t *logs = velu8_take(&on.scratch, 3 * on.count * torsion->words, sizeof *logs);
    velu8_logs(on, logs, values, NTH(table, values, 1), 3);

    for (size_t k = 0; k < on.count; k++) {
        uint8_t *key = velu8_item(FROM(c, pk, 0), group->first + k), *last = key + c->bytes.pk - 3;
        for (size_t n = 0; n < 3; n++)
            memcpy(key + n * torsion->scalar_bytes, logs + (n * on.count + k) * torsion->words,
                   torsion->scalar_bytes);
        for (size_t n = 0; n < 2; n++)
            last[n] = (uint8_t)(s->chosen.numbers[n][k] + (s->chosen.numbers[n][k] > TABULATED));
        last[0] |= (uint8_t)((flags >> k & 1) * FLAG);
        last[2] = (uint8_t)((s->chosen.flips[0] >> k & 1) | (s->chosen.flips[1] >> k & 1) << 1);
    }
}

/* ---- Decompressing */

void velu8_kernels_of_keys(const void *context, velu8_group *group)
{
    const velu8_sike_call *c = context;
    const velu8_torsion *torsion = c->plans->torsion[VELU8_SIDE_3];
    const size_t words = torsion->words;
    velu8_curves on = velu8_torsion_begin(torsion, group, velu8_key_curves(c), NULL);
    uint64_t *matrices = velu8_take(&on.scratch, 4 * on.count * words, sizeof *matrices);
    memset(matrices, 0, 4 * on.count * words * sizeof *matrices);
    choice chosen = {{{0}}, {0}};
    velu8_mask out_of_range = 0;
    for (size_t k = 0; k < on.count; k++) {
        const uint8_t *key = velu8_item(FROM(c, pk, 0), group->first + k),
                      *last = key + c->bytes.pk - 3;
        const size_t flag = last[0] / FLAG, positions[] = {1 - flag, 2, 3};
        uint64_t *matrix = matrices + 4 * k * words;
        matrix[flag * words] = 1;
        for (size_t n = 0; n < 3; n++)
            out_of_range |= velu8_scalar_read(torsion, matrix + positions[n] * words,
                                              key + n * torsion->scalar_bytes)
                            << k;
        for (size_t n = 0; n < 2; n++) {
            const unsigned number = n ? last[1] : last[0] % FLAG;
            chosen.numbers[n][k] = number - (number > TABULATED);
            chosen.flips[n] |= (velu8_mask)(last[2] >> n & 1) << k;
            out_of_range |= (velu8_mask)(number == 0 || last[2] > 3) << k;
        }
    }
    velu8_group_fail(group, out_of_range, VELU8_ERR_RANGE);
    const ec_basis *basis = basis_of(&on, &chosen);
    velu8_write_kernels(c, group, on, basis, matrices, EACH(c, r));
}
