/* Stack, heap and system randomness: how much the library takes, and what it does without.
 * tests.mk has the linker send the library's calls to the __wrap_ functions here. */
#include <errno.h>
#include <malloc.h>
#include <sys/types.h>

#include "support/chain.h"
#include "support/fake_pool.h"
#include "support/kem.h"

#define BUFFERS 6
#define MIB ((size_t)1 << 20)

/* Volatile, since compilers take it that malloc changes no variable. */
static volatile struct {
    long live, peak; /* bytes */
    size_t calls, failing_call;
} heap;

/* Counts from now; allocation number `failing_call`, from 1, will fail. */
static void watch_heap(size_t failing_call)
{
    heap.live = 0;
    heap.peak = 0;
    heap.calls = 0;
    heap.failing_call = failing_call;
}

static bool fails_now(void)
{
    return ++heap.calls == heap.failing_call;
}

static void *counted(void *block)
{
    heap.live += (long)malloc_usable_size(block);
    if (heap.live > heap.peak)
        heap.peak = heap.live;
    return block;
}

static enum { RANDOM_WORKS, RANDOM_FAILS, RANDOM_STUTTERS } random_source;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes these names. */
#define WRAP(result, name, parameters)                                                             \
    result __real_##name parameters;                                                               \
    result __wrap_##name parameters;                                                               \
    result __wrap_##name parameters

WRAP(void *, malloc, (size_t size))
{
    return fails_now() ? NULL : counted(__real_malloc(size));
}

WRAP(void *, calloc, (size_t count, size_t size))
{
    return fails_now() ? NULL : counted(__real_calloc(count, size));
}

WRAP(void *, aligned_alloc, (size_t alignment, size_t size))
{
    return fails_now() ? NULL : counted(__real_aligned_alloc(alignment, size));
}

WRAP(void *, realloc, (void *block, size_t size))
{
    if (fails_now())
        return NULL;
    heap.live -= (long)malloc_usable_size(block);
    return counted(__real_realloc(block, size));
}

WRAP(void, free, (void *block))
{
    heap.live -= (long)malloc_usable_size(block);
    __real_free(block);
}

/* A stutter is an interruption, and then one byte, which is always 7. */
WRAP(ssize_t, getrandom, (void *bytes, size_t size, unsigned flags))
{
    static unsigned calls;
    if (random_source == RANDOM_WORKS)
        return __real_getrandom(bytes, size, flags);
    if (random_source == RANDOM_STUTTERS && calls++ % 2) {
        memset(bytes, 7, 1);
        return 1;
    }
    errno = random_source == RANDOM_FAILS ? EIO : EINTR;
    return -1;
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* ---- Stack ---- */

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
                         velu8_backend_name(f->backend), bytes);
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
        job.x = make_exchange(sets[k], 11);
        watch_heap(0);
        check_stack(call_sike, velu8_stack_bytes(field), sets[k]);
        job.x = same_coins(&job.x, 1);
        check_stack(call_sike, velu8_stack_bytes(field), sets[k]);
        assert_in_range(heap.peak, 0, MIB);
    }
}

static struct {
    const velu8_csidh *set;
    size_t count;
    int8_t *sk;
    uint8_t *zeros, *result;
    velu8_pool *pool;
} csidh;

enum { KEYGEN, VALIDATE, VARTIME, PUBLIC, ACTION, SHARED, CSIDH_CALLS };
static int csidh_call;

static void prepare_csidh(const char *name, size_t count)
{
    const velu8_status status = velu8_csidh_find(&csidh.set, name);
    if (status == VELU8_ERR_NAME)
        skip();
    assert_int_equal(status, VELU8_OK);
    const size_t sk = count * velu8_csidh_sk_bytes(csidh.set), size = sk * sizeof(int32_t);
    csidh.count = count;
    csidh.sk = buffer(sk);
    csidh.zeros = memset(buffer(size), 0, size);
    csidh.result = buffer(sk);
    csidh.pool = NULL;
    assert_int_equal(velu8_csidh_keygen(csidh.set, count, csidh.sk), VELU8_OK);
}

static velu8_status run_csidh(void)
{
    const velu8_csidh *set = csidh.set;
    const size_t n = csidh.count;
    uint8_t *r = csidh.result, *pk = csidh.zeros;
    switch (csidh_call) {
    case KEYGEN:
        return velu8_csidh_keygen(set, n, (int8_t *)r);
    case VALIDATE:
        return velu8_csidh_validate(set, n, pk, NULL, csidh.pool);
    case VARTIME:
        return velu8_csidh_action_vartime(set, n, r, pk, (void *)pk, NULL, csidh.pool);
    case PUBLIC:
        return velu8_csidh_public(set, n, r, csidh.sk, NULL, csidh.pool);
    case ACTION:
        return velu8_csidh_action(set, n, r, pk, csidh.sk, NULL, csidh.pool);
    default:
        return velu8_csidh_shared(set, n, r, pk, csidh.sk, NULL, csidh.pool);
    }
}

static void call_csidh(void)
{
    assert_int_equal(run_csidh(), VELU8_OK);
}

TEST(csidh_fits_the_stack_and_the_heap)
{
    const char *const sets[] = {"ctidh512", "csidh512-oayt", "csidh512-dummyfree"};
    choose_field("csidh512", 1);
    for (size_t k = 0; k < (short_run ? 1 : LENGTH(sets)); k++) {
        prepare_csidh(sets[k], field->table->width + 1);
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
    prepare_csidh("ctidh512", 1);
    csidh.count = 40000;
    const size_t size = csidh.count * velu8_csidh_sk_bytes(csidh.set) * sizeof(int32_t);
    csidh.sk = buffer(size);
    csidh.zeros = buffer(size);
    csidh.result = buffer(size);
    csidh.pool = &fake.pool;
    for (csidh_call = VALIDATE; csidh_call < CSIDH_CALLS; csidh_call++) {
        watch_heap(0);
        assert_int_equal(run_csidh(), csidh_call == PUBLIC ? VELU8_ERR_KEY_SPACE : VELU8_ERR_RANGE);
        assert_in_range(heap.peak, 0, 3 * MIB);
        assert_int_equal(heap.live, 0);
    }
}

/* ---- Heap ---- */

/* With kernels of the wrong order, which cost nothing to make and no less to run. */
static void check_heap(uint32_t ell, uint32_t e, size_t count, size_t points, unsigned threads)
{
    uint8_t *zeros = buffer(count * (points + 1) * element_bytes);
    uint8_t *outputs = buffer(count * (points + 1) * element_bytes);
    memset(zeros, 0, count * (points + 1) * element_bytes);
    fake_pool fake = make_fake_pool(threads);
    watch_heap(0);
    velu8_plan *plan = make_plan(&(batch){.ell = ell, .e = e, .points = points}, threads);
    heap.peak = heap.live;
    assert_int_equal(velu8_isogeny(plan, count, outputs, element(outputs, count), zeros, zeros,
                                   zeros, NULL, &fake.pool),
                     VELU8_ERR_KERNEL_ORDER);
    velu8_plan_destroy(plan);
    assert_in_range(heap.peak, 1, threads * MIB);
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

/* Each of these makes one allocation fail after another, until a call has needed fewer. */

static void starve_plan(batch b)
{
    size_t failures = 0;
    for (bool failed = true; failed; failures += failed) {
        velu8_plan *plan = (velu8_plan *)&b;
        watch_heap(failures + 1);
        velu8_status status = velu8_plan_create(&plan, field, b.ell, b.e, b.points, 2);
        failed = heap.calls > failures;
        heap.failing_call = 0;
        assert_int_equal(status, failed ? VELU8_ERR_MEMORY : VELU8_OK);
        if (failed)
            assert_null(plan);
        else
            check_batch(&b, plan, NULL);
        velu8_plan_destroy(plan);
        assert_int_equal(heap.live, 0);
    }
    assert_true(failures > 0);
}

TEST(a_plan_for_square_root_velu_survives_each_failed_allocation)
{
    choose_field("csidh512", 1);
    starve_plan(make_batch(587, 1, 1, 2));
}

/* No other test finds this set, which is made once. */
TEST(a_csidh_set_survives_each_failed_allocation)
{
    choose_field("csidh512", 1);
    size_t failures = 0;
    for (bool failed = true; failed; failures += failed) {
        const velu8_csidh *set = (const velu8_csidh *)&failures;
        watch_heap(failures + 1);
        const velu8_status status = velu8_csidh_find(&set, "csidh512");
        failed = heap.calls > failures;
        assert_int_equal(status, failed ? VELU8_ERR_MEMORY : VELU8_OK);
        assert_int_equal(set == NULL, failed);
        assert_true(!failed || heap.live == 0);
    }
    assert_true(failures > 0);
    watch_heap(0);
}

TEST(a_plan_or_pool_survives_each_failed_allocation)
{
    choose_field("p434", 2);
    starve_plan(make_batch(2, 9, 1, 3));

    velu8_pool *pool = (velu8_pool *)&job;
    watch_heap(1);
    assert_int_equal(velu8_pool_create(&pool, 2), VELU8_ERR_MEMORY);
    assert_null(pool);
    watch_heap(0);
}

TEST(a_chain_without_memory_writes_nothing)
{
    choose_field("p434", 2);
    batch all = make_batch(3, 2, 2, 2);
    velu8_plan *plan = make_plan(&all, 2);
    fake_pool fake = make_fake_pool(2);
    for (size_t count = 1; count <= 19; count += 18) {
        batch b = slice(&all, 0, count);
        size_t size = count * element_bytes, failures = 0;
        for (bool failed = true; failed; failures += failed) {
            uint8_t *outputs = buffer(3 * size);
            velu8_status *each = buffer(count * sizeof *each);
            watch_heap(failures + 1);
            velu8_status status = velu8_isogeny(plan, count, outputs, outputs + size, b.curves,
                                                b.kernels, b.xs, each, &fake.pool);
            failed = heap.calls > failures;
            assert_int_equal(status, failed ? VELU8_ERR_MEMORY : VELU8_OK);
            assert_int_equal(is_filled(outputs, 3 * size, UNTOUCHED), failed);
            assert_int_equal(is_filled(each, count * sizeof *each, UNTOUCHED), failed);
            assert_int_equal(heap.live, 0);
        }
        assert_true(failures > 0);
    }
    watch_heap(0);
    velu8_plan_destroy(plan);
}

/* SIKE keeps its plans, so a later try may need fewer allocations than an earlier one. */
static void starve(velu8_status (*call)(const exchange *, velu8_pool *), const exchange *x,
                   const array *first, const array *second)
{
    size_t failures = 0;
    for (bool failed = true; failed; failures += failed) {
        watch_heap(failures + 1);
        velu8_status status = call(x, NULL);
        failed = heap.calls > failures;
        assert_int_equal(status, failed ? VELU8_ERR_MEMORY : VELU8_OK);
        assert_int_equal(is_filled(first->bytes, first->size, UNTOUCHED), failed);
        assert_int_equal(is_filled(second->bytes, second->size, UNTOUCHED), failed);
    }
    assert_true(failures > 0);
    watch_heap(0);
}

TEST(sike_without_memory_writes_nothing_and_recovers)
{
    for (int plans_are_kept = 0; plans_are_kept < 2; plans_are_kept++) {
        exchange x = make_exchange("SIKEp434", 1), y = same_coins(&x, 1);
        starve(run_keygen, &x, &x.pk, &x.sk);
        starve(run_encaps, &x, &x.ct, &x.sent);
        starve(run_decaps, &x, &x.received, &x.received);
        assert_memory_equal(x.sent.bytes, x.received.bytes, x.sent.size);
        run_exchange(&y, NULL);
        check_prefix(&x, &y);
        assert_int_equal(heap.live, 0);
    }
}

TEST(csidh_without_memory_writes_nothing)
{
    for (csidh_call = 0; csidh_call < CSIDH_CALLS; csidh_call++) {
        prepare_csidh("ctidh511", 1);
        for (size_t call = 1;; call++) {
            watch_heap(call);
            const velu8_status status = run_csidh();
            assert_int_equal(status, heap.calls < call ? VELU8_OK : VELU8_ERR_MEMORY);
            assert_int_equal(heap.live, 0);
            if (status == VELU8_OK)
                break;
            assert_true(is_filled(csidh.result, velu8_csidh_pk_bytes(csidh.set), UNTOUCHED));
        }
        watch_heap(0);
    }
}

/* ---- Randomness ---- */

TEST(csidh_reports_a_failed_random_source)
{
    prepare_csidh("ctidh511", 1);
    for (csidh_call = 0; csidh_call < CSIDH_CALLS; csidh_call++) {
        random_source = RANDOM_FAILS;
        const velu8_status status = run_csidh();
        random_source = RANDOM_WORKS;
        assert_int_equal(status, csidh_call == VALIDATE ? VELU8_OK : VELU8_ERR_RANDOM);
    }
}

TEST(sike_reports_a_failed_random_source_and_waits_for_a_slow_one)
{
    exchange x = make_exchange("SIKEp377", 2), y = same_coins(&x, 2);
    memset(x.keygen_coins.bytes, 7, x.keygen_coins.size);
    memset(x.encaps_coins.bytes, 7, x.encaps_coins.size);
    y.keygen_coins.bytes = y.encaps_coins.bytes = NULL;

    random_source = RANDOM_FAILS;
    run_exchange(&x, NULL);
    assert_int_equal(run_keygen(&y, NULL), VELU8_ERR_RANDOM);
    memcpy(y.pk.bytes, x.pk.bytes, x.pk.size);
    assert_int_equal(run_encaps(&y, NULL), VELU8_ERR_RANDOM);

    random_source = RANDOM_STUTTERS;
    run_exchange(&y, NULL);
    check_prefix(&y, &x);
    random_source = RANDOM_WORKS;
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
        ENTRY(a_plan_or_pool_survives_each_failed_allocation),
        ENTRY(a_chain_without_memory_writes_nothing),
    };
    const struct CMUnitTest protocols[] = {
        ENTRY(csidh_takes_1_mib_a_thread_whatever_the_count),
        ENTRY(a_plan_for_square_root_velu_survives_each_failed_allocation),
        ENTRY(a_csidh_set_survives_each_failed_allocation),
        ENTRY(csidh_without_memory_writes_nothing),
        ENTRY(csidh_reports_a_failed_random_source),
        ENTRY(sike_fits_the_stack_and_the_heap),
        ENTRY(sike_without_memory_writes_nothing_and_recovers),
        ENTRY(sike_reports_a_failed_random_source_and_waits_for_a_slow_one),
    };
    read_arguments(argc, argv);
    int failures = run_on_each_field(each, LENGTH(each)) + run_once(once, LENGTH(once));
    return failures + (short_run ? 0 : run_once(protocols, LENGTH(protocols))) != 0;
}
