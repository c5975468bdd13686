/* The kernels of asm/curve, and their operands. */
#pragma once

#include "c/field/kernels.h"

typedef struct {
    fe x, z;
} ec_point;

/* (A + 2C : 4C) */
typedef struct {
    fe a24, c24;
} ec_curve;

/* A point as (X + Z, X - Z), or the two products of Velu's formulas. */
typedef struct {
    fe sum, dif;
} ec_pair;

/* P, Q and P - Q. */
typedef struct {
    ec_point p, q, diff;
} ec_basis;

typedef struct velu8_curve_module {
    velu8_module module;
#define ROW VELU8_KERNEL_ENTRY
#include "asm/curve/kernels.def"
#undef ROW
} velu8_curve_module;

#define ROW(...) VELU8_KERNEL_CALL(ec, curve, __VA_ARGS__)
#include "asm/curve/kernels.def"
#undef ROW

static inline void ec_point_of(const velu8_table *table, ec_point *r, const ec_pair *pair)
{
    ec_pair_of(table, (ec_pair *)r, (const ec_point *)pair);
}

static inline velu8_mask ec_is_infinity(const velu8_table *table, const ec_point *p)
{
    return fe_is_zero(table, PART(table, p, z));
}

static inline void ec_set_infinity(const velu8_table *table, ec_point *r)
{
    fe_one(table, PART(table, r, x));
    CLEAR(table, PART(table, r, z), 1);
}

static inline void ec_set_ones(const velu8_table *table, ec_pair *pairs, size_t count)
{
    for (size_t k = 0; k < 2 * count; k++)
        fe_one(table, NTH(table, (fe *)pairs, k));
}

/* r = a in the items of the mask, else b: for points, curves or pairs. */
#define EC_SELECT(table, r, a, b, mask)                                                            \
    (SAME_TYPE(r, a), SAME_TYPE(r, b),                                                             \
     ec_pair_select(table, (ec_pair *)(r), (const ec_pair *)(a), (const ec_pair *)(b), mask))
