/* The fields of one prime.  The build writes a file for each prime, which calls DEFINE_PRIME, so
 * that a program can link one without the others.
 *
 * A prime's name only ever stands beside # or ##, since it may be that of a macro. */
#ifndef VELU8_PRIME_H
#define VELU8_PRIME_H

#include "table.h"

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses) */

/* Each kind of back end lists its tables by layout. */
#define SCALAR(T, stem, backend, field) T(VELU8_SCALAR, stem##_##backend##_##field)
#define WIDE(T, stem, backend, field) \
    SCALAR(T, stem, adx, field) T(VELU8_WIDE, stem##_##backend##_##field)
#define NARROW(T, stem, backend, field)              \
    WIDE(T, stem, backend, field)                    \
    T(VELU8_NARROW1, stem##_##backend##_##field##x1) \
    T(VELU8_NARROW2, stem##_##backend##_##field##x2) \
    T(VELU8_NARROW4, stem##_##backend##_##field##x4)

#define DECLARE_TABLE(layout, table) extern const velu8_table table;
#define DECLARE_FIELD(kind, stem, backend, id, field, degree) \
    kind(DECLARE_TABLE, stem, backend, field)
#define DECLARE_NONE(id)

#define POINT_TO_TABLE(layout, table) [layout] = &table,
#define DEFINE_FIELD(kind, stem, backend, id, field, degree) \
    [id][(degree) - 1] =                                     \
        {&prime, id, &stem##_##backend##_##field, {kind(POINT_TO_TABLE, stem, backend, field)}},
#define DEFINE_NONE(id) [id][1] = {&prime, id, NULL, {NULL}},

/* `verb` is DECLARE or DEFINE. */
#define FP_ALONE(verb, kind, stem, backend, id) \
    verb##_FIELD(kind, stem, backend, id, fp, 1) verb##_NONE(id)
#define FP_AND_FP2(verb, kind, stem, backend, id) \
    verb##_FIELD(kind, stem, backend, id, fp, 1) verb##_FIELD(kind, stem, backend, id, fp2, 2)
#define EVERY_FIELD(verb, stem, degrees, fma_kind, ifma_kind) \
    degrees(verb, SCALAR, stem, base, VELU8_BASE)             \
    degrees(verb, SCALAR, stem, adx, VELU8_ADX)               \
    degrees(verb, fma_kind, stem, fma, VELU8_FMA)             \
    degrees(verb, ifma_kind, stem, ifma, VELU8_IFMA)

#define LIST(...) __VA_ARGS__
#define WORDS(list) ((const uint64_t[]){LIST list})

#define DEFINE_PRIME(name, degrees, fma_kind, ifma_kind, bits, p, hasse1, hasse2)                \
    EVERY_FIELD(DECLARE, velu8_##name, degrees, fma_kind, ifma_kind)                             \
    static const velu8_prime prime = {#name, bits, WORDS(p), {WORDS(hasse1), WORDS(hasse2)}};    \
    const velu8_field velu8_fields_of_##name[VELU8_BACKENDS][2] = {                              \
        EVERY_FIELD(DEFINE, velu8_##name, degrees, fma_kind, ifma_kind)};                        \
    VELU8_API velu8_status velu8_field_find_##name(const velu8_field **field, unsigned degree);  \
    velu8_status velu8_field_find_##name(const velu8_field **field, unsigned degree)             \
    {                                                                                            \
        return velu8_field_choose(field, velu8_fields_of_##name, degree);                        \
    }

/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

#endif
