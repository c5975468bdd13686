/* Batches for the calls of <velu8/torsion.h>, with the results that the reference gives. */
#pragma once

#include "pairs.h"
#include "smooth.h"

typedef enum { BASIS, COMBINE, WEIL, TATE, LOG, TORSION_CALLS } torsion_call;

/* The inputs follow the expected results of each call.  The pairings take PAIRS. */
enum { BASES = TORSION_CALLS, PAIRS, CURVES, SCALARS, TORSION_ARRAYS };

typedef struct {
    velu8_torsion *torsion;
    velu8_factors order;
    size_t count;
    uint8_t *arrays[TORSION_ARRAYS];
    size_t sizes[TORSION_ARRAYS];      /* of an item */
    velu8_status *each[TORSION_CALLS]; /* expected */
} torsion_batch;

uint8_t *torsion_item(const torsion_batch *b, unsigned array, size_t item);

/* With a new torsion object, and nothing in the arrays. */
torsion_batch allocate_torsion_batch(velu8_factors order, size_t count);

/* Distinct supersingular curves, of which the third has A = 0.  From the second item on, many
 * scalars are 0, 1, N/2 or N - 1, so that points are dependent, of order 2 or infinity. */
torsion_batch make_torsion_batch(velu8_factors order, size_t count);

/* A copy of `count` items, taken cyclically.  It shares the torsion object. */
torsion_batch torsion_slice(const torsion_batch *b, size_t first, size_t count);

/* Expects an item to fail in the calls that read this input, unless an earlier status applies. */
void expect_torsion_failure(torsion_batch *b, size_t item, unsigned input, velu8_status status);

velu8_status run_torsion(const torsion_batch *b, torsion_call call, uint8_t *results,
                         velu8_status *each, velu8_pool *pool);

/* Runs every call, and compares every output. */
void check_torsion(const torsion_batch *b, velu8_pool *pool);
