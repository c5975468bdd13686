/* Calling a kernel on public operands of several vectors.  On the wide table it takes them as they
 * are.  On a scalar one, each lane's coordinates are gathered before it, and scattered after it. */
#pragma once

#include "c/field/vectors.h"

#include <velu8/curve.h>

enum { VELU8_MOST_RESULTS = 2, VELU8_MOST_ELEMENTS = 12 };

typedef struct velu8_lane_call {
    const velu8_table *table;
    unsigned lane;
    velu8_arena copies;
    size_t count;
    struct {
        void *vectors, *copy;
        size_t elements;
    } results[VELU8_MOST_RESULTS];
} velu8_lane_call;

static inline const void *velu8_lane_input(velu8_lane_call *call, const void *vectors,
                                           size_t elements)
{
    if (call->table->width == VELU8_LANES)
        return vectors;
    fe *copy = TAKE(call->table, &call->copies, fe, elements);
    velu8_gather(call->table, copy, vectors, elements, call->lane);
    return copy;
}

static inline void *velu8_lane_result(velu8_lane_call *call, void *vectors, size_t elements)
{
    if (call->table->width == VELU8_LANES)
        return vectors;
    call->results[call->count].vectors = vectors;
    call->results[call->count].elements = elements;
    return call->results[call->count++].copy = TAKE(call->table, &call->copies, fe, elements);
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define INPUT(type, vectors) ((const type *)velu8_lane_input(&call, vectors, sizeof(type)))
#define RESULT(type, vectors) ((type *)velu8_lane_result(&call, vectors, sizeof(type)))
/* NOLINTEND(bugprone-macro-parentheses) */

/* The body of a function that has a `field`.  The kernel's arguments may use `lane`. */
#define ON_ALL_LANES(kernel, ...) WITH_EACH_GROUP(kernel(table, __VA_ARGS__))

/* The same for a kernel that returns a mask. */
#define RETURN_LANES(kernel, ...)                                                                  \
    unsigned lanes = 0;                                                                            \
    WITH_EACH_GROUP(lanes |= kernel(table, __VA_ARGS__) << lane)                                   \
    return (uint8_t)lanes

#define WITH_EACH_GROUP(statement)                                                                 \
    const velu8_table *table = field->table;                                                       \
    LOCAL(table, fe, copies, table->width == VELU8_LANES ? 1 : VELU8_MOST_ELEMENTS);               \
    FOR_EACH_GROUP (lane, table) {                                                                 \
        velu8_lane_call call = {table, lane,                                                       \
                                .copies = {(char *)copies, .size = sizeof copies_memory}};         \
        statement;                                                                                 \
        for (size_t k = 0; k < call.count; k++)                                                    \
            velu8_scatter(table, call.results[k].vectors, call.results[k].copy,                    \
                          call.results[k].elements, lane);                                         \
    }
