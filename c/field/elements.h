/* Operands on a table, whose sizes are known only at run time.
 *
 * An operand's type states its shape: `fe` stands for one element, so a type's size counts elements
 * and not bytes.  Never index such a pointer or take a member of it: use NTH and PART. */
#pragma once

#include "c/base/arena.h"
#include "table.h"

#include <string.h>

typedef struct {
    char placeholder;
} fe;

/* A sum of products that waits for its reduction (asm/field/sums.inc). */
typedef struct {
    fe low, high;
} fe_sum;

typedef struct {
    fe num, den;
} fe_fraction;

typedef uint64_t fe_words;          /* plain integers, as uint64_t[vector][word][lane] */
typedef struct fe_vector fe_vector; /* the limbs of one coordinate, in every lane */
typedef unsigned velu8_mask;        /* a bit for each item */
typedef uint64_t velu8_lanes;       /* a byte for each lane, with the index of another */

static inline velu8_mask velu8_all_items(const velu8_table *table)
{
    return (1U << table->width) - 1;
}

static inline void *velu8_skip(const velu8_table *table, const void *start, size_t elements)
{
    return (char *)start + elements * table->size;
}

/* NOLINTBEGIN(bugprone-macro-parentheses, bugprone-sizeof-expression) */
#define BYTES(table, type) (sizeof(type) * (table)->size)
#define NTH(table, array, k)                                                                       \
    ((__typeof__(*(array)) *)velu8_skip(table, array, (k) * sizeof *(array)))
#define PART(table, whole, member)                                                                 \
    ((__typeof__((whole)->member) *)velu8_skip(table, whole,                                       \
                                               offsetof(__typeof__(*(whole)), member)))

#define SAME_TYPE(a, b)                                                                            \
    ((void)sizeof(char[__builtin_types_compatible_p(__typeof__(*(a)), __typeof__(*(b))) ? 1 : -1]))
#define COPY(table, r, a, count) (SAME_TYPE(r, a), memcpy(r, a, (count)*BYTES(table, *(r))))
#define CLEAR(table, r, count) memset(r, 0, (count)*BYTES(table, *(r)))

/* An array from an arena, and the declaration of one on the stack. */
#define TAKE(table, arena, type, count)                                                            \
    ((type *)velu8_take(arena, (count) * sizeof(type), (table)->size))
#define LOCAL(table, type, name, count)                                                            \
    _Alignas(VELU8_ALIGNMENT) char name##_memory[(count)*BYTES(table, type)];                      \
    type *const name = (type *)name##_memory
/* NOLINTEND(bugprone-macro-parentheses, bugprone-sizeof-expression) */
