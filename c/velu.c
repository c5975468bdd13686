#include "velu.h"
#include "chain.h"
#include "encode.h"
#include "repack.h"

/* For the points of all workers together. */
#define POINT_BYTES ((size_t)128 * 1024)

/* The scratch, in cells of two elements of the widest table: the last two multiples, the last one
 * on the wide table, their product, and then each point's pair and products. */
enum { EVEN, ODD, WIDENED, PRODUCT, POINTS };
enum { PAIR = 2, CELLS_PER_POINT = 2 };

velu8_degrees velu8_equal_degrees(uint32_t ell)
{
    velu8_degrees degrees = {.bits = 32 - (size_t)__builtin_clz(ell)};
    const size_t bytes = (degrees.bits + 7) / 8;
    for (size_t k = 0; k < VELU8_LANES * bytes; k++)
        degrees.bytes[k] = (uint8_t)(ell >> 8 * (k % bytes));
    return degrees;
}

static const velu8_table *widest_table(const velu8_route *route)
{
    return route->evaluators[route->table->lanes / route->table->width];
}

static size_t cell_bytes(const velu8_table *widest)
{
    return velu8_round_up((size_t)PAIR * widest->size);
}

static size_t room_for_points(const velu8_route *route)
{
    const size_t each = CELLS_PER_POINT * cell_bytes(widest_table(route));
    size_t room = POINT_BYTES / route->schedule.shape.workers / each;
    room = room < route->schedule.slots ? room : route->schedule.slots;
    return room < 1 ? 1 : room < VELU8_VELU_POINTS ? room : VELU8_VELU_POINTS;
}

size_t velu8_velu_scratch(const velu8_route *route)
{
    return (POINTS + CELLS_PER_POINT * room_for_points(route)) * cell_bytes(widest_table(route));
}

static char *cell(const velu8_velu *pass, size_t k)
{
    return pass->scratch + k * cell_bytes(pass->widest);
}

void *velu8_velu_point(const velu8_velu *pass, size_t k)
{
    return cell(pass, POINTS + CELLS_PER_POINT * k);
}

static void *products_of(const velu8_velu *pass, size_t k)
{
    return cell(pass, POINTS + CELLS_PER_POINT * k + 1);
}

void velu8_velu_begin(velu8_velu *pass, const velu8_route *route, uint32_t ell, void *map,
                      void *scratch)
{
    *pass = (velu8_velu){.table = route->table,
                         .widest = widest_table(route),
                         .ell = ell,
                         .map = map,
                         .scratch = scratch,
                         .room = room_for_points(route)};
}

void velu8_velu_generate(velu8_velu *pass, void *codomain, const void *kernel, const void *domain)
{
    pass->table->pair_of(pass->map, kernel);
    pass->table->pair_dbl(velu8_element(pass->table, pass->map, PAIR), pass->map, domain);
    pass->codomain = codomain;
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
    for (size_t k = 0; k < pass->count; k++) {
        const velu8_table *there = pass->tables[k];
        const bool widens = there != pass->table && there->width == VELU8_LANES;
        if (widens && !widened)
            velu8_pack(there, cell(pass, WIDENED), 0, pass->table, multiple, PAIR);
        widened |= widens;
        (first ? there->velu_start : there->velu_step)(products_of(pass, k),
                                                       velu8_velu_point(pass, k),
                                                       widens ? cell(pass, WIDENED) : multiple);
    }
}

void velu8_velu_run(const velu8_velu *pass)
{
    const velu8_table *table = pass->table;
    for (size_t k = 0; k < pass->count; k++)
        pass->tables[k]->pair_of(velu8_velu_point(pass, k), velu8_velu_point(pass, k));

    const void *first = pass->map, *product = first;
    const void *previous = first, *multiple = velu8_element(table, first, PAIR);
    feed_points(pass, first, true);
    for (uint32_t k = 2; k <= pass->ell / 2; k++) {
        if (k > 2) {
            void *next = cell(pass, k % 2 ? ODD : EVEN);
            table->pair_add(next, multiple, first, previous);
            previous = multiple;
            multiple = next;
        }
        feed_points(pass, multiple, false);
        if (pass->codomain) {
            table->pair_mul(cell(pass, PRODUCT), product, multiple);
            product = cell(pass, PRODUCT);
        }
    }

    if (pass->codomain) {
        const velu8_degrees degrees = velu8_equal_degrees(pass->ell);
        table->velu_codomain(pass->codomain, product, degrees.bytes, degrees.bits, pass->domain);
    }
    for (size_t k = 0; k < pass->count; k++) {
        void *point = velu8_velu_point(pass, k);
        pass->tables[k]->pair_of(point, point);
        pass->tables[k]->velu_image(point, point, products_of(pass, k));
    }
}
