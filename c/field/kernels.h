/* The kernels of asm/field.  A narrow table has no unreduced sums, inverses or roots, and a scalar
 * one no shuffle. */
#pragma once

#include "module.h"

typedef struct velu8_field_module {
    velu8_module module;
#define ROW VELU8_KERNEL_ENTRY
#include "asm/field/kernels.def"
#undef ROW
} velu8_field_module;

#define ROW(...) VELU8_KERNEL_CALL(fe, field, __VA_ARGS__)
#include "asm/field/kernels.def"
#undef ROW
