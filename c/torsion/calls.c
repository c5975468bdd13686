/* The batch calls of <velu8/torsion.h>, with their checks. */
#include "c/base/declassify.h"
#include "c/curve/encode.h"
#include "combine.h"
#include "group.h"
#include "logs.h"
#include "pairings.h"
#include "points.h"
#include "scalars.h"
#include "search.h"

typedef struct call call;

/* A group's inputs. */
typedef struct {
    velu8_group *group;
    velu8_curves on;
    velu8_items curves, results;
    ec_basis *pairs;
    const uint8_t *scalars; /* of the group's items, back to back */
    velu8_mask unpaired;    /* by a third x that is no difference */
} inputs;

/* Those of its arrays that a call does not take have no stride. */
struct call {
    const velu8_torsion *torsion;
    void (*work)(const call *c, inputs *in);
    velu8_array results, curves, pairs[2], scalars;
};

static const ec_point *point_at(const inputs *in, size_t k)
{
    return NTH(in->on.table, (const ec_point *)in->pairs, k);
}

/* ---- Inputs */

/* Returns the items with one out of range. */
static velu8_mask read_scalars(const call *c, inputs *in)
{
    const size_t bytes = c->scalars.stride;
    const uint8_t *scalars = in->scalars = velu8_item(c->scalars, in->group->first);
    uint64_t *words = velu8_take(&in->on.scratch, c->torsion->words, sizeof *words);
    velu8_mask out_of_range = 0;
    for (size_t k = 0; k < 2 * in->on.count; k++)
        out_of_range |= velu8_scalar_read(c->torsion, words, scalars + k * bytes / 2) << k / 2;
    return out_of_range;
}

static void run_group(const void *context, velu8_group *group)
{
    const call *c = context;
    velu8_mask out_of_range;
    inputs in = {group, .on = velu8_torsion_begin(c->torsion, group, c->curves, &out_of_range)};
    const velu8_table *table = in.on.table;
    in.curves = velu8_items_of(c->curves, group);
    in.results = velu8_items_of(c->results, group);
    in.pairs = TAKE(table, &in.on.scratch, ec_basis, 2);
    for (size_t pair = 0; pair < 2 && c->pairs[pair].stride; pair++) {
        for (size_t k = 0; k < 3; k++)
            out_of_range |=
                velu8_decode_point(table, (ec_point *)point_at(&in, 3 * pair + k),
                                   velu8_items_of(c->pairs[pair], group).in, k * c->curves.stride);
        in.unpaired |= ~ec_is_pair(table, NTH(table, in.pairs, pair), in.on.curve);
    }
    if (c->scalars.stride)
        out_of_range |= read_scalars(c, &in);
    velu8_group_fail(group, out_of_range, VELU8_ERR_RANGE);
    velu8_group_fail(group, ec_is_singular(table, in.on.curve), VELU8_ERR_SINGULAR);
    c->work(c, &in);
    velu8_group_invalidate(group, c->results);
}

static void count_points(const inputs *in)
{
    velu8_group_fail(in->group, velu8_outside_torsion(in->on, in->curves.in, NULL, NULL),
                     VELU8_ERR_POINT_COUNT);
}

/* ---- The work */

static void basis(const call *c, inputs *in)
{
    count_points(in);
    velu8_find_bases(c->torsion, in->group, in->results.out, in->curves.in);
}

/* Exchanges P and Q where P is exceptional.  Their pairing is then 1 or -1, and so stays. */
static velu8_pairing only_pairing(const inputs *in)
{
    const velu8_table *table = in->on.table;
    fe *p = (fe *)in->pairs;
    const velu8_mask exceptional = velu8_exceptional(table, point_at(in, 0));
    for (size_t k = 0; k < sizeof(ec_point); k++)
        fe_cswap(table, NTH(table, p, k), NTH(table, p, sizeof(ec_point) + k), exceptional);
    return (velu8_pairing){point_at(in, 0), point_at(in, 1), point_at(in, 2)};
}

/* Returns the values, having checked the curves and the points. */
static fe *weil_values(inputs *in, const velu8_pairing *list, size_t count)
{
    fe *values = TAKE(in->on.table, &in->on.scratch, fe, count);
    count_points(in);
    const velu8_mask wrong = velu8_weil(in->on, &in->on.torsion->order, values, list, count);
    velu8_group_fail(in->group, wrong | in->unpaired, VELU8_ERR_NOT_TORSION);
    return values;
}

/* The same, where the first is the pairing of a basis. */
static fe *basis_values(inputs *in, const velu8_pairing *list, size_t count)
{
    fe *values = weil_values(in, list, count);
    velu8_group_fail(in->group, velu8_not_primitive(in->on, values, in->on.torsion->order.primes),
                     VELU8_ERR_NOT_BASIS);
    return values;
}

static void weil(const call *c, inputs *in)
{
    (void)c;
    const velu8_pairing pairing = only_pairing(in);
    velu8_encode(in->on.table, in->results.out, 0, weil_values(in, &pairing, 1), 0);
}

/* The ladder checks P, and one more checks both Q and the curve.  A third names the fault. */
static void tate(const call *c, inputs *in)
{
    const velu8_table *table = in->on.table;
    velu8_items qs = velu8_items_of(c->pairs[0], in->group);
    for (size_t k = 0; k < in->on.count; k++)
        qs.in[k] += c->curves.stride;
    velu8_mask wrong = velu8_outside_torsion(in->on, in->curves.in, point_at(in, 1), qs.in);
    fe *value = TAKE(table, &in->on.scratch, fe, 1);
    const velu8_pairing pairing = only_pairing(in);
    wrong |= velu8_tate(in->on, value, &pairing, 1) | in->unpaired;
    /* Public: each of these items fails. */
    if (velu8_declassify(wrong & velu8_group_good(in->group))) {
        count_points(in);
        velu8_group_fail(in->group, wrong, VELU8_ERR_NOT_TORSION);
    }
    velu8_encode(table, in->results.out, 0, value, 0);
}

static void combine(const call *c, inputs *in)
{
    (void)c;
    basis_values(in, &(velu8_pairing){point_at(in, 0), point_at(in, 1), point_at(in, 2)}, 1);
    ec_point *result = TAKE(in->on.table, &in->on.scratch, ec_point, 1);
    velu8_combine(in->on, result, in->pairs, in->scalars);
    velu8_encode_points(&in->on, in->results.out, result, 1);
}

/* With g = e(P, Q): e(Q, R) = g^-a, e(P, R) = g^b, and likewise for S. */
static void logarithm(const call *c, inputs *in)
{
    const velu8_table *table = in->on.table;
    ec_point *differences = TAKE(table, &in->on.scratch, ec_point, 4);
    velu8_cross_differences(in->on, differences, in->pairs, NTH(table, in->pairs, 1));
    velu8_pairing list[] = {{point_at(in, 0), point_at(in, 1), point_at(in, 2)}, [4] = {0}};
    for (size_t k = 0; k < 4; k++) {
        const size_t first = 1 - k % 2, second = k / 2;
        list[1 + k] = (velu8_pairing){point_at(in, first), point_at(in, 3 + second),
                                      NTH(table, differences, 2 * first + second)};
    }
    fe *base = basis_values(in, list, 5), *roots = NTH(table, base, 1);
    for (size_t k = 0; k < 4; k += 2)
        fe_conj(table, NTH(table, roots, k), NTH(table, roots, k));

    const size_t words = c->torsion->words;
    uint64_t *logs = velu8_take(&in->on.scratch, 4 * in->on.count * words, sizeof *logs);
    velu8_logs(in->on, logs, base, roots, 4);
    for (size_t k = 0; k < in->on.count; k++)
        velu8_matrix_write(c->torsion, in->results.out[k], logs + k * words, in->on.count * words);
}

/* ---- The public calls */

/* An array of so many elements, or of so many scalars, for each item. */
static velu8_array elements(const velu8_torsion *torsion, const uint8_t *start, size_t count)
{
    return (velu8_array){start, torsion ? count * velu8_field_bytes(torsion->field) : 0};
}

static velu8_array scalars_at(const velu8_torsion *torsion, const uint8_t *start, size_t count)
{
    return (velu8_array){start, torsion ? count * torsion->scalar_bytes : 0};
}

static velu8_status run(const call *c, size_t count, velu8_status *each, velu8_pool *pool)
{
    if (!c->torsion)
        return VELU8_ERR_ARGUMENT;
    if (!count)
        return VELU8_OK;
    const velu8_array arrays[] = {c->results, c->curves, c->pairs[0], c->pairs[1], c->scalars};
    for (size_t k = 0; k < sizeof arrays / sizeof *arrays; k++)
        if (arrays[k].stride && (!arrays[k].start || count > PTRDIFF_MAX / arrays[k].stride))
            return VELU8_ERR_ARGUMENT;
    velu8_batch batch = {.pool = pool};
    velu8_torsion_reserve(&batch, c->torsion, count);
    uint64_t cycles[VELU8_LANES + 1];
    velu8_torsion_cycles(cycles, c->torsion);
    return velu8_batch_once(&batch, &(velu8_work){run_group, c, count, each, .cycles = cycles});
}

velu8_status velu8_torsion_basis(const velu8_torsion *torsion, size_t count, uint8_t *bases,
                                 const uint8_t *curves, velu8_status *each, velu8_pool *pool)
{
    const call c = {torsion, basis, elements(torsion, bases, 3),
                    .curves = elements(torsion, curves, 1)};
    return run(&c, count, each, pool);
}

velu8_status velu8_torsion_combine(const velu8_torsion *torsion, size_t count, uint8_t *xs,
                                   const uint8_t *curves, const uint8_t *bases,
                                   const uint8_t *scalars, velu8_status *each, velu8_pool *pool)
{
    const call c = {torsion,
                    combine,
                    elements(torsion, xs, 1),
                    elements(torsion, curves, 1),
                    {elements(torsion, bases, 3)},
                    scalars_at(torsion, scalars, 2)};
    return run(&c, count, each, pool);
}

velu8_status velu8_weil_pairing(const velu8_torsion *torsion, size_t count, uint8_t *values,
                                const uint8_t *curves, const uint8_t *pairs, velu8_status *each,
                                velu8_pool *pool)
{
    const call c = {torsion, weil, elements(torsion, values, 1), elements(torsion, curves, 1),
                    .pairs = {elements(torsion, pairs, 3)}};
    return run(&c, count, each, pool);
}

velu8_status velu8_tate_pairing(const velu8_torsion *torsion, size_t count, uint8_t *values,
                                const uint8_t *curves, const uint8_t *pairs, velu8_status *each,
                                velu8_pool *pool)
{
    const call c = {torsion, tate, elements(torsion, values, 1), elements(torsion, curves, 1),
                    .pairs = {elements(torsion, pairs, 3)}};
    return run(&c, count, each, pool);
}

velu8_status velu8_torsion_log(const velu8_torsion *torsion, size_t count, uint8_t *matrices,
                               const uint8_t *curves, const uint8_t *bases, const uint8_t *pairs,
                               velu8_status *each, velu8_pool *pool)
{
    const call c = {torsion, logarithm, scalars_at(torsion, matrices, 4),
                    elements(torsion, curves, 1),
                    .pairs = {elements(torsion, bases, 3), elements(torsion, pairs, 3)}};
    return run(&c, count, each, pool);
}
