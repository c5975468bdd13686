/* Velu's products over the multiples of a kernel point K, in about ell^0.8 multiplications.
 *
 * With b baby steps [2j + 1]K and g giant steps [2b(2i + 1)]K, the sums and differences are the odd
 * multiples below 4bg.  For K of order ell, the odd ones that are left are, up to sign, the even
 * ones [2]K, [4]K ... [ell - 1 - 4bg]K.  docs/internals/sqrt-velu.md has the method.
 *
 * Time and addresses depend on the grid and the counts alone, and any kernel point is safe: one of
 * another order gives products that mean nothing. */
#pragma once

#include "grid.h"
#include "kernels.h"
#include "sched/team.h"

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

/* The operands are the table's. */
typedef struct velu8_sqrt_velu {
    const velu8_grid *grid;
    const velu8_field *field;
    const velu8_table *table;
    const ec_curve *curve;
    const ec_pair *kernel, *pushed;
    size_t count;           /* of pushed points */
    ec_pair *product;       /* receives what velu_codomain takes; NULL if that is not wanted */
    ec_pair *products;      /* receive what velu_image takes, for each pushed point */
    velu8_arena scratch;    /* it is left holding secrets */
    velu8_phase_hook *hook; /* or NULL */
} velu8_sqrt_velu;

/* Every thread of the team calls this with the same job, once all can see its inputs.  The first
 * thread writes the results, and the others are done with inputs and memory when it returns.  The
 * team may have any size: thread t takes the workers t, t + size ... */
void velu8_sqrt_velu_run(const velu8_sqrt_velu *job, const velu8_team *team);
