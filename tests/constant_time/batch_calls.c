/* The operations of <velu8/isogeny.h>, <velu8/sike.h> and <velu8/csidh.h>. */
#include <velu8/sike.h>

#include "c/base/random.h"
#include "c/csidh/set.h"
#include "c/sike/set.h"
#include "operations.h"
#include "tests/support/chain.h"
#include "tests/support/csidh.h"

static slot random_input(size_t size)
{
    uint8_t *bytes = buffer(size);
    random_bytes(bytes, size);
    return with(SECRET, given(bytes, size));
}

/* ---- Chains */

CALL(isogeny, velu8_isogeny(h, n, v[0], v[1], v[2], v[3], v[4], v[5], pool))

static velu8_plan *plan_on_a_grid(const batch *b)
{
    const velu8_grid grid = {.leaves = 4, .trees = 1, .siblings = (uint32_t)siblings};
    const velu8_plan_options options = {.formulas = VELU8_SQRT_VELU, .grid = &grid};
    velu8_plan *plan;
    assert_int_equal(velu8_plan_make(&plan, field, b->ell, b->e, b->points, threads, &options), 0);

    /* A full group takes the wide table, and other items go alone, whatever that costs. */
    for (size_t n = 1; n <= VELU8_LANES; n++) {
        const velu8_layout best = n == VELU8_LANES ? VELU8_WIDE : VELU8_NARROW1;
        plan->cheapest[n] = (uint8_t)(grid_of(&plan->alone[best]).babies ? best : VELU8_SCALAR);
        assert_true(grid_of(&plan->alone[plan->cheapest[n]]).babies > 0);
    }
    return plan;
}

static void offer_isogeny(const char *const *words, bool valid)
{
    choose_field(words[0], number_in(words[1]));
    batch b = {number_in(words[2]), number_in(words[3]), number_in(words[5]),
               .points = number_in(words[4])};
    if (valid) {
        b = make_batch(b.ell, b.e, b.count, b.points);
    } else {
        b.curves = random_elements(b.count);
        b.kernels = random_elements(b.count);
        b.xs = random_elements(b.count * b.points);
    }
    if (!offered_plan)
        offered_plan = siblings < 0 ? make_plan(&b, threads) : plan_on_a_grid(&b);
    const size_t size = b.count * element_bytes;
    offer((operation){"isogeny",
                      call_isogeny,
                      ANY_BATCH,
                      offered_plan,
                      b.count,
                      valid ? VELU8_OK : VELU8_ERR_KERNEL_ORDER,
                      {output(size), output(b.points * size), with(SECRET, given(b.curves, size)),
                       with(SECRET, given(b.kernels, size)),
                       with(SECRET, given(b.xs, b.points * size)), statuses(b.count)}});
}

void offer_chain(const char *const *words)
{
    offer_isogeny(words, true);
}

void offer_wrong(const char *const *words)
{
    offer_isogeny(words, false);
}

/* ---- SIKE */

CALL(sike_keygen, velu8_sike_keygen(h, n, v[0], v[1], v[2], pool))
CALL(sike_encaps, velu8_sike_encaps(h, n, v[0], v[1], v[2], v[3], v[4], pool))
CALL(sike_decaps, velu8_sike_decaps(h, n, v[0], v[1], v[2], pool))

void offer_sike(const char *const *words)
{
    const size_t n = number_in(words[1]);
    const velu8_sike *set;
    assert_int_equal(velu8_sike_find(&set, words[0]), VELU8_OK);
    choose_field(set->fp->prime->name, 2);
    const size_t pk_size = n * velu8_sike_pk_bytes(set), sk_size = n * velu8_sike_sk_bytes(set);
    const size_t ct_size = n * velu8_sike_ct_bytes(set), ss_size = n * velu8_sike_ss_bytes(set);
    const slot seeds = with(OPTIONAL, random_input(n * velu8_sike_keygen_coins_bytes(set)));
    const slot messages = with(OPTIONAL, random_input(n * velu8_sike_encaps_coins_bytes(set)));
    uint8_t *pk = buffer(pk_size), *sk = buffer(sk_size), *ct = buffer(ct_size);
    assert_int_equal(velu8_sike_keygen(set, n, pk, sk, seeds.input, NULL), VELU8_OK);
    assert_int_equal(velu8_sike_encaps(set, n, ct, buffer(ss_size), pk, NULL, NULL, NULL), 0);

    OFFER(sike_keygen, ANY_BATCH | DRAWS, set, n, output(pk_size), output(sk_size), seeds);
    OFFER(sike_encaps, ANY_BATCH | DRAWS, set, n, output(ct_size), output(ss_size),
          given(pk, pk_size), messages, statuses(n));
    OFFER(sike_decaps, ANY_BATCH, set, n, output(ss_size), given(ct, ct_size),
          with(SECRET, given(sk, sk_size)));
}

/* ---- CSIDH */

static int system_source(void *context, uint8_t *bytes, size_t count)
{
    (void)context;
    return velu8_random(bytes, count) != VELU8_OK;
}

CALL(csidh_keygen, velu8_csidh_keygen(h, n, v[0]))
CALL(csidh_keygen_from, velu8_csidh_keygen_from(h, n, v[0], system_source, NULL))
CALL(csidh_keygen_highctidh, velu8_csidh_keygen_highctidh(h, n, v[0], system_source, NULL))
CALL(csidh_public, velu8_csidh_public(h, n, v[0], v[1], v[2], pool))
CALL(csidh_validate, velu8_csidh_validate(h, n, v[0], v[1], pool))
CALL(csidh_shared, velu8_csidh_shared(h, n, v[0], v[1], v[2], v[3], pool))
CALL(csidh_action, velu8_csidh_action(h, n, v[0], v[1], v[2], v[3], pool))
CALL(csidh_action_vartime, velu8_csidh_action_vartime(h, n, v[0], v[1], v[2], v[3], pool))
CALL(csidh_pk_to_a, velu8_csidh_pk_to_a(h, n, v[0], v[1], v[2]))
CALL(csidh_pk_from_a, velu8_csidh_pk_from_a(h, n, v[0], v[1], v[2]))
CALL(csidh_sk_to_nibbles, velu8_csidh_sk_to_nibbles(h, n, v[0], v[1], v[2]))
CALL(csidh_sk_from_nibbles, velu8_csidh_sk_from_nibbles(h, n, v[0], v[1], v[2]))

/* Whether a random key fits nibbles depends on the set, so these keep the status that they get. */
static void offer_nibbles(const velu8_csidh *set, size_t n, slot sk)
{
    const size_t size = n * ((velu8_csidh_sk_bytes(set) + 1) / 2);
    uint8_t *nibbles = buffer(size);
    const velu8_status status = velu8_csidh_sk_to_nibbles(set, n, nibbles, sk.input, NULL);
    offer((operation){"csidh_sk_to_nibbles",
                      call_csidh_sk_to_nibbles,
                      ANY_BATCH,
                      set,
                      n,
                      status,
                      {output(size), sk, statuses(n)}});
    offer((operation){"csidh_sk_from_nibbles",
                      call_csidh_sk_from_nibbles,
                      ANY_BATCH,
                      set,
                      n,
                      status,
                      {output(sk.size), with(SECRET, given(nibbles, size)), statuses(n)}});
}

static void offer_set(const velu8_csidh *set, size_t n)
{
    const size_t primes = velu8_csidh_sk_bytes(set), size = n * velu8_csidh_pk_bytes(set);
    int8_t *keys = buffer(n * primes);
    assert_int_equal(velu8_csidh_keygen(set, n, keys), VELU8_OK);
    const slot sk = with(SECRET, given(keys, n * primes)), each = statuses(n), r = output(size);

    /* A = 0 costs nothing to make, and is valid in every set. */
    const slot pk = given(memset(buffer(size), 0, size), size);
    const slot any = with(SECRET, given(random_elements(n), size));
    int32_t *steps = memset(buffer(n * primes * sizeof *steps), 0, n * primes * sizeof *steps);
    steps[0] = -1;

    OFFER(csidh_keygen, ANY_BATCH | DRAWS, set, n, output(sk.size));
    OFFER(csidh_keygen_from, ANY_BATCH | DRAWS, set, n, output(sk.size));
    if (set->style == VELU8_CSIDH_HIGHCTIDH)
        OFFER(csidh_keygen_highctidh, ANY_BATCH | DRAWS, set, n, output(sk.size));
    OFFER(csidh_public, ANY_BATCH | DRAWS, set, n, r, sk, each);
    OFFER(csidh_validate, ANY_BATCH, set, n, pk, each);
    OFFER(csidh_shared, ANY_BATCH | DRAWS, set, n, r, pk, sk, each);
    OFFER(csidh_action, ANY_BATCH | DRAWS, set, n, r, with(SECRET, pk), sk, each);
    OFFER(csidh_action_vartime, ANY_BATCH | DRAWS, set, n, r, pk,
          {INTEGERS, READ, n * primes * sizeof *steps, steps}, each);
    OFFER(csidh_pk_to_a, ANY_BATCH, set, n, r, any, each);
    OFFER(csidh_pk_from_a, ANY_BATCH, set, n, r, any, each);
    offer_nibbles(set, n, sk);
}

void offer_csidh(const char *const *words)
{
    const velu8_csidh *set;
    assert_int_equal(velu8_csidh_find(&set, words[0]), VELU8_OK);
    choose_field(set->field->prime->name, 1);
    offer_set(set, number_in(words[1]));
}

/* A process has one such subject, whose set serves every variant. */
void offer_own_csidh(const char *const *words)
{
    static velu8_csidh *set;
    if (!number_in(words[0]))
        choose_field(words[0], 1);
    else if (!set && !choose_small_field(strtoul(words[0], NULL, 10)))
        skip();
    if (!set)
        set = make_least_set(5);
    offer_set(set, number_in(words[1]));
}
