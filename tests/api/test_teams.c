/* velu8_isogeny on teams of threads: they share the work, and change no result. */
#include <limits.h>
#include <pthread.h>

#include "sage/tools/filters/fake_pool.h"
#include "tests/support/chain.h"

static const unsigned team_sizes[] = {1, 2, 3, 4, 8, 16};

/* Each plan with each team, in both orders, and with teams smaller than the pool promises. */
static void check_on_teams(const batch *b, size_t step)
{
    for (size_t p = 0; p < LENGTH(team_sizes); p += step) {
        velu8_plan *plan = make_plan(b, team_sizes[p]);
        check_batch(b, plan, NULL);
        for (size_t t = 0; t < LENGTH(team_sizes); t++) {
            if (step > 1 && t != p)
                continue;
            fake_pool fake = make_fake_pool(team_sizes[t]);
            check_batch(b, plan, &fake.pool);
            fake.backwards = true;
            check_batch(b, plan, &fake.pool);
            fake.granted = (team_sizes[t] + 1) / 2;
            check_batch(b, plan, &fake.pool);
        }
        velu8_plan_destroy(plan);
    }
}

TEST(results_depend_on_neither_plan_nor_team)
{
    const size_t counts[] = {1, 2, 3, 4, 9, 41};
    choose_field("p434", 2);
    for (uint32_t ell = 2; ell <= (short_run ? 2u : 3u); ell++) {
        batch all = make_batch(ell, ell == 2 ? 25 : 12, short_run ? 2 : 11, 3);
        for (size_t n = 0; n < (short_run ? 2 : LENGTH(counts)); n++) {
            batch b = slice(&all, 1, counts[n]);
            check_on_teams(&b, short_run ? 3 : 1);
        }
    }
}

TEST(a_large_degree_depends_on_neither_plan_nor_team)
{
    choose_field("p697", 2);
    for (uint32_t e = 1; e <= (short_run ? 1 : 2); e++) {
        batch all = make_batch(e == 1 ? 19 : 5, e, 1, short_run ? 9 : 40);
        check_on_teams(&all, short_run ? 3 : 1);
    }
}

TEST(one_long_chain_is_shared_by_a_team)
{
    choose_field("p434", 2);
    for (uint32_t ell = 2; ell <= (short_run ? 2u : 3u); ell++) {
        batch all = make_batch(ell, short_run ? 41 : longest_chain(ell) - 1, 2, 3);
        batch b = slice(&all, 1, 1);
        fake_pool fake = make_fake_pool(4);
        velu8_plan *plan = make_plan(&b, 4);
        check_batch(&b, plan, &fake.pool);
        velu8_plan_destroy(plan);
        assert_true(fake.largest > 1);
        if (!short_run)
            check_on_teams(&b, 1);
    }
}

TEST(a_batch_is_shared_by_a_team)
{
    choose_field("p434", 2);
    batch all = make_batch(3, 4, 3, 1), b = slice(&all, 0, 35);
    fake_pool fake = make_fake_pool(4);
    velu8_plan *plan = make_plan(&b, 1);
    check_batch(&b, plan, &fake.pool);
    velu8_plan_destroy(plan);
    assert_int_equal(fake.largest, 4);
}

/* The largest team that the items get from a pool whose threads take so long to wake. */
static unsigned team_at(const batch *all, size_t count, unsigned wake_cycles)
{
    const batch b = slice(all, 0, count);
    fake_pool fake = make_fake_pool(2);
    fake.pool.wake_cycles = wake_cycles;
    velu8_plan *plan = make_plan(&b, 2);
    check_batch(&b, plan, &fake.pool);
    velu8_plan_destroy(plan);
    return fake.largest ? fake.largest : 1;
}

LONG_TEST(threads_wake_only_for_work_that_pays_for_it)
{
    velu8_pool *pool = NULL;
    assert_int_equal(velu8_pool_create(&pool, 2), VELU8_OK);
    const unsigned wake_cycles = pool->wake_cycles;
    velu8_pool_destroy(pool);

    choose_field("p434", 2);
    const batch step = make_batch(3, 1, 3, 1), chain = make_batch(3, 100, 2, 3);
    assert_int_equal(team_at(&step, 1, wake_cycles), 1);
    assert_int_equal(team_at(&step, 2, wake_cycles), 1);
    assert_int_equal(team_at(&step, 16, 0), 2);
    assert_int_equal(team_at(&step, 1000, wake_cycles), 2);
    const batch many_points = make_batch(3, 1, 1, 1000);
    assert_int_equal(team_at(&many_points, 16, wake_cycles), 2);
    assert_int_equal(team_at(&chain, 1, 1), 2);
    assert_int_equal(team_at(&chain, 1, UINT_MAX), 1);
}

typedef struct {
    batch b;
    const velu8_plan *plan;
    velu8_pool *pool;
    uint8_t *codomains, *images;
    size_t right;
} caller;

#define CALLS 60

static void *call_often(void *argument)
{
    caller *c = argument;
    for (size_t call = 0; call < CALLS; call++) {
        size_t count = call % 2 ? 1 : c->b.count, size = count * element_bytes;
        memset(c->codomains, 0, size);
        velu8_status status = velu8_isogeny(c->plan, count, c->codomains, c->images, c->b.curves,
                                            c->b.kernels, c->b.xs, NULL, c->pool);
        c->right += status == VELU8_OK && memcmp(c->codomains, c->b.codomains, size) == 0 &&
                    memcmp(c->images, c->b.images, size) == 0;
    }
    return NULL;
}

LONG_TEST(two_real_threads_share_a_plan_and_a_pool)
{
    choose_field("p434", 2);
    batch all = make_batch(2, 31, 11, 1);
    velu8_plan *plan = make_plan(&all, 2);
    velu8_pool *pool = NULL;
    assert_int_equal(velu8_pool_start(&pool, 2), VELU8_OK);
    caller callers[2];
    for (size_t k = 0; k < LENGTH(callers); k++)
        callers[k] = (caller){slice(&all, 3 * k, 18),     plan, pool, buffer(18 * element_bytes),
                              buffer(18 * element_bytes), 0};
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, call_often, &callers[1]), 0);
    call_often(&callers[0]);
    assert_int_equal(pthread_join(other, NULL), 0);
    assert_int_equal(callers[0].right + callers[1].right, 2 * CALLS);
    velu8_pool_destroy(pool);
    velu8_plan_destroy(plan);
}
