/* What this CPU has and this OS has enabled. */
#pragma once

/* A vector extension counts only if the OS saves its registers. */
enum {
    VELU8_CPU_BMI2 = 1 << 0,
    VELU8_CPU_ADX = 1 << 1,
    VELU8_CPU_AVX = 1 << 2,
    VELU8_CPU_AVX2 = 1 << 3,
    VELU8_CPU_AVX512F = 1 << 4,
    VELU8_CPU_AVX512VL = 1 << 5,
    VELU8_CPU_AVX512DQ = 1 << 6,
    VELU8_CPU_AVX512IFMA = 1 << 7,

    /* These only choose costs.  Zen 3 and Zen 4 are both of AMD's family 0x19. */
    VELU8_CPU_INTEL = 1 << 8,
    VELU8_CPU_FROM_ZEN3 = 1 << 9,
    VELU8_CPU_FROM_ZEN5 = 1 << 10
};

/* 1 if it has all of them.  Only the first call asks the CPU. */
int velu8_cpu_has(unsigned features);
