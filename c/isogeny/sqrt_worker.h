/* One worker of a run of square-root Velu.  Worker w of W takes the baby steps, giant steps and
 * even multiples whose numbers are w mod W, and where one item fills the wide table it divides its
 * own among the lanes in the same way.
 *
 * An output is the codomain or a pushed point.  Each has two polynomials of degree `babies` in the
 * square of a giant step's dif/sum: the codomain has one for each member of its product, and a
 * point has the even and the odd half of one of twice that degree. */
#pragma once

#include "c/curve/multiples.h"
#include "sqrt_velu.h"

enum { CODOMAIN = 0 }; /* output k > 0 is pushed point k - 1 */

/* Entry k of an array, where w is the worker. */
#define AT(array, k) NTH(w->ws.table, array, k)

typedef struct velu8_worker {
    const velu8_sqrt_velu *job;
    const velu8_grid *grid;
    uint32_t index;
    uint32_t lanes; /* that one item fills */
    velu8_workspace ws;
    fe *shares; /* of all workers */

    /* Its own copies, on the table that does the work. */
    ec_curve *curve;
    ec_pair *kernel, *pushed;
    ec_giant *terms;          /* of the pushed points */
    ec_pair *products, *ones; /* a pair for each output, and a pair of ones */
} worker;

/* How many of `count` things fall to number `index` of `ways`, when they are taken in turn. */
static inline size_t share_size(size_t count, size_t index, size_t ways)
{
    return count > index ? velu8_shares(count - index, ways) : 0;
}

/* In each lane of a tree. */
static inline size_t own_giants(const velu8_grid *grid)
{
    return (size_t)grid->trees * grid->leaves;
}

/* Of a baby step's factor.  The polynomials are the codomain's two, and then one for each point. */
static inline size_t degree_of(size_t poly)
{
    return poly < 2 ? 1 : 2;
}

static inline size_t output_of(size_t poly)
{
    return poly < 2 ? CODOMAIN : poly - 1;
}

static inline void enter_phase(const worker *w, size_t first, size_t count)
{
    velu8_enter_phase(w->job->hook, first, count);
}

/* Without the codomain, outputs start at 1 and polynomials at 2. */
static inline size_t first_output(const worker *w)
{
    return w->job->product == NULL;
}

/* The worker's share of the multiples first, first + gap ... of a point. */
static inline velu8_multiples own_multiples(const worker *w, velu8_workspace *ws,
                                            const ec_pair *base, uint32_t first, uint32_t gap)
{
    const uint32_t apart = gap * w->grid->workers;
    const velu8_progression numbers = {first + gap * w->index, w->lanes > 1 ? apart : 0,
                                       apart * w->lanes};
    return velu8_multiples_of(ws->table, &ws->scratch, base, w->curve, numbers);
}

static inline size_t share_elements(const velu8_grid *grid, size_t poly)
{
    return degree_of(poly) * velu8_shares(grid->babies, grid->workers) + 1;
}

static inline size_t elements_before(const velu8_grid *grid, size_t poly)
{
    const size_t linears = poly < 2 ? poly : 2;
    return grid->workers *
           (linears * share_elements(grid, 0) + (poly - linears) * share_elements(grid, 2));
}

/* The product of one worker's factors of a polynomial.  In the end the first is that of all. */
static inline fe *share_of(const worker *w, size_t poly, size_t index)
{
    return AT(w->shares, elements_before(w->grid, poly) + index * share_elements(w->grid, poly));
}

/* sqrt_babies.c.  All workers finish one step before any starts the next: the first two of these
 * together, then the third for widths 1, 2, 4 ... */
void velu8_take_evens(const worker *w);
void velu8_take_babies(const worker *w);
void velu8_merge_shares(const worker *w, size_t width);

/* sqrt_giants.c.  It takes the worker's scratch. */
void velu8_take_giants(worker *w);
