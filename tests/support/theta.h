/* Batches for velu8_theta_isogeny over p248's Fp2, with known results.  One chain comes from Sage,
 * and GMP derives from it as many items and points as a test needs. */
#pragma once

#include "api.h"

#define THETA_PRIME "p248"
#define THETA_N 5

/* The inputs follow the expected results. */
enum { CODOMAINS, IMAGES, PRODUCTS, GENERATORS, PUSHED, THETA_ARRAYS };

typedef struct {
    size_t count, points;
    uint8_t *arrays[THETA_ARRAYS];
    size_t sizes[THETA_ARRAYS]; /* of an item */
    velu8_status *each;         /* expected */
} theta_batch;

uint8_t *theta_item(const theta_batch *b, unsigned array, size_t item);

/* On any field, with zeros in the arrays. */
theta_batch allocate_theta_batch(size_t count, size_t points);

/* The items differ in their models, the order of their factors, their generators and their points.
 * All have one codomain.  The first point of all is in the kernel. */
theta_batch make_theta_batch(size_t count, size_t points);

void expect_theta_failure(const theta_batch *b, size_t item, velu8_status status);

/* Room for the results of that batch.  It shares the inputs. */
theta_batch theta_outputs(const theta_batch *b);

/* Writes over the batch's results and statuses. */
velu8_status run_theta(const theta_batch *b, const velu8_theta_plan *plan, velu8_pool *pool);

bool same_theta_results(const theta_batch *a, const theta_batch *b);

/* Makes every group take that way.  False if the plan lacks it. */
bool force_theta_way(velu8_theta_plan *plan, unsigned layout);
