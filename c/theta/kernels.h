/* The kernels of asm/theta, and their operands.  A narrow table has none, and only the wide one has
 * those that work across lanes. */
#pragma once

#include "c/curve/kernels.h"

typedef struct {
    fe x, y, z, t;
} theta_point;

typedef struct {
    theta_point inverse, null, doubling;
} theta_surface;

/* The theta coordinates of a point of one curve. */
typedef struct {
    fe u, v;
} theta_pair;

/* The two linear forms that give those. */
typedef struct {
    ec_point a, b;
} theta_forms;

/* A point with y = Y/Z^2. */
typedef struct {
    ec_point point;
    fe y;
} ec_lifted;

typedef struct velu8_theta_module {
    velu8_module module;
#define ROW VELU8_KERNEL_ENTRY
#include "asm/theta/kernels.def"
#undef ROW
} velu8_theta_module;

#define ROW(...) VELU8_KERNEL_CALL(ec, theta, __VA_ARGS__)
#include "asm/theta/kernels.def"
#undef ROW

/* The items where one of so many elements is zero. */
static inline velu8_mask velu8_any_zero(const velu8_table *table, const void *elements,
                                        size_t count)
{
    velu8_mask zero = 0;
    for (size_t k = 0; k < count; k++)
        zero |= fe_is_zero(table, velu8_skip(table, elements, k));
    return zero;
}
