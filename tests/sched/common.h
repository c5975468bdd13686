/* What the planner's tests share. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "bench/report/models.h"
#include "checker.h"

#define TEST(name) static void name(void **unused __attribute__((unused)))

/* A seeded number below `bound`, from the top bits of a linear congruence. */
static inline uint32_t draw(uint64_t *seed, uint32_t bound)
{
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((*seed >> 32) * bound >> 32);
}

/* A schedule that has passed the checker. */
static inline velu8_schedule checked(velu8_shape shape, const velu8_costs *costs,
                                     velu8_method method)
{
    velu8_schedule schedule;
    assert_true(velu8_schedule_make(&schedule, &shape, costs, method));
    fault found = check_schedule(&schedule, costs);
    if (found)
        fail_msg("fault %d: method %d, %u steps, initial %d, discard %d, %u points, source %d, "
                 "%u workers, %u ways",
                 found, method, shape.steps, shape.has_initial, shape.discard_pivots, shape.points,
                 shape.source, shape.workers, costs->ways);
    return schedule;
}

static inline uint64_t cost_of(velu8_shape shape, const velu8_costs *costs, velu8_method method)
{
    velu8_schedule schedule = checked(shape, costs, method);
    uint64_t cost = schedule.cost[shape.workers];
    velu8_schedule_free(&schedule);
    return cost;
}
