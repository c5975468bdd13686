/* The kernels of asm/csidh, over Fp for p = 3 mod 4. */
#pragma once

#include "c/isogeny/kernels.h"

typedef struct velu8_csidh_module {
    velu8_module module;
#define ROW VELU8_KERNEL_ENTRY
#include "asm/csidh/kernels.def"
#undef ROW
} velu8_csidh_module;

#define ROW(...) VELU8_KERNEL_CALL(ec, csidh, __VA_ARGS__)
#include "asm/csidh/kernels.def"
#undef ROW
