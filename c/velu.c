#include "velu.h"
#include "chain.h"
#include "encode.h"
#include "repack.h"
#include "sizes.h"

#include <string.h>

/* For the points of all workers together, on Velu's formulas and on a grid. */
#define POINT_BYTES ((size_t)128 * 1024)
#define GRID_BYTES ((size_t)128 * 1024 * 1024)

/* The scratch, in cells of two elements of the widest table: the last two multiples, the last one
 * on the wide table, their product, each point's pair, and each point's products.  A grid's own
 * memory follows. */
enum { EVEN, ODD, WIDENED, PRODUCT, POINTS };
enum { PAIR = 2, CELLS_PER_POINT = 2, LEAST_POINTS = 4 };

velu8_degrees velu8_equal_degrees(uint32_t ell)
{
    velu8_degrees degrees = {.bits = velu8_bit_length(ell)};
    const size_t bytes = (degrees.bits + 7) / 8;
    for (size_t k = 0; k < VELU8_LANES * bytes; k++)
        degrees.bytes[k] = (uint8_t)(ell >> 8 * (k % bytes));
    return degrees;
}

static const velu8_table *widest_table(const velu8_route *route)
{
    const velu8_table *table = route->table;
    return route->grid.babies ? table : route->evaluators[velu8_ways(table)];
}

static size_t cell_bytes(const velu8_table *widest)
{
    return (size_t)PAIR * widest->size;
}

static size_t grid_bytes(const velu8_plan *plan, const velu8_route *route, size_t points)
{
    const velu8_grid *grid = &route->grid;
    return grid->babies ? velu8_grid_memory(grid, plan->field, route->table, points) : 0;
}

static size_t room_for_points(const velu8_plan *plan, const velu8_route *route)
{
    size_t room = VELU8_VELU_POINTS;
    if (route->grid.babies) {
        while (room > LEAST_POINTS && grid_bytes(plan, route, room) > GRID_BYTES)
            room /= 2;
    } else {
        const size_t each = CELLS_PER_POINT * cell_bytes(widest_table(route));
        room = velu8_smaller(room, velu8_larger(POINT_BYTES / route->workers / each, LEAST_POINTS));
    }
    return velu8_smaller(room, route->schedule.slots);
}

static size_t cells_bytes(const velu8_route *route, size_t room)
{
    return velu8_round_up((POINTS + CELLS_PER_POINT * room) * cell_bytes(widest_table(route)));
}

size_t velu8_velu_scratch(const velu8_plan *plan, const velu8_route *route)
{
    const size_t room = room_for_points(plan, route);
    return cells_bytes(route, room) + grid_bytes(plan, route, room);
}

static char *cell(const velu8_velu *pass, size_t k)
{
    return pass->scratch + k * cell_bytes(pass->widest);
}

void *velu8_velu_point(const velu8_velu *pass, size_t k)
{
    return cell(pass, POINTS + k);
}

static void *products_of(const velu8_velu *pass, size_t k)
{
    return cell(pass, POINTS + pass->room + k);
}

void velu8_velu_begin(velu8_velu *pass, const velu8_plan *plan, const velu8_route *route, void *map,
                      void *scratch)
{
    *pass = (velu8_velu){.plan = plan,
                         .route = route,
                         .table = route->table,
                         .widest = widest_table(route),
                         .map = map,
                         .scratch = scratch,
                         .room = room_for_points(plan, route)};
}

void velu8_velu_generate(velu8_velu *pass, void *codomain, const void *kernel, const void *domain)
{
    pass->codomain = codomain;
    pass->kernel = kernel;
    pass->domain = domain;
}

void *velu8_velu_add(velu8_velu *pass, const velu8_table *there)
{
    if (pass->count == pass->room)
        return NULL;
    pass->tables[pass->count] = there;
    return velu8_velu_point(pass, pass->count++);
}

/* A narrow table's element is already valid in a wider narrow one, but not in the wide one. */
static void feed_points(const velu8_velu *pass, const void *multiple, bool first)
{
    bool widened = false;
    velu8_enter_phase(pass->hook, 1, pass->count);
    for (size_t k = 0; k < pass->count; k++) {
        const velu8_table *there = pass->tables[k];
        const bool widens = pass->table->narrow && !there->narrow;
        if (widens && !widened)
            velu8_pack(there, cell(pass, WIDENED), 0, pass->table, multiple, PAIR);
        widened |= widens;
        (first ? there->velu_start : there->velu_step)(products_of(pass, k),
                                                       velu8_velu_point(pass, k),
                                                       widens ? cell(pass, WIDENED) : multiple);
    }
}

static void prepare(const velu8_velu *pass)
{
    const velu8_table *table = pass->table;
    for (size_t k = 0; k < pass->count; k++)
        pass->tables[k]->pair_of(velu8_velu_point(pass, k), velu8_velu_point(pass, k));
    if (!pass->codomain)
        return;
    char *second = velu8_element(table, pass->map, PAIR);
    table->pair_of(pass->map, pass->kernel);
    if (pass->route->grid.babies)
        memcpy(second, pass->domain, cell_bytes(table));
    else
        table->pair_dbl(second, pass->map, pass->domain);
}

static void take_each_multiple(const velu8_velu *pass)
{
    const velu8_table *table = pass->table;
    const void *first = pass->map, *product = first;
    const void *previous = first, *multiple = velu8_element(table, first, PAIR);
    feed_points(pass, first, true);
    for (uint32_t k = 2; k <= pass->plan->ell / 2; k++) {
        if (k > 2) {
            velu8_enter_phase(pass->hook, 0, 0);
            void *next = cell(pass, k % 2 ? ODD : EVEN);
            table->pair_add(next, multiple, first, previous);
            previous = multiple;
            multiple = next;
        }
        feed_points(pass, multiple, false);
        if (pass->codomain) {
            velu8_enter_phase(pass->hook, 0, 1);
            table->pair_mul(cell(pass, PRODUCT), product, multiple);
            product = cell(pass, PRODUCT);
        }
    }
}

static void take_grid(const velu8_velu *pass, const velu8_team *team)
{
    const velu8_sqrt_velu job = {.grid = &pass->route->grid,
                                 .field = pass->plan->field,
                                 .table = pass->table,
                                 .curve = velu8_element(pass->table, pass->map, PAIR),
                                 .kernel = pass->map,
                                 .pushed = velu8_velu_point(pass, 0),
                                 .count = pass->count,
                                 .product = pass->codomain ? cell(pass, PRODUCT) : NULL,
                                 .products = products_of(pass, 0),
                                 .memory = pass->scratch + cells_bytes(pass->route, pass->room),
                                 .hook = pass->hook};
    if (team->size > 1)
        team->barrier(team);
    velu8_sqrt_velu_run(&job, team);
}

static void finish(const velu8_velu *pass)
{
    if (pass->codomain) {
        velu8_enter_phase(pass->hook, 0, 1);
        const velu8_degrees degrees = velu8_equal_degrees(pass->plan->ell);
        pass->table->velu_codomain(pass->codomain, cell(pass, PRODUCT), degrees.bytes, degrees.bits,
                                   pass->domain);
    }
    velu8_enter_phase(pass->hook, 1, pass->count);
    for (size_t k = 0; k < pass->count; k++) {
        void *point = velu8_velu_point(pass, k);
        pass->tables[k]->pair_of(point, point);
        pass->tables[k]->velu_image(point, point, products_of(pass, k));
    }
}

void velu8_velu_run(const velu8_velu *pass, const velu8_team *team)
{
    if (team->index == 0)
        prepare(pass);
    if (pass->route->grid.babies)
        take_grid(pass, team);
    else
        take_each_multiple(pass);
    if (team->index == 0)
        finish(pass);
}
