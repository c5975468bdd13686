#include "group.h"
#include "affine.h"
#include "declassify.h"
#include "encode.h"

#include <string.h>

/* The group's memory starts with this, where the whole team can see it. */
typedef struct {
    velu8_chain chain;
    char *domain, *kernel; /* kept for each block of points; the kernel may be a basis */
    unsigned out_of_range, singular;
} state;

enum { KEPT_ELEMENTS = 2 + 6 };

static size_t scalar_bytes(const velu8_plan *plan)
{
    return (plan->scalar_bits + 7) / 8;
}

static size_t kept_bytes(const velu8_plan *plan, const velu8_table *table)
{
    return velu8_round_up((size_t)KEPT_ELEMENTS * table->size + table->width * scalar_bytes(plan));
}

size_t velu8_group_memory(const velu8_plan *plan, const velu8_route *route)
{
    return velu8_round_up(sizeof(state)) + kept_bytes(plan, route->table) +
           velu8_chain_memory(plan, route);
}

/* The items that have an entry. */
static unsigned present(const velu8_table *table, const uint8_t *const *items)
{
    unsigned mask = 0;
    for (unsigned item = 0; item < table->width; item++)
        mask |= (unsigned)(items[item] != NULL) << item;
    return mask;
}

/* A basis is affine.  Items without a curve take the one that it lies on. */
static void read_basis(state *s, const velu8_group *group)
{
    const velu8_plan *plan = s->chain.plan;
    const velu8_table *table = s->chain.route->table;
    char *x[3];
    for (size_t k = 0; k < 3; k++) {
        x[k] = velu8_element(table, s->kernel, 2 * k);
        s->out_of_range |= velu8_decode(plan->field, table, x[k], group->kernels,
                                        k * velu8_field_bytes(plan->field));
        table->one(velu8_element(table, x[k], 1));
    }

    const unsigned derived = present(table, group->kernels) & ~present(table, group->curves);
    if (derived) {
        VELU8_ELEMENTS(curve, table, 2);
        table->curve_from_x(curve, x[0], x[1], x[2]);
        velu8_select_pair(table, s->domain, curve, derived);
    }

    uint8_t *scalars = (uint8_t *)velu8_element(table, s->domain, KEPT_ELEMENTS);
    memset(scalars, 0, table->width * scalar_bytes(plan));
    for (size_t item = 0; item < table->width; item++)
        if (group->scalars[item])
            memcpy(scalars + item * scalar_bytes(plan), group->scalars[item], scalar_bytes(plan));
    s->chain.basis = s->kernel;
    s->chain.scalars = scalars;
    s->chain.own_basis = group->own_basis;
}

static void begin(state *s, const velu8_group *group, const velu8_plan *plan,
                  const velu8_route *route)
{
    const velu8_table *table = route->table;
    char *kept = (char *)s + velu8_round_up(sizeof *s);
    *s = (state){
        .chain = {plan, route, kept + kept_bytes(plan, table), .trusted = group->trusted},
        .domain = kept,
        .kernel = velu8_element(table, kept, 2),
    };
    s->out_of_range = velu8_decode_curve(plan->field, table, s->domain, group->curves, 0);
    if (plan->scalar_bits)
        read_basis(s, group);
    else
        s->out_of_range |= velu8_decode_point(plan->field, table, s->kernel, group->kernels, 0);
    s->singular = table->is_singular(s->domain);
}

/* A short last block repeats its last point. */
static void read_block(state *s, const velu8_group *group, size_t first, size_t count)
{
    const velu8_plan *plan = s->chain.plan;
    const velu8_table *table = s->chain.route->table;
    const size_t pair = 2 * (size_t)table->size;
    for (size_t k = 0; k < plan->block; k++) {
        const size_t offset =
            (first + (k < count ? k : count - 1)) * velu8_field_bytes(plan->field);
        s->out_of_range |= velu8_decode_point(plan->field, table, velu8_chain_slot(&s->chain, k),
                                              group->xs, offset);
    }
    memcpy(velu8_chain_slot(&s->chain, plan->block), s->kernel, pair);
    memcpy(velu8_chain_domain(&s->chain), s->domain, pair);
}

/* The codomain goes out with the last block, since its buffer may be that of the points. */
static void write_block(const state *s, const velu8_group *group, size_t first, size_t count)
{
    const velu8_plan *plan = s->chain.plan;
    const velu8_route *route = s->chain.route;
    const velu8_table *table = route->table;
    const struct {
        uint8_t *const *items;
        void (*fraction)(void *, const void *);
    } of_codomain[] = {{group->codomains, table->curve_to_a},
                       {group->invariants, table->j_fraction}};

    void *fractions[VELU8_MAX_CHAIN_POINTS + 2];
    uint8_t *const *destinations[2];
    size_t total = 0;
    for (; total < count; total++)
        fractions[total] = velu8_chain_slot(&s->chain, total);
    for (size_t k = 0; k < 2 && first + count == plan->points; k++) {
        if (!present(table, (const uint8_t *const *)of_codomain[k].items))
            continue;
        destinations[total - count] = of_codomain[k].items;
        fractions[total] = velu8_element(table, s->kernel, 2 * k);
        of_codomain[k].fraction(fractions[total++], velu8_chain_codomain(&s->chain));
    }

    uint8_t infinite[VELU8_MAX_CHAIN_POINTS + 2];
    velu8_make_affine(plan->field, table, route->inverter, fractions, total, infinite);
    for (size_t k = 0; k < total; k++)
        velu8_encode(plan->field, table, k < count ? group->images : destinations[k - count],
                     k < count ? (first + k) * velu8_field_bytes(plan->field) : 0, fractions[k],
                     infinite[k]);
}

static void spoil(uint8_t *output, size_t bytes)
{
    if (output)
        memset(output, 0xff, bytes);
}

static void end(const state *s, velu8_group *group)
{
    const velu8_plan *plan = s->chain.plan;
    const size_t bytes = velu8_field_bytes(plan->field);
    /* Public: these are the items' statuses.  A later fault of an item stays secret. */
    const unsigned out_of_range = velu8_declassify(s->out_of_range);
    const unsigned singular = velu8_declassify(s->singular & ~out_of_range);
    const unsigned wrong = velu8_declassify(s->chain.wrong_order & ~(out_of_range | singular));
    for (unsigned item = 0; item < s->chain.route->table->width; item++) {
        group->statuses[item] = out_of_range >> item & 1 ? VELU8_ERR_RANGE
                                : singular >> item & 1   ? VELU8_ERR_SINGULAR
                                : wrong >> item & 1      ? VELU8_ERR_KERNEL_ORDER
                                                         : VELU8_OK;
        if (group->statuses[item] != VELU8_OK) {
            spoil(group->codomains[item], bytes);
            spoil(group->invariants[item], bytes);
            spoil(group->images[item], plan->points * bytes);
        }
    }
}

void velu8_group_run(velu8_group *group, const velu8_plan *plan, const velu8_route *route,
                     char *memory, const velu8_team *team)
{
    state *s = (state *)memory;
    const bool leads = team->index == 0;
    if (leads)
        begin(s, group, plan, route);
    size_t first = 0;
    do {
        const size_t count =
            plan->points - first < plan->block ? plan->points - first : plan->block;
        if (leads)
            read_block(s, group, first, count);
        if (team->size > 1)
            team->barrier(team);
        velu8_chain_run(&s->chain, team);
        if (leads)
            write_block(s, group, first, count);
        first += count;
    } while (first < plan->points);
    if (leads)
        end(s, group);
}
