/* Every prime of the build, and how a name finds one.  Whatever uses this file links them all. */
#include "table.h"

#include <string.h>

#define PRIME(name) extern const velu8_field velu8_fields_of_##name[VELU8_BACKENDS][2];
#include "primes.def"
#undef PRIME

const velu8_field (*const velu8_fields[])[2] = {
#define PRIME(name) velu8_fields_of_##name,
#include "primes.def"
};

const size_t velu8_prime_count = sizeof velu8_fields / sizeof velu8_fields[0];

const char *velu8_prime_name(size_t index)
{
    return index < velu8_prime_count ? velu8_fields[index][0][0].prime->name : NULL;
}

velu8_status velu8_field_find(const velu8_field **field, const char *prime, unsigned degree)
{
    if (field)
        *field = NULL;
    if (!prime)
        return VELU8_ERR_ARGUMENT;
    size_t k = 0;
    while (k < velu8_prime_count && strcmp(prime, velu8_prime_name(k)) != 0)
        k++;
    return velu8_field_choose(field, k < velu8_prime_count ? velu8_fields[k] : NULL, degree);
}
