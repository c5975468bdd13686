/* The tables of AVX-512 for any CPU: the real lane layouts, with a scalar kernel called once for
 * each item.  They try the glue's masks and shuffles at native speed, and say nothing of vector
 * code. */
#ifndef VELU8_TESTS_MODEL_TABLES_H
#define VELU8_TESTS_MODEL_TABLES_H

#include "../../c/table.h"

/* Every kernel takes up to six integers or pointers, so on x86-64 one type can stand for all. */
typedef unsigned any_kernel(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t);
typedef void untyped(void);

enum {
#define ROW(name, result, parameters) KERNEL_##name,
#include "../../asm/kernels.def"
#undef ROW
    KERNELS
};

/* A field with the layouts, sizes and kernels of fma if that is its back end, or else of ifma.
 * There is one model at a time: a call replaces
 * the last one's, and is not thread-safe. */
const velu8_field *model_field_of(const velu8_field *field);

/* That of csidh512's Fp.  Once it is the model, calls are thread-safe. */
const velu8_field *model_field(void);

#endif
