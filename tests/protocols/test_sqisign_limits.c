/* The stack and the heap that a verification takes, and what it does when an allocation fails. */
#include "c/sqisign/set.h"
#include "sage/tools/filters/fake_pool.h"
#include "tests/support/heap.h"
#include "tests/support/signed.h"

#define MIB ((size_t)1 << 20)
#define MOST_STACK 65536

static const char *const sets[] = {"SQIsign_p324_3", "SQIsign_p500_27", "SQIsign_p664_17"};

/* What the measured function works on, and must return. */
static signed_batch job;
static velu8_status expected;

static void call_verify(void)
{
    assert_int_equal(run_verify(&job, NULL), expected);
}

static void check_limits(velu8_status status)
{
    expected = status;
    assert_in_range(stack_used(call_verify), 1, MOST_STACK);
    assert_in_range(heap.peak, 1, MIB);
}

/* The heap holds the plans too, which the first call makes.  Items 3 to 5 search and have A = 0. */
TEST(every_layout_fits_the_stack_and_the_heap)
{
    for (size_t k = 0; k < (short_run ? 1 : LENGTH(sets)); k++) {
        velu8_sqisign_empty_cache(make_signed(sets[k], 0, 0).set);
        watch_heap(0);
        for (size_t count = 1; count <= VELU8_LANES; count *= 2) {
            job = make_signed(sets[k], 3, count);
            check_limits(VELU8_OK);
        }
        velu8_sqisign_empty_cache(job.set);
        assert_int_equal(heap.live, 0);
    }
}

/* With signatures out of range, which cost nothing to run. */
static long peak_of(size_t count, unsigned threads)
{
    const signed_batch b = make_signed(sets[0], 1, count);
    memset(b.signatures, 0xff, count * b.signature_bytes);
    fake_pool fake = make_fake_pool(threads);
    watch_heap(0);
    assert_int_equal(run_verify(&b, &fake.pool), VELU8_ERR_SIGNATURE);
    assert_int_equal(b.each[count - 1], VELU8_ERR_SIGNATURE);
    return heap.peak;
}

TEST(the_heap_does_not_grow_with_the_count)
{
    peak_of(1, 1); /* it makes the plans */
    for (unsigned threads = 1; threads <= 3; threads += 2) {
        const long few = peak_of(24, threads), page = 4096; /* by which malloc may round */
        assert_in_range(few, 1, threads * MIB);
        assert_in_range(peak_of(8000, threads), 1, few + page);
        assert_int_equal(heap.live, 0);
    }
}

/* The signature is for another message, which only the hash can tell. */
TEST(a_long_message_is_not_copied)
{
    for (size_t count = 1; count <= VELU8_LANES; count *= VELU8_LANES) {
        job = make_signed(sets[0], 0, count);
        job.message_bytes[0] = 3 * MIB;
        job.messages[0] = buffer(3 * MIB);
        watch_heap(0);
        check_limits(VELU8_ERR_SIGNATURE);
        for (size_t k = 1; k < count; k++)
            assert_int_equal(job.each[k], VELU8_OK);
    }
}

/* Some fail while the plans are made, and the last when they are in the cache. */
TEST(a_first_call_survives_each_failed_allocation)
{
    const signed_batch b = make_signed(sets[0], 0, 2);
    size_t failures = 0;
    velu8_sqisign_empty_cache(b.set);
    for (bool failed = true; failed; failures += failed) {
        watch_heap(failures + 1);
        const velu8_status status = run_verify(&b, NULL);
        failed = heap.calls > failures;
        heap.failing_call = 0;
        assert_int_equal(status, failed ? VELU8_ERR_MEMORY : VELU8_OK);
        assert_true(is_filled(b.each, b.count * sizeof *b.each, failed ? UNTOUCHED : 0));
        velu8_sqisign_empty_cache(b.set);
        assert_int_equal(heap.live, 0);
    }
    assert_true(failures > 2);
}

TEST(open_reports_a_failed_allocation_and_works_the_next_time)
{
    const signed_batch b = make_signed(sets[0], 1, 1);
    velu8_sqisign_empty_cache(b.set);
    for (size_t turn = 0; turn < 4; turn++) {
        const bool fails = turn % 2 == 0;
        unsigned long long mlen = 1;
        watch_heap(fails);
        const int result = velu8_crypto_sign_open_SQIsign_p324_3(NULL, &mlen, b.signatures,
                                                                 b.signature_bytes, b.pk);
        heap.failing_call = 0;
        assert_int_equal(result, fails ? -1 : 0);
        assert_int_equal(mlen, 0);
    }
}
