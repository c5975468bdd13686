/* What a table's kernels cost: in cycles at the scalar clock, though only ratios matter. */
#ifndef VELU8_COSTS_H
#define VELU8_COSTS_H

#include "table.h"

#define VELU8_BARRIER_COST 500

/* One call each.  A copy stands for a select or a shuffle too. */
typedef struct velu8_rates {
    uint64_t copy, add, mul, sqr, inv;
    uint64_t sum_product, sum_add, sum_reduce;
} velu8_rates;

/* For a table that is not narrow. */
velu8_rates velu8_rates_of(const velu8_field *field, const velu8_table *table);

#endif
