/* Counts the kernel calls of one whole operation on a back end, which this CPU need not run.
 *
 * The link wraps velu8_field_find, so that the library gets tables of the back end's own shape
 * whose kernels count, and then compute in scalar code.
 *
 * Usage: count BACKEND OPERATION ITEMS.  It prints "table kernel calls sizes" for each kernel,
 * for one item, where `sizes` is the sum of the kernel's size_t argument. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <velu8.h>
#include <velu8/sike.h>

#include "../../c/shake.h"
#include "kernels.h"
#include "model_tables.h"

enum { ACTIONS = 16, MOST_BYTES = 2048 }; /* an action's steps are random, so it is repeated */

static velu8_backend_id backend;
static velu8_field counting;
static velu8_table tables[VELU8_LAYOUTS];
static const velu8_field *model;

static struct {
    uint64_t calls, arguments[KERNEL_OPERANDS];
} counts[VELU8_LAYOUTS][KERNELS];

static unsigned count(velu8_layout layout, size_t kernel, untyped *function, const uintptr_t *a)
{
    counts[layout][kernel].calls++;
    for (size_t k = 0; k < KERNEL_OPERANDS; k++)
        counts[layout][kernel].arguments[k] += a[k];
    return ((any_kernel *)function)(a[0], a[1], a[2], a[3], a[4], a[5]);
}

#define EACH_LAYOUT(X, name) X(name, 0) X(name, 1) X(name, 2) X(name, 3) X(name, 4) X(name, 5)
#define COUNTER(name, layout)                                                                      \
    static unsigned name##_on_##layout(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d,         \
                                       uintptr_t e, uintptr_t f)                                   \
    {                                                                                              \
        return count(layout, KERNEL_##name, (untyped *)model->layouts[layout]->name,               \
                     (uintptr_t[]){a, b, c, d, e, f});                                             \
    }
#define ROW(name, result, parameters) EACH_LAYOUT(COUNTER, name)
#include "../../asm/kernels.def"
#undef ROW

static void make_counting(const velu8_field *real)
{
    model = backend >= VELU8_FMA ? model_field_of(real) : real;
    counting = *model;
    for (velu8_layout layout = VELU8_SCALAR; layout < VELU8_LAYOUTS; layout++)
        if (model->layouts[layout]) {
            tables[layout] = *model->layouts[layout];
            counting.table = counting.layouts[layout] = &tables[layout];
        }
#define INSTALL(name, layout)                                                                      \
    if (tables[layout].name)                                                                       \
        tables[layout].name = (__typeof__(tables->name))(untyped *)name##_on_##layout;
#define ROW(name, result, parameters) EACH_LAYOUT(INSTALL, name)
#include "../../asm/kernels.def"
#undef ROW
}

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl*): the linker names these. */
__typeof__(velu8_field_find) __wrap_velu8_field_find;
__typeof__(velu8_shake256) __wrap_velu8_shake256, __real_velu8_shake256;

velu8_status __wrap_velu8_field_find(const velu8_field **field, const char *prime, unsigned degree)
{
    for (size_t k = 0; k < velu8_prime_count && !model; k++)
        if (strcmp(velu8_prime_name(k), prime) == 0)
            make_counting(&velu8_fields[k][backend][degree - 1]);
    *field = &counting;
    return model ? VELU8_OK : VELU8_ERR_NAME;
}

void __wrap_velu8_shake256(velu8_backend_id wanted, size_t count, velu8_piece digests,
                           velu8_piece prefixes, velu8_piece suffixes)
{
    (void)wanted;
    __real_velu8_shake256(VELU8_BASE, count, digests, prefixes, suffixes);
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

/* A kernel of the wrong order takes the same calls as any other. */
static size_t push_two_points(uint32_t ell, size_t items)
{
    const velu8_field *field;
    velu8_plan *plan;
    require(__wrap_velu8_field_find(&field, "p_test", 1));
    require(velu8_plan_create(&plan, field, ell, 1, 2, 1));
    const velu8_status status = velu8_isogeny(plan, items, buffers[0], buffers[1], buffers[2],
                                              buffers[2], buffers[2], NULL, NULL);
    require(status == VELU8_ERR_KERNEL_ORDER ? VELU8_OK : status);
    velu8_plan_destroy(plan);
    return items;
}

static void print_row(size_t kernel, const char *name, const char *parameters, size_t items)
{
    const char *size = strstr(parameters, "size_t");
    size_t position = 0;
    for (; size && parameters < size; parameters++)
        position += *parameters == ',';
    for (velu8_layout layout = VELU8_SCALAR; layout < VELU8_LAYOUTS; layout++)
        if (counts[layout][kernel].calls)
            printf("%s_%s_%s %s %f %f\n", counting.prime->name,
                   velu8_backends[layout == VELU8_SCALAR ? velu8_backends[backend].scalar : backend]
                       .name,
                   kernel_field_name(&tables[layout]), name,
                   (double)counts[layout][kernel].calls / (double)items,
                   size ? (double)counts[layout][kernel].arguments[position] / (double)items : 0);
}

int main(int argc, char **argv)
{
    const size_t items = argc == 4 ? strtoul(argv[3], NULL, 10) : 0;
    if (items < 1 || items > VELU8_LANES ||
        velu8_backend_find(&backend, argv[1]) == VELU8_ERR_BACKEND_UNKNOWN) {
        fputs("usage: count adx|avx2|fma|ifma SIKE_SET|CSIDH_SET|ELL 1..8\n", stderr);
        return 2;
    }
    require(backend >= VELU8_FMA || velu8_backend_runs(backend) ? VELU8_OK
                                                                : VELU8_ERR_BACKEND_UNSUPPORTED);

    const uint32_t ell = (uint32_t)strtoul(argv[2], NULL, 10);
    const size_t done = ell                                ? push_two_points(ell, items)
                        : strncmp(argv[2], "SIKE", 4) == 0 ? exchange(argv[2], items)
                                                           : act(argv[2], items);
#define ROW(name, result, parameters) print_row(KERNEL_##name, #name, #parameters, done);
#include "../../asm/kernels.def"
#undef ROW
    return 0;
}
