#include "velu_products.h"

/* Partial products, and the terms of the row that they have reached. */
typedef struct {
    const velu8_table *table;
    size_t count;
    ec_pair *products, *saved, *both;
    ec_giant *points, *giant;
    fe *crosses;
} sweep;

static sweep new_sweep(const velu8_table *table, ec_pair *products, ec_giant *points, size_t count,
                       velu8_arena *scratch)
{
    sweep s = {.table = table, .count = count, .products = products, .points = points};
    s.saved = TAKE(table, scratch, ec_pair, count + 1);
    s.giant = TAKE(table, scratch, ec_giant, 1);
    s.crosses = TAKE(table, scratch, fe, count);
    s.both = TAKE(table, scratch, ec_pair, 1);
    return s;
}

/* Once s->giant holds the row's terms. */
static void begin_row(const sweep *s)
{
    for (size_t k = 0; k < s->count; k++)
        fe_mul(s->table, NTH(s->table, s->crosses, k), PART(s->table, s->giant, w),
               PART(s->table, NTH(s->table, s->points, k), w));
}

static void take_steps(const sweep *s, const ec_baby *babies, size_t steps)
{
    const velu8_table *table = s->table;
    for (size_t j = 0; j < steps; j++) {
        ec_biquad_step(table, s->both, s->products, s->giant, NTH(s->table, babies, j));
        for (size_t k = 0; k < s->count; k++)
            ec_biquad_push(table, NTH(table, s->products, k + 1), s->both,
                           NTH(s->table, s->points, k), NTH(table, s->crosses, k),
                           NTH(s->table, babies, j));
    }
}

static void save_products(const sweep *s)
{
    /* NOLINTNEXTLINE(*NonNullParamChecker): only a measuring arena gives NULL */
    COPY(s->table, s->saved, s->products, s->count + 1);
}

/* The other items go back to their saved products. */
static void keep_products(const sweep *s, velu8_mask mask)
{
    for (size_t k = 0; k <= s->count; k++) {
        ec_pair *product = NTH(s->table, s->products, k);
        ec_pair_select(s->table, product, product, NTH(s->table, s->saved, k), mask);
    }
}

static void take_steps_in(const sweep *s, const ec_baby *babies, size_t steps, velu8_mask mask)
{
    save_products(s);
    take_steps(s, babies, steps);
    keep_products(s, mask);
}

/* A thread's share of the rows, where the short one is number rows.most. */
typedef struct {
    size_t first, end;
} span;

static void sweep_rows(const velu8_csidh_lanes *lanes, ec_pair *products,
                       const velu8_csidh_grid *grid, span rows, velu8_arena scratch)
{
    const velu8_table *table = lanes->table;
    const sweep s = new_sweep(table, products, grid->point_terms, grid->count, &scratch);
    for (size_t i = rows.first; i < rows.end && i < grid->rows.most; i++) {
        if (i >= grid->rows.least)
            save_products(&s);
        if (grid->polynomials) {
            velu8_csidh_multiply_by_row(table, products, grid, i, scratch);
        } else {
            ec_giant_terms(table, s.giant, NTH(table, grid->giants, i));
            begin_row(&s);
            take_steps(&s, grid->baby_terms, grid->b);
        }
        if (i >= grid->rows.least)
            keep_products(&s, velu8_csidh_take_row(grid, i));
    }
    if (rows.end <= grid->rows.most)
        return;
    ec_giant_terms(table, s.giant, NTH(table, grid->giants, grid->rows.most));
    begin_row(&s);
    take_steps(&s, grid->baby_terms, grid->rest.least);
    for (size_t j = grid->rest.least; j < grid->rest.most; j++)
        take_steps_in(&s, NTH(s.table, grid->baby_terms, j), 1, velu8_csidh_take_rest(grid, j));
}

static void find_terms(const velu8_table *table, velu8_csidh_grid *grid, velu8_arena *scratch)
{
    grid->point_terms = TAKE(table, scratch, ec_giant, grid->count);
    grid->baby_terms = TAKE(table, scratch, ec_baby, grid->columns);
    for (size_t k = 0; k < grid->count; k++)
        ec_giant_terms(table, NTH(table, grid->point_terms, k), NTH(table, grid->pushed, k));
    for (size_t j = 0; j < grid->columns; j++)
        ec_baby_terms(table, NTH(table, grid->baby_terms, j), NTH(table, grid->babies, j),
                      grid->curve);
}

/* ---- One item across the lanes */

#define EXCHANGE(distance) (VELU8_OWN_LANES ^ VELU8_EACH_LANE(distance))

/* r = each member of the pair, multiplied over all lanes.  One half of a vector works on each. */
static void gather_pair(const velu8_csidh_lanes *lanes, ec_pair *r, ec_pair *pair,
                        velu8_arena scratch)
{
    const velu8_table *table = lanes->table, *wide = lanes->wide;
    fe *x = PART(wide, pair, sum), *y = PART(wide, pair, dif), *old_y = TAKE(wide, &scratch, fe, 1);
    COPY(wide, old_y, y, 1);
    velu8_shuffle(wide, y, x, EXCHANGE(4), 0x0f, 1);
    velu8_shuffle(wide, x, old_y, EXCHANGE(4), 0xf0, 1);
    fe_mul(wide, x, x, y);
    for (uint64_t distance = 2; distance; distance /= 2) {
        velu8_shuffle(wide, y, x, EXCHANGE(distance), 0xff, 1);
        fe_mul(wide, x, x, y);
    }
    void *const members[] = {[0] = PART(table, r, sum), [4] = PART(table, r, dif)};
    velu8_unpack(table, members, sizeof members / sizeof *members, wide, x, 1);
}

/* Once s->giant holds the row's terms. */
static void spread_row(const sweep *s, const velu8_csidh_grid *grid, const ec_baby *babies,
                       size_t row)
{
    const size_t vectors = grid->b / VELU8_LANES;
    begin_row(s);
    if (row < grid->rows.least)
        take_steps(s, babies, vectors);
    else if (row < grid->rows.most)
        take_steps_in(s, babies, vectors, 0xffU * velu8_csidh_take_row(grid, row));
    for (size_t j = 0; row == grid->rows.most && j < grid->rest.most; j += VELU8_LANES) {
        velu8_mask mask = 0;
        for (unsigned lane = 0; lane < VELU8_LANES; lane++)
            mask |= velu8_csidh_take_rest(grid, j + lane) << lane;
        take_steps_in(s, NTH(s->table, babies, j / VELU8_LANES), 1, mask);
    }
}

static void spread_rows(const velu8_csidh_lanes *lanes, ec_pair *products,
                        const velu8_csidh_grid *grid, span rows, velu8_arena scratch)
{
    const velu8_table *table = lanes->table, *wide = lanes->wide;
    ec_pair *partial = TAKE(wide, &scratch, ec_pair, grid->count + 1),
            *pair = TAKE(wide, &scratch, ec_pair, 1);
    ec_curve *curves = TAKE(wide, &scratch, ec_curve, 1);
    ec_baby *babies = TAKE(wide, &scratch, ec_baby, grid->b / VELU8_LANES);
    ec_giant *eight = TAKE(wide, &scratch, ec_giant, 1),
             *points = TAKE(wide, &scratch, ec_giant, grid->count);
    const sweep s = new_sweep(wide, partial, points, grid->count, &scratch);
    const void *pairs[VELU8_LANES] = {grid->curve};
    ec_set_ones(wide, partial, s.count + 1);
    velu8_pack(wide, curves, table, pairs, 1, sizeof(ec_curve));
    for (size_t j = 0; j < grid->columns; j += VELU8_LANES) {
        const size_t count = velu8_smaller(grid->columns - j, VELU8_LANES);
        for (size_t k = 0; k < count; k++)
            pairs[k] = NTH(table, grid->babies, j + k);
        velu8_pack(wide, pair, table, pairs, count, sizeof(ec_pair));
        ec_baby_terms(wide, NTH(wide, babies, j / VELU8_LANES), pair, curves);
    }

    /* The terms of the pushed points and then of the giant steps, eight at a time. */
    const size_t total = s.count + rows.end - rows.first;
    for (size_t k = 0; k < total; k++) {
        size_t count = 0;
        for (size_t n = k; k % VELU8_LANES == 0 && count < VELU8_LANES && n < total; n++)
            pairs[count++] = n < s.count ? NTH(table, grid->pushed, n)
                                         : NTH(table, grid->giants, rows.first + n - s.count);
        if (count) {
            velu8_pack(wide, pair, table, pairs, count, sizeof(ec_pair));
            ec_giant_terms(wide, eight, pair);
        }
        velu8_repeat_lanes(wide, (fe *)(k < s.count ? NTH(s.table, s.points, k) : s.giant),
                           (const fe *)eight, k % VELU8_LANES, 1, sizeof(ec_giant));
        if (k >= s.count)
            spread_row(&s, grid, babies, rows.first + k - s.count);
    }

    for (size_t k = 0; k <= s.count; k++) {
        gather_pair(lanes, pair, NTH(wide, partial, k), scratch);
        ec_pair_mul(table, NTH(table, products, k), NTH(table, products, k), pair);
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
    ec_pair *products[VELU8_CSIDH_THREADS];
} shares;

static void take_share(void *context, size_t thread, velu8_arena scratch)
{
    shares *all = context;
    const velu8_csidh_grid *grid = all->grid;
    const size_t count = velu8_csidh_all_rows(grid);
    const span rows = {count * thread / all->threads, count * (thread + 1) / all->threads};
    if (thread) {
        all->products[thread] = TAKE(all->lanes->table, &scratch, ec_pair, grid->count + 1);
        ec_set_ones(all->lanes->table, all->products[thread], grid->count + 1);
    }
    (all->spread ? spread_rows : sweep_rows)(all->lanes, all->products[thread], grid, rows,
                                             scratch);
}

void velu8_csidh_products(const velu8_csidh_lanes *lanes, ec_pair *products, velu8_csidh_grid *grid,
                          velu8_csidh_way way, velu8_arena scratch)
{
    const velu8_table *table = lanes->table;
    const bool spread = way == VELU8_CSIDH_SPREAD;
    if (!spread)
        find_terms(table, grid, &scratch);
    if (way == VELU8_CSIDH_POLYNOMIALS) {
        grid->polynomials = TAKE(table, &scratch, fe, 2 * (grid->count + 1) * (grid->b + 1));
        velu8_csidh_find_polynomials(lanes, grid, scratch);
    }

    shares all = {lanes, grid, spread, velu8_workers_count(lanes->workers), {products}};
    while (all.threads > 1 && all.threads * ROWS_PER_THREAD > velu8_csidh_all_rows(grid))
        all.threads--;
    velu8_workers_run(lanes->workers, all.threads, take_share, &all, scratch);
    for (size_t thread = 1; thread < all.threads; thread++)
        for (size_t k = 0; k <= grid->count; k++)
            ec_pair_mul(table, NTH(table, products, k), NTH(table, products, k),
                        NTH(table, all.products[thread], k));
}
