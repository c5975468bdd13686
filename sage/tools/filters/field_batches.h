/* The driver's batch operations on a field.
 *
 * A degree or an order is its velu8_factor array.  A reply has the call's status, a status byte for
 * each item, and the outputs.  If the plan or the torsion object is refused, that status is the
 * whole reply. */
#pragma once

#include "request.h"
#include "sched/team.h"

/* isogenies.c, torsion.c and theta.c.  False if the operation is not theirs. */
bool serve_isogeny(const velu8_field *field, const request *q);
bool serve_torsion(const velu8_field *field, const request *q);
bool serve_theta(const velu8_field *field, const request *q);

static inline size_t factor_count(bytes operand)
{
    require(operand.size % sizeof(velu8_factor) == 0, "an operand is not whole factors");
    return operand.size / sizeof(velu8_factor);
}

/* Operands come from allocate, so they are aligned. */
static inline const velu8_factor *factors_of(bytes operand)
{
    return (const void *)operand.data;
}

/* NULL for one thread.  Its threads wake for any work, as the vectors' chains are short. */
static inline velu8_pool *pool_of(unsigned threads)
{
    velu8_pool *pool = NULL;
    require(threads == 1 || velu8_pool_create(&pool, threads) == VELU8_OK, "no thread pool");
    if (pool)
        pool->wake_cycles = 0;
    return pool;
}
