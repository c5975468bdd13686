/* How much stack a field's calls take, and wiping it. */
#include "wipe.h"
#include "cpu.h"
#include "table.h"

/* asm/erase.asm */
void velu8_erase_stack(size_t bytes);
void velu8_erase_xmm(void);
void velu8_erase_ymm(void);
void velu8_erase_zmm(void);

/* VECTORS is a count, and the others are bytes.  tests/calls/leftovers.c checks these bounds. */
enum {
    VECTORS = 4,         /* that the glue holds above the deepest kernels, */
    INNER_FRAMES = 4096, /* beside frames of its own */
    LEAST_REACH = 12288, /* for hashing, and the dynamic linker's copy of the registers */
    OUTER_FRAMES = 2048, /* from a public function down to its call of velu8_wipe */
    PLANNER = 24576      /* for making a plan, which holds no secret */
};

/* How far below a call of velu8_wipe secrets may lie. */
static size_t reach(const velu8_field *field)
{
    size_t kernels = 0;
    for (int layout = 0; layout < VELU8_LAYOUTS; layout++) {
        const velu8_table *table = field->layouts[layout];
        kernels = table && table->stack > kernels ? table->stack : kernels;
    }
    const size_t bytes = kernels + VECTORS * velu8_vec_size(field) + INNER_FRAMES;
    return bytes > LEAST_REACH ? bytes : LEAST_REACH;
}

size_t velu8_stack_bytes(const velu8_field *field)
{
    const size_t work = reach(field) + OUTER_FRAMES;
    return work > PLANNER ? work : PLANNER;
}

void velu8_wipe(const velu8_field *field)
{
    /* By the CPU, not the back end: the C library copies through the widest registers. */
    const size_t bytes = reach(field);
    if (velu8_cpu_has(VELU8_CPU_AVX512F | VELU8_CPU_AVX512VL))
        velu8_erase_zmm();
    else if (velu8_cpu_has(VELU8_CPU_AVX))
        velu8_erase_ymm();
    else
        velu8_erase_xmm();
    velu8_erase_stack(bytes); /* last, so that it can take this frame's place */
}
