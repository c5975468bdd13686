/* The kernels of asm/small and asm/isogeny, and their operands. */
#pragma once

#include "c/curve/kernels.h"

/* The evaluation constants of an isogeny of degree 1 or 4, or one whose kernel holds (0, 0).  Those
 * of degree 2 or 3 are the first two alone. */
typedef struct {
    ec_pair first;
    fe last;
} ec_map;

/* The terms of a giant step or a pushed point, and those of a baby step (asm/isogeny/terms.inc). */
typedef struct {
    fe s, d, w, u;
} ec_giant;

typedef struct {
    fe of_s, of_d, w, of_u;
} ec_baby;

typedef struct velu8_small_module {
    velu8_module module;
#define ROW VELU8_KERNEL_ENTRY
#include "asm/small/kernels.def"
#undef ROW
} velu8_small_module;

#define ROW(...) VELU8_KERNEL_CALL(ec, small, __VA_ARGS__)
#include "asm/small/kernels.def"
#undef ROW

typedef struct velu8_isogeny_module {
    velu8_module module;
#define ROW VELU8_KERNEL_ENTRY
#include "asm/isogeny/kernels.def"
#undef ROW
} velu8_isogeny_module;

#define ROW(...) VELU8_KERNEL_CALL(ec, isogeny, __VA_ARGS__)
#include "asm/isogeny/kernels.def"
#undef ROW
