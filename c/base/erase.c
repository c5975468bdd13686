#include "erase.h"
#include "cpu.h"

/* asm/util/erase.asm */
void velu8_erase_stack(size_t bytes);
void velu8_erase_xmm(void);
void velu8_erase_ymm(void);
void velu8_erase_zmm(void);

void velu8_erase(size_t stack_bytes)
{
    /* By the CPU, not the back end: the C library copies through the widest registers. */
    if (velu8_cpu_has(VELU8_CPU_AVX512F | VELU8_CPU_AVX512VL))
        velu8_erase_zmm();
    else if (velu8_cpu_has(VELU8_CPU_AVX))
        velu8_erase_ymm();
    else
        velu8_erase_xmm();
    velu8_erase_stack(stack_bytes); /* last, so that a tail call erases this frame too */
}
