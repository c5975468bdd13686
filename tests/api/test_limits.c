/* How much stack and heap the library takes, against the limits that it states.
 * constant_time/leftovers.c and resources.c measure every public call; these are the extremes. */
#include "c/runtime/classes.h"
#include <math.h>

#include "c/field/prime.h"
#include "sage/tools/filters/fake_pool.h"
#include "tests/support/chain.h"
#include "tests/support/heap.h"
#include "tests/support/kem.h"
#include "tests/support/torsion.h"

#define MIB ((size_t)1 << 20)

/* What the measured functions work on. */
static struct {
    batch b;
    velu8_plan *plan;
    exchange x;
    torsion_batch torsion;
    torsion_call call;
    void *point;
    uint8_t *scalars;
    size_t bits;
} job;

static void do_nothing(void) {}

static void check_stack(void (*function)(void), size_t limit, const char *what)
{
    size_t used = stack_used(function) - stack_used(do_nothing);
    if (used > limit)
        fail_msg("%s takes %zu bytes of stack, over its limit of %zu", what, used, limit);
}

/* A plan has a schedule for each layout of the field, so it gets that many times the room. */
static size_t layout_count(void)
{
    size_t count = 0;
    for (int layout = 0; layout < VELU8_LAYOUTS; layout++)
        count += field->layouts[layout] != NULL;
    return count;
}

/* Of a call that began with `plans` bytes on the heap. */
static void check_peak(long plans, size_t limit, unsigned threads)
{
    assert_in_range(heap.peak - plans, 1, threads * limit);
    assert_in_range(heap.peak, 1, threads * layout_count() * MIB);
}

static void waste_stack(void)
{
    volatile uint8_t waste[70000];
    waste[0] = 0;
    (void)waste[0];
}

TEST(the_meters_see_waste)
{
    assert_in_range(stack_used(waste_stack), 70000, 71000);
    watch_heap(0);
    void *volatile block = malloc(2 * MIB);
    free(block);
    assert_in_range(heap.peak, 2 * MIB, 3 * MIB);
    assert_int_equal(heap.live, 0);
}

/* On every back end, whether or not this CPU runs it. */
static void check_stated_stack(const velu8_field *const fields[2], size_t bits)
{
    const size_t thread_overhead = 8192; /* the C library's share of a thread's stack */
    for (size_t k = 0; k < (size_t)2 * VELU8_BACKENDS; k++) {
        const velu8_field *f = fields[k % 2] ? &fields[k % 2][k / 2] : NULL;
        if (!f || !f->table)
            continue;
        const size_t bytes = velu8_stack_bytes(f);
        if (bytes > (bits <= 1024                      ? 65536
                     : bits * f->table->degree <= 2048 ? 131072 - thread_overhead
                                                       : MIB))
            fail_msg("%zu bits, degree %u, on %s: %zu bytes", bits, f->table->degree,
                     velu8_backends[f->backend].name, bytes);
    }
}

/* A size class must keep to the limit of its least prime. */
TEST(the_stated_stack_keeps_to_its_limits)
{
    for (size_t k = 0; k < velu8_prime_count; k++)
        check_stated_stack(velu8_fields[k], velu8_fields[k][0]->prime->bits);
    for (size_t k = 0; velu8_size_classes[k][0]; k++)
        check_stated_stack(velu8_size_classes[k],
                           k ? velu8_size_classes[k - 1][0]->prime->bits + 1 : 3);
}

static void call_ladders(void)
{
    void *p = job.point;
    velu8_ladder(field, p, p, job.scalars, job.bits, p);
    velu8_ladder3(field, p, p, p, p, job.scalars, job.bits, p);
}

/* Spare lanes need a copy of the scalars: the longest that a wide table takes, and one too long. */
FIELD_TEST(ladders_on_two_lanes_fit_the_stack_whatever_their_bits)
{
    const size_t lengths[] = {field->table->size + 512, velu8_stack_bytes(field)};
    choose_lanes(2);
    job.point = memset(buffer(velu8_point_size(field)), 0, velu8_point_size(field));
    for (size_t k = 0; k < (field_degree == 1 ? LENGTH(lengths) : 1); k++) {
        job.bits = lengths[k];
        job.scalars = buffer(job.bits);
        check_stack(call_ladders, velu8_stack_bytes(field), "a ladder");
    }
    choose_lanes(VELU8_LANES);
}

static void call_plan(void)
{
    job.plan = make_plan(&job.b, 16);
}

static void call_isogeny(void)
{
    const batch *b = &job.b;
    assert_int_equal(velu8_isogeny(job.plan, b->count, b->codomains, b->images, b->curves,
                                   b->kernels, b->xs, NULL, NULL),
                     VELU8_OK);
}

FIELD_TEST(chains_fit_the_stack)
{
    for (uint32_t ell = 4 - field_degree; ell <= 3; ell++) {
        uint32_t longest = longest_chain(ell);
        job.b = (batch){.ell = ell, .e = short_run ? 9 : longest, .points = 3};
        check_stack(call_plan, velu8_stack_bytes(field), "velu8_plan_create");
        velu8_plan_destroy(job.plan);
        for (uint32_t e = 1; e <= 3 && e <= longest && longest_chain(3); e += 2) {
            batch all = make_batch(ell, e, 2, 3);
            job.plan = make_plan(&all, 1);
            for (size_t count = 1; count <= 8; count *= 2) {
                job.b = slice(&all, 0, count);
                check_stack(call_isogeny, velu8_stack_bytes(field), "velu8_isogeny");
            }
            velu8_plan_destroy(job.plan);
        }
    }
}

static void call_isogeny_of_wrong_order(void)
{
    uint8_t *zeros = job.b.curves;
    assert_int_equal(velu8_isogeny(job.plan, job.b.count, job.b.codomains, job.b.images, zeros,
                                   zeros, zeros, NULL, NULL),
                     VELU8_ERR_KERNEL_ORDER);
}

FIELD_TEST(chains_of_a_large_degree_fit_the_stack)
{
    const size_t size = 3 * element_bytes * VELU8_LANES;
    job.b = (batch){.ell = 11, .e = 2, .points = 3, .curves = memset(buffer(size), 0, size)};
    job.b.codomains = buffer(size);
    job.b.images = buffer(size);
    check_stack(call_plan, velu8_stack_bytes(field), "velu8_plan_create");
    for (job.b.count = 1; job.b.count <= 8; job.b.count *= 2)
        check_stack(call_isogeny_of_wrong_order, velu8_stack_bytes(field), "velu8_isogeny");
    velu8_plan_destroy(job.plan);
}

static void call_sike(void)
{
    run_exchange(&job.x, NULL);
}

LONG_TEST(sike_fits_the_stack_and_the_heap)
{
    const char *const sets[] = {"SIKEp377", "SIKEp610", "SIKEp751", "SIKEp751_compressed"};
    for (size_t k = 0; k < LENGTH(sets); k++) {
        const exchange batch_of_11 = make_exchange(sets[k], 11);
        job.x = same_coins(&batch_of_11, 1);
        watch_heap(0);
        check_stack(call_sike, velu8_stack_bytes(field), sets[k]);
        assert_in_range(heap.peak, 1, layout_count() * MIB);

        const long plans = heap.peak = heap.live;
        job.x = batch_of_11;
        check_stack(call_sike, velu8_stack_bytes(field), sets[k]);
        check_peak(plans, MIB, 1);
    }
}

/* With keys that are refused, which cost nothing to run. */
LONG_TEST(csidh_takes_1_mib_a_thread_whatever_the_count)
{
    const size_t n = 40000;
    const velu8_csidh *set;
    choose_field("csidh512", 1);
    assert_int_equal(velu8_csidh_find(&set, "ctidh512"), VELU8_OK);
    const size_t size = n * velu8_csidh_sk_bytes(set) * sizeof(int32_t);
    void *bad = buffer(size), *r = buffer(size);
    fake_pool fake = make_fake_pool(3);
    velu8_pool *pool = &fake.pool;
    watch_heap(0);
    assert_int_equal(velu8_csidh_public(set, n, r, bad, NULL, pool), VELU8_ERR_KEY_SPACE);
    assert_int_equal(velu8_csidh_validate(set, n, bad, NULL, pool), VELU8_ERR_RANGE);
    assert_int_equal(velu8_csidh_shared(set, n, r, bad, bad, NULL, pool), VELU8_ERR_RANGE);
    assert_int_equal(velu8_csidh_action(set, n, r, bad, bad, NULL, pool), VELU8_ERR_RANGE);
    assert_int_equal(velu8_csidh_action_vartime(set, n, r, bad, bad, NULL, pool), VELU8_ERR_RANGE);
    assert_in_range(heap.peak, 1, 3 * MIB);
    assert_int_equal(heap.live, 0);
}

/* For each thread.  A large degree takes square-root Velu, which has a limit of its own. */
static size_t heap_limit(uint32_t ell)
{
    const size_t widest = velu8_vec_size(field) / VELU8_LANES * field->table->width;
    return ell <= 5 ? MIB : (size_t)(2 * sqrt(ell) * log2(ell)) * widest;
}

/* With kernels of the wrong order, which cost nothing to make and no less to run. */
static void check_heap(uint32_t ell, uint32_t e, size_t count, size_t points, unsigned threads)
{
    uint8_t *zeros = buffer(count * (points + 1) * element_bytes);
    uint8_t *outputs = buffer(count * (points + 1) * element_bytes);
    memset(zeros, 0, count * (points + 1) * element_bytes);
    fake_pool fake = make_fake_pool(threads);
    watch_heap(0);
    velu8_plan *plan = make_plan(&(batch){.ell = ell, .e = e, .points = points}, threads);
    const long plan_bytes = heap.peak = heap.live;
    assert_int_equal(velu8_isogeny(plan, count, outputs, element(outputs, count), zeros, zeros,
                                   zeros, NULL, &fake.pool),
                     VELU8_ERR_KERNEL_ORDER);
    velu8_plan_destroy(plan);
    check_peak(plan_bytes, heap_limit(ell), threads);
    assert_int_equal(heap.live, 0);
}

TEST(a_chain_takes_1_mib_a_thread_whatever_the_count_and_points)
{
    choose_field("p751", 2);
    if (short_run) {
        check_heap(3, 1, 8, 500, 1);
        check_heap(5, 1, 8, 120, 1);
        return;
    }
    for (unsigned threads = 1; threads <= 4; threads += 3) {
        check_heap(2, 372, 9, 3, threads);
        check_heap(3, 239, 1, 3, threads);
        check_heap(2, 372, 1, 200, threads);
        check_heap(3, 239, 8, 40, threads);
        check_heap(2, 3, 3000, 1, threads);
        check_heap(3, 2, 9, 6000, threads);
        check_heap(5, 100, 8, 128, threads);
        check_heap(10007, 1, 9, 2, threads);
    }
}

/* ---- Torsion */

static void call_torsion_create(void)
{
    torsion_batch *b = &job.torsion;
    velu8_torsion_destroy(b->torsion);
    watch_heap(0);
    assert_int_equal(velu8_torsion_create(&b->torsion, field, b->order.at, b->order.count),
                     VELU8_OK);
}

static void call_torsion(void)
{
    const torsion_batch *b = &job.torsion;
    assert_int_equal(run_torsion(b, job.call, b->arrays[job.call], NULL, NULL), VELU8_OK);
}

/* Each call on the curve A = 6, whose basis serves as the pair too. */
static void check_torsion_limits(velu8_factors order, size_t count)
{
    torsion_batch *b = &job.torsion;
    *b = allocate_torsion_batch(order, count);
    check_stack(call_torsion_create, velu8_stack_bytes(field), "velu8_torsion_create");
    assert_in_range(heap.peak, 1, MIB);
    for (size_t item = 0; item < count; item++)
        encode(torsion_item(b, CURVES, item), small(6));
    b->arrays[BASES] = b->arrays[PAIRS] = b->arrays[BASIS];
    memset(b->arrays[SCALARS], 0, count * b->sizes[SCALARS]);
    for (job.call = BASIS; job.call < TORSION_CALLS; job.call++) {
        watch_heap(0);
        check_stack(call_torsion, velu8_stack_bytes(field), "a call of torsion.h");
        assert_in_range(heap.peak, 1, MIB);
        assert_int_equal(heap.live, 0);
    }
    velu8_torsion_destroy(b->torsion);

    /* The identity matrix, which a scratch that is too small would not give. */
    uint8_t *matrix = torsion_item(b, LOG, count - 1);
    assert_int_equal(matrix[0]--, 1);
    assert_int_equal(matrix[b->sizes[LOG] / 4 * 3]--, 1);
    assert_true(is_filled(matrix, b->sizes[LOG], 0));
}

LONG_TEST(torsion_of_the_deepest_tree_fits_the_stack_and_the_heap)
{
    choose_field("p751", 2);
    check_torsion_limits(factors_of_p_plus_1(), VELU8_LANES);
}

LONG_TEST(torsion_of_order_p_plus_1_at_1024_bits_fits_the_stack_and_the_heap)
{
    choose_field("ctidh1024", 2);
    check_torsion_limits(factors_of_p_plus_1(), VELU8_LANES);
}
