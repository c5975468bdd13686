#include "group.h"
#include "c/curve/encode.h"
#include "c/field/divide.h"
#include "steps.h"

/* The scratch starts with this, where the whole team can see it. */
typedef struct {
    velu8_chain_state run;
    const velu8_plan *plan;
    const velu8_table *table;
    bool fixed_basis;
    velu8_mask out_of_range, singular;
    velu8_twists twists;

    /* Kept for each block of points.  Without scalars, the kernel is the basis's first point. */
    ec_curve *domain;
    ec_basis *basis;
    uint8_t *scalars;
    fe_fraction *results; /* a block's images, then the codomain's A and j, and the kernel */
    ec_point *kernel;     /* as the ladder made it */
} state;

static size_t scalar_bytes(const velu8_plan *plan)
{
    return velu8_shares(plan->scalar_bits, 8);
}

static void lay_out(state *s, velu8_arena *arena, const velu8_plan *plan, const velu8_chain *chain)
{
    const velu8_table *table = chain->table;
    *s = (state){.run.chain = chain, .plan = plan, .table = table};
    s->domain = TAKE(table, arena, ec_curve, 1);
    s->basis = TAKE(table, arena, ec_basis, 1);
    s->scalars = velu8_take(arena, table->width * scalar_bytes(plan), 1);
    s->results = TAKE(table, arena, fe_fraction, plan->block + 3);
    s->kernel = TAKE(table, arena, ec_point, 1);
    velu8_chain_lay_out(&s->run, arena);
}

size_t velu8_group_bytes(const velu8_plan *plan, const velu8_chain *chain)
{
    velu8_arena arena = {.used = sizeof(state)};
    lay_out(&(state){0}, &arena, plan, chain);
    return velu8_round_up(arena.used);
}

/* The items that have an entry. */
static velu8_mask present(const velu8_table *table, const uint8_t *const *items)
{
    velu8_mask mask = 0;
    for (unsigned item = 0; item < table->width; item++)
        mask |= (velu8_mask)(items[item] != NULL) << item;
    return mask;
}

/* ---- Inputs */

static void ladder(const void *context, void *point, uint32_t times)
{
    const state *s = context;
    LOCAL(s->table, ec_basis, basis, 1);
    COPY(s->table, basis, s->basis, 1);
    if (times)
        velu8_basis_shortcut(&s->plan->basis, s->table, basis, s->scalars, s->domain);
    else if (s->fixed_basis)
        velu8_basis_ladder(&s->plan->basis, s->table, basis, s->scalars);
    else
        ec_ladder3(s->table, basis, s->scalars, s->plan->scalar_bits, s->domain);
    memcpy(point, PART(s->table, basis, p), BYTES(s->table, ec_point));
    if (!times)
        memcpy(s->kernel, point, BYTES(s->table, ec_point));
}

/* A basis is affine.  Items without a curve take the one that it lies on. */
static void read_basis(state *s, const velu8_group_items *items)
{
    const velu8_table *table = s->table;
    fe *x[3];
    for (size_t k = 0; k < 3; k++) {
        ec_point *point = NTH(table, (ec_point *)s->basis, k);
        x[k] = PART(table, point, x);
        s->out_of_range |=
            velu8_decode(table, x[k], items->kernels, k * velu8_encoded_bytes(table));
        fe_one(table, PART(table, point, z));
    }

    const velu8_mask derived = present(table, items->kernels) & ~present(table, items->curves);
    if (derived) {
        LOCAL(table, ec_curve, curve, 1);
        ec_curve_from_x(table, curve, x[0], x[1], x[2]);
        EC_SELECT(table, s->domain, curve, s->domain, derived);
    }

    const size_t bytes = scalar_bytes(s->plan);
    memset(s->scalars, 0, table->width * bytes);
    for (size_t item = 0; item < table->width; item++)
        if (items->scalars[item])
            memcpy(s->scalars + item * bytes, items->scalars[item], bytes);
    s->fixed_basis = items->fixed_basis;
    s->run.ladder = ladder;
    s->run.context = s;
}

static void begin(state *s, const velu8_group_items *items)
{
    s->run.trusted = items->trusted;
    s->out_of_range = velu8_decode_curve(s->table, s->domain, items->curves, 0);
    if (s->plan->scalar_bits)
        read_basis(s, items);
    else
        s->out_of_range |=
            velu8_decode_point(s->table, PART(s->table, s->basis, p), items->kernels, 0);
    s->singular = ec_is_singular(s->table, s->domain);
    if (s->plan->untwists)
        velu8_note_twists(&s->run, &s->twists, PART(s->table, s->basis, p), s->domain);
}

/* A short last block repeats its last point. */
static void read_block(state *s, const velu8_group_items *items, size_t first, size_t count)
{
    const velu8_table *table = s->table;
    for (size_t k = 0; k < s->plan->block; k++) {
        const size_t offset = (first + (k < count ? k : count - 1)) * velu8_encoded_bytes(table);
        s->out_of_range |=
            velu8_decode_point(table, velu8_point_slot(&s->run, k), items->xs, offset);
    }
    memcpy(velu8_point_slot(&s->run, s->plan->block), s->basis, BYTES(table, ec_point));
    memcpy(velu8_curve_slot(&s->run, 0), s->domain, BYTES(table, ec_curve));
}

/* ---- Outputs */

/* The codomain goes out with the last block, since its buffer may be that of the points. */
static void write_block(const state *s, const velu8_group_items *items, size_t first, size_t count)
{
    const velu8_table *table = s->table;
    const ec_curve *codomain = velu8_curve_slot(&s->run, s->run.chain->schedule.codomain);
    size_t total = 0;
    for (; total < count; total++)
        memcpy(NTH(table, s->results, total), velu8_point_slot(&s->run, total),
               BYTES(table, ec_point));
    uint8_t *const *const wanted[] = {items->codomains, items->invariants, items->kernel_xs},
                          *const * others[3];
    for (size_t k = 0; k < 3 && first + count == s->plan->points; k++) {
        if (!present(table, (const uint8_t *const *)wanted[k]))
            continue;
        others[total - count] = wanted[k];
        fe_fraction *result = NTH(table, s->results, total++);
        if (k == 2)
            memcpy(result, s->kernel, BYTES(table, ec_point));
        else
            (k ? ec_j_fraction : ec_curve_to_a)(table, result, codomain);
    }
    uint8_t infinite[VELU8_MAX_CHAIN_POINTS + 3];
    velu8_divide(s->plan->field, table, s->results, total, infinite);
    for (size_t k = 0; k < total; k++)
        velu8_encode(table, k < count ? items->images : others[k - count],
                     k < count ? (first + k) * velu8_encoded_bytes(table) : 0,
                     PART(table, NTH(table, s->results, k), num), infinite[k]);
}

static void invalidate(uint8_t *output, size_t bytes)
{
    if (output)
        memset(output, 0xff, bytes);
}

static void end(const state *s, const velu8_group_items *items, velu8_group *group)
{
    const size_t bytes = velu8_encoded_bytes(s->table);
    velu8_group_fail(group, s->out_of_range, VELU8_ERR_RANGE);
    velu8_group_fail(group, s->singular, VELU8_ERR_SINGULAR);
    velu8_group_fail(group, s->twists.no_model, VELU8_ERR_NO_MODEL);
    velu8_group_fail(group, s->run.failed, VELU8_ERR_KERNEL_ORDER);
    for (size_t item = 0; item < group->count; item++) {
        if (group->statuses[item] != VELU8_OK) {
            invalidate(items->codomains[item], bytes);
            invalidate(items->invariants[item], bytes);
            invalidate(items->images[item], s->plan->points * bytes);
        }
    }
}

void velu8_group_run(velu8_group *group, const velu8_group_items *items, const velu8_plan *plan,
                     const velu8_chain *chain)
{
    state *s = velu8_take(&group->team_scratch, 1, sizeof *s);
    const bool leads = group->team->index == 0;
    if (leads) {
        lay_out(s, &group->team_scratch, plan, chain);
        begin(s, items);
    }
    size_t first = 0;
    do {
        const size_t count = velu8_smaller(plan->points - first, plan->block);
        if (leads)
            read_block(s, items, first, count);
        velu8_barrier(group->team);
        velu8_chain_run(&s->run, group->team);
        if (leads)
            write_block(s, items, first, count);
        first += count;
    } while (first < plan->points);
    if (leads)
        end(s, items, group);
}
