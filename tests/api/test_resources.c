/* What the library does when an allocation or the system's random source fails. */
#include <errno.h>
#include <sys/types.h>

#include "../../sage/tools/filters/fake_pool.h"
#include "../support/chain.h"
#include "../support/csidh_job.h"
#include "../support/heap.h"
#include "../support/kem.h"
#include "../support/wrap.h"

/* ---- Memory: one allocation fails after another, until a call has needed fewer ---- */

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
TEST(a_csidh_set_takes_no_heap)
{
    choose_field("csidh512", 1);
    const velu8_csidh *set;
    watch_heap(1);
    assert_int_equal(velu8_csidh_find(&set, "csidh512"), VELU8_OK);
    assert_int_equal(heap.calls, 0);
    watch_heap(0);
}

TEST(a_plan_or_pool_survives_each_failed_allocation)
{
    choose_field("p434", 2);
    starve_plan(make_batch(2, 9, 1, 3));

    velu8_pool *pool = buffer(1);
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
    for (int csidh_call = 0; csidh_call < CSIDH_CALLS; csidh_call++) {
        const csidh_job csidh = make_csidh_job("ctidh511", 1);
        for (size_t call = 1;; call++) {
            watch_heap(call);
            const velu8_status status = run_csidh(&csidh, csidh_call);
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

static enum { RANDOM_WORKS, RANDOM_FAILS, RANDOM_STUTTERS } random_source;

/* A stutter is an interruption, and then one byte, which is always 7. */
/* NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes these names. */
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

TEST(csidh_reports_a_failed_random_source)
{
    const csidh_job csidh = make_csidh_job("ctidh511", 1);
    for (int csidh_call = 0; csidh_call < CSIDH_CALLS; csidh_call++) {
        random_source = RANDOM_FAILS;
        const velu8_status status = run_csidh(&csidh, csidh_call);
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
    const struct CMUnitTest chains[] = {
        ENTRY(a_plan_or_pool_survives_each_failed_allocation),
        ENTRY(a_chain_without_memory_writes_nothing),
    };
    const struct CMUnitTest protocols[] = {
        ENTRY(a_plan_for_square_root_velu_survives_each_failed_allocation),
        ENTRY(a_csidh_set_takes_no_heap),
        ENTRY(sike_without_memory_writes_nothing_and_recovers),
        ENTRY(csidh_without_memory_writes_nothing),
        ENTRY(csidh_reports_a_failed_random_source),
        ENTRY(sike_reports_a_failed_random_source_and_waits_for_a_slow_one),
    };
    read_arguments(argc, argv);
    int failures = run_once(chains, LENGTH(chains));
    return failures + (short_run ? 0 : run_once(protocols, LENGTH(protocols))) != 0;
}
