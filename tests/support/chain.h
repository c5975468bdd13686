/* Batches for velu8_isogeny on the field under test, with the results that the reference gives. */
#pragma once

#include "api.h"
#include "c/isogeny/plan.h"

typedef struct {
    uint32_t ell, e;
    size_t count, points;
    uint8_t *curves, *kernels, *xs;
    uint8_t *codomains, *images; /* expected */
    velu8_status *each;          /* expected */
} batch;

/* The greatest e for which a supersingular curve or its twist has points of order ell^e.  It is 0
 * for p = 1 mod 4, where no such curve is at hand. */
uint32_t longest_chain(uint32_t ell);

/* Whether the order, or ell^e, is more than the number of points that any curve over the field can
 * have. */
bool exceeds_hasse(const mpz_t order);
bool is_past_hasse(uint32_t ell, uint32_t e);

/* [k]x on the curve A, by the ladder of `base`: it makes inputs faster than the reference can. */
ratio ladder_multiple(number a, number x, const mpz_t k);

/* The first step of what remains, for a kernel of order ell^*e.  It lowers *e. */
isogeny next_step(number a, ratio kernel, uint32_t ell, uint32_t *e);

/* Supersingular curves with kernels of order ell^e.  Neighbours differ, and items repeat only after
 * more than a vector's worth.  For ell = 2, item 1 has its kernel above (0, 0) and item 0 has not.
 * Among the points are infinity, (0, 0) and the kernel. */
batch make_batch(uint32_t ell, uint32_t e, size_t count, size_t points);

/* Room for a batch, with nothing in it. */
batch allocate_batch(uint32_t ell, uint32_t e, size_t count, size_t points);

/* A copy of `count` items of it. */
batch slice(const batch *b, size_t first, size_t count);

/* Expects an item to fail. */
void expect_failure(batch *b, size_t item, velu8_status status);

/* While it is set, plans take square-root Velu wherever they can. */
extern bool on_a_grid;
velu8_plan *make_plan(const batch *b, unsigned threads);

/* That of a chain's first step.  It has no baby steps if the chain takes none, or does not exist.
 */
velu8_grid grid_of(const velu8_chain *chain);

/* Runs the batch and compares every output. */
void check_batch(const batch *b, const velu8_plan *plan, velu8_pool *pool);
void check_once(const batch *b); /* with a plan of its own, on one thread */

/* Runs a test on an odd and an even power of 2 over Fp2, on odd degrees over both fields, and on
 * square-root Velu. */
void on_each_kind(void (*test)(uint32_t ell, uint32_t e));

#define TEST_EACH_KIND(name)                                                                       \
    static void name##_for(uint32_t ell, uint32_t e);                                              \
    TEST(name)                                                                                     \
    {                                                                                              \
        on_each_kind(name##_for);                                                                  \
    }                                                                                              \
    static void name##_for(uint32_t ell, uint32_t e)
