/* What a table's kernels cost: in cycles at the scalar clock, though only ratios matter. */
#pragma once

#include "kernels.h"

#define VELU8_BARRIER_COST 500

typedef struct velu8_rates {
    /* Of each operation in velu8_counts, and of calling a formula. */
    uint64_t mul, mul2, mul4, sqr, sqr2, product, sum_add, linear, call;

    /* Of the field's other kernels, unless it is narrow.  A copy stands for a select or a shuffle.
     */
    uint64_t copy, add, inv, sum_product, sum_reduce;
} velu8_rates;

velu8_rates velu8_rates_of(const velu8_table *table);

/* The percentage by which those scale the products of a vector core on this CPU. */
unsigned velu8_vector_cost(const velu8_table *table);

/* Of one call of a formula, or one pass of its loop. */
uint64_t velu8_cost(const velu8_rates *rates, velu8_counts counts);

/* The same by the kernel's name, where `rates` are those of `table`. */
#define VELU8_COST(module, name) velu8_cost(&rates, table->module->name.counts)
#define VELU8_LOOP_COST(module, name) velu8_cost(&rates, table->module->name.loop_counts)

/* What a group costs in one layout.  A width of 0 is no offer. */
typedef struct velu8_offer {
    uint32_t width;
    uint64_t cost;
} velu8_offer;

/* From an offer for each layout, the cheapest cover of n items by groups, up to 8: cheapest[n] is
 * the layout of its first group, and costs[n] its cost. */
void velu8_cover(const velu8_offer *offers, uint8_t *cheapest, uint64_t *costs);

/* For the first group of so many items, where only products count and no narrow table serves. */
const velu8_table *velu8_table_for(const velu8_field *field, size_t items);

/* Sets cycles[n] to what n items take on those tables, up to 8, at so many products in Fp each. */
void velu8_product_cycles(uint64_t *cycles, const velu8_field *field, uint64_t products);
