/* Real calls on a pool, for the race detectors.  Each must give the bytes that one thread gives. */
#include <pthread.h>
#include <string.h>

#include <velu8/isogeny.h>
#include <velu8/sike.h>

#include "c/sike/set.h"
#include "common.h"
#include "sched/team.h"

/* The smallest set.  Its power of 2 is odd. */
#define SET "SIKEp377"
enum { ITEMS = 3, POINTS = 2, ELEMENT = VELU8_SIKEp377_PUBLICKEYBYTES / 3 };

/* Two callers race to fill SIKE's cache of plans, unless the argument is "plans-first".  The cache
 * is ordered by C11 atomics, which ThreadSanitizer follows and Helgrind and DRD do not. */
static bool plans_first;

/* Counts the barriers that the library asks of a real pool. */
typedef struct spy {
    velu8_pool interface;
    velu8_pool *real;
    velu8_task *task;
    void *context;
    const velu8_team *caller;
    unsigned barriers;
} spy;

static void count_barrier(const velu8_team *team)
{
    spy *s = team->shared;
    s->barriers++;
    s->caller->barrier(s->caller);
}

static void watch_task(void *context, const velu8_team *team)
{
    spy *s = context;
    if (team->index == 0)
        s->caller = team;
    s->task(s->context, team->index ? team : &(velu8_team){0, team->size, count_barrier, s});
}

static void watch_run(velu8_pool *pool, unsigned wanted, velu8_task *task, void *context)
{
    spy *s = (spy *)pool;
    s->task = task;
    s->context = context;
    s->real->run(s->real, wanted, watch_task, s);
}

static spy spy_on(unsigned threads)
{
    spy s = {.interface = {threads, watch_run}};
    assert_int_equal(velu8_pool_start(&s.real, threads), VELU8_OK);
    return s;
}

static const velu8_sike *the_set(void)
{
    const velu8_sike *set;
    assert_int_equal(velu8_sike_find(&set, SET), VELU8_OK);
    return set;
}

typedef struct quotients {
    uint8_t codomains[ITEMS][ELEMENT], images[ITEMS][POINTS][ELEMENT];
} quotients;

/* Item k divides SIKE's first curve by point k of one basis, and pushes two of the other. */
static quotients divide(uint32_t side, size_t count, velu8_pool *pool)
{
    const velu8_sike_plans *sike;
    assert_non_null(sike = velu8_sike_plans_for(the_set(), NULL));
    uint8_t curves[ITEMS][ELEMENT], xs[ITEMS][POINTS][ELEMENT];
    for (size_t k = 0; k < ITEMS; k++) {
        memcpy(curves[k], sike->start_curve, sizeof curves[k]);
        memcpy(xs[k], sike->bases[1 - side], sizeof xs[k]);
    }
    velu8_plan *plan;
    assert_int_equal(velu8_plan_create(&plan, sike->field, 2 + side, the_set()->sides[side].e,
                                       POINTS, pool ? pool->threads : 1),
                     VELU8_OK);
    quotients out = {0};
    assert_int_equal(velu8_isogeny(plan, count, (uint8_t *)out.codomains, (uint8_t *)out.images,
                                   (uint8_t *)curves, sike->bases[side], (uint8_t *)xs, NULL, pool),
                     VELU8_OK);
    velu8_plan_destroy(plan);
    return out;
}

TEST(a_team_shares_one_isogeny_and_splits_a_batch)
{
    for (uint32_t side = 0; side < 2; side++) {
        spy s = spy_on(2 + side);
        for (size_t count = 1; count <= ITEMS; count += ITEMS - 1) {
            quotients alone = divide(side, count, NULL), shared = divide(side, count, &s.interface);
            assert_memory_equal(&alone, &shared, sizeof alone);
            assert_true(s.barriers > 10);
        }
        velu8_pool_destroy(s.real);
    }
}

typedef struct exchange {
    velu8_pool *pool;
    const velu8_sike *set;
    bool done;
    struct {
        uint8_t pk[VELU8_SIKEp377_PUBLICKEYBYTES], sk[VELU8_SIKEp377_SECRETKEYBYTES];
        uint8_t ct[VELU8_SIKEp377_CIPHERTEXTBYTES];
        uint8_t sent[VELU8_SIKEp377_BYTES], received[VELU8_SIKEp377_BYTES];
    } out;
} exchange;

static void *run_exchange(void *argument)
{
    static const uint8_t coins[64] = "Any bytes will do, as long as each exchange has the same.";
    exchange *x = argument;
    x->done =
        !velu8_sike_keygen(x->set, 1, x->out.pk, x->out.sk, coins, x->pool) &&
        !velu8_sike_encaps(x->set, 1, x->out.ct, x->out.sent, x->out.pk, coins, NULL, x->pool) &&
        !velu8_sike_decaps(x->set, 1, x->out.received, x->out.ct, x->out.sk, x->pool);
    return NULL;
}

static void assert_as_alone(const exchange *x)
{
    exchange alone = {.set = x->set};
    run_exchange(&alone);
    assert_true(x->done && alone.done);
    assert_memory_equal(&x->out, &alone.out, sizeof alone.out);
    assert_memory_equal(x->out.sent, x->out.received, sizeof x->out.sent);
}

TEST(a_team_shares_a_sike_exchange)
{
    spy s = spy_on(3);
    exchange x = {.pool = &s.interface, .set = the_set()};
    run_exchange(&x);
    assert_as_alone(&x);
    assert_true(s.barriers > 10);
    velu8_pool_destroy(s.real);
}

TEST(two_callers_share_a_pool)
{
    exchange mine = {.set = the_set()};
    assert_int_equal(velu8_pool_start(&mine.pool, 2), VELU8_OK);
    const velu8_sike_plans *plans;
    if (plans_first)
        assert_non_null(plans = velu8_sike_plans_for(mine.set, mine.pool));
    exchange other = mine;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, run_exchange, &other), 0);
    run_exchange(&mine);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_as_alone(&mine);
    assert_as_alone(&other);
    velu8_pool_destroy(mine.pool);
}

int main(int argc, char **argv)
{
    plans_first = argc == 2 && strcmp(argv[1], "plans-first") == 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_team_shares_one_isogeny_and_splits_a_batch),
        cmocka_unit_test(a_team_shares_a_sike_exchange),
        cmocka_unit_test(two_callers_share_a_pool),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
