/* The steps of prime degree above 3.  The kernel's multiples are never stored: a pass finds them in
 * turn, or runs square-root Velu, for the codomain and all of its points at once. */
#include "c/curve/multiples.h"
#include "steps.h"

/* For the points of all workers together, on Velu's formulas and on a grid. */
#define POINT_BYTES ((size_t)128 * 1024)
#define GRID_BYTES ((size_t)128 * 1024 * 1024)

enum { LEAST_POINTS = 4, SINGLE_PAIRS = 4 /* that a pass takes beside its points' */ };

typedef struct {
    ec_pair kernel;
    union {
        ec_pair twice;   /* for Velu's formulas */
        ec_curve domain; /* for a grid */
    };
} velu_map;

/* ---- What both methods share */

static void multiply(const velu8_step *step, const velu8_table *table, void *r, const void *p,
                     const void *curve)
{
    const velu8_scalars degree = velu8_scalars_of(table, step->degree, 0);
    ec_ladder(table, r, p, degree.bytes, degree.bits, curve);
}

/* Only the map.  The codomain comes with the images. */
static velu8_mask begin_codomain(const velu8_pass *pass)
{
    const velu8_table *table = pass->chain->table;
    velu_map *map = pass->map;
    ec_pair_of(table, PART(table, map, kernel), pass->kernel);
    if (pass->step->type->shared)
        COPY(table, PART(table, map, domain), (const ec_curve *)pass->domain, 1);
    else
        ec_pair_dbl(table, PART(table, map, twice), PART(table, map, kernel), pass->domain);
    return velu8_wrong_order(pass, pass->kernel, pass->step->degree);
}

/* The pair of each point, and the products of the codomain and of each point.  All have the size of
 * a pair on the widest table that the pass may use. */
typedef struct {
    const velu8_table *widest;
    ec_pair *pushed, *product, *products;
    velu8_arena scratch;
} products;

static products begin_products(const velu8_pass *pass)
{
    const velu8_table *widest = pass->step->type->shared ? pass->chain->table : pass->chain->widest;
    products p = {.widest = widest, .scratch = pass->scratch};
    p.pushed = TAKE(widest, &p.scratch, ec_pair, pass->count);
    p.product = TAKE(widest, &p.scratch, ec_pair, 1);
    p.products = TAKE(widest, &p.scratch, ec_pair, pass->count);
    for (size_t k = 0; k < pass->count && pass->team->index == 0; k++)
        ec_pair_of(pass->tables[k], NTH(widest, p.pushed, k), pass->points[k]);
    return p;
}

static void finish(const velu8_pass *pass, const products *p)
{
    const velu8_table *table = pass->chain->table;
    if (pass->codomain) {
        velu8_enter_phase(pass->hook, 0, 1);
        const velu8_scalars degree = velu8_scalars_of(table, pass->step->degree, 0);
        ec_velu_codomain(table, pass->codomain, p->product, degree.bytes, degree.bits,
                         pass->domain);
    }
    velu8_enter_phase(pass->hook, 1, pass->count);
    for (size_t k = 0; k < pass->count; k++)
        ec_velu_image(pass->tables[k], pass->points[k], pass->points[k],
                      NTH(p->widest, p->products, k));
}

/* Without the products over the kernel's multiples. */
static velu8_step_cycles common_costs(const velu8_step *step, const velu8_table *table)
{
    const velu8_rates rates = velu8_rates_of(table);
    const uint64_t bits = velu8_bit_length(step->degree);
    return (velu8_step_cycles){
        .multiply = VELU8_COST(curve, ladder) + bits * VELU8_LOOP_COST(curve, ladder),
        .generate =
            VELU8_COST(isogeny, velu_codomain) + bits * VELU8_LOOP_COST(isogeny, velu_codomain),
        .evaluate = VELU8_COST(curve, pair_of) + VELU8_COST(isogeny, velu_image)};
}

static size_t pairs_bytes(const velu8_chain *chain, size_t points)
{
    return velu8_round_up((SINGLE_PAIRS + 2 * points) * BYTES(chain->widest, ec_pair));
}

/* ---- Velu's formulas */

/* A narrow table's pair is already valid in a wider narrow one, but not in the wide one. */
static void feed_points(const velu8_pass *pass, const products *p, const ec_pair *multiple,
                        bool first)
{
    const velu8_table *table = pass->chain->table, *widest = pass->chain->widest;
    velu8_arena scratch = p->scratch;
    ec_pair *widened = NULL;
    velu8_enter_phase(pass->hook, 1, pass->count);
    for (size_t k = 0; k < pass->count; k++) {
        const velu8_table *there = pass->tables[k];
        const bool widens = there->narrow != table->narrow;
        if (widens && !widened) {
            widened = TAKE(there, &scratch, ec_pair, 1);
            velu8_pack(there, widened, table, (const void *[]){multiple}, 1, sizeof(ec_pair));
        }
        (first ? ec_velu_start : ec_velu_step)(there, NTH(widest, p->products, k),
                                               NTH(widest, p->pushed, k),
                                               widens ? widened : multiple);
    }
}

static void take_each_multiple(const velu8_pass *pass)
{
    const velu8_table *table = pass->chain->table;
    const velu_map *map = pass->map;
    products p = begin_products(pass);
    ec_pair *last_two = TAKE(table, &p.scratch, ec_pair, 2);
    const ec_pair *kernel = PART(table, map, kernel), *product = kernel;
    const ec_pair *previous = kernel, *multiple = PART(table, map, twice);
    feed_points(pass, &p, kernel, true);
    for (uint32_t k = 2; k <= pass->step->degree / 2; k++) {
        if (k > 2) {
            velu8_enter_phase(pass->hook, 0, 0);
            ec_pair *next = NTH(table, last_two, k % 2);
            ec_pair_add(table, next, multiple, kernel, previous);
            previous = multiple;
            multiple = next;
        }
        feed_points(pass, &p, multiple, false);
        if (pass->codomain) {
            velu8_enter_phase(pass->hook, 0, 1);
            ec_pair_mul(table, p.product, product, multiple);
            product = p.product;
        }
    }
    finish(pass, &p);
}

static velu8_step_cycles velu_costs(const velu8_chain *chain, const velu8_step *step,
                                    const velu8_table *table)
{
    const velu8_rates rates = velu8_rates_of(table), own = velu8_rates_of(chain->table);
    const uint64_t multiples = step->degree / 2;
    velu8_step_cycles cycles = common_costs(step, table);
    cycles.generate +=
        (multiples - 1) * (VELU8_COST(curve, pair_add) + VELU8_COST(curve, pair_mul));
    cycles.evaluate += multiples * VELU8_COST(isogeny, velu_step);
    cycles.moved = multiples * sizeof(ec_pair);
    if (chain->workers > 1 && !chain->shares_steps) /* each finds the multiples anew */
        cycles.evaluate += multiples * velu8_cost(&own, chain->table->curve->pair_add.counts);
    return cycles;
}

static size_t velu_scratch(const velu8_chain *chain, const velu8_step *step, size_t *points)
{
    (void)step;
    const size_t room = POINT_BYTES / chain->workers / (2 * BYTES(chain->widest, ec_pair));
    *points = velu8_smaller(*points, velu8_larger(room, LEAST_POINTS));
    return pairs_bytes(chain, *points);
}

const velu8_step_type velu8_velu_step = {
    sizeof(ec_point), sizeof(ec_curve),   sizeof(velu_map), false,       multiply,
    begin_codomain,   take_each_multiple, velu_costs,       velu_scratch};

/* ---- Square-root Velu */

static void take_grid(const velu8_pass *pass)
{
    const velu8_table *table = pass->chain->table;
    const velu_map *map = pass->map;
    const products p = begin_products(pass);
    const velu8_sqrt_velu job = {.grid = &pass->step->grid,
                                 .field = pass->chain->field,
                                 .table = table,
                                 .curve = PART(table, map, domain),
                                 .kernel = PART(table, map, kernel),
                                 .pushed = p.pushed,
                                 .count = pass->count,
                                 .product = pass->codomain ? p.product : NULL,
                                 .products = p.products,
                                 .scratch = p.scratch,
                                 .hook = pass->hook};
    velu8_barrier(pass->team);
    velu8_sqrt_velu_run(&job, pass->team);
    if (pass->team->index == 0)
        finish(pass, &p);
}

static velu8_step_cycles grid_costs(const velu8_chain *chain, const velu8_step *step,
                                    const velu8_table *table)
{
    const size_t points = step->usual_points;
    const uint64_t alone = velu8_grid_cost(&step->grid, chain->field, table, true, 0);
    const uint64_t all = velu8_grid_cost(&step->grid, chain->field, table, true, points);
    velu8_step_cycles cycles = common_costs(step, table);
    cycles.generate += alone;
    if (chain->workers > 1 && !chain->shares_steps) /* each finds the giant steps anew */
        cycles.evaluate += velu8_grid_cost(&step->grid, chain->field, table, false, 1);
    else
        cycles.evaluate += points && all > alone ? (all - alone) / points : 0;
    return cycles;
}

static size_t grid_scratch(const velu8_chain *chain, const velu8_step *step, size_t *points)
{
    const size_t least = velu8_larger(LEAST_POINTS, chain->costs.ways);
    while (*points > least &&
           velu8_grid_memory(&step->grid, chain->field, chain->table, *points) > GRID_BYTES)
        *points = velu8_larger(*points / 2, least);
    return pairs_bytes(chain, *points) +
           velu8_grid_memory(&step->grid, chain->field, chain->table, *points);
}

const velu8_step_type velu8_sqrt_velu_step = {
    sizeof(ec_point), sizeof(ec_curve), sizeof(velu_map), true,        multiply,
    begin_codomain,   take_grid,        grid_costs,       grid_scratch};
