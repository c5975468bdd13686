/* How much stack and heap the library takes, against the limits that it states. */
#include <math.h>

#include "../../sage/tools/filters/fake_pool.h"
#include "../support/chain.h"
#include "../support/csidh_job.h"
#include "../support/heap.h"
#include "../support/kem.h"

#define BUFFERS 6
#define MIB ((size_t)1 << 20)

/* What the measured functions work on. */
static struct {
    void *at[BUFFERS];
    batch b;
    velu8_plan *plan;
    exchange x;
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
TEST(the_stated_stack_keeps_to_its_limits)
{
    const size_t thread_overhead = 8192; /* the C library's share of a thread's stack */
    for (size_t prime = 0; prime < velu8_prime_count; prime++) {
        for (size_t k = 0; k < (size_t)2 * VELU8_BACKENDS; k++) {
            const velu8_field *f = &velu8_fields[prime][k / 2][k % 2];
            if (!f->table)
                continue;
            const size_t bits = f->prime->bits, bytes = velu8_stack_bytes(f);
            if (bytes > (bits <= 1024                      ? 65536
                         : bits * f->table->degree <= 2048 ? 131072 - thread_overhead
                                                           : MIB))
                fail_msg("%s, degree %u, on %s: %zu bytes", f->prime->name, f->table->degree,
                         velu8_backends[f->backend].name, bytes);
        }
    }
}

/* Those of field.h and curve.h that do more than call one kernel. */
static void call_small_functions(void)
{
    void *const *v = job.at;
    uint8_t *bytes = v[5];
    velu8_load(field, v[0], bytes, VELU8_LANES);
    velu8_point_load(field, v[1], bytes, VELU8_LANES);
    velu8_curve_load(field, v[2], bytes, VELU8_LANES);
    velu8_permute(field, v[0], v[0], bytes);
    velu8_broadcast(field, v[0], v[0], 3);
    velu8_inv(field, v[0], v[0]);
    velu8_sqrt(field, v[0], v[0]);
    velu8_j_invariant(field, v[0], v[2]);
    velu8_ladder(field, v[1], v[1], bytes, 2, v[2]);
    velu8_ladder3(field, v[1], v[1], v[1], v[1], bytes, 2, v[2]);
    velu8_store(field, bytes, v[0], VELU8_LANES);
    velu8_point_store(field, bytes, v[1], VELU8_LANES);
    velu8_curve_store(field, bytes, v[2], VELU8_LANES);
}

TEST(field_and_curve_calls_fit_the_stack_and_allocate_nothing)
{
    size_t size = velu8_point_size(field);
    for (size_t k = 0; k < BUFFERS; k++)
        job.at[k] = memset(buffer(size), 0, size);
    watch_heap(0);
    check_stack(call_small_functions, velu8_stack_bytes(field), "a field or curve call");
    assert_int_equal(heap.calls, 0);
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

TEST(chains_fit_the_stack)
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

TEST(chains_of_a_large_degree_fit_the_stack)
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

TEST(sike_fits_the_stack_and_the_heap)
{
    const char *const sets[] = {"SIKEp377", "SIKEp610", "SIKEp751"};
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

static csidh_job csidh;
static int csidh_call;

static void call_csidh(void)
{
    assert_int_equal(run_csidh(&csidh, csidh_call), VELU8_OK);
}

TEST(csidh_fits_the_stack_and_the_heap)
{
    const char *const sets[] = {"ctidh512", "csidh512-oayt", "csidh512-dummyfree"};
    choose_field("csidh512", 1);
    for (size_t k = 0; k < (short_run ? 1 : LENGTH(sets)); k++) {
        csidh = make_csidh_job(sets[k], field->table->width + 1);
        ((int32_t *)csidh.zeros)[csidh.count * velu8_csidh_sk_bytes(csidh.set) - 1] = 1;
        for (csidh_call = 0; csidh_call < (short_run ? PUBLIC : CSIDH_CALLS); csidh_call++) {
            watch_heap(0);
            check_stack(call_csidh, velu8_stack_bytes(field), sets[k]);
            assert_in_range(heap.peak, 0, MIB);
            assert_int_equal(heap.live, 0);
        }
    }
}

/* With keys that are refused, which cost nothing to run. */
TEST(csidh_takes_1_mib_a_thread_whatever_the_count)
{
    fake_pool fake = make_fake_pool(3);
    csidh = make_csidh_job("ctidh512", 1);
    csidh.count = 40000;
    const size_t size = csidh.count * velu8_csidh_sk_bytes(csidh.set) * sizeof(int32_t);
    csidh.sk = buffer(size);
    csidh.zeros = buffer(size);
    csidh.result = buffer(size);
    csidh.pool = &fake.pool;
    for (csidh_call = VALIDATE; csidh_call < CSIDH_CALLS; csidh_call++) {
        watch_heap(0);
        assert_int_equal(run_csidh(&csidh, csidh_call),
                         csidh_call == PUBLIC ? VELU8_ERR_KEY_SPACE : VELU8_ERR_RANGE);
        assert_in_range(heap.peak, 0, 3 * MIB);
        assert_int_equal(heap.live, 0);
    }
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

int main(int argc, char **argv)
{
    const struct CMUnitTest each[] = {
        ENTRY(field_and_curve_calls_fit_the_stack_and_allocate_nothing),
        ENTRY(chains_fit_the_stack),
        ENTRY(chains_of_a_large_degree_fit_the_stack),
    };
    const struct CMUnitTest once[] = {
        ENTRY(the_meters_see_waste),
        ENTRY(the_stated_stack_keeps_to_its_limits),
        ENTRY(csidh_fits_the_stack_and_the_heap),
        ENTRY(a_chain_takes_1_mib_a_thread_whatever_the_count_and_points),
    };
    const struct CMUnitTest protocols[] = {
        ENTRY(csidh_takes_1_mib_a_thread_whatever_the_count),
        ENTRY(sike_fits_the_stack_and_the_heap),
    };
    read_arguments(argc, argv);
    int failures = run_on_each_field(each, LENGTH(each)) + run_once(once, LENGTH(once));
    return failures + (short_run ? 0 : run_once(protocols, LENGTH(protocols))) != 0;
}
