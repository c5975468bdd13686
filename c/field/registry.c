/* Every prime of the build, and how a name finds one.  Whatever uses this file links them all. */
#include "prime.h"
#include "primes.h"

#include <string.h>

#define FIELDS(name) {VELU8_FP_OF_##name, VELU8_FP2_OF_##name},
const velu8_field *const velu8_fields[][2] = {VELU8_EACH_PRIME(FIELDS)};

/* A prime's accessor links the modules that its tables refer to weakly. */
#define DECLARE(name) velu8_status velu8_field_find_##name(const velu8_field **, unsigned);
#define ACCESSOR(name) velu8_field_find_##name,
VELU8_EACH_PRIME(DECLARE)
static velu8_status (*const accessors[])(const velu8_field **,
                                         unsigned) = {VELU8_EACH_PRIME(ACCESSOR)};

const size_t velu8_prime_count = sizeof velu8_fields / sizeof velu8_fields[0];

const char *velu8_prime_name(size_t index)
{
    return index < velu8_prime_count ? velu8_fields[index][0]->prime->name : NULL;
}

velu8_status velu8_field_find(const velu8_field **field, const char *prime, unsigned degree)
{
    if (field)
        *field = NULL;
    if (!prime)
        return VELU8_ERR_ARGUMENT;
    for (size_t k = 0; k < velu8_prime_count; k++)
        if (strcmp(prime, velu8_prime_name(k)) == 0)
            return accessors[k](field, degree);
    return velu8_field_choose(field, NULL, NULL, degree);
}
