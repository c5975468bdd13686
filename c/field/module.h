/* From a module's list of kernels, asm/MODULE/kernels.def, to its table and its typed calls.
 *
 * A row is ROW(result, name, operands), for C and NASM alike.  An operand is (role, type, name),
 * and then its length if it is an array.  The role is in, out, inout or value.  A kernel's contract
 * stands above its code. */
#pragma once

#include "elements.h"

/* NOLINTBEGIN(bugprone-macro-parentheses) */

/* VELU8_EACH_OPERAND(f, operands) is f(role, type, name, length, ...) for each, between commas. */
#define VELU8_UNPACK(...) __VA_ARGS__
#define VELU8_APPLY(f, ...) f(__VA_ARGS__, 1, )
#define VELU8_EACH_1(f, a) VELU8_APPLY(f, VELU8_UNPACK a)
#define VELU8_EACH_2(f, a, ...) VELU8_EACH_1(f, a), VELU8_EACH_1(f, __VA_ARGS__)
#define VELU8_EACH_3(f, a, ...) VELU8_EACH_1(f, a), VELU8_EACH_2(f, __VA_ARGS__)
#define VELU8_EACH_4(f, a, ...) VELU8_EACH_1(f, a), VELU8_EACH_3(f, __VA_ARGS__)
#define VELU8_EACH_5(f, a, ...) VELU8_EACH_1(f, a), VELU8_EACH_4(f, __VA_ARGS__)
#define VELU8_EACH_6(f, a, ...) VELU8_EACH_1(f, a), VELU8_EACH_5(f, __VA_ARGS__)
#define VELU8_EACH_OF(a, b, c, d, e, f, count, ...) VELU8_EACH_##count
#define VELU8_EACH_OPERAND(f, ...) VELU8_EACH_OF(__VA_ARGS__, 6, 5, 4, 3, 2, 1, )(f, __VA_ARGS__)

#define VELU8_PASSED_in(type) const type *
#define VELU8_PASSED_out(type) type *
#define VELU8_PASSED_inout(type) type *
#define VELU8_PASSED_value(type) type
#define VELU8_PARAMETER(role, type, name, ...) VELU8_PASSED_##role(type) name
#define VELU8_ARGUMENT(role, type, name, ...) name
#define VELU8_RETURN_void
#define VELU8_RETURN_velu8_mask return

/* A kernel in its table.  `run` is NULL where the layout lacks it.  `counts` leave out its loops,
 * of which `loop_counts` have one pass. */
#define VELU8_KERNEL_ENTRY(result, name, ...)                                                      \
    struct {                                                                                       \
        result (*run)(VELU8_EACH_OPERAND(VELU8_PARAMETER, __VA_ARGS__));                           \
        velu8_counts counts, loop_counts;                                                          \
    } name;

/* The call of a kernel, such as fe_mul(table, r, a, b).  The context goes in r10. */
#define VELU8_KERNEL_CALL(prefix, module, result, name, ...)                                       \
    static inline result prefix##_##name(const velu8_table *table,                                 \
                                         VELU8_EACH_OPERAND(VELU8_PARAMETER, __VA_ARGS__))         \
    {                                                                                              \
        VELU8_RETURN_##result __builtin_call_with_static_chain(                                    \
            table->module->name.run(VELU8_EACH_OPERAND(VELU8_ARGUMENT, __VA_ARGS__)),              \
            table->context);                                                                       \
    }

/* NOLINTEND(bugprone-macro-parentheses) */
