/* Measures this CPU's percentage for VELU8_VECTOR_COST (c/field/costs.c). */
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"
#include "c/field/costs.h"

void bench_vector_cost(const velu8_field *field)
{
    const velu8_table *scalar = field->layouts[VELU8_SCALAR], *wide = field->layouts[VELU8_WIDE];
    if (!wide || !passes(options.kernel, "vector_cost"))
        return;
    contender pair[] = {kernel_enter(scalar, "mul"), kernel_enter(wide, "mul")};
    race(pair, COUNT(pair));

    const double measured = pair[1].median / pair[0].median;
    const double modelled = (double)velu8_rates_of(wide).mul / (double)velu8_rates_of(scalar).mul;
    char percent[VARIANT_BYTES];
    snprintf(percent, sizeof percent, "%.0f percent",
             velu8_vector_cost(wide) * measured / modelled);
    pair[0].variant = "scalar";
    pair[1].variant = percent;
    pair[1].baseline = &pair[0];
    pair[1].default_cost = velu8_vector_cost(wide);
    report(&(subject){field, "fp", "vector_cost", NULL, 0}, pair, COUNT(pair));
    free(pair[0].context);
    free(pair[1].context);
}
