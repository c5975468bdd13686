/* Sets of the caller's own.  A program with only built-in sets does not link this. */
#include "c/base/factors.h"
#include "c/base/integer.h"
#include "walk.h"

#include <stdlib.h>

static velu8_status check_primality(const uint32_t *ells, size_t count)
{
    velu8_factor *given = calloc(count, sizeof *given);
    if (!given)
        return VELU8_ERR_MEMORY;
    for (size_t k = 0; k < count; k++)
        given[k].ell = ells[k];
    velu8_factors sorted;
    const velu8_status status = velu8_factors_sort(&sorted, given, count);
    free(sorted.at);
    free(given);
    return status;
}

static velu8_status check_ells(const velu8_prime *prime, const uint32_t *ells, size_t count)
{
    const velu8_status status = check_primality(ells, count);
    if (status != VELU8_OK)
        return status;
    for (size_t k = 0; k < count; k++)
        if (ells[k] >= VELU8_ELL_LIMIT)
            return VELU8_ERR_ELL_UNSUPPORTED;
    for (size_t k = 0; k < count; k++)
        if (ells[k] <= (k ? ells[k - 1] : 2) ||
            velu8_integer_divide(NULL, prime->p, velu8_shares(prime->bits, 64), ells[k]) !=
                ells[k] - 1)
            return VELU8_ERR_CSIDH_ELLS;
    return VELU8_OK;
}

static bool cover(const velu8_csidh_bound *bounds, size_t count, size_t primes)
{
    for (size_t k = 0; k < count; k++) {
        if (bounds[k].primes == 0 || bounds[k].primes > primes || bounds[k].bound > INT8_MAX)
            return false;
        primes -= bounds[k].primes;
    }
    return primes == 0;
}

/* Fewer than 1,000 primes divide p + 1, so a batch's size fits.  NULL if memory runs out. */
static velu8_csidh *make_set(const velu8_field *field, const uint32_t *ells,
                             const velu8_csidh_bound *bounds, size_t bound_count)
{
    velu8_csidh_repeat *key_space = calloc(bound_count + 1, sizeof *key_space);
    if (!key_space)
        return NULL;
    for (size_t k = 0; k < bound_count; k++)
        key_space[k] =
            (velu8_csidh_repeat){1, (uint16_t)bounds[k].primes, (uint16_t)bounds[k].bound};
    const velu8_csidh_parameters given = {field, ells, key_space, VELU8_CSIDH_CREATED};
    void *room = malloc(velu8_csidh_room_bytes(&given));
    velu8_csidh *set = room ? velu8_csidh_make(room, &given) : NULL;
    free(key_space);
    if (set && field->prime->bits <= VELU8_CSIDH_SMALL_BITS)
        set->sample_points = velu8_csidh_sample_uniformly;
    return set;
}

velu8_status velu8_csidh_create(velu8_csidh **set, const velu8_field *field, const uint32_t *ells,
                                size_t count, const velu8_csidh_bound *bounds, size_t bound_count)
{
    if (set)
        *set = NULL;
    if (!set || !field || !ells || !bounds || count == 0 ||
        velu8_larger(count, bound_count) > PTRDIFF_MAX / sizeof *bounds)
        return VELU8_ERR_ARGUMENT;
    if (field->table->degree != 1 || field->prime->p[0] % 4 != 3)
        return VELU8_ERR_CSIDH_FIELD;
    const velu8_status status = check_ells(field->prime, ells, count);
    if (status != VELU8_OK)
        return status;
    if (!cover(bounds, bound_count, count))
        return VELU8_ERR_CSIDH_BOUNDS;
    *set = make_set(field, ells, bounds, bound_count);
    return *set ? VELU8_OK : VELU8_ERR_MEMORY;
}

void velu8_csidh_destroy(velu8_csidh *set)
{
    if (set && set->style == VELU8_CSIDH_CREATED)
        free(set);
}
