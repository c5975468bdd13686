/* The steps of degree 1 to 4.
 *
 * Where the kernel of an even one may hold (0, 0), it takes both the usual formulas and those of
 * asm/isogeny/origin.inc, and a secret mask picks each item's results. */
#include "steps.h"

typedef struct {
    ec_map usual, origin;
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
}

/* ---- Degree 2 */

static velu8_mask single_two_codomain(const velu8_pass *pass)
{
    const velu8_table *table = pass->chain->table;
    ec_isog2(table, pass->codomain, PART(table, map_of(pass), usual.first), pass->kernel);
    if (meets_origin(pass)) {
        velu8_arena scratch = pass->scratch;
        ec_curve *other = TAKE(table, &scratch, ec_curve, 1);
        ec_origin2_only(table, other, PART(table, map_of(pass), origin), pass->domain);
        choose_codomain(pass, pass->kernel, other);
    }
    return velu8_wrong_order(pass, pass->kernel, 2);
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

static velu8_mask four_codomain(const velu8_pass *pass)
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
        [2] = {twice, 2 * twice + VELU8_COST(isogeny, isog2), VELU8_COST(isogeny, eval2),
               sizeof(ec_pair)},
        [3] = {VELU8_COST(curve, xtpl), VELU8_COST(isogeny, isog3), VELU8_COST(isogeny, eval3),
               sizeof(ec_pair)},
        [4] = {2 * twice, VELU8_COST(isogeny, isog4), VELU8_COST(isogeny, eval4), sizeof(ec_map)}};
    return by_degree[step->degree];
}

/* A pass takes one evaluation, as these steps gain nothing from more. */
static size_t scratch_bytes(const velu8_chain *chain, const velu8_step *step, size_t *points)
{
    (void)step;
    *points = 1;
    return 2 * BYTES(chain->widest, ec_point) + BYTES(chain->widest, ec_curve);
}

#define SMALL(codomain, evaluate)                                                                  \
    sizeof(ec_point), sizeof(ec_curve), sizeof(small_map), false, multiply, codomain, evaluate,    \
        costs, scratch_bytes
const velu8_step_type velu8_identity_step = {SMALL(identity_codomain, evaluate_identity)};
const velu8_step_type velu8_single_two_step = {SMALL(single_two_codomain, evaluate_two)};
const velu8_step_type velu8_initial_two_step = {SMALL(initial_two_codomain, evaluate_two)};
const velu8_step_type velu8_three_step = {SMALL(three_codomain, evaluate_three)};
const velu8_step_type velu8_four_step = {SMALL(four_codomain, evaluate_four)};
