#include "grid_cost.h"
#include "poly.h"

typedef enum { PRODUCT, MIDDLE } kind;

/* ---- Polynomials.  Costs are those of the sums, until a function says that it reduces them. */

static uint64_t square(velu8_grid_model *model, kind k, size_t n, unsigned span)
{
    static const struct {
        uint8_t products, adds, sum_adds;
    } leaves[2][VELU8_POLY_LEAF + 1] = {{{0}, {1, 0, 0}, {3, 1, 2}, {6, 3, 7}},
                                        {{0}, {1, 0, 0}, {3, 2, 2}, {6, 5, 6}}};
    const velu8_rates *r = &model->rates;
    if (n <= VELU8_POLY_LEAF)
        return leaves[k][n].products * r->sum_product + leaves[k][n].adds * r->add +
               leaves[k][n].sum_adds * r->sum_add;
    uint64_t unknown = 0;
    uint64_t *cost = n < VELU8_REMEMBERED ? &model->known[k][__builtin_ctz(span)][n] : &unknown;
    if (*cost)
        return *cost;

    const size_t h = (n + 1) / 2;
    *cost = k == PRODUCT ? n * r->add + (5 * n / 2 - 3) * r->sum_add
                         : (2 * n - 1) * r->add + n * r->sum_add;
    *cost += square(model, k, n - h, span);
    *cost += span < VELU8_LANES
                 ? square(model, k, h, 2 * span) + (k == PRODUCT ? 5 : 4) * n * r->copy
                 : 2 * square(model, k, h, span);
    return *cost;
}

/* Unequal lengths go in blocks of the shorter, or as Karatsuba's product of the longer. */
static uint64_t oblong(velu8_grid_model *model, kind k, size_t a, size_t b, unsigned span)
{
    const size_t shorter = velu8_smaller(a, b), longer = velu8_larger(a, b);
    if (!shorter)
        return 0;
    const uint64_t block = square(model, k, shorter, span);
    if (shorter == longer)
        return block;
    const size_t overlap = k == PRODUCT ? shorter - 1 : a < b ? shorter : 0;
    const uint64_t sum = block * longer + (longer - shorter) * overlap * model->rates.sum_add;
    const uint64_t blocks = sum / shorter; /* NOLINT(*DivideZero): that returned above */
    const uint64_t whole = longer < 2 * shorter ? square(model, k, longer, span) : UINT64_MAX;
    return velu8_smaller(blocks, whole);
}

static uint64_t truncated(velu8_grid_model *model, size_t n, unsigned span)
{
    if (!n)
        return 0;
    const size_t whole = velu8_poly_whole_part(n);
    return square(model, PRODUCT, whole, span) + 2 * n * model->rates.copy +
           2 * (truncated(model, n - whole, span) + (n - whole) * model->rates.sum_add);
}

static uint64_t reduced_product(velu8_grid_model *model, size_t a, size_t b, unsigned span)
{
    return oblong(model, PRODUCT, a, b, span) + (a + b - 1) * model->rates.sum_reduce;
}

typedef enum { LINES = 1, QUADRATICS, GROWTH, DESCENT } tree_kind;

static uint64_t node(velu8_grid_model *model, tree_kind k, size_t n, unsigned span)
{
    const velu8_rates *r = &model->rates;
    const size_t left = n / 2, right = n - left;
    if (n < 2)
        return 0;
    if (k == GROWTH)
        return reduced_product(model, left, right, span) + n * r->add;
    if (k == DESCENT)
        return oblong(model, MIDDLE, left, right, span) + oblong(model, MIDDLE, right, left, span) +
               n * (r->sum_reduce + r->add + r->copy);
    return reduced_product(model, left * k + 1, right * k + 1, span);
}

/* The nodes of a level differ by one leaf at most. */
static uint64_t tree(velu8_grid_model *model, tree_kind k, size_t n, unsigned span)
{
    if (span < VELU8_LANES && n > 1 && n % 2 == 0)
        return node(model, k, n, span) + tree(model, k, n / 2, 2 * span) +
               n * velu8_poly_levels(n) * model->rates.copy;
    uint64_t cost = 0;
    for (size_t nodes = 1; nodes < n; nodes *= 2) {
        cost += (nodes - n % nodes) * node(model, k, n / nodes, span);
        if (n % nodes)
            cost += n % nodes * node(model, k, n / nodes + 1, span);
    }
    return cost;
}

static uint64_t reciprocal(velu8_grid_model *model, size_t length, size_t n, unsigned span)
{
    uint64_t cost = n * model->rates.add;
    for (size_t known = 1; known < length; known *= 2) {
        const size_t more = velu8_smaller(known, length - known);
        const size_t rows = velu8_smaller(more, n);
        cost += oblong(model, MIDDLE, rows, velu8_smaller(known, n), span) +
                truncated(model, rows, span) + oblong(model, MIDDLE, more - rows, rows, span) +
                (rows + more) * model->rates.sum_reduce;
    }
    return cost;
}

static uint64_t evaluation(velu8_grid_model *model, size_t length, size_t n)
{
    const velu8_rates *r = &model->rates;
    return length * r->copy + truncated(model, n - 1, VELU8_LANES) +
           oblong(model, MIDDLE, n, length - n + 1, VELU8_LANES) +
           n * (r->sum_add + r->sum_reduce) + tree(model, DESCENT, n, VELU8_LANES);
}

/* ---- A worker */

static uint64_t pair_step(const velu8_rates *r)
{
    return 4 * r->mul + 2 * r->sqr + 5 * r->add;
}

/* As velu8_pair_multiple, to multiples up to `last`. */
static uint64_t multiple(const velu8_rates *r, uint32_t first, uint32_t apart, uint32_t last)
{
    const unsigned doublings = (unsigned)__builtin_ctz(first | apart);
    const size_t bits = velu8_bit_length(last >> doublings);
    return (doublings + (bits > 1 ? 2 * bits : 0)) * pair_step(r);
}

/* The last worker's `steps` multiples in each lane, of first, first + 2 ... */
static uint64_t multiples(const velu8_rates *r, const velu8_grid *grid, uint32_t first,
                          uint64_t steps)
{
    const uint32_t lanes = grid->siblings ? VELU8_LANES : 1, gap = 2 * grid->workers;
    const uint32_t apart = lanes > 1 ? gap : 0, step = gap * lanes;
    first += gap - 2;
    uint64_t cost = steps > 2 ? multiple(r, step, 0, step) + (steps - 2) * pair_step(r) : 0;
    for (uint32_t k = 0; k < 2 && k < steps; k++, first += step)
        cost += multiple(r, first, apart, first + (lanes - 1) * apart);
    return cost;
}

/* One polynomial of a worker's baby steps. */
static uint64_t baby_product(velu8_grid_model *model, tree_kind k, size_t count, unsigned lanes)
{
    uint64_t cost = tree(model, k, velu8_shares(count, lanes), VELU8_LANES);
    for (unsigned span = lanes / 2; span; span /= 2)
        if (count > span)
            cost += node(model, k, velu8_shares(count, span), span) +
                    k * velu8_shares(count, span) * model->rates.copy;
    return cost;
}

/* Each level's products are dealt in turn, the points' first. */
static uint64_t merges(velu8_grid_model *model, const velu8_grid *grid, size_t lines, size_t points)
{
    const unsigned span = grid->siblings ? 1 : VELU8_LANES;
    uint64_t cost = 0;
    for (size_t width = 1; width < grid->workers; width *= 2) {
        const size_t pairs = (grid->workers + width - 1) / (2 * width);
        const size_t most = 2 * width * velu8_shares(grid->babies, grid->workers);
        const size_t n = velu8_smaller(most, grid->babies);
        const uint64_t longer = velu8_shares(pairs * points, grid->workers);
        cost += longer * node(model, QUADRATICS, n, span) +
                (velu8_shares(pairs * (points + lines), grid->workers) - longer) *
                    node(model, LINES, n, span);
    }
    return cost +
           (grid->workers > 1) * (3 + velu8_bit_length(grid->workers - 1)) * VELU8_BARRIER_COST;
}

uint64_t velu8_model_grid(velu8_grid_model *model, const velu8_grid *grid, bool codomain,
                          size_t points)
{
    const velu8_rates *r = &model->rates;
    const unsigned lanes = grid->siblings ? VELU8_LANES : 1;
    const unsigned span = grid->siblings ? grid->siblings : VELU8_LANES;
    const size_t lines = codomain ? 2 : 0, outputs = points + codomain;

    const uint64_t evens = velu8_shares(velu8_shares(grid->evens, grid->workers), lanes);
    uint64_t cost = multiples(r, grid, 2, evens) +
                    evens * ((lines + 4 * points) * r->mul + 2 * points * r->add);

    const size_t babies = velu8_shares(grid->babies, grid->workers),
                 steps = velu8_shares(babies, lanes);
    cost += multiples(r, grid, 1, steps) + steps * (5 * r->mul + 2 * r->sqr + 6 * r->add) +
            lines * (steps * 2 * r->add + baby_product(model, LINES, babies, lanes)) +
            points * (steps * (3 * r->mul + r->sum_product) +
                      baby_product(model, QUADRATICS, babies, lanes)) +
            merges(model, grid, lines, points);

    const size_t n = grid->leaves, length = grid->babies + 1;
    const uint64_t giants = velu8_shares(grid->trees * n, VELU8_LANES / span);
    cost += multiple(r, 2 * grid->babies, 0, 2 * grid->babies) + multiples(r, grid, 1, giants) +
            giants * 4 * r->mul + r->inv;

    uint64_t each = n * r->sqr + tree(model, GROWTH, n, span) + reciprocal(model, length, n, span);
    if (grid->siblings) {
        const size_t round = VELU8_LANES / 2 / grid->siblings,
                     rounds = velu8_shares(outputs, round);
        const size_t with_points = rounds - (codomain && (round == 1 || !points));
        each += rounds * evaluation(model, length, n) + 2 * outputs * (length * r->copy + r->mul) +
                n * (lines + 3 * with_points) * r->mul;
        cost += (8 + 4 * points + 10 * outputs) * r->mul; /* into the lanes and out of them */
    } else {
        each += 2 * outputs * evaluation(model, length, n) + n * (lines + 3 * points) * r->mul;
    }
    return cost + grid->trees * each + (3 * points + 2 * outputs * (grid->workers - 1)) * r->mul;
}
