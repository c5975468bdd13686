#include "cpu.h"

#include <cpuid.h>
#include <stdatomic.h>

enum { YMM_STATE = 0x06, ZMM_STATE = 0xe6 }; /* in XCR0 */

static int has_all(unsigned bits, unsigned wanted)
{
    return (bits & wanted) == wanted;
}

/* XCR0, or 0 without AVX. */
static unsigned saved_state(void)
{
    unsigned a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !has_all(c, bit_OSXSAVE | bit_AVX))
        return 0;
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    return a;
}

static unsigned ask_family(void)
{
    unsigned a = 0, vendor = 0, b, c, d;
    __get_cpuid(0, &a, &vendor, &c, &d);
    __get_cpuid(1, &a, &b, &c, &d);
    const unsigned amd_family = vendor == signature_AMD_ebx ? (a >> 8 & 0xf) + (a >> 20 & 0xff) : 0;
    return (vendor == signature_INTEL_ebx ? VELU8_CPU_INTEL : 0) |
           (amd_family >= 0x19 ? VELU8_CPU_FROM_ZEN3 : 0) |
           (amd_family >= 0x1a ? VELU8_CPU_FROM_ZEN5 : 0);
}

static unsigned ask_cpu(void)
{
    static const struct {
        unsigned feature, in_leaf_7, state;
    } tests[] = {
        {VELU8_CPU_BMI2, bit_BMI2, 0},
        {VELU8_CPU_ADX, bit_ADX, 0},
        {VELU8_CPU_AVX, 0, YMM_STATE},
        {VELU8_CPU_AVX2, bit_AVX2, YMM_STATE},
        {VELU8_CPU_AVX512F, bit_AVX512F, ZMM_STATE},
        {VELU8_CPU_AVX512VL, bit_AVX512VL, ZMM_STATE},
        {VELU8_CPU_AVX512DQ, bit_AVX512DQ, ZMM_STATE},
        {VELU8_CPU_AVX512IFMA, bit_AVX512IFMA, ZMM_STATE},
    };
    const unsigned state = saved_state();
    unsigned a, leaf_7 = 0, c, d, features = ask_family();
    __get_cpuid_count(7, 0, &a, &leaf_7, &c, &d);
    for (unsigned k = 0; k < sizeof tests / sizeof *tests; k++)
        if (has_all(leaf_7, tests[k].in_leaf_7) && has_all(state, tests[k].state))
            features |= tests[k].feature;
    return features;
}

int velu8_cpu_has(unsigned features)
{
    static atomic_uint one_more;
    unsigned known = atomic_load_explicit(&one_more, memory_order_relaxed);
    if (!known) {
        known = ask_cpu() + 1;
        atomic_exchange(&one_more, known);
    }
    return has_all(known - 1, features);
}
