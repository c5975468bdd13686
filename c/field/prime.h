/* The fields of the build's primes.  asm/gen/tables.py writes files for each prime, in these
 * macros, so that a program can link one without the others.
 *
 * A prime's name only ever stands beside # or ##, since it may be that of a macro. */
#pragma once

#include "table.h"

/* Every field of the build, by prime, degree - 1 and back end, whether or not this CPU runs it. Fp2
 * is NULL for p = 1 mod 4. */
extern const velu8_field *const velu8_fields[][2];
extern const size_t velu8_prime_count;

/* The field on the back end in use, from one prime's.  With neither, the prime is unknown. */
velu8_status velu8_field_choose(const velu8_field **field, const velu8_field *fp,
                                const velu8_field *fp2, unsigned degree);

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define VELU8_FIELD_ON(id, name, scalar, keccak_lanes, features, prime, halvings)                  \
    {&prime,                                                                                       \
     id,                                                                                           \
     halvings,                                                                                     \
     MAIN_TABLE_##name,                                                                            \
     {[VELU8_SCALAR] = MAIN_TABLE_##scalar, VECTOR_TABLES_##name}},
#define VELU8_FIELDS_WITH(prime, halvings) VELU8_EACH_BACKEND(VELU8_FIELD_ON, prime, halvings)
#define VELU8_DEFINE_FIELDS(symbol, prime)                                                         \
    const velu8_field symbol[VELU8_FIELD_VARIANTS] = {                                             \
        VELU8_FIELDS_WITH(prime, 0) VELU8_FIELDS_WITH(prime, 1) VELU8_FIELDS_WITH(prime, 2)        \
            VELU8_FIELDS_WITH(prime, 3)};

#define VELU8_DEFINE_ACCESSOR(name, fp2)                                                           \
    extern const velu8_field velu8_fp_of_##name[];                                                 \
    VELU8_API velu8_status velu8_field_find_##name(const velu8_field **field, unsigned degree);    \
    velu8_status velu8_field_find_##name(const velu8_field **field, unsigned degree)               \
    {                                                                                              \
        return velu8_field_choose(field, velu8_fp_of_##name, fp2, degree);                         \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
