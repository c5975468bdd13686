/* Counts the kernel calls of one whole operation on a back end, which this CPU need not run.
 *
 * The link wraps velu8_field_choose, so that the library gets tables of the back end's own shape
 * whose kernels count, and then compute in scalar code.
 *
 * Usage: count BACKEND OPERATION ITEMS.  It prints "table kernel calls sizes" for each kernel,
 * for one item, where `sizes` is the sum of the kernel's first size_t argument. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <velu8.h>
#include <velu8/sike.h>

#include "c/base/shake.h"
#include "c/field/prime.h"
#include "model_tables.h"
#include "signed.h"

enum { ACTIONS = 16, MOST_BYTES = 2048 }; /* an action's steps are random, so it is repeated */

static velu8_backend_id backend;
static const velu8_field *real, *counting;

static struct {
    uint64_t calls, sizes;
} counts[VELU8_LAYOUTS][KERNELS];

static bool is_modelled(void)
{
    return velu8_backends[backend].features & VELU8_CPU_AVX512F;
}

static velu8_mask count(velu8_layout layout, const kernel_row *row, const uintptr_t *arguments)
{
    size_t k = 0;
    while (row->operands[k].name && row->operands[k].type != TYPE_size_t)
        k++;
    counts[layout][row - kernel_rows].calls++;
    counts[layout][row - kernel_rows].sizes += row->operands[k].name ? arguments[k] : 0;
    return is_modelled() ? model_kernel(layout, row, arguments)
                         : row->call(real->layouts[layout], arguments);
}

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl*): the linker names these. */
__typeof__(velu8_field_choose) __wrap_velu8_field_choose;
__typeof__(velu8_shake_init) __wrap_velu8_shake_init, __real_velu8_shake_init;

velu8_status __wrap_velu8_field_choose(const velu8_field **field, const velu8_field *fp,
                                       const velu8_field *fp2, unsigned degree)
{
    if (fp && !counting) {
        real = &(degree == 1 ? fp : fp2)[backend];
        if (is_modelled())
            model_field_of(real);
        counting = intercept_kernels(real, VELU8_SCALAR, count);
    }
    *field = counting;
    return fp ? VELU8_OK : VELU8_ERR_NAME;
}

void __wrap_velu8_shake_init(velu8_shake *shake, velu8_backend_id wanted, size_t messages)
{
    (void)wanted;
    __real_velu8_shake_init(shake, VELU8_BASE, messages);
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl*) */

static void require(velu8_status status)
{
    if (status == VELU8_OK)
        return;
    fprintf(stderr, "count: %s\n", velu8_strerror(status));
    exit(1);
}

/* Each runs an operation, after its set-up, and returns the number of items. */
static uint8_t buffers[4][VELU8_LANES * MOST_BYTES];

static size_t exchange(const char *name, size_t items)
{
    const velu8_sike *set;
    require(velu8_sike_find(&set, name));
    for (int warm = 0; warm < 2; warm++) {
        memset(counts, 0, sizeof counts);
        require(velu8_sike_keygen(set, items, buffers[0], buffers[1], NULL, NULL));
        require(
            velu8_sike_encaps(set, items, buffers[2], buffers[3], buffers[0], NULL, NULL, NULL));
    }
    return items;
}

static size_t act(const char *name, size_t items)
{
    const velu8_csidh *set;
    int8_t *sk = (int8_t *)buffers[0];
    require(velu8_csidh_find(&set, name));
    require(velu8_csidh_keygen(set, items, sk));
    require(velu8_csidh_public(set, items, buffers[1], sk, NULL, NULL));
    memset(counts, 0, sizeof counts);
    size_t done = 0;
    for (; done < ACTIONS; done += items)
        require(velu8_csidh_shared(set, items, buffers[2], buffers[1], sk, NULL, NULL));
    return done;
}

static size_t verify(const char *prime, size_t items)
{
    static signed_batch batch;
    require(sign_batch(&batch, prime));
    require(verify_batch(&batch, items, NULL));
    return items;
}

/* A kernel of the wrong order takes the same calls as any other. */
static size_t push_two_points(uint32_t ell, size_t items)
{
    const velu8_field *field;
    velu8_plan *plan;
    require(velu8_field_find(&field, "p_test", 1));
    require(velu8_plan_create(&plan, field, ell, 1, 2, 1));
    const velu8_status status = velu8_isogeny(plan, items, buffers[0], buffers[1], buffers[2],
                                              buffers[2], buffers[2], NULL, NULL);
    require(status == VELU8_ERR_KERNEL_ORDER ? VELU8_OK : status);
    velu8_plan_destroy(plan);
    return items;
}

static void print_counts(size_t items)
{
    for (size_t kernel = 0; kernel < KERNELS; kernel++)
        for (velu8_layout layout = VELU8_SCALAR; layout < VELU8_LAYOUTS; layout++)
            if (counts[layout][kernel].calls)
                printf("%s_%s_%s %s %f %f\n", real->prime->name,
                       velu8_backends[real->layouts[layout]->core].name,
                       kernel_field_name(real->layouts[layout]), kernel_rows[kernel].name,
                       (double)counts[layout][kernel].calls / (double)items,
                       (double)counts[layout][kernel].sizes / (double)items);
}

int main(int argc, char **argv)
{
    const size_t items = argc == 4 ? strtoul(argv[3], NULL, 10) : 0;
    if (items < 1 || items > VELU8_LANES ||
        velu8_backend_find(&backend, argv[1]) == VELU8_ERR_BACKEND_UNKNOWN) {
        fputs("usage: count adx|avx2|fma|ifma SIKE_SET|CSIDH_SET|SQIsign_PRIME|ELL 1..8\n", stderr);
        return 2;
    }
    require((is_modelled() ? velu8_backends[backend].built : velu8_backend_runs(backend))
                ? VELU8_OK
                : VELU8_ERR_BACKEND_UNSUPPORTED);

    const uint32_t ell = (uint32_t)strtoul(argv[2], NULL, 10);
    const size_t done = ell                                    ? push_two_points(ell, items)
                        : strncmp(argv[2], "SIKE", 4) == 0     ? exchange(argv[2], items)
                        : strncmp(argv[2], "SQIsign_", 8) == 0 ? verify(argv[2] + 8, items)
                                                               : act(argv[2], items);
    print_counts(done);
    return 0;
}
