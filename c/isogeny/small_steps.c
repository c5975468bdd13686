/* The steps of degree 1 to 4.
 *
 * Where the kernel of an even one may hold (0, 0), it takes both the usual formulas and those of
 * asm/small/origin.inc, and a secret mask picks each item's results.
 *
 * The even formulas give a codomain By^2 = x^3 + Ax^2 + x, and drop B.  Over Fp, the last even step
 * finds whether B is a square, and ends with an isomorphism to a model with B = 1. */
#include "steps.h"

typedef struct {
    ec_map usual, origin, untwist;
    fe at_origin; /* room for the mask of the items that take `origin` */
} small_map;

static bool meets_origin(const velu8_pass *pass)
{
    return pass->step->meets_origin && !pass->trusted;
}

static small_map *map_of(const velu8_pass *pass)
{
    return pass->map;
}

static velu8_mask *origin_mask(const velu8_pass *pass)
{
    return (velu8_mask *)PART(pass->chain->table, map_of(pass), at_origin);
}

/* The items whose point of order 2 is (0, 0) take the other codomain. */
static void choose_codomain(const velu8_pass *pass, const ec_point *order2, const ec_curve *other)
{
    const velu8_table *table = pass->chain->table;
    ec_curve *codomain = pass->codomain;
    *origin_mask(pass) = fe_is_zero(table, PART(table, order2, x));
    EC_SELECT(table, codomain, other, codomain, *origin_mask(pass));
}

static void multiply(const velu8_step *step, const velu8_table *table, void *r, const void *p,
                     const void *curve)
{
    (step->degree == 3 ? ec_xtpl : ec_xdbl)(table, r, p, curve);
    if (step->degree == 4)
        ec_xdbl(table, r, r, curve);
}

/* ---- Twists, over Fp */

/* A copy on the table that has inverses and roots. */
static void *for_roots(const velu8_chain *chain, velu8_arena *scratch, const void *a,
                       size_t elements)
{
    const velu8_table *there = velu8_inverter(chain->field, chain->table);
    void *copy = TAKE(there, scratch, fe, elements);
    velu8_move(there, copy, chain->table, a, elements);
    return copy;
}

void velu8_note_twists(velu8_chain_state *state, velu8_twists *twists, const ec_point *kernel,
                       const ec_curve *curve)
{
    const velu8_chain *chain = state->chain;
    velu8_arena scratch = {state->scratch, .size = chain->scratch_bytes};
    kernel = for_roots(chain, &scratch, kernel, sizeof *kernel);
    curve = for_roots(chain, &scratch, curve, sizeof *curve);
    *twists = (velu8_twists){
        .kernel_on_twist = ~ec_on_curve(velu8_inverter(chain->field, chain->table), kernel, curve)};
    state->notes = twists;
}

/* B is a square as the kernel `untwist` reads that from the factors and the mask.  `failed` are the
 * items that this step has failed. */
static void untwist(const velu8_pass *pass, velu8_arena scratch, const ec_pair *factors,
                    velu8_mask mask, velu8_mask no_model, velu8_mask failed)
{
    const velu8_table *table = pass->chain->table,
                      *there = velu8_inverter(pass->chain->field, table);
    ec_curve *curve = for_roots(pass->chain, &scratch, pass->codomain, sizeof *curve);
    factors = for_roots(pass->chain, &scratch, factors, sizeof *factors);
    ec_map *map = TAKE(there, &scratch, ec_map, 1);
    no_model |= ec_untwist(there, curve, map, factors, mask);
    velu8_move(table, pass->codomain, there, curve, sizeof *curve);
    velu8_move(table, PART(table, map_of(pass), untwist), there, map, sizeof *map);
    ((velu8_twists *)pass->notes)->no_model |=
        no_model & ~(pass->failed | failed) & velu8_all_items(table);
}

/* ---- Evaluation */

typedef void evaluation(const velu8_table *table, ec_point *r, const ec_point *p,
                        const ec_map *map);

/* A narrow table's map is already valid in a wider narrow one, but not in the wide one. */
static void apply(const velu8_pass *pass, velu8_arena scratch, evaluation *formula, ec_point *r,
                  const ec_map *map, size_t elements)
{
    const velu8_table *table = pass->chain->table, *there = pass->tables[0];
    if (there->narrow != table->narrow) {
        ec_map *widened = TAKE(there, &scratch, ec_map, 1);
        velu8_pack(there, widened, table, (const void *[]){map}, 1, elements);
        map = widened;
    }
    formula(there, r, pass->points[0], map);
}

static void evaluate(const velu8_pass *pass, evaluation *usual, size_t elements, evaluation *origin)
{
    if (!pass->count)
        return;
    const velu8_table *table = pass->chain->table, *there = pass->tables[0];
    velu8_arena scratch = pass->scratch;
    ec_point *point = pass->points[0], *other = TAKE(there, &scratch, ec_point, 1);
    const bool both = origin && meets_origin(pass);
    if (both)
        apply(pass, scratch, origin, other, PART(table, map_of(pass), origin), sizeof(ec_map));
    apply(pass, scratch, usual, point, PART(table, map_of(pass), usual), elements);
    if (both)
        EC_SELECT(there, point, other, point, velu8_pack_mask(there, table, *origin_mask(pass)));
    if (pass->step->untwists)
        apply(pass, scratch, ec_eval1, point, PART(table, map_of(pass), untwist), sizeof(ec_map));
}

/* ---- Degree 2 */

/* B is the x of the kernel point, or the s of the map from (0, 0). */
static velu8_mask single_two_codomain(const velu8_pass *pass)
{
    const velu8_table *table = pass->chain->table,
                      *there = velu8_inverter(pass->chain->field, table);
    ec_map *origin = PART(table, map_of(pass), origin);
    ec_isog2(table, pass->codomain, PART(table, map_of(pass), usual.first), pass->kernel);
    velu8_arena scratch = pass->scratch;
    ec_curve *other = TAKE(table, &scratch, ec_curve, 1);

    velu8_arena room = scratch;
    ec_curve *codomain = TAKE(there, &room, ec_curve, 1);
    ec_map *map = TAKE(there, &room, ec_map, 1);
    const velu8_mask exists = ec_origin2_only(
        there, codomain, map, for_roots(pass->chain, &room, pass->domain, sizeof(ec_curve)));
    velu8_move(table, other, there, codomain, sizeof *other);
    velu8_move(table, origin, there, map, sizeof *map);
    choose_codomain(pass, pass->kernel, other);

    const velu8_mask failed = velu8_wrong_order(pass, pass->kernel, 2);
    if (pass->step->untwists) {
        ec_pair *factors = (ec_pair *)other;
        COPY(table, PART(table, factors, sum), PART(table, origin, last), 1);
        fe_one(table, PART(table, factors, dif));
        ec_pair_select(table, factors, factors, pass->kernel, *origin_mask(pass));
        untwist(pass, scratch, factors, 0, *origin_mask(pass) & ~exists, failed);
    }
    return failed;
}

static velu8_mask initial_two_codomain(const velu8_pass *pass)
{
    const velu8_table *table = pass->chain->table;
    velu8_arena scratch = pass->scratch;
    ec_point *order4 = TAKE(table, &scratch, ec_point, 1),
             *order2 = TAKE(table, &scratch, ec_point, 1);
    ec_xdbl(table, order4, pass->kernel, pass->domain);
    ec_xdbl(table, order2, order4, pass->domain);
    ec_isog2(table, pass->codomain, PART(table, map_of(pass), usual.first), order2);
    if (meets_origin(pass)) {
        ec_curve *other = TAKE(table, &scratch, ec_curve, 1);
        ec_origin2(table, other, PART(table, map_of(pass), origin), pass->kernel, order4,
                   pass->domain);
        choose_codomain(pass, order2, other);
    }
    return velu8_wrong_order(pass, order2, 2);
}

static void eval2(const velu8_table *table, ec_point *r, const ec_point *p, const ec_map *map)
{
    ec_eval2(table, r, p, PART(table, map, first));
}

static void evaluate_two(const velu8_pass *pass)
{
    evaluate(pass, eval2, sizeof(ec_pair), ec_eval_origin2);
}

/* ---- Degree 4 */

static velu8_mask twisted_four_codomain(const velu8_pass *pass)
{
    const velu8_table *table = pass->chain->table;
    ec_isog4(table, pass->codomain, PART(table, map_of(pass), usual), pass->kernel);
    if (!meets_origin(pass))
        return 0;
    velu8_arena scratch = pass->scratch;
    ec_point *order2 = TAKE(table, &scratch, ec_point, 1);
    ec_curve *other = TAKE(table, &scratch, ec_curve, 1);
    ec_xdbl(table, order2, pass->kernel, pass->domain);
    ec_origin4(table, other, PART(table, map_of(pass), origin), pass->kernel, pass->domain);
    choose_codomain(pass, order2, other);
    return velu8_wrong_order(pass, order2, 2);
}

/* Frobenius acts on the kernel as 1, or as -1 if that is on the twist, and so on the dual's kernel
 * as p or -p.  That holds the points with x = 1, which are rational where B(A + 2) is a square. */
static velu8_mask four_codomain(const velu8_pass *pass)
{
    const velu8_mask failed = twisted_four_codomain(pass);
    if (pass->step->untwists) {
        const velu8_mask p_is_3 = pass->chain->field->prime->p[0] % 4 == 3 ? 0xff : 0;
        untwist(pass, pass->scratch, pass->codomain,
                ((const velu8_twists *)pass->notes)->kernel_on_twist ^ p_is_3, 0, failed);
    }
    return failed;
}

static void evaluate_four(const velu8_pass *pass)
{
    evaluate(pass, ec_eval4, sizeof(ec_map), ec_eval_origin4);
}

/* ---- Degree 3 */

static velu8_mask three_codomain(const velu8_pass *pass)
{
    const velu8_table *table = pass->chain->table;
    ec_isog3(table, pass->codomain, PART(table, map_of(pass), usual.first), pass->kernel);
    return velu8_wrong_order(pass, pass->kernel, 3);
}

static void eval3(const velu8_table *table, ec_point *r, const ec_point *p, const ec_map *map)
{
    ec_eval3(table, r, p, PART(table, map, first));
}

static void evaluate_three(const velu8_pass *pass)
{
    evaluate(pass, eval3, sizeof(ec_pair), NULL);
}

/* ---- Degree 1 */

static velu8_mask identity_codomain(const velu8_pass *pass)
{
    const velu8_table *table = pass->chain->table;
    memcpy(pass->codomain, pass->domain, BYTES(table, ec_curve));
    return ~ec_is_infinity(table, pass->kernel) & velu8_all_items(table);
}

static void evaluate_identity(const velu8_pass *pass)
{
    (void)pass;
}

/* ---- The descriptors */

static velu8_step_cycles costs(const velu8_chain *chain, const velu8_step *step,
                               const velu8_table *table)
{
    (void)chain;
    const velu8_rates rates = velu8_rates_of(table);
    const uint64_t twice = VELU8_COST(curve, xdbl);
    const velu8_step_cycles by_degree[] = {
        [2] = {twice, 2 * twice + VELU8_COST(small, isog2), VELU8_COST(small, eval2),
               sizeof(ec_pair)},
        [3] = {VELU8_COST(curve, xtpl), VELU8_COST(small, isog3), VELU8_COST(small, eval3),
               sizeof(ec_pair)},
        [4] = {2 * twice, VELU8_COST(small, isog4), VELU8_COST(small, eval4), sizeof(ec_map)}};
    return by_degree[step->degree];
}

/* A pass takes one evaluation, as these steps gain nothing from more. */
static size_t scratch_bytes(const velu8_chain *chain, const velu8_step *step, size_t *points)
{
    *points = 1;
    const bool takes_roots = step->untwists || step->type == &velu8_single_two_step;
    const velu8_table *table =
        takes_roots && chain->table->narrow ? chain->field->table : chain->widest;
    return (takes_roots ? 5 : 3) * BYTES(table, ec_point);
}

#define SMALL(codomain, evaluate)                                                                  \
    sizeof(ec_point), sizeof(ec_curve), sizeof(small_map), false, multiply, codomain, evaluate,    \
        costs, scratch_bytes
const velu8_step_type velu8_identity_step = {SMALL(identity_codomain, evaluate_identity)};
const velu8_step_type velu8_single_two_step = {SMALL(single_two_codomain, evaluate_two)};
const velu8_step_type velu8_initial_two_step = {SMALL(initial_two_codomain, evaluate_two)};
const velu8_step_type velu8_three_step = {SMALL(three_codomain, evaluate_three)};
const velu8_step_type velu8_four_step = {SMALL(four_codomain, evaluate_four)};
