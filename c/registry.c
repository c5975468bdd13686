/* Every field of the build, and how a name finds one. */
#include "table.h"

#include <string.h>

#define TABLE(name, backend, field) velu8_##name##_##backend##_##field
#define DECLARE_VECTOR(name, backend, field)                                                       \
    extern const velu8_table TABLE(name, backend, field), TABLE(name, backend, field##x1),         \
        TABLE(name, backend, field##x2), TABLE(name, backend, field##x4);
#define DECLARE(name, field)                                                                       \
    extern const velu8_table TABLE(name, base, field), TABLE(name, adx, field);                    \
    DECLARE_VECTOR(name, fma, field)                                                               \
    DECLARE_VECTOR(name, ifma, field)

#define LIST(...) __VA_ARGS__
#define WORDS(list) ((const uint64_t[]){LIST list})
#define PRIME(name, bits, p, hasse1, hasse2)                                                       \
    DECLARE(name, fp)                                                                              \
    DECLARE(name, fp2)                                                                             \
    static const velu8_prime prime_##name = {#name, bits, WORDS(p), {WORDS(hasse1), WORDS(hasse2)}};
#include "primes.def"
#undef PRIME

/* clang-format off */
#define SCALAR(name, backend, id, field) \
    {&prime_##name, id, &TABLE(name, backend, field), {&TABLE(name, backend, field)}}
#define VECTOR(name, backend, id, field)                                                     \
    {&prime_##name, id, &TABLE(name, backend, field),                                        \
     {&TABLE(name, adx, field), &TABLE(name, backend, field##x1),                            \
      &TABLE(name, backend, field##x2), &TABLE(name, backend, field##x4),                    \
      &TABLE(name, backend, field)}}
#define DEGREES(kind, name, backend, id) {kind(name, backend, id, fp), kind(name, backend, id, fp2)}
#define PRIME(name, ...)                                                                     \
    {DEGREES(SCALAR, name, base, VELU8_BASE), DEGREES(SCALAR, name, adx, VELU8_ADX),         \
     DEGREES(VECTOR, name, fma, VELU8_FMA), DEGREES(VECTOR, name, ifma, VELU8_IFMA)},
/* clang-format on */

const velu8_field velu8_fields[][VELU8_BACKENDS][2] = {
#include "primes.def"
};

const size_t velu8_prime_count = sizeof velu8_fields / sizeof velu8_fields[0];

velu8_status velu8_field_find(const velu8_field **field, const char *prime, unsigned degree)
{
    if (field)
        *field = NULL;
    if (!field || !prime)
        return VELU8_ERR_ARGUMENT;
    velu8_backend_id backend;
    const velu8_status status = velu8_backend_choose(&backend);
    if (status != VELU8_OK)
        return status;
    for (size_t k = 0; k < velu8_prime_count; k++) {
        if (strcmp(prime, velu8_fields[k][0][0].prime->name) != 0)
            continue;
        if (degree != 1 && degree != 2)
            return VELU8_ERR_FIELD_DEGREE;
        *field = &velu8_fields[k][backend][degree - 1];
        return VELU8_OK;
    }
    return VELU8_ERR_NAME;
}
