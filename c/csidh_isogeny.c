/* An isogeny of secret degree: the grid of csidh_products.h for every degree that it could have,
 * with masks for the one that it has. */
#include "csidh_products.h"

#include <string.h>

enum { ROUNDED_ARRAYS = 16 }; /* the most that are taken from the scratch at once */

static bool is_odd(uint32_t ell)
{
    return ell / 2 % 2;
}

/* Entries 1 to count - 1 of a list of the multiples 1, 3, 5 ... of its entry 0. */
static void odd_multiples(const velu8_table *table, char *list, size_t count, const void *twice)
{
    for (size_t k = 1; k < count; k++)
        table->pair_add(velu8_pair(table, list, k), velu8_pair(table, list, k - 1), twice,
                        velu8_pair(table, list, k < 2 ? 0 : k - 2));
}

/* Multiples that an item's own degree does not need may be garbage, and are masked away. */
static void find_steps(const velu8_table *table, const velu8_csidh_grid *grid, const void *kernel,
                       char *twice)
{
    const void *curve = grid->curve;
    const size_t babies = grid->rows.most ? grid->columns : grid->rest.most + 1;
    table->pair_of(grid->babies, kernel);
    if (babies > 1)
        table->pair_dbl(twice, grid->babies, curve);
    odd_multiples(table, grid->babies, babies, twice);

    if (grid->rows.most) {
        const char *middle = velu8_pair(table, grid->babies, babies / 2);
        if (babies % 2)
            table->pair_dbl(grid->giants, middle, curve);
        else
            table->pair_add(grid->giants, middle, velu8_pair(table, grid->babies, babies / 2 - 1),
                            twice);
        if (grid->rows.most > 1)
            table->pair_dbl(twice, grid->giants, curve);
        odd_multiples(table, grid->giants, grid->rows.most, twice);
    }

    char *last = velu8_pair(table, grid->giants, grid->rows.most);
    memcpy(last, velu8_pair(table, grid->babies, grid->rest.least), 2 * (size_t)table->size);
    for (size_t j = grid->rest.least; j < grid->rest.most; j++)
        table->pair_select(last, velu8_pair(table, grid->babies, j + 1), last,
                           velu8_csidh_take_rest(grid, j));
}

/* The products start as the factors of the one multiple that is in no row, or as 1. */
static void start_products(const velu8_table *table, char *products, const velu8_csidh_grid *grid,
                           char *ones)
{
    const velu8_csidh_choice ell = grid->ell;
    unsigned odd = 0;
    bool possible = false;
    for (size_t k = 0; k < ell.count; k++) {
        odd |= is_odd(ell.primes[k].ell) ? ell.chosen[k] : 0U;
        possible |= is_odd(ell.primes[k].ell);
    }
    if (!possible) {
        velu8_csidh_set_ones(table, products, grid->count + 1);
        return;
    }
    table->pair_dbl(products, velu8_pair(table, grid->giants, grid->rows.most), grid->curve);
    for (size_t k = 0; k < grid->count; k++)
        table->velu_start(velu8_pair(table, products, k + 1), velu8_pair(table, grid->pushed, k),
                          products);
    velu8_csidh_set_ones(table, ones, 1);
    for (size_t k = 0; k <= grid->count; k++)
        table->pair_select(velu8_pair(table, products, k), velu8_pair(table, products, k), ones,
                           odd);
}

static void find_codomain(const velu8_table *table, void *codomain, const void *product,
                          const void *curve, velu8_csidh_choice ell)
{
    const size_t bits = velu8_bit_length(ell.primes[ell.count - 1].ell), bytes = (bits + 7) / 8;
    uint8_t degrees[VELU8_LANES * sizeof(uint32_t)];
    for (size_t item = 0; item < table->width; item++)
        memcpy(degrees + item * bytes, &(uint32_t){velu8_csidh_degree(ell, item)}, bytes);
    table->velu_codomain(codomain, product, degrees, bits, curve);
}

size_t velu8_csidh_scratch_bytes(const velu8_csidh *set, const velu8_field *field)
{
    const size_t pairs = 1 + (2 * VELU8_CSIDH_POINTS + 1) + VELU8_CSIDH_BABIES + set->most_rows;
    const size_t elements = 2 * pairs + VELU8_CSIDH_PRODUCT_ELEMENTS +
                            velu8_csidh_polynomial_elements(set->most_babies);
    return velu8_round_up(elements * field->table->size) + (size_t)ROUNDED_ARRAYS * VELU8_ALIGNMENT;
}

void velu8_csidh_isogeny(const velu8_csidh_lanes *lanes, void *curve, void *points, size_t count,
                         const void *kernel, const velu8_csidh_run *run, velu8_csidh_choice ell,
                         unsigned real)
{
    const velu8_table *table = lanes->table;
    uint32_t b;
    const velu8_csidh_way way =
        velu8_csidh_choose_way(&b, lanes, run, ell.primes[ell.count - 1].ell, count);
    velu8_csidh_grid grid = velu8_csidh_measure(ell, b);

    char *scratch = lanes->scratch;
    char *result = velu8_csidh_take(table, &scratch, 2);
    char *products = velu8_csidh_take(table, &scratch, 2 * (count + 1));
    grid.curve = curve;
    grid.count = count;
    grid.babies = velu8_csidh_take(table, &scratch, 2 * (size_t)grid.b);
    grid.pushed = velu8_csidh_take(table, &scratch, 2 * count);
    grid.giants = velu8_csidh_take(table, &scratch, 2 * ((size_t)grid.rows.most + 1));

    for (size_t k = 0; k < count; k++)
        table->pair_of(velu8_pair(table, grid.pushed, k), velu8_pair(table, points, k));
    find_steps(table, &grid, kernel, result);
    start_products(table, products, &grid, result);
    if (grid.columns)
        velu8_csidh_products(lanes, products, &grid, way, scratch);

    for (size_t k = 0; k < count; k++) {
        char *point = velu8_pair(table, points, k);
        table->velu_image(result, point, velu8_pair(table, products, k + 1));
        table->pair_select(point, result, point, real);
    }
    find_codomain(table, result, products, curve, ell);
    table->pair_select(curve, result, curve, real);
}
