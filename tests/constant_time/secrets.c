/* For Valgrind's memcheck: each operation with its secrets and its randomness undefined, so that it
 * reports every branch and address that depends on them other than through velu8_declassify.
 *
 * SECRETS_ON picks the tables: base; adx and avx2, since Valgrind runs ADX but hides it; haswell,
 * which is avx2 over base; or model, where the glue of AVX-512 runs over scalar kernels.
 * --plant declassifies nothing. */
#include "bench/model/model_tables.h"
#include "c/base/declassify.h"
#include "c/field/prime.h"
#include "operations.h"
#include "sage/tools/filters/fake_pool.h"
#include "tests/support/model_keccak.h"

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define RUNNING_ON_VALGRIND 0
#define VALGRIND_MAKE_MEM_DEFINED(start, size) ((void)0)
#define VALGRIND_MAKE_MEM_UNDEFINED(start, size) ((void)0)
#endif

static bool runs_on(const char *tables)
{
    const char *chosen = getenv("SECRETS_ON");
    return strcmp(chosen ? chosen : "base", tables) == 0;
}

/* The model of `shuffle` looks its indices up.  The real one does not, as machine/ shows. */
static void (*model_shuffle)(fe_vector *, const fe_vector *, uint64_t, unsigned, size_t);

static void shuffle(fe_vector *r, const fe_vector *a, uint64_t from, unsigned mask, size_t vectors)
{
    VALGRIND_MAKE_MEM_DEFINED(&from, sizeof from);
    model_shuffle(r, a, from, mask, vectors);
}

static const velu8_field *modelled(const velu8_field *real)
{
    const velu8_field *model = model_field_of(real);
    for (int layout = VELU8_NARROW1; layout < VELU8_LAYOUTS; layout++) {
        if (!model->layouts[layout])
            continue;
        velu8_field_module *module = (velu8_field_module *)model->layouts[layout]->field;
        model_shuffle = module->shuffle.run; /* it is the same on every layout */
        module->shuffle.run = shuffle;
    }
    return model;
}

/* NOLINTBEGIN(bugprone-reserved-identifier) */
WRAP(unsigned, velu8_declassify, (unsigned value))
{
    if (!planted)
        VALGRIND_MAKE_MEM_DEFINED(&value, sizeof value);
    return value;
}

WRAP(velu8_status, velu8_backend_choose, (velu8_backend_id * backend))
{
    *backend = runs_on("adx")       ? VELU8_ADX
               : runs_on("avx2")    ? VELU8_AVX2
               : runs_on("haswell") ? VELU8_AVX2_BASE
                                    : VELU8_BASE;
    return VELU8_OK;
}

WRAP(velu8_status, velu8_field_choose,
     (const velu8_field **found, const velu8_field *fp, const velu8_field *fp2, unsigned degree))
{
    const velu8_status status = __real_velu8_field_choose(found, fp, fp2, degree);
    if (status == VELU8_OK && runs_on("model"))
        *found = modelled(*found);
    return status;
}

/* A model is one field, and not an array of them. */
WRAP(velu8_status, velu8_field_with_lanes,
     (const velu8_field **result, const velu8_field *from, unsigned lanes))
{
    if (!runs_on("model"))
        return __real_velu8_field_with_lanes(result, from, lanes);
    ((velu8_field *)from)->halvings = (unsigned)__builtin_ctz(VELU8_LANES / lanes);
    *result = from;
    return VELU8_OK;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void conceal(void *bytes, size_t size)
{
    (void)bytes, (void)size;
    VALGRIND_MAKE_MEM_UNDEFINED(bytes, size);
}

static void check(const operation *const *variants)
{
    const operation *op = variants[0];
    assert_true(RUNNING_ON_VALGRIND);
    void *at[MOST_SLOTS];
    allocate_slots(op, at);
    fill_slots(op, at, 0);
    FOR_EACH_SLOT (k, op)
        if (op->slots[k].use & SECRET)
            conceal(at[k], op->slots[k].size);

    fake_pool fake = make_fake_pool(threads);
    on_random_bytes = conceal;
    assert_int_equal(op->function(op->handle, op->count, at, &fake.pool), op->expected);
    on_random_bytes = NULL;
}

int main(int argc, char **argv)
{
    return check_subject(argc, argv, 1, check);
}
