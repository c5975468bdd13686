/* Which back ends this CPU and OS run, and which one is in use. */
#include "backend.h"
#include "backends.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* `make emu` builds this file again, for kernels that do without the IFMA instructions. */
#ifdef VELU8_EMULATE_IFMA
#define EMULATED VELU8_CPU_AVX512IFMA
#else
#define EMULATED 0
#endif

/* asm/util/keccak.asm */
void velu8_keccak_x1(uint64_t *states);
void velu8_keccak_x4(uint64_t *states);
void velu8_keccak_x8(uint64_t *states);

#define INFO(id, name, scalar, lanes, features, ...)                                               \
    [id] = {#name, velu8_keccak_x##lanes, lanes, (features) & ~EMULATED,                           \
            VELU8_BUILT_##name && VELU8_BUILT_##scalar},
const velu8_backend_info velu8_backends[VELU8_BACKENDS] = {VELU8_EACH_BACKEND(INFO, )};

int velu8_backend_runs(velu8_backend_id backend)
{
    return velu8_backends[backend].built && velu8_cpu_has(velu8_backends[backend].features);
}

velu8_status velu8_backend_find(velu8_backend_id *backend, const char *name)
{
    velu8_status status = VELU8_ERR_BACKEND_UNKNOWN;
    for (velu8_backend_id next = VELU8_BASE; next < VELU8_BACKENDS; next++) {
        const int runs = velu8_backend_runs(next);
        if ((!name || strcmp(name, velu8_backends[next].name) == 0) &&
            (runs || status != VELU8_OK)) {
            *backend = next;
            status = runs ? VELU8_OK : VELU8_ERR_BACKEND_UNSUPPORTED;
        }
    }
    return status;
}

/* One more than the back end, or minus a status. */
static int decide(void)
{
    const char *wanted = getenv("VELU8_BACKEND");
    velu8_backend_id backend = VELU8_BASE;
    const velu8_status status = velu8_backend_find(&backend, wanted && *wanted ? wanted : NULL);
    return status == VELU8_OK ? (int)backend + 1 : -(int)status;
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
    return velu8_backend_choose(&backend) == VELU8_OK ? velu8_backends[backend].name : NULL;
}
