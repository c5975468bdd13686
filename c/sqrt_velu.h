/* Velu's products over the multiples of a kernel point K, in about ell^0.8 multiplications.
 *
 * With b baby steps [2j + 1]K and g giant steps [2b(2i + 1)]K, the sums and differences are the odd
 * multiples below 4bg.  For K of order ell, the odd ones that are left are, up to sign, the even
 * ones [2]K, [4]K ... [ell - 1 - 4bg]K.  docs/sqrt-velu.md has the method.
 *
 * Points are pairs (asm/curve/velu.inc).  Time and addresses depend on the grid and the counts
 * alone, and any kernel point is safe: one of another order gives products that mean nothing. */
#ifndef VELU8_SQRT_VELU_H
#define VELU8_SQRT_VELU_H

#include "../sched/team.h"
#include "table.h"

/* The multiples, and how they are dealt to threads and lanes.  Plain data. */
typedef struct velu8_grid {
    uint32_t babies; /* 0 if there is no grid */
    uint32_t leaves; /* the giant steps of one tree, at most babies + 1 */
    uint32_t trees;  /* that a worker takes in turn */
    uint32_t workers;
    uint32_t siblings; /* 0, or one item fills the wide table, with 1, 2 or 4 trees side by side */
    uint32_t evens;    /* [2]K to [2 evens]K count too */
} velu8_grid;

static inline uint32_t velu8_grid_giants(const velu8_grid *grid)
{
    return grid->leaves * grid->trees * grid->workers * (grid->siblings ? grid->siblings : 1);
}

/* The table that does the work for items on `table`. */
const velu8_table *velu8_grid_table(const velu8_grid *grid, const velu8_field *field,
                                    const velu8_table *table);

/* Sets `babies` and `evens` from the rest, for a kernel of order ell.  False if they do not fit. */
bool velu8_grid_fit(velu8_grid *grid, uint32_t ell);

/* The cheapest grid for a kernel of order ell, on a table of the field, with `points` points and
 * the codomain, in `workers` shares.  There is none if ell is too small for that many shares, or if
 * the table is narrow and holds several items. */
velu8_grid velu8_grid_choose(const velu8_field *field, const velu8_table *table, uint32_t ell,
                             size_t points, unsigned workers);

/* The time of the slowest worker, in the cycles of c/costs.c.  The grid exists. */
uint64_t velu8_grid_cost(const velu8_grid *grid, const velu8_field *field, const velu8_table *table,
                         bool codomain, size_t points);

/* The bytes that a run with up to `points` points needs, for all workers together. */
size_t velu8_grid_memory(const velu8_grid *grid, const velu8_field *field, const velu8_table *table,
                         size_t points);

/* For the benchmark of the phases.  It is told that the work from now on is for `count` outputs
 * from `first`, where 0 is the codomain and the points follow, or with a count of 0 that it serves
 * all. */
typedef void velu8_phase_hook(size_t first, size_t count);

static inline void velu8_enter_phase(velu8_phase_hook *hook, size_t first, size_t count)
{
    if (hook)
        hook(first, count);
}

/* Elements are the table's, and pairs lie back to back. */
typedef struct velu8_sqrt_velu {
    const velu8_grid *grid;
    const velu8_field *field;
    const velu8_table *table;
    const void *curve, *kernel;
    const void *pushed;
    size_t count;           /* of pushed points */
    void *product;          /* receives what velu_codomain takes; NULL if that is not wanted */
    void *products;         /* receive what velu_image takes, for each pushed point */
    void *memory;           /* aligned to 64.  It is left holding secrets. */
    velu8_phase_hook *hook; /* or NULL */
} velu8_sqrt_velu;

/* Every thread of the team calls this with the same job, once all can see its inputs.  The first
 * thread writes the results, and the others are done with inputs and memory when it returns.  The
 * team may have any size: thread t takes the workers t, t + size ... */
void velu8_sqrt_velu_run(const velu8_sqrt_velu *job, const velu8_team *team);

#endif
