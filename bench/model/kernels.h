/* The one table of kernels, for tests and benchmarks: a row for each line of asm/kernels.def. */
#ifndef VELU8_TESTS_KERNELS_H
#define VELU8_TESTS_KERNELS_H

#include <stdbool.h>

#include "../../c/table.h"

#define KERNEL_OPERANDS 6      /* the most buffers that a kernel takes */
#define KERNEL_BASIS_POINTS 3u /* P, Q and P - Q */

/* What a buffer holds.  An output may be the same buffer as an input of its shape. */
typedef enum {
    SHAPE_NONE,
    SHAPE_ELEMENT,
    SHAPE_POINT,
    SHAPE_CURVE,
    SHAPE_FRACTION,
    SHAPE_MAP,
    SHAPE_POINTS, /* two */
    SHAPE_BASIS,
    SHAPE_WIDE,
    SHAPE_SUM, /* of products, unreduced */
    SHAPE_SUMS2,
    SHAPE_SUMS3,
    SHAPE_SUMS5,
    SHAPE_POLY2, /* that many coefficients */
    SHAPE_POLY3,
    SHAPE_POLY5,
    SHAPE_WORDS,
    SHAPE_VECTORS /* raw lanes, as many as a basis has */
} kernel_shape;

/* Every argument that some kernel takes.  Each kernel reads its own. */
typedef struct {
    void *at[KERNEL_OPERANDS]; /* the buffers, in the order of the prototype */
    const uint8_t *scalars;
    size_t bits;
    uint64_t from;
    size_t vectors;
    unsigned mask, active;
} kernel_arguments;

typedef struct {
    const char *name;
    bool (*exists)(const velu8_table *table);
    /* Returns the kernel's mask, or 0 if it has none. */
    unsigned (*call)(const velu8_table *table, const kernel_arguments *arguments);
    unsigned outputs; /* the first buffers, which are only written */
    unsigned updates; /* the next ones, which are read and written; the rest are only read */
    kernel_shape shapes[KERNEL_OPERANDS];
} kernel_row;

extern const kernel_row kernel_rows[];
extern const size_t kernel_row_count;

/* NULL if no row has that name. */
const kernel_row *kernel_find(const char *name);

size_t kernel_shape_bytes(const velu8_table *table, kernel_shape shape);

/* "fp" or "fp2", and then "x1", "x2" or "x4" for fewer items than lanes. */
const char *kernel_field_name(const velu8_table *table);

#endif
