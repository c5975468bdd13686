/* The kernels of asm/poly, which a narrow table lacks. */
#pragma once

#include "c/field/kernels.h"

typedef struct velu8_poly_module {
    velu8_module module;
#define ROW VELU8_KERNEL_ENTRY
#include "asm/poly/kernels.def"
#undef ROW
} velu8_poly_module;

#define ROW(...) VELU8_KERNEL_CALL(fe, poly, __VA_ARGS__)
#include "asm/poly/kernels.def"
#undef ROW
