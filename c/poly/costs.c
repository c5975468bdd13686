/* Costs are those of the unreduced sums, unless a function reduces them. */
#include "costs.h"

typedef enum { PRODUCT, MIDDLE } kind;

static uint64_t square(velu8_poly_model *model, kind k, size_t n, unsigned span)
{
    const velu8_rates *r = &model->rates;
    const velu8_poly_module *leaves = model->table->poly;
    if (n == 1)
        return r->sum_product;
    if (n == 2)
        return velu8_cost(r, k == PRODUCT ? leaves->poly_mul2.counts : leaves->poly_middle2.counts);
    if (n == VELU8_POLY_LEAF)
        return velu8_cost(r, k == PRODUCT ? leaves->poly_mul3.counts : leaves->poly_middle3.counts);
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
static uint64_t oblong(velu8_poly_model *model, kind k, size_t a, size_t b, unsigned span)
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

static uint64_t truncated(velu8_poly_model *model, size_t n, unsigned span)
{
    if (!n)
        return 0;
    const size_t whole = velu8_poly_whole_part(n);
    return square(model, PRODUCT, whole, span) + 2 * n * model->rates.copy +
           2 * (truncated(model, n - whole, span) + (n - whole) * model->rates.sum_add);
}

static uint64_t reduced_product(velu8_poly_model *model, size_t a, size_t b, unsigned span)
{
    return oblong(model, PRODUCT, a, b, span) + (a + b - 1) * model->rates.sum_reduce;
}

uint64_t velu8_node_cost(velu8_poly_model *model, velu8_tree_kind k, size_t n, unsigned span)
{
    const velu8_rates *r = &model->rates;
    const size_t left = n / 2, right = n - left;
    if (n < 2)
        return 0;
    if (k == VELU8_PRODUCT_TREE)
        return reduced_product(model, left, right, span) + n * r->add;
    if (k == VELU8_REMAINDER_TREE)
        return oblong(model, MIDDLE, left, right, span) + oblong(model, MIDDLE, right, left, span) +
               n * (r->sum_reduce + r->add + r->copy);
    return reduced_product(model, left * k + 1, right * k + 1, span);
}

/* The nodes of a level differ by one leaf at most. */
uint64_t velu8_tree_cost(velu8_poly_model *model, velu8_tree_kind k, size_t n, unsigned span)
{
    if (span < VELU8_LANES && n > 1 && n % 2 == 0)
        return velu8_node_cost(model, k, n, span) + velu8_tree_cost(model, k, n / 2, 2 * span) +
               n * velu8_poly_levels(n) * model->rates.copy;
    uint64_t cost = 0;
    for (size_t nodes = 1; nodes < n; nodes *= 2) {
        cost += (nodes - n % nodes) * velu8_node_cost(model, k, n / nodes, span);
        if (n % nodes)
            cost += n % nodes * velu8_node_cost(model, k, n / nodes + 1, span);
    }
    return cost;
}

uint64_t velu8_reciprocal_cost(velu8_poly_model *model, size_t length, size_t n, unsigned span)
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

uint64_t velu8_evaluation_cost(velu8_poly_model *model, size_t length, size_t n)
{
    const velu8_rates *r = &model->rates;
    return length * r->copy + truncated(model, n - 1, VELU8_LANES) +
           oblong(model, MIDDLE, n, length - n + 1, VELU8_LANES) +
           n * (r->sum_add + r->sum_reduce) +
           velu8_tree_cost(model, VELU8_REMAINDER_TREE, n, VELU8_LANES);
}
