#include "isogenies.h"

typedef struct {
    const velu8_isogenies *lists;
    size_t count; /* in each */
} batch_items;

static uint64_t cost_alone(const velu8_plan *plan, size_t count)
{
    return velu8_cycles_of(plan->cost, velu8_smaller(count, VELU8_MANY_ITEMS));
}

static void run_group(const void *context, velu8_group *group)
{
    const batch_items *all = context;
    const velu8_plan *plan = all->lists[group->first / all->count].plan;

    /* The group ends with its list, unless it saves time to go on into the next. */
    const size_t own = all->count - group->first % all->count;
    if (own < group->count && cost_alone(plan, own) + cost_alone(plan, group->count - own) <=
                                  cost_alone(plan, group->count))
        group->count = own;
    const velu8_chain *chain =
        group->team->size > 1
            ? &plan->together
            : &plan->alone[plan->cheapest[velu8_smaller(group->count, VELU8_LANES)]];
    group->count = velu8_smaller(group->count, chain->table->width);

    velu8_group_items items = {.trusted = true, .fixed_basis = plan->basis.field != NULL};
    for (size_t k = 0; k < group->count; k++) {
        const velu8_isogenies *list = &all->lists[(group->first + k) / all->count];
        const size_t item = (group->first + k) % all->count;
        items.curves[k] = velu8_item(list->curves, item);
        items.kernels[k] = velu8_item(list->kernels, item);
        items.scalars[k] = velu8_item(list->scalars, item);
        items.xs[k] = velu8_item(list->xs, item);
        items.codomains[k] = velu8_item(list->codomains, item);
        items.invariants[k] = velu8_item(list->invariants, item);
        items.kernel_xs[k] = velu8_item(list->kernel_xs, item);
        items.images[k] = velu8_item(list->images, item);
        items.trusted &= list->trusted;
        items.fixed_basis &= list->plan == plan;
    }
    velu8_group_run(group, &items, plan, chain);
}

/* The threads for one item after another, or 0 if one thread, or a share for each, is faster. */
static size_t team_for(const velu8_pool *pool, const velu8_isogenies *lists, size_t list_count,
                       size_t count)
{
    const size_t team = pool ? velu8_smaller(pool->threads, lists->plan->together.workers) : 0;
    if (team < 2)
        return 0;
    count = velu8_smaller(count, VELU8_MANY_ITEMS);
    uint64_t together = 0;
    for (size_t k = 0; k < list_count; k++)
        together += count * velu8_group_cost(&lists[k].plan->together, team);
    const size_t all = count * list_count;
    const bool best = together < cost_alone(lists->plan, velu8_shares(all, pool->threads)) &&
                      velu8_worth_waking(pool, together, cost_alone(lists->plan, all),
                                         velu8_plan_blocks(lists->plan));
    return best ? team : 0;
}

static velu8_work work_for(const velu8_pool *pool, const batch_items *items, size_t list_count,
                           velu8_status *each)
{
    return (velu8_work){run_group,
                        items,
                        list_count * items->count,
                        each,
                        team_for(pool, items->lists, list_count, items->count),
                        items->lists->plan->cost,
                        velu8_plan_blocks(items->lists->plan)};
}

velu8_status velu8_isogenies_run(const velu8_batch *batch, const velu8_isogenies *lists,
                                 size_t list_count, size_t count, velu8_status *each)
{
    const batch_items items = {lists, count};
    const velu8_work work = work_for(batch->pool, &items, list_count, each);
    return velu8_batch_run(batch, &work);
}

void velu8_isogenies_reserve(velu8_batch *batch, const velu8_plan *plan, size_t count)
{
    for (size_t n = 1; n <= velu8_smaller(count, VELU8_LANES); n++)
        batch->thread_bytes = velu8_larger(
            batch->thread_bytes, velu8_group_bytes(plan, &plan->alone[plan->cheapest[n]]));
    if (plan->together.table)
        batch->team_bytes =
            velu8_larger(batch->team_bytes, velu8_group_bytes(plan, &plan->together));
    batch->threads = velu8_larger(batch->threads, velu8_larger(count, plan->together.workers));
    batch->stack_bytes = velu8_secret_stack_bytes(plan->field);
}

velu8_status velu8_isogeny(const velu8_plan *plan, size_t count, uint8_t *codomains,
                           uint8_t *images, const uint8_t *curves, const uint8_t *kernels,
                           const uint8_t *xs, velu8_status *each, velu8_pool *pool)
{
    if (!plan)
        return VELU8_ERR_ARGUMENT;
    if (!count)
        return VELU8_OK;
    const size_t bytes = velu8_field_bytes(plan->field), row = plan->points * bytes;
    if (!codomains || !curves || !kernels || (row && (!images || !xs)) ||
        count > PTRDIFF_MAX / (row ? row : bytes))
        return VELU8_ERR_ARGUMENT;

    const velu8_isogenies list = {
        .plan = plan,
        .curves = {curves, bytes},
        .kernels = {kernels, bytes},
        .xs = {xs, row},
        .codomains = {codomains, bytes},
        .images = {images, row},
    };
    velu8_batch batch = {.pool = pool};
    velu8_isogenies_reserve(&batch, plan, count);
    const batch_items items = {&list, count};
    const velu8_work work = work_for(pool, &items, 1, each);
    return velu8_batch_once(&batch, &work);
}
