/* The kernels of asm/pairing, over Fp2.  A narrow table has only the cubical ones. */
#pragma once

#include "c/curve/kernels.h"

typedef struct velu8_pairing_module {
    velu8_module module;
#define ROW VELU8_KERNEL_ENTRY
#include "asm/pairing/kernels.def"
#undef ROW
} velu8_pairing_module;

#define ROW(...) VELU8_KERNEL_CALL(ec, pairing, __VA_ARGS__)
#include "asm/pairing/kernels.def"
#undef ROW

/* The fraction that velu8_divide makes into what cubical_add takes. */
static inline void ec_one_over_x(const velu8_table *table, fe_fraction *r, const ec_point *p)
{
    COPY(table, PART(table, r, num), PART(table, p, z), 1);
    COPY(table, PART(table, r, den), PART(table, p, x), 1);
}
