/* Each operation gives the same results wherever its buffers lie and whatever its outputs held:
 * against an unmapped page on either side, misaligned, and aliased in every permitted way.  Inputs
 * are read-only, and MXCSR is hostile.  A null pointer or an overflowing count is refused, and
 * nothing is written.
 *
 * PLANT=NAME with --plant puts a fault of `plant` below around every call. */
#include <sys/mman.h>
#include <xmmintrin.h>

#include "c/field/lane_groups.h"
#include "operations.h"
#include "sage/tools/filters/fake_pool.h"

#define PAGE ((size_t)4096)

#define MXCSR_FLAGS 0x3fU
#define MXCSR_HOSTILE 0x8040U /* flushes to zero, and traps on every exception */
#define ROUNDING_SHIFT 13
#define ROUNDING_MODES 4

static const operation *op;
static void *expected[MOST_SLOTS];

/* For an operation whose slot 0 is written and whose slot 1 is read. */
static velu8_status plant(const void *handle, size_t count, void *const *at, velu8_pool *pool)
{
    volatile uint8_t *r = at[0], *a = at[1];
    if (has_fault("null") && !handle)
        return VELU8_OK;
    if (has_fault("overflow"))
        count = count > op->count ? 0 : count;
    if (!r || !a)
        return op->function(handle, count, at, pool);
    const uint8_t old = r[0];
    if (has_fault("before") || has_fault("after"))
        (void)a[has_fault("before") ? -1 : (ptrdiff_t)op->slots[1].size];
    if (has_fault("input"))
        a[0] = a[0];
    if (has_fault("alias"))
        r[0] ^= 1;
    const velu8_status status = op->function(handle, count, at, pool);
    r[0] ^= has_fault("dirty") ? old : has_fault("alignment") ? (uintptr_t)a % 2 : 0;
    r[0] ^= has_fault("rounding") && (_mm_getcsr() >> ROUNDING_SHIFT) % ROUNDING_MODES == 3;
    return status;
}

static velu8_status run(const void *handle, size_t count, void *const *at)
{
    fake_pool fake = make_fake_pool(threads);
    random_seed(1);
    return (planted ? plant : op->function)(handle, count, at, threads > 1 ? &fake.pool : NULL);
}

static void run_in_next_rounding_mode(void *const *at)
{
    static unsigned calls;
    const unsigned usual = _mm_getcsr();
    _mm_setcsr(MXCSR_HOSTILE | ++calls % ROUNDING_MODES << ROUNDING_SHIFT);
    const unsigned before = _mm_getcsr();
    const velu8_status status = run(op->handle, op->count, at);
    const unsigned after = _mm_getcsr();
    _mm_setcsr(usual);
    assert_int_equal(status, op->expected);
    assert_int_equal(after & ~MXCSR_FLAGS, before & ~MXCSR_FLAGS);
}

/* Vectors of scalar elements may end in padding, which no call writes. */
static bool differ(const slot *s, const char *a, const char *b)
{
    if (s->kind == BYTES || s->kind == INTEGERS)
        return memcmp(a, b, s->size) != 0;
    const velu8_vectors form = velu8_vectors_of(field);
    const size_t used = (size_t)velu8_groups(field, form.table) * form.table->size;
    for (size_t at = 0; at < s->size; at += form.size)
        if (memcmp(a + at, b + at, used) != 0)
            return true;
    return false;
}

/* Part of a map is unused. */
static void run_and_compare(void *const *at, const char *how)
{
    run_in_next_rounding_mode(at);
    FOR_EACH_SLOT (k, op)
        if (op->slots[k].use & WRITTEN && op->slots[k].kind != MAP && at[k] &&
            differ(&op->slots[k], at[k], expected[k]))
            fail_msg("buffer %zu differs when buffers are %s", k, how);
}

static void protect_inputs(void *const *at)
{
    FOR_EACH_SLOT (k, op) {
        const size_t offset = (uintptr_t)at[k] % PAGE, size = op->slots[k].size;
        if (size && !(op->slots[k].use & WRITTEN))
            assert_int_equal(mprotect((char *)at[k] - offset, offset + size, PROT_READ), 0);
    }
}

static void check_positions(void)
{
    void *at[MOST_SLOTS];
    FOR_EACH_SLOT (k, op)
        at[k] = buffer_after_guard(op->slots[k].size);
    fill_slots(op, at, 0xff);
    protect_inputs(at);
    run_and_compare(at, "dirty, and follow an unmapped page");

    FOR_EACH_SLOT (k, op) {
        const size_t shift = op->slots[k].kind == BYTES      ? 1 + 2 * k
                             : op->slots[k].kind == INTEGERS ? sizeof(int32_t)
                                                             : 0;
        at[k] = (char *)buffer_after_guard(shift + op->slots[k].size) + shift;
        if (op->slots[k].use & OPTIONAL && !(op->slots[k].use & READ))
            at[k] = NULL;
    }
    fill_slots(op, at, 0x01);
    run_and_compare(at, "misaligned");
    for (unsigned mode = 0; mode < ROUNDING_MODES && !(op->traits & BATCH); mode++) {
        fill_slots(op, at, 0x01);
        run_and_compare(at, "the same, but rounding is not");
    }
}

static void check_aliasing(void)
{
    FOR_EACH_SLOT (r, op) {
        FOR_EACH_SLOT (a, op) {
            const slot *result = &op->slots[r], *source = &op->slots[a];
            if (result->use & READ || source->use & WRITTEN || result->kind != source->kind ||
                result->size != source->size || !source->size)
                continue;
            void *at[MOST_SLOTS];
            allocate_slots(op, at);
            at[r] = at[a];
            fill_slots(op, at, 0);
            run_and_compare(at, "aliased");
        }
    }
}

static void expect_refusal(const void *handle, size_t count, void *const *at, const char *what)
{
    fill_slots(op, at, UNTOUCHED);
    if (run(handle, count, at) != VELU8_ERR_ARGUMENT)
        fail_msg("%s is not refused", what);
    FOR_EACH_SLOT (k, op)
        if (at[k] && !(op->slots[k].use & READ) && !is_filled(at[k], op->slots[k].size, UNTOUCHED))
            fail_msg("buffer %zu is written despite %s", k, what);
}

static void check_refusals(void)
{
    void *at[MOST_SLOTS];
    allocate_slots(op, at);
    expect_refusal(NULL, op->count, at, "a null handle");
    expect_refusal(op->handle, SIZE_MAX, at, "the greatest count");
    FOR_EACH_SLOT (k, op) {
        const size_t item = op->slots[k].size / op->count;
        if (item > 1)
            expect_refusal(op->handle, SIZE_MAX / item + 1, at, "a count whose size overflows");
        void *const kept = at[k];
        at[k] = NULL;
        if (!(op->slots[k].use & OPTIONAL))
            expect_refusal(op->handle, op->count, at, "a null buffer");
        at[k] = kept;
    }
    if (op->traits & BATCH)
        assert_int_equal(run(op->handle, 0, (void *[MOST_SLOTS]){NULL}), VELU8_OK);
}

static void check(const operation *const *variants)
{
    op = variants[0];
    allocate_slots(op, expected);
    fill_slots(op, expected, 0);
    protect_inputs(expected);
    assert_int_equal(run(op->handle, op->count, expected), op->expected);
    check_positions();
    check_aliasing();
    if (op->traits & CHECKS_POINTERS)
        check_refusals();
}

int main(int argc, char **argv)
{
    return check_subject(argc, argv, 1, check);
}
