/* The fields of one prime.  The build writes a file for each prime, which calls DEFINE_PRIME, so
 * that a program can link one without the others.
 *
 * A prime's name only ever stands beside # or ##, since it may be that of a macro. */
#ifndef VELU8_PRIME_H
#define VELU8_PRIME_H

#include "table.h"

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses) */

/* The tables of each kind of object, by layout.  A prime's file defines KIND_OF_name for each. */
#define SCALAR(T, stem, name, scalar, field) T(VELU8_SCALAR, stem##_##scalar##_##field)
#define WIDE(T, stem, name, scalar, field) \
    SCALAR(T, stem, name, scalar, field) T(VELU8_WIDE, stem##_##name##_##field)
#define HALVES(T, stem, name, scalar, field) \
    WIDE(T, stem, name, scalar, field) T(VELU8_HALF, stem##_##name##_##field##x4)
#define NARROW(T, stem, name, scalar, field)      \
    WIDE(T, stem, name, scalar, field)            \
    T(VELU8_NARROW1, stem##_##name##_##field##x1) \
    T(VELU8_NARROW2, stem##_##name##_##field##x2) \
    T(VELU8_NARROW4, stem##_##name##_##field##x4)

#define DECLARE_TABLE(layout, table) extern const velu8_table table;
#define DECLARE_FIELD(id, stem, name, scalar, field, degree) \
    KIND_OF_##name(DECLARE_TABLE, stem, name, scalar, field)
#define DECLARE_NONE(id)

#define POINT_TO_TABLE(layout, table) [layout] = &table,
#define DEFINE_FIELD(id, stem, name, scalar, field, degree)    \
    [id][(degree) - 1] = {&prime, id, &stem##_##name##_##field, \
                          {KIND_OF_##name(POINT_TO_TABLE, stem, name, scalar, field)}},
#define DEFINE_NONE(id) [id][1] = {&prime, id, NULL, {NULL}},

/* For VELU8_EACH_BACKEND.  `verb` is DECLARE or DEFINE. */
#define FP_ALONE(id, name, scalar, scalar_id, keccak_lanes, features, verb, stem) \
    verb##_FIELD(id, stem, name, scalar, fp, 1) verb##_NONE(id)
#define FP_AND_FP2(id, name, scalar, scalar_id, keccak_lanes, features, verb, stem) \
    verb##_FIELD(id, stem, name, scalar, fp, 1) verb##_FIELD(id, stem, name, scalar, fp2, 2)

#define LIST(...) __VA_ARGS__
#define WORDS(list) ((const uint64_t[]){LIST list})

#define DEFINE_PRIME(name, degrees, bits, p, hasse1, hasse2)                                     \
    VELU8_EACH_BACKEND(degrees, DECLARE, velu8_##name)                                           \
    static const velu8_prime prime = {#name, bits, WORDS(p), {WORDS(hasse1), WORDS(hasse2)}};    \
    const velu8_field velu8_fields_of_##name[VELU8_BACKENDS][2] = {                              \
        VELU8_EACH_BACKEND(degrees, DEFINE, velu8_##name)};                                      \
    VELU8_API velu8_status velu8_field_find_##name(const velu8_field **field, unsigned degree);  \
    velu8_status velu8_field_find_##name(const velu8_field **field, unsigned degree)             \
    {                                                                                            \
        return velu8_field_choose(field, velu8_fields_of_##name, degree);                        \
    }

/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

#endif
