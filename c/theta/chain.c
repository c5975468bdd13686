/* The steps of a theta chain.
 *
 * A step takes two points of order 8 above its kernel, and so checks the next kernel's isotropy.
 * Without torsion above the chain's kernel, the last two steps have none and take square roots. The
 * executor knows those two by the degree 1, since they take the generators as they are. */
#include "chain.h"
#include "c/field/costs.h"
#include "c/field/lanes.h"
#include "gluing.h"

#include <stdlib.h>

/* The first surface's dual null point has a zero, so it doubles in the usual coordinates. */
typedef enum { PRODUCT, USUAL, DUAL } coordinates;

/* It fills the first element of a curve slot.  A surface follows, or the product's coefficients. */
typedef struct {
    velu8_theta_run *run;
    uint8_t own, domain; /* coordinates */
    bool prepared;       /* it has been doubled on, so it has the constants for that */
} header;

enum {
    HOME_ELEMENTS =
        VELU8_THETA_HALVES * sizeof(ec_lifted) + sizeof(theta_surface) + VELU8_GLUING_ELEMENTS
};

/* ---- The two layouts.  A list is a theta point, or across lanes two of them in one element. */

static size_t list_elements(bool across)
{
    return across ? 1 : sizeof(theta_point);
}

static size_t lists_in_slot(const velu8_theta_run *run)
{
    return run->way->across ? 1 : 2;
}

static void *list_at(const velu8_theta_run *run, const void *start, size_t k)
{
    return velu8_skip(run->way->chain.table, start, k * list_elements(run->way->across));
}

static void *surface_of(const header *slot)
{
    return velu8_skip(slot->run->way->chain.table, slot, 1);
}

static void *null_of(const header *slot)
{
    return list_at(slot->run, surface_of(slot), 1);
}

#define ON_LISTS(run, name, ...)                                                                   \
    ((run)->way->across ? ec_theta_##name##_across((run)->way->chain.table, __VA_ARGS__)           \
                        : ec_theta_##name((run)->way->chain.table, __VA_ARGS__))

/* The items of a mask from the chain's table. */
static velu8_mask items_of(const velu8_theta_run *run, velu8_mask mask)
{
    return run->way->across ? (mask + 0xff) >> VELU8_LANES : mask;
}

/* These two move `count` parts of so many elements.  Across lanes, lane l has part l mod count. */
static void to_home(const velu8_theta_run *run, void *r, const void *a, size_t count,
                    size_t elements)
{
    const velu8_table *home = run->way->home;
    void *parts[VELU8_LANES];
    for (size_t k = 0; k < count; k++)
        parts[k] = velu8_skip(home, r, k * elements);
    if (run->way->across)
        velu8_unpack(home, parts, count, run->way->chain.table, a, elements);
    else
        memcpy(r, a, count * elements * home->size);
}

static void from_home(const velu8_theta_run *run, void *r, const void *a, size_t count,
                      size_t elements)
{
    const velu8_table *home = run->way->home;
    const void *parts[VELU8_LANES];
    for (size_t k = 0; k < VELU8_LANES; k++)
        parts[k] = velu8_skip(home, a, k % count * elements);
    if (run->way->across)
        velu8_pack(run->way->chain.table, r, home, parts, VELU8_LANES, elements);
    else
        memcpy(r, a, count * elements * home->size);
}

static void surface_from_home(const header *slot, const theta_surface *surface)
{
    const velu8_theta_run *run = slot->run;
    const velu8_table *home = run->way->home;
    from_home(run, surface_of(slot), PART(home, surface, inverse), sizeof(theta_point), 1);
    from_home(run, null_of(slot), PART(home, surface, null), sizeof(theta_point), 1);
}

/* ---- Doubling */

static void double_halves(const header *slot, const velu8_table *table, ec_lifted *r,
                          const ec_lifted *p)
{
    const velu8_theta_chain *way = slot->run->way;
    const velu8_table *half = way->chain.field->layouts[VELU8_HALF];
    for (size_t k = 0; k < (way->across ? 1 : VELU8_THETA_HALVES); k++)
        ec_lifted_dbl(way->across && half ? half : table, NTH(table, r, k), NTH(table, p, k),
                      velu8_skip(table, surface_of(slot), k % 2));
}

/* A theta chain has one worker, so this may write to the curve's slot. */
static void multiply(const velu8_step *step, const velu8_table *table, void *r, const void *p,
                     const void *curve)
{
    header *slot = (header *)curve;
    const velu8_theta_run *run = slot->run;
    if (step->degree == 1) {
        memmove(r, p, step->type->point * table->size);
    } else if (slot->own == PRODUCT) {
        double_halves(slot, table, r, p);
    } else {
        if (!slot->prepared)
            ON_LISTS(run, prepare, surface_of(slot));
        slot->prepared = true;
        for (size_t k = 0; k < lists_in_slot(run); k++)
            ON_LISTS(run, dbl, list_at(run, r, k), list_at(run, p, k), surface_of(slot));
    }
}

/* ---- Codomains */

static void glue(const velu8_pass *pass)
{
    velu8_theta_run *run = pass->notes;
    velu8_arena scratch = run->scratch;
    ec_lifted *halves = TAKE(run->way->home, &scratch, ec_lifted, VELU8_THETA_HALVES);
    theta_surface *surface = TAKE(run->way->home, &scratch, theta_surface, 1);
    to_home(run, halves, pass->kernel, VELU8_THETA_HALVES, sizeof *halves);
    velu8_glue(run, scratch, surface, halves);
    surface_from_home(pass->codomain, surface);
}

/* Of so many lists on the domain.  They stay in the pass's scratch. */
static void *scaled_images(const velu8_pass *pass, const void *lists, size_t count)
{
    const velu8_theta_run *run = pass->notes;
    for (size_t k = 0; k < count; k++) {
        void *r = list_at(run, pass->scratch.memory, k), *p = list_at(run, lists, k);
        if (((const header *)pass->domain)->own == USUAL) {
            ON_LISTS(run, hadamard, r, p);
            p = r;
        }
        ON_LISTS(run, scaled_image, r, p);
    }
    return pass->scratch.memory;
}

static void codomain_from_torsion(const velu8_pass *pass)
{
    velu8_theta_run *run = pass->notes;
    const velu8_mask failed = ON_LISTS(run, codomain, surface_of(pass->codomain),
                                       scaled_images(pass, pass->kernel, lists_in_slot(run)));
    if (pass->step->check != VELU8_CHECK_NOTHING)
        velu8_theta_fail(run, VELU8_THETA_NOT_ISOTROPIC, items_of(run, failed));
}

/* A chain that ends on two curves over Fp2 has these roots, since those have all their 8-torsion.
 */
static void codomain_from_roots(const velu8_pass *pass)
{
    velu8_theta_run *run = pass->notes;
    const velu8_table *home = run->way->home;
    velu8_arena scratch = run->scratch;
    theta_surface *surface = TAKE(home, &scratch, theta_surface, 1);
    theta_point *squares = TAKE(home, &scratch, theta_point, 3), *w = NTH(home, squares, 1);
    theta_point *null = PART(home, surface, null);
    to_home(run, squares, scaled_images(pass, null_of(pass->domain), 1), sizeof *squares, 1);
    const velu8_mask exists = ec_theta_roots(home, null, squares);
    if (pass->step->check != VELU8_CHECK_NOTHING) {
        to_home(run, w, scaled_images(pass, pass->kernel, lists_in_slot(run)), 2 * sizeof *w, 1);
        velu8_theta_fail(run, VELU8_THETA_NOT_ISOTROPIC, ~ec_theta_orient(home, null, squares, w));
    }
    velu8_theta_fail(run, VELU8_THETA_NO_SPLITTING, ~exists);
    ec_theta_invert(home, surface);
    surface_from_home(pass->codomain, surface);
}

/* The surface after this one is a product if the usual coordinates of this null point have a zero.
 */
static void look_ahead(const velu8_pass *pass)
{
    velu8_theta_run *run = pass->notes;
    void *null = null_of(pass->codomain);
    if (((const header *)pass->codomain)->own == DUAL) {
        ON_LISTS(run, hadamard, (void *)pass->scratch.memory, null);
        null = pass->scratch.memory;
    }
    const velu8_mask zero =
        velu8_any_zero(pass->chain->table, null, list_elements(run->way->across));
    velu8_theta_fail(run, VELU8_THETA_PRODUCT_MIDWAY, items_of(run, zero));
}

static velu8_mask codomain(const velu8_pass *pass)
{
    const header *domain = pass->domain;
    header *slot = pass->codomain;
    *slot = (header){domain->run, domain->own == PRODUCT ? USUAL : DUAL, domain->own, false};
    if (pass->step->degree == 1) {
        codomain_from_roots(pass);
        return 0;
    }
    (domain->own == PRODUCT ? glue : codomain_from_torsion)(pass);
    if (!slot->run->way->torsion_above)
        look_ahead(pass);
    return 0;
}

/* ---- Images */

static void glue_slot(const velu8_theta_run *run, void *points)
{
    velu8_arena scratch = run->scratch;
    ec_lifted *halves = TAKE(run->way->home, &scratch, ec_lifted, VELU8_THETA_HALVES);
    theta_point *images = TAKE(run->way->home, &scratch, theta_point, 2);
    to_home(run, halves, points, VELU8_THETA_HALVES, sizeof *halves);
    velu8_glue_points(run, images, halves);
    from_home(run, points, images, 2 * sizeof *images, 1);
}

static void evaluate(const velu8_pass *pass)
{
    const header *slot = pass->map;
    const velu8_theta_run *run = slot->run;
    for (size_t point = 0; point < pass->count; point++) {
        if (slot->domain == PRODUCT) {
            glue_slot(run, pass->points[point]);
            continue;
        }
        for (size_t k = 0; k < lists_in_slot(run); k++) {
            void *list = list_at(run, pass->points[point], k);
            if (slot->domain == USUAL)
                ON_LISTS(run, hadamard, list, list);
            ON_LISTS(run, eval, list, list, surface_of(slot));
        }
    }
}

/* ---- The descriptors.  All steps count as regular ones, which makes the strategy quick to find.
 */

static bool is_across(const velu8_step *step)
{
    return step->type->point == sizeof(ec_lifted);
}

static velu8_step_cycles costs(const velu8_chain *chain, const velu8_step *step,
                               const velu8_table *table)
{
    (void)chain;
    const velu8_rates rates = velu8_rates_of(table);
    if (is_across(step))
        return (velu8_step_cycles){VELU8_COST(theta, theta_dbl_across),
                                   VELU8_COST(theta, theta_scaled_image_across) +
                                       VELU8_COST(theta, theta_codomain_across),
                                   VELU8_COST(theta, theta_eval_across), 0};
    return (velu8_step_cycles){2 * VELU8_COST(theta, theta_dbl),
                               2 * VELU8_COST(theta, theta_scaled_image) +
                                   VELU8_COST(theta, theta_codomain),
                               2 * VELU8_COST(theta, theta_eval), 0};
}

static size_t scratch_bytes(const velu8_chain *chain, const velu8_step *step, size_t *points)
{
    (void)points;
    return 2 * list_elements(is_across(step)) * chain->table->size;
}

/* The map is the whole curve slot. */
#define THETA_STEP(halves, list)                                                                   \
    {                                                                                              \
        (halves) * sizeof(ec_lifted), 0, 1 + 3 * (list), false, multiply, codomain, evaluate,      \
            costs, scratch_bytes                                                                   \
    }
static const velu8_step_type step_in_items = THETA_STEP(VELU8_THETA_HALVES, sizeof(theta_point));
static const velu8_step_type step_across = THETA_STEP(1, 1);

bool velu8_theta_chain_make(velu8_theta_chain *way, const velu8_field *field, velu8_layout layout,
                            velu8_theta_shape shape)
{
    const bool across = layout == VELU8_NARROW1;
    const velu8_table *table = field->layouts[across ? VELU8_WIDE : layout];
    *way = (velu8_theta_chain){0};
    if (!table || table->narrow || (across && !table->theta->theta_dbl_across.run))
        return true;
    velu8_step *steps = calloc(3, sizeof *steps);
    *way = (velu8_theta_chain){{field, table, .workers = 1, .steps = steps},
                               across ? field->layouts[VELU8_SCALAR] : table,
                               across,
                               shape.torsion_above};
    if (!steps)
        return false;
    const velu8_step_type *type = across ? &step_across : &step_in_items;
    *steps++ = (velu8_step){type, .degree = 2, .check = VELU8_CHECK_ORDER};
    if (!shape.torsion_above)
        *steps++ = (velu8_step){type, shape.n - 2, .degree = 1, .check = VELU8_CHECK_ORDER};
    *steps++ = (velu8_step){type, shape.n - 1, .degree = 1 + shape.torsion_above};
    way->chain.step_count = (uint32_t)(steps - way->chain.steps);
    return velu8_chain_make(&way->chain,
                            &(velu8_chain_options){.shape = {shape.n, .points = shape.slots}});
}

/* ---- A run */

void velu8_theta_lay_out(velu8_theta_run *run, const velu8_theta_chain *way, velu8_arena *arena)
{
    *run = (velu8_theta_run){{&way->chain, .notes = run}, .way = way};
    run->coefficients = TAKE(way->home, arena, fe, 2);
    run->structures = TAKE(way->home, arena, theta_forms, 2);
    run->gluing_maps = TAKE(way->home, arena, theta_point, 2);
    run->scratch = velu8_take_arena(arena, (size_t)HOME_ELEMENTS * way->home->size);
    velu8_chain_lay_out(&run->state, arena);
}

void velu8_theta_put(const velu8_theta_run *run, size_t slot, const ec_lifted *halves)
{
    from_home(run, velu8_point_slot(&run->state, slot), halves, VELU8_THETA_HALVES, sizeof *halves);
}

void velu8_theta_walk(velu8_theta_run *run, theta_point *null)
{
    header *product = velu8_curve_slot(&run->state, 0);
    *product = (header){run, .own = PRODUCT};
    from_home(run, surface_of(product), run->coefficients, 2, 1);
    velu8_chain_run(&run->state, &(velu8_team){.size = 1});
    const header *last = velu8_curve_slot(&run->state, run->way->chain.schedule.codomain);
    to_home(run, null, null_of(last), sizeof *null, 1);
}

void velu8_theta_get(const velu8_theta_run *run, size_t slot, theta_point *images)
{
    to_home(run, images, velu8_point_slot(&run->state, slot), 2 * sizeof *images, 1);
}
