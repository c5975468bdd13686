/* An isogeny of secret degree: the grid of velu_products.h for every degree that it could have,
 * with masks for the one that it has. */
#include "velu_products.h"

enum { ALIGNMENTS = 4 }; /* the most times that the scratch goes from one table to a wider one */

static bool is_odd(uint32_t ell)
{
    return ell / 2 % 2;
}

/* Entries 1 to count - 1 of a list of the multiples 1, 3, 5 ... of its entry 0. */
static void odd_multiples(const velu8_table *table, ec_pair *list, size_t count,
                          const ec_pair *twice)
{
    for (size_t k = 1; k < count; k++)
        ec_pair_add(table, NTH(table, list, k), NTH(table, list, k - 1), twice,
                    NTH(table, list, k < 2 ? 0 : k - 2));
}

/* Multiples that an item's own degree does not need may be garbage, and are masked away. */
static void find_steps(const velu8_table *table, const velu8_csidh_grid *grid,
                       const ec_point *kernel, ec_pair *twice)
{
    const ec_curve *curve = grid->curve;
    const size_t babies = grid->rows.most ? grid->columns : grid->rest.most + 1;
    ec_pair_of(table, grid->babies, kernel);
    if (babies > 1)
        ec_pair_dbl(table, twice, grid->babies, curve);
    odd_multiples(table, grid->babies, babies, twice);

    if (grid->rows.most) {
        const ec_pair *middle = NTH(table, grid->babies, babies / 2);
        if (babies % 2)
            ec_pair_dbl(table, grid->giants, middle, curve);
        else
            ec_pair_add(table, grid->giants, middle, NTH(table, grid->babies, babies / 2 - 1),
                        twice);
        if (grid->rows.most > 1)
            ec_pair_dbl(table, twice, grid->giants, curve);
        odd_multiples(table, grid->giants, grid->rows.most, twice);
    }

    ec_pair *last = NTH(table, grid->giants, grid->rows.most);
    COPY(table, last, NTH(table, grid->babies, grid->rest.least), 1);
    for (size_t j = grid->rest.least; j < grid->rest.most; j++)
        ec_pair_select(table, last, NTH(table, grid->babies, j + 1), last,
                       velu8_csidh_take_rest(grid, j));
}

/* The products start as the factors of the one multiple that is in no row, or as 1. */
static void start_products(const velu8_table *table, ec_pair *products,
                           const velu8_csidh_grid *grid, ec_pair *ones)
{
    const velu8_csidh_choice ell = grid->ell;
    velu8_mask odd = 0;
    bool possible = false;
    for (size_t k = 0; k < ell.count; k++) {
        odd |= is_odd(ell.primes[k].ell) ? ell.chosen[k] : 0U;
        possible |= is_odd(ell.primes[k].ell);
    }
    if (!possible) {
        ec_set_ones(table, products, grid->count + 1);
        return;
    }
    ec_pair_dbl(table, products, NTH(table, grid->giants, grid->rows.most), grid->curve);
    for (size_t k = 0; k < grid->count; k++)
        ec_velu_start(table, NTH(table, products, k + 1), NTH(table, grid->pushed, k), products);
    ec_set_ones(table, ones, 1);
    for (size_t k = 0; k <= grid->count; k++)
        ec_pair_select(table, NTH(table, products, k), NTH(table, products, k), ones, odd);
}

static void find_codomain(const velu8_table *table, ec_curve *codomain, const ec_pair *product,
                          const ec_curve *curve, velu8_csidh_choice ell)
{
    const size_t bits = velu8_bit_length(ell.primes[ell.count - 1].ell), bytes = (bits + 7) / 8;
    uint8_t degrees[VELU8_LANES * sizeof(uint32_t)];
    for (size_t item = 0; item < table->width; item++)
        memcpy(degrees + item * bytes, &(uint32_t){velu8_csidh_degree(ell, item)}, bytes);
    ec_velu_codomain(table, codomain, product, degrees, bits, curve);
}

size_t velu8_csidh_scratch_bytes(const velu8_csidh *set, const velu8_field *field)
{
    const size_t pairs = 3 + (2 * VELU8_CSIDH_POINTS + 1) + VELU8_CSIDH_BABIES + set->most_rows;
    const size_t elements = 2 * pairs + VELU8_CSIDH_PRODUCT_ELEMENTS +
                            velu8_csidh_polynomial_elements(set->most_babies);
    return velu8_round_up(elements * field->table->size) + (size_t)ALIGNMENTS * VELU8_ALIGNMENT;
}

void velu8_csidh_isogeny(const velu8_csidh_lanes *lanes, ec_curve *curve, ec_point *points,
                         size_t count, const ec_point *kernel, const velu8_csidh_batch *batch,
                         velu8_csidh_choice ell, velu8_mask real)
{
    const velu8_table *table = lanes->table;
    uint32_t b;
    const velu8_csidh_way way =
        velu8_csidh_choose_way(&b, lanes, batch, ell.primes[ell.count - 1].ell, count);
    velu8_csidh_grid grid = velu8_csidh_measure(ell, b);

    velu8_arena scratch = lanes->scratch;
    ec_pair *spare = TAKE(table, &scratch, ec_pair, 1),
            *products = TAKE(table, &scratch, ec_pair, count + 1);
    grid.curve = curve;
    grid.count = count;
    grid.babies = TAKE(table, &scratch, ec_pair, grid.b);
    grid.pushed = TAKE(table, &scratch, ec_pair, count);
    grid.giants = TAKE(table, &scratch, ec_pair, grid.rows.most + 1);

    for (size_t k = 0; k < count; k++)
        ec_pair_of(table, NTH(table, grid.pushed, k), NTH(table, points, k));
    find_steps(table, &grid, kernel, spare);
    start_products(table, products, &grid, spare);
    if (grid.columns)
        velu8_csidh_products(lanes, products, &grid, way, scratch);

    ec_point *image = TAKE(table, &scratch, ec_point, 1);
    for (size_t k = 0; k < count; k++) {
        ec_point *point = NTH(table, points, k);
        ec_velu_image(table, image, point, NTH(table, products, k + 1));
        EC_SELECT(table, point, image, point, real);
    }
    ec_curve *codomain = TAKE(table, &scratch, ec_curve, 1);
    find_codomain(table, codomain, products, curve, ell);
    EC_SELECT(table, curve, codomain, curve, real);
}
