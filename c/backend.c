/* Which back ends this CPU and OS run, and which one is in use. */
#include "cpu.h"
#include "table.h"

#include <cpuid.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* `make emu` builds this file again, for kernels that do without the IFMA instructions. */
#ifdef VELU8_EMULATE_IFMA
#define IFMA_NEEDS 0
#else
#define IFMA_NEEDS bit_AVX512IFMA
#endif

const char *velu8_backend_name(velu8_backend_id backend)
{
    static const char *const names[VELU8_BACKENDS] = {"base", "adx", "fma", "ifma"};
    return names[backend];
}

static int has_all(unsigned bits, unsigned wanted)
{
    return (bits & wanted) == wanted;
}

static velu8_registers enabled_registers(void)
{
    const unsigned sse_avx = 0x06, sse_avx_opmask_zmm = 0xe6;
    unsigned a, b, c, d, saved;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !has_all(c, bit_OSXSAVE | bit_AVX))
        return VELU8_XMM;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (has_all(saved, sse_avx_opmask_zmm) && __get_cpuid_count(7, 0, &a, &b, &c, &d) &&
        has_all(b, bit_AVX512F | bit_AVX512VL))
        return VELU8_ZMM;
    return has_all(saved, sse_avx) ? VELU8_YMM : VELU8_XMM;
}

velu8_registers velu8_widest_registers(void)
{
    static atomic_uint one_more;
    unsigned known = atomic_load_explicit(&one_more, memory_order_relaxed);
    if (!known) {
        known = enabled_registers() + 1;
        atomic_exchange(&one_more, known);
    }
    return (velu8_registers)(known - 1);
}

/* Each back end needs all that those below it need: the vector ones borrow adx's table. */
static velu8_backend_id best_backend(void)
{
    unsigned a, b, c, d;
    if (!__get_cpuid_count(7, 0, &a, &b, &c, &d) || !has_all(b, bit_BMI2 | bit_ADX))
        return VELU8_BASE;
    if (!has_all(b, bit_AVX512DQ) || velu8_widest_registers() != VELU8_ZMM)
        return VELU8_ADX;
    return has_all(b, IFMA_NEEDS) ? VELU8_IFMA : VELU8_FMA;
}

int velu8_backend_runs(velu8_backend_id backend)
{
    return backend <= best_backend();
}

/* One more than the back end, or minus a status. */
static int decide(void)
{
    const char *wanted = getenv("VELU8_BACKEND");
    if (!wanted || !*wanted)
        return (int)best_backend() + 1;
    for (velu8_backend_id backend = VELU8_BASE; backend < VELU8_BACKENDS; backend++)
        if (strcmp(wanted, velu8_backend_name(backend)) == 0)
            return velu8_backend_runs(backend) ? (int)backend + 1 : -VELU8_ERR_BACKEND_UNSUPPORTED;
    return -VELU8_ERR_BACKEND_UNKNOWN;
}

velu8_status velu8_backend_choose(velu8_backend_id *backend)
{
    static atomic_int decision;
    int known = atomic_load_explicit(&decision, memory_order_relaxed);
    if (!known) {
        const int mine = decide();
        if (atomic_compare_exchange_strong(&decision, &known, mine))
            known = mine;
    }
    if (known < 0)
        return (velu8_status)-known;
    *backend = (velu8_backend_id)(known - 1);
    return VELU8_OK;
}

const char *velu8_backend(void)
{
    velu8_backend_id backend = VELU8_BASE;
    return velu8_backend_choose(&backend) == VELU8_OK ? velu8_backend_name(backend) : NULL;
}
