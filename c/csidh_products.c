#include "csidh_products.h"
#include "ring.h"

#include <string.h>

enum { TERMS = VELU8_CSIDH_TERMS, W = VELU8_CSIDH_W };

/* Products in the making, and the terms of the row that they have reached. */
typedef struct {
    const velu8_table *table;
    size_t count;
    char *products, *saved;
    char *points, *giant, *crosses, *both;
} sweep;

static sweep new_sweep(const velu8_table *table, char *products, char *points, size_t count,
                       char **scratch)
{
    sweep s = {.table = table, .count = count, .products = products, .points = points};
    s.saved = velu8_csidh_take(table, scratch, 2 * (count + 1));
    s.giant = velu8_csidh_take(table, scratch, TERMS);
    s.crosses = velu8_csidh_take(table, scratch, count);
    s.both = velu8_csidh_take(table, scratch, 2);
    return s;
}

static char *terms(const sweep *s, const char *list, size_t k)
{
    return velu8_csidh_terms(s->table, list, k);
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

static void save_products(const sweep *s)
{
    memcpy(s->saved, s->products, 2 * (s->count + 1) * s->table->size);
}

/* The other items go back to their saved products. */
static void keep_products(const sweep *s, unsigned mask)
{
    for (size_t k = 0; k <= s->count; k++) {
        char *product = velu8_pair(s->table, s->products, k);
        s->table->pair_select(product, product, velu8_pair(s->table, s->saved, k), mask);
    }
}

static void take_steps_in(const sweep *s, const char *babies, size_t steps, unsigned mask)
{
    save_products(s);
    take_steps(s, babies, steps);
    keep_products(s, mask);
}

/* A thread's share of the rows, where the short one is number rows.most. */
typedef struct {
    size_t first, end;
} span;

static void sweep_rows(const velu8_csidh_lanes *lanes, char *products, const velu8_csidh_grid *grid,
                       span rows, char *scratch)
{
    const velu8_table *table = lanes->table;
    const sweep s = new_sweep(table, products, grid->point_terms, grid->count, &scratch);
    for (size_t i = rows.first; i < rows.end && i < grid->rows.most; i++) {
        if (i >= grid->rows.least)
            save_products(&s);
        if (grid->polynomials) {
            velu8_csidh_multiply_by_row(table, products, grid, i, scratch);
        } else {
            table->giant_terms(s.giant, velu8_pair(table, grid->giants, i));
            begin_row(&s);
            take_steps(&s, grid->baby_terms, grid->b);
        }
        if (i >= grid->rows.least)
            keep_products(&s, velu8_csidh_take_row(grid, i));
    }
    if (rows.end <= grid->rows.most)
        return;
    table->giant_terms(s.giant, velu8_pair(table, grid->giants, grid->rows.most));
    begin_row(&s);
    take_steps(&s, grid->baby_terms, grid->rest.least);
    for (size_t j = grid->rest.least; j < grid->rest.most; j++)
        take_steps_in(&s, terms(&s, grid->baby_terms, j), 1, velu8_csidh_take_rest(grid, j));
}

static void find_terms(const velu8_table *table, velu8_csidh_grid *grid, char **scratch)
{
    grid->point_terms = velu8_csidh_take(table, scratch, TERMS * grid->count);
    grid->baby_terms = velu8_csidh_take(table, scratch, TERMS * (size_t)grid->columns);
    for (size_t k = 0; k < grid->count; k++)
        table->giant_terms(velu8_csidh_terms(table, grid->point_terms, k),
                           velu8_pair(table, grid->pushed, k));
    for (size_t j = 0; j < grid->columns; j++)
        table->baby_terms(velu8_csidh_terms(table, grid->baby_terms, j),
                          velu8_pair(table, grid->babies, j), grid->curve);
}

/* ---- One item across the lanes */

#define EXCHANGE(distance) (VELU8_OWN_LANES ^ VELU8_EACH_LANE(distance))

/* Up to eight pairs of a list, from number `first`, get a lane each. */
static void spread_pairs(const velu8_csidh_lanes *lanes, char *pair, const char *list, size_t first,
                         size_t end, char *scratch)
{
    const char *pairs[VELU8_LANES];
    size_t count = 0;
    for (; count < VELU8_LANES && first + count < end; count++)
        pairs[count] = velu8_pair(lanes->table, list, first + count);
    velu8_csidh_to_lanes(lanes, lanes->wide, pair, pairs, count, scratch);
}

/* r = each member of the pair, multiplied over all lanes.  One half of a vector works on each. */
static void gather_pair(const velu8_csidh_lanes *lanes, char *r, char *pair, char *scratch)
{
    const velu8_table *wide = lanes->wide;
    char *x = pair, *y = velu8_element(wide, pair, 1);
    memcpy(scratch, y, wide->size);
    wide->shuffle(y, x, EXCHANGE(4), 0x0f, 1);
    wide->shuffle(x, scratch, EXCHANGE(4), 0xf0, 1);
    wide->mul(x, x, y);
    for (uint64_t distance = 2; distance; distance /= 2) {
        wide->shuffle(y, x, EXCHANGE(distance), 0xff, 1);
        wide->mul(x, x, y);
    }
    char *const members[VELU8_LANES] = {[0] = r, [4] = velu8_element(lanes->table, r, 1)};
    velu8_csidh_from_lanes(lanes, members, wide, x, scratch);
}

/* Once s->giant holds the row's terms. */
static void spread_row(const sweep *s, const velu8_csidh_grid *grid, const char *babies, size_t row)
{
    const size_t vectors = grid->b / VELU8_LANES;
    begin_row(s);
    if (row < grid->rows.least)
        take_steps(s, babies, vectors);
    else if (row < grid->rows.most)
        take_steps_in(s, babies, vectors, 0xffU * velu8_csidh_take_row(grid, row));
    for (size_t j = 0; row == grid->rows.most && j < grid->rest.most; j += VELU8_LANES) {
        unsigned mask = 0;
        for (unsigned lane = 0; lane < VELU8_LANES; lane++)
            mask |= velu8_csidh_take_rest(grid, j + lane) << lane;
        take_steps_in(s, terms(s, babies, j / VELU8_LANES), 1, mask);
    }
}

static void spread_rows(const velu8_csidh_lanes *lanes, char *products,
                        const velu8_csidh_grid *grid, span rows, char *scratch)
{
    const velu8_table *table = lanes->table, *wide = lanes->wide;
    char *partial = velu8_csidh_take(wide, &scratch, 2 * (grid->count + 1));
    char *pair = velu8_csidh_take(wide, &scratch, 2), *curves = velu8_csidh_take(wide, &scratch, 2);
    char *babies = velu8_csidh_take(wide, &scratch, TERMS * (size_t)grid->b / VELU8_LANES);
    char *eight = velu8_csidh_take(wide, &scratch, TERMS);
    char *points = velu8_csidh_take(wide, &scratch, TERMS * grid->count);
    const sweep s = new_sweep(wide, partial, points, grid->count, &scratch);
    velu8_csidh_set_ones(wide, partial, s.count + 1);
    spread_pairs(lanes, curves, grid->curve, 0, 1, scratch);
    for (size_t j = 0; j < grid->columns; j += VELU8_LANES) {
        spread_pairs(lanes, pair, grid->babies, j, grid->columns, scratch);
        wide->baby_terms(terms(&s, babies, j / VELU8_LANES), pair, curves);
    }

    /* The terms of the pushed points and then of the giant steps, eight at a time. */
    const size_t total = s.count + rows.end - rows.first;
    for (size_t k = 0; k < total; k++) {
        const char *pairs[VELU8_LANES];
        size_t count = 0;
        for (size_t n = k; k % VELU8_LANES == 0 && count < VELU8_LANES && n < total; n++)
            pairs[count++] = n < s.count
                                 ? velu8_pair(table, grid->pushed, n)
                                 : velu8_pair(table, grid->giants, rows.first + n - s.count);
        if (count) {
            velu8_csidh_to_lanes(lanes, wide, pair, pairs, count, scratch);
            wide->giant_terms(eight, pair);
        }
        velu8_repeat_lanes(wide, k < s.count ? terms(&s, s.points, k) : s.giant, eight,
                           k % VELU8_LANES, 1, TERMS);
        if (k >= s.count)
            spread_row(&s, grid, babies, rows.first + k - s.count);
    }

    for (size_t k = 0; k <= s.count; k++) {
        gather_pair(lanes, pair, velu8_pair(wide, partial, k), scratch);
        table->pair_mul(velu8_pair(table, products, k), velu8_pair(table, products, k), pair);
    }
}

/* ---- Rows across threads */

/* The fewest rows that repay a thread for its own terms and products. */
enum { ROWS_PER_THREAD = 2 };

typedef struct {
    const velu8_csidh_lanes *lanes;
    const velu8_csidh_grid *grid;
    bool spread;
    size_t threads;
    char *products[VELU8_CSIDH_CREW];
} shares;

static void take_share(void *context, size_t thread, char *scratch)
{
    shares *all = context;
    const velu8_csidh_grid *grid = all->grid;
    const size_t count = velu8_csidh_all_rows(grid);
    const span rows = {count * thread / all->threads, count * (thread + 1) / all->threads};
    if (thread) {
        all->products[thread] =
            velu8_csidh_take(all->lanes->table, &scratch, 2 * (grid->count + 1));
        velu8_csidh_set_ones(all->lanes->table, all->products[thread], grid->count + 1);
    }
    (all->spread ? spread_rows : sweep_rows)(all->lanes, all->products[thread], grid, rows,
                                             scratch);
}

void velu8_csidh_products(const velu8_csidh_lanes *lanes, char *products, velu8_csidh_grid *grid,
                          velu8_csidh_way way, char *scratch)
{
    const velu8_table *table = lanes->table;
    const bool spread = way == VELU8_CSIDH_SPREAD;
    if (!spread)
        find_terms(table, grid, &scratch);
    if (way == VELU8_CSIDH_POLYNOMIALS) {
        grid->polynomials =
            velu8_csidh_take(table, &scratch, 2 * (grid->count + 1) * (grid->b + 1));
        velu8_csidh_find_polynomials(lanes, grid, scratch);
    }

    shares all = {lanes, grid, spread, velu8_csidh_crew_size(lanes->crew), {products}};
    while (all.threads > 1 && all.threads * ROWS_PER_THREAD > velu8_csidh_all_rows(grid))
        all.threads--;
    velu8_csidh_share(lanes->crew, all.threads, take_share, &all, scratch);
    for (size_t thread = 1; thread < all.threads; thread++)
        for (size_t k = 0; k <= grid->count; k++)
            table->pair_mul(velu8_pair(table, products, k), velu8_pair(table, products, k),
                            velu8_pair(table, all.products[thread], k));
}
