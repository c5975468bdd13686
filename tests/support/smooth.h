/* Batches of isogenies of any smooth degree, with the results that the reference gives. */
#pragma once

#include "c/base/factors.h"
#include "chain.h"

#define FACTORS(...)                                                                               \
    ((velu8_factors){(velu8_factor[]){__VA_ARGS__}, LENGTH(((velu8_factor[]){__VA_ARGS__}))})

/* Initialises n. */
void init_product(mpz_t n, velu8_factors factors);

/* Those of p + 1, which is smooth. */
velu8_factors factors_of_p_plus_1(void);

/* Sets an item's expected status and results, for a kernel of that order.  The primes ascend. */
void predict_smooth(batch *b, size_t item, velu8_factors degree);

/* On a supersingular curve, or over Fp on its twist too.  The order divides p + 1. */
ratio point_of_order(number a, velu8_factors order);

/* Supersingular curves, with kernels whose order divides p + 1.  Over Fp, an item may have no
 * model.  Among the points are infinity, (0, 0) and the kernel. */
batch make_smooth_batch(velu8_factors degree, size_t count, size_t points);

/* It follows `on_a_grid`. */
velu8_plan *make_smooth_plan(velu8_factors degree, size_t points, unsigned threads);

/* Runs a test on a degree of each kind: even and odd, over Fp2 and Fp, and with grids. */
void on_each_degree(void (*test)(velu8_factors degree));

#define TEST_EACH_DEGREE(name)                                                                     \
    static void name##_for(velu8_factors degree);                                                  \
    TEST(name)                                                                                     \
    {                                                                                              \
        on_each_degree(name##_for);                                                                \
    }                                                                                              \
    static void name##_for(velu8_factors degree)
