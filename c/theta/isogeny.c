/* velu8_theta_isogeny: each group of items, from their bytes through a chain and back. */
#include "c/base/batch.h"
#include "c/curve/encode.h"
#include "c/field/divide.h"
#include "plan.h"
#include "splitting.h"

enum { POINT_ELEMENTS = 4, IMAGE_ELEMENTS = 2 };

typedef struct {
    const velu8_theta_plan *plan;
    velu8_array codomains, images, products, kernels, points;
} call;

typedef struct {
    velu8_theta_run run;
    const velu8_table *table;
    velu8_mask out_of_range, singular, off_curve;
    ec_lifted *halves;
    theta_point *null, *images;
    velu8_arena scratch;
} state;

static void lay_out(state *s, velu8_arena *arena, const velu8_theta_plan *plan,
                    const velu8_theta_chain *way)
{
    const velu8_table *table = way->home;
    *s = (state){.table = table};
    velu8_theta_lay_out(&s->run, way, arena);
    s->halves = TAKE(table, arena, ec_lifted, VELU8_THETA_HALVES);
    s->null = TAKE(table, arena, theta_point, 1);
    s->images = TAKE(table, arena, theta_point, (size_t)2 * plan->slots);
    s->scratch = velu8_take_arena(arena, (size_t)VELU8_SPLITTING_ELEMENTS * table->size);
}

/* ---- Inputs */

static void read_product(state *s, const uint8_t *const *items)
{
    const velu8_table *table = s->table;
    ec_curve *curve = (ec_curve *)s->null;
    for (size_t k = 0; k < 2; k++) {
        fe *a = NTH(table, s->run.coefficients, k);
        s->out_of_range |= velu8_decode(table, a, items, k * velu8_encoded_bytes(table));
        ec_curve_from_a(table, curve, a);
        s->singular |= ec_is_singular(table, curve);
    }
}

/* y decodes as a point does, so that infinity is (1 : 0) in both or in neither. */
static void read_half(state *s, size_t k, const uint8_t *const *items, size_t offset)
{
    const velu8_table *table = s->table;
    ec_lifted *half = NTH(table, s->halves, k);
    ec_point *x = PART(table, half, point), *y = (ec_point *)s->null;
    s->out_of_range |= velu8_decode_point(table, x, items, offset);
    s->out_of_range |= velu8_decode_point(table, y, items, offset + velu8_encoded_bytes(table));
    const velu8_mask infinite = ec_is_infinity(table, y);
    s->out_of_range |= infinite ^ ec_is_infinity(table, x);
    fe_select(table, PART(table, half, y), PART(table, y, z), PART(table, y, x), infinite);
    s->off_curve |= ~ec_lifted_on_curve(table, half, NTH(table, s->run.coefficients, k % 2));
}

/* Points `first` and first + 1, but none past `last`. */
static void read_slot(state *s, size_t slot, const uint8_t *const *items, size_t first, size_t last)
{
    for (size_t k = 0; k < VELU8_THETA_HALVES; k++) {
        const size_t element = velu8_smaller(first + k / 2, last) * POINT_ELEMENTS + k % 2 * 2;
        read_half(s, k, items, element * velu8_encoded_bytes(s->table));
    }
    velu8_theta_put(&s->run, slot, s->halves);
}

/* ---- Outputs */

static void swap_factors(const velu8_table *table, fe *both, size_t elements, velu8_mask mask)
{
    for (size_t k = 0; k < elements; k++)
        fe_cswap(table, NTH(table, both, k), NTH(table, both, elements + k), mask);
}

static void write_images(const state *s, const velu8_splitting *splitting, velu8_mask swapped,
                         uint8_t *const *items, size_t first, size_t count)
{
    const velu8_table *table = s->table;
    for (size_t k = 0; k < count; k++) {
        theta_point *image = NTH(table, s->images, k);
        if (k % 2 == 0)
            velu8_theta_get(&s->run, k / 2, image);
        velu8_split_point(splitting, image);
        swap_factors(table, (fe *)image, sizeof(ec_point), swapped);
    }
    fe_fraction *xs = (fe_fraction *)s->images;
    uint8_t infinite[2 * IMAGE_ELEMENTS * VELU8_MAX_CHAIN_POINTS];
    velu8_divide(s->run.way->chain.field, table, xs, IMAGE_ELEMENTS * count, infinite);
    for (size_t k = 0; k < IMAGE_ELEMENTS * count; k++)
        velu8_encode(table, items, (IMAGE_ELEMENTS * first + k) * velu8_encoded_bytes(table),
                     PART(table, NTH(table, xs, k), num), infinite[k]);
}

/* ---- A group */

/* The codomain goes out with the last block.  By then the product has been read, whose buffer it
 * may have. */
static void run_block(const call *c, state *s, const velu8_group *group, size_t first, size_t count)
{
    const velu8_table *table = s->table;
    for (size_t slot = 0; slot < c->plan->slots; slot++)
        read_slot(s, slot, velu8_items_of(c->points, group).in, first + 2 * slot,
                  first + count - 1);
    read_slot(s, c->plan->slots, velu8_items_of(c->kernels, group).in, 0, 1);
    velu8_theta_walk(&s->run, s->null);

    velu8_arena scratch = s->scratch;
    velu8_splitting splitting;
    velu8_theta_fail(
        &s->run, VELU8_THETA_NO_SPLITTING,
        velu8_split(&splitting, c->plan->field, table, &scratch, s->null, VELU8_ANY_SPLITTING));
    fe *a = splitting.coefficients;
    const velu8_mask swapped = velu8_is_greater(table, NTH(table, a, 1), a);
    if (count)
        write_images(s, &splitting, swapped, velu8_items_of(c->images, group).out, first, count);
    swap_factors(table, a, 1, swapped);
    for (size_t k = 0; k < 2 && first + count == c->plan->points; k++)
        velu8_encode(table, velu8_items_of(c->codomains, group).out, k * velu8_encoded_bytes(table),
                     NTH(table, a, k), 0);
}

static void run_group(const void *context, velu8_group *group)
{
    static const velu8_status statuses[VELU8_THETA_FAULTS] = {
        VELU8_ERR_KERNEL_ORDER, VELU8_ERR_NOT_ISOTROPIC, VELU8_ERR_NO_GLUING,
        VELU8_ERR_PRODUCT_MIDWAY, VELU8_ERR_NO_SPLITTING};
    const call *c = context;
    const velu8_theta_chain *way = velu8_theta_way(c->plan, group->count);
    group->count = velu8_smaller(group->count, way->home->width);
    state s;
    lay_out(&s, &group->scratch, c->plan, way);
    read_product(&s, velu8_items_of(c->products, group).in);
    size_t first = 0;
    do {
        const size_t count = velu8_smaller(c->plan->points - first, (size_t)2 * c->plan->slots);
        run_block(c, &s, group, first, count);
        first += count;
    } while (first < c->plan->points);

    velu8_group_fail(group, s.out_of_range, VELU8_ERR_RANGE);
    velu8_group_fail(group, s.singular, VELU8_ERR_SINGULAR);
    velu8_group_fail(group, s.off_curve, VELU8_ERR_OFF_CURVE);
    for (size_t k = 0; k < VELU8_THETA_FAULTS; k++)
        velu8_group_fail(group, s.run.faults[k], statuses[k]);
    velu8_group_invalidate(group, c->codomains);
    velu8_group_invalidate(group, c->images);
}

velu8_status velu8_theta_isogeny(const velu8_theta_plan *plan, size_t count, uint8_t *codomains,
                                 uint8_t *images, const uint8_t *products, const uint8_t *kernels,
                                 const uint8_t *points, velu8_status *each, velu8_pool *pool)
{
    if (!plan)
        return VELU8_ERR_ARGUMENT;
    if (!count)
        return VELU8_OK;
    const size_t bytes = velu8_field_bytes(plan->field), point = POINT_ELEMENTS * bytes;
    if (!codomains || !products || !kernels || (plan->points && (!images || !points)) ||
        count > PTRDIFF_MAX / (velu8_larger(plan->points, 2) * point))
        return VELU8_ERR_ARGUMENT;

    const call c = {plan,
                    {codomains, 2 * bytes},
                    {images, plan->points * IMAGE_ELEMENTS * bytes},
                    {products, 2 * bytes},
                    {kernels, 2 * point},
                    {points, plan->points * point}};
    velu8_batch batch = {
        .pool = pool, .threads = count, .stack_bytes = velu8_secret_stack_bytes(plan->field)};
    for (size_t items = 1; items <= velu8_smaller(count, VELU8_LANES); items++) {
        velu8_arena arena = {0};
        lay_out(&(state){0}, &arena, plan, velu8_theta_way(plan, items));
        batch.thread_bytes = velu8_larger(batch.thread_bytes, arena.used);
    }
    const size_t blocks = plan->points ? velu8_shares(plan->points, (size_t)2 * plan->slots) : 1;
    return velu8_batch_once(
        &batch, &(velu8_work){run_group, &c, count, each, .cycles = plan->cost, blocks});
}
