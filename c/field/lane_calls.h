/* Calling a kernel on public operands.  It takes them as they are where a vector is one element of
 * its table.  Otherwise each group's elements are gathered before it, and scattered after it. */
#pragma once

#include "lane_groups.h"

enum { VELU8_MOST_RESULTS = 2, VELU8_MOST_ELEMENTS = 12 };

typedef struct velu8_lane_call {
    velu8_vectors form;
    const velu8_table *table;
    unsigned lane;
    velu8_arena copies;
    size_t count;
    struct {
        void *vectors, *copy;
        size_t elements;
    } results[VELU8_MOST_RESULTS];
} velu8_lane_call;

static inline bool velu8_takes_vectors(const velu8_table *table, velu8_vectors form)
{
    return table == form.table && table->size == form.size && table->width >= form.lanes;
}

static inline const void *velu8_lane_input(velu8_lane_call *call, const void *vectors,
                                           size_t elements)
{
    if (velu8_takes_vectors(call->table, call->form))
        return vectors;
    fe *copy = TAKE(call->table, &call->copies, fe, elements);
    velu8_gather(call->table, copy, call->form, vectors, elements, call->lane);
    return copy;
}

static inline void *velu8_lane_result(velu8_lane_call *call, void *vectors, size_t elements)
{
    if (velu8_takes_vectors(call->table, call->form))
        return vectors;
    call->results[call->count].vectors = vectors;
    call->results[call->count].elements = elements;
    return call->results[call->count++].copy = TAKE(call->table, &call->copies, fe, elements);
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define INPUT(type, vectors) ((const type *)velu8_lane_input(&call, vectors, sizeof(type)))
#define RESULT(type, vectors) ((type *)velu8_lane_result(&call, vectors, sizeof(type)))

/* The table of the vectors of `field` if it has the kernel, and else the other. */
#define TABLE_WITH(module, kernel, other)                                                          \
    (velu8_vector_table(field)->module->kernel.run ? velu8_vector_table(field) : (other))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Each is the body of a function that has a `field`.  The kernel's arguments may use `lane`. */
#define ON_ALL_LANES(kernel, ...)                                                                  \
    ON_TABLE(velu8_vector_table(field), VELU8_MOST_ELEMENTS, kernel, __VA_ARGS__)

/* On any table of the field, for operands of so many elements in all. */
#define ON_TABLE(chosen, elements, kernel, ...)                                                    \
    WITH_EACH_GROUP(chosen, elements, kernel(call.table, __VA_ARGS__))

/* The same for a kernel that returns a mask. */
#define RETURN_LANES(chosen, elements, kernel, ...)                                                \
    velu8_mask lanes = 0;                                                                          \
    WITH_EACH_GROUP(chosen, elements, lanes |= kernel(call.table, __VA_ARGS__) << lane)            \
    return velu8_own_lanes(field, lanes)

#define WITH_EACH_GROUP(chosen, most, statement)                                                   \
    const velu8_vectors form = velu8_vectors_of(field);                                            \
    const velu8_table *const runner = chosen;                                                      \
    LOCAL(runner, fe, copies, velu8_takes_vectors(runner, form) ? 1 : (most));                     \
    FOR_EACH_GROUP (lane, field, runner) {                                                         \
        velu8_lane_call call = {form, runner, lane,                                                \
                                .copies = {(char *)copies, .size = sizeof copies_memory}};         \
        statement;                                                                                 \
        for (size_t k = 0; k < call.count; k++)                                                    \
            velu8_scatter(form, call.results[k].vectors, runner, call.results[k].copy,             \
                          call.results[k].elements, lane);                                         \
    }
