/* The tables of AVX-512 for any CPU: the real lane layouts, with a scalar kernel called once for
 * each item.  They try the glue's masks and shuffles at native speed, and say nothing of vector
 * code. */
#pragma once

#include "given.h"
#include "kernels.h"

/* A field with the layouts, sizes and kernels of fma if that is its back end, or else of ifma.  It
 * is made by intercept_kernels.  The build has that back end, and base. */
const velu8_field *model_field_of(const velu8_field *field);

/* That of csidh512's Fp.  Once it is the model, calls are thread-safe. */
const velu8_field *model_field(void);

/* The handler of the latest model, for any of its layouts. */
kernel_handler model_kernel;
