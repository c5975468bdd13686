#include "csidh_products.h"
#include "repack.h"

#include <string.h>

enum { TERMS = 4, W = 2 }; /* the elements that giant_terms and baby_terms write, and W's place */

/* Products in the making, and the terms of the row that they have reached. */
typedef struct {
    const velu8_table *table;
    size_t count;
    char *products, *saved;
    char *points, *giant, *crosses, *both;
} sweep;

static sweep new_sweep(const velu8_table *table, char *products, size_t count, char **scratch)
{
    sweep s = {.table = table, .count = count, .products = products};
    s.saved = velu8_csidh_take(table, scratch, 2 * (count + 1));
    s.points = velu8_csidh_take(table, scratch, TERMS * count);
    s.giant = velu8_csidh_take(table, scratch, TERMS);
    s.crosses = velu8_csidh_take(table, scratch, count);
    s.both = velu8_csidh_take(table, scratch, 2);
    return s;
}

static char *terms(const sweep *s, const char *list, size_t k)
{
    return velu8_element(s->table, list, TERMS * k);
}

/* Once s->giant holds the row's terms. */
static void begin_row(const sweep *s)
{
    for (size_t k = 0; k < s->count; k++)
        s->table->mul(velu8_element(s->table, s->crosses, k), velu8_element(s->table, s->giant, W),
                      velu8_element(s->table, terms(s, s->points, k), W));
}

static void take_steps(const sweep *s, const char *babies, size_t steps)
{
    const velu8_table *table = s->table;
    for (size_t j = 0; j < steps; j++) {
        table->biquad_step(s->both, s->products, s->giant, terms(s, babies, j));
        for (size_t k = 0; k < s->count; k++)
            table->biquad_push(velu8_pair(table, s->products, k + 1), s->both,
                               terms(s, s->points, k), velu8_element(table, s->crosses, k),
                               terms(s, babies, j));
    }
}

static void take_steps_in(const sweep *s, const char *babies, size_t steps, unsigned mask)
{
    const velu8_table *table = s->table;
    memcpy(s->saved, s->products, 2 * (s->count + 1) * table->size);
    take_steps(s, babies, steps);
    for (size_t k = 0; k <= s->count; k++) {
        char *product = velu8_pair(table, s->products, k);
        table->pair_select(product, product, velu8_pair(table, s->saved, k), mask);
    }
}

void velu8_csidh_products(const velu8_csidh_lanes *lanes, char *products,
                          const velu8_csidh_grid *grid, const void *curve, char *scratch)
{
    const velu8_table *table = lanes->table;
    const sweep s = new_sweep(table, products, grid->count, &scratch);
    char *babies = scratch;
    for (size_t k = 0; k < s.count; k++)
        table->giant_terms(terms(&s, s.points, k), velu8_pair(table, grid->pushed, k));
    for (size_t j = 0; j < grid->columns; j++)
        table->baby_terms(terms(&s, babies, j), velu8_pair(table, grid->babies, j), curve);

    for (size_t i = 0; i < grid->rows.most + (grid->rest.most > 0); i++) {
        table->giant_terms(s.giant, velu8_pair(table, grid->giants, i));
        begin_row(&s);
        if (i < grid->rows.least)
            take_steps(&s, babies, grid->columns);
        else if (i < grid->rows.most)
            take_steps_in(&s, babies, grid->columns, grid->rows.taken[i]);
    }
    take_steps(&s, babies, grid->rest.least);
    for (size_t j = grid->rest.least; j < grid->rest.most; j++)
        take_steps_in(&s, terms(&s, babies, j), 1, grid->rest.taken[j]);
}

/* ---- One item across the lanes */

/* Lane indices for the shuffle kernel, a byte each. */
#define EACH(lane) ((lane)*UINT64_C(0x0101010101010101))
#define EXCHANGE(distance) (UINT64_C(0x0706050403020100) ^ EACH(distance))

/* Pair k goes to lane k, and the first to the lanes that are left.  A scalar table has limbs of its
 * own, so its elements go as bytes. */
static void to_lanes(const velu8_csidh_lanes *lanes, char *to, const char *pairs, size_t count)
{
    const velu8_table *table = lanes->table;
    if (table->lanes > 1) {
        for (unsigned k = 0; k < count; k++)
            velu8_pack(lanes->wide, to, k, table, velu8_pair(table, pairs, k), 2);
        return;
    }
    uint8_t bytes[VELU8_LANES][VELU8_CSIDH_BYTES], *items[VELU8_LANES];
    for (size_t k = 0; k < VELU8_LANES; k++)
        items[k] = bytes[k < count ? k : 0];
    for (size_t part = 0; part < 2; part++) {
        for (size_t k = 0; k < count; k++)
            velu8_encode(lanes->field, table, &items[k], 0,
                         velu8_element(table, pairs, 2 * k + part), 0);
        velu8_decode(lanes->field, lanes->wide, velu8_element(lanes->wide, to, part),
                     (const uint8_t *const *)items, 0);
    }
}

/* r = each member of the pair, multiplied over all lanes.  One half of a vector works on each. */
static void from_lanes(const velu8_csidh_lanes *lanes, char *r, char *pair, char *scratch)
{
    const velu8_table *table = lanes->table, *wide = lanes->wide;
    char *x = pair, *y = velu8_element(wide, pair, 1);
    memcpy(scratch, y, wide->size);
    wide->shuffle(y, x, EXCHANGE(4), 0x0f, 1);
    wide->shuffle(x, scratch, EXCHANGE(4), 0xf0, 1);
    wide->mul(x, x, y);
    for (uint64_t distance = 2; distance; distance /= 2) {
        wide->shuffle(y, x, EXCHANGE(distance), 0xff, 1);
        wide->mul(x, x, y);
    }

    uint8_t bytes[2][VELU8_CSIDH_BYTES], *items[VELU8_LANES] = {[0] = bytes[0], [4] = bytes[1]};
    if (table->lanes == 1)
        velu8_encode(lanes->field, wide, items, 0, x, 0);
    for (unsigned part = 0; part < 2; part++) {
        const uint8_t *item = bytes[part];
        if (table->lanes == 1)
            velu8_decode(lanes->field, table, velu8_element(table, r, part), &item, 0);
        else
            velu8_unpack(table, velu8_element(table, r, part), wide, x, 4 * part, 1);
    }
}

/* The lanes of the baby steps that the item takes in a row. */
static unsigned lanes_of_row(const velu8_csidh_grid *grid, size_t row)
{
    if (row < grid->rows.most)
        return 0xffU * grid->rows.taken[row];
    unsigned mask = 0;
    for (unsigned j = 0; j < grid->rest.most; j++)
        mask |= (unsigned)grid->rest.taken[j] << j;
    return mask;
}

void velu8_csidh_spread_products(const velu8_csidh_lanes *lanes, char *products,
                                 const velu8_csidh_grid *grid, const void *curve, char *scratch)
{
    const velu8_table *table = lanes->table, *wide = lanes->wide;
    char *partial = velu8_csidh_take(wide, &scratch, 2 * (grid->count + 1));
    char *pair = velu8_csidh_take(wide, &scratch, 2), *curves = velu8_csidh_take(wide, &scratch, 2);
    char *babies = velu8_csidh_take(wide, &scratch, TERMS);
    char *eight = velu8_csidh_take(wide, &scratch, TERMS);
    const sweep s = new_sweep(wide, partial, grid->count, &scratch);
    velu8_csidh_set_ones(wide, partial, s.count + 1);
    to_lanes(lanes, curves, curve, 1);
    to_lanes(lanes, pair, grid->babies, grid->columns);
    wide->baby_terms(babies, pair, curves);

    /* The terms of the pushed points, and of the giant steps that follow them, eight at a time. */
    const size_t total = s.count + grid->rows.most + (grid->rest.most > 0);
    for (size_t k = 0; k < total; k++) {
        if (k % VELU8_LANES == 0) {
            to_lanes(lanes, pair, velu8_pair(table, grid->pushed, k),
                     total - k < VELU8_LANES ? total - k : VELU8_LANES);
            wide->giant_terms(eight, pair);
        }
        wide->shuffle(k < s.count ? terms(&s, s.points, k) : s.giant, eight, EACH(k % VELU8_LANES),
                      0xff, TERMS);
        if (k >= s.count) {
            begin_row(&s);
            take_steps_in(&s, babies, 1, lanes_of_row(grid, k - s.count));
        }
    }

    for (size_t k = 0; k <= s.count; k++) {
        from_lanes(lanes, pair, velu8_pair(wide, partial, k), scratch);
        table->pair_mul(velu8_pair(table, products, k), velu8_pair(table, products, k), pair);
    }
}
