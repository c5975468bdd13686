#include "factors.h"
#include "integer.h"
#include <stdlib.h>
#include <string.h>

static bool is_prime(uint32_t n)
{
    for (uint64_t d = 2; d * d <= n; d++)
        if (n % d == 0)
            return false;
    return n > 1;
}

static int compare(const void *a, const void *b)
{
    const uint32_t first = ((const velu8_factor *)a)->ell, second = ((const velu8_factor *)b)->ell;
    return (first > second) - (first < second);
}

velu8_status velu8_factors_sort(velu8_factors *sorted, const velu8_factor *given, size_t count)
{
    *sorted = (velu8_factors){0};
    if (count && (!given || count > PTRDIFF_MAX / sizeof *given))
        return VELU8_ERR_ARGUMENT;
    for (size_t k = 0; k < count; k++)
        if (!is_prime(given[k].ell))
            return VELU8_ERR_ELL_COMPOSITE;
    if (!count)
        return VELU8_OK;
    if (!(sorted->at = malloc(count * sizeof *given)))
        return VELU8_ERR_MEMORY;
    qsort(memcpy(sorted->at, given, count * sizeof *given), count, sizeof *given, compare);
    for (size_t k = 1; k < count; k++)
        if (sorted->at[k].ell == sorted->at[k - 1].ell)
            return VELU8_ERR_ELL_REPEATED;
    for (size_t k = 0; k < count; k++)
        if (sorted->at[k].e)
            sorted->at[sorted->count++] = sorted->at[k];
    return VELU8_OK;
}

bool velu8_factors_product(uint64_t *x, size_t words, velu8_factors factors)
{
    memset(x, 0, words * sizeof *x);
    x[0] = 1;
    for (size_t k = 0; k < factors.count; k++)
        for (uint32_t e = 0; e < factors.at[k].e; e++)
            if (velu8_integer_scale(x, words, factors.at[k].ell))
                return false;
    return true;
}
