/* A model of the costs of poly.h. */
#pragma once

#include "c/field/costs.h"
#include "poly.h"

#define VELU8_SPANS 4       /* 1, 2, 4 and 8 */
#define VELU8_REMEMBERED 96 /* lengths whose costs a model keeps */

typedef struct velu8_poly_model {
    const velu8_table *table;
    velu8_rates rates;
    uint64_t known[2][VELU8_SPANS][VELU8_REMEMBERED];
} velu8_poly_model;

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define velu8_poly_model_of(on) ((velu8_poly_model){.table = on, .rates = velu8_rates_of(on)})

/* The first two are velu8_poly_product, and equal the degree of its factors. */
typedef enum {
    VELU8_LINEAR_FACTORS = 1,
    VELU8_QUADRATIC_FACTORS,
    VELU8_PRODUCT_TREE,
    VELU8_REMAINDER_TREE
} velu8_tree_kind;

/* Of the root of a tree with n leaves, and of the whole tree. */
uint64_t velu8_node_cost(velu8_poly_model *model, velu8_tree_kind k, size_t n, unsigned span);
uint64_t velu8_tree_cost(velu8_poly_model *model, velu8_tree_kind k, size_t n, unsigned span);

/* Of velu8_poly_reciprocal and velu8_poly_evaluate. */
uint64_t velu8_reciprocal_cost(velu8_poly_model *model, size_t length, size_t n, unsigned span);
uint64_t velu8_evaluation_cost(velu8_poly_model *model, size_t length, size_t n);
