/* The targets for lists of factors, and for the bytes of torsion and of isomorphisms. */
#include "fuzz.h"
#include "tests/support/torsion.h"

/* ---- Factors */

enum { MOST_FACTORS = 6 };

/* Mostly small primes, so that a list is often valid. */
static velu8_factors take_factors(void)
{
    static const uint32_t usual[] = {2, 3, 5, 7, 11, 587, (1U << 24) - 3, (1U << 24) + 43};
    const size_t count = take_below(MOST_FACTORS + 1);
    const velu8_factors list = {buffer(count * sizeof *list.at), count};
    for (size_t k = 0; k < count; k++) {
        list.at[k].ell =
            take_below(8) < 7 ? usual[take_below(LENGTH(usual))] : (uint32_t)take_magnitude(32);
        list.at[k].e = take_below(8) < 7 ? take_below(4) : (uint32_t)take_magnitude(32);
    }
    return list;
}

/* Returns the fault of the list itself.  n is its product, or else is far past every bound. */
static velu8_status judge_list(velu8_factors list, mpz_t n)
{
    bool composite = false, repeated = false;
    for (size_t k = 0; k < list.count; k++) {
        mpz_set_ui(n, list.at[k].ell);
        composite |= !mpz_probab_prime_p(n, 25);
        for (size_t j = 0; j < k; j++)
            repeated |= list.at[j].ell == list.at[k].ell;
    }
    mpz_set_ui(n, 1);
    for (size_t k = 0; k < list.count; k++)
        for (uint32_t e = 0; e < list.at[k].e && e <= 2 * field->prime->bits + 1; e++)
            mpz_mul_ui(n, n, list.at[k].ell);
    return composite ? VELU8_ERR_ELL_COMPOSITE : repeated ? VELU8_ERR_ELL_REPEATED : VELU8_OK;
}

static bool has_large_prime(velu8_factors list, uint32_t least_e)
{
    bool large = false;
    for (size_t k = 0; k < list.count; k++)
        large |= list.at[k].ell >> 24 && list.at[k].e >= least_e;
    return large;
}

void fuzz_factors(void)
{
    const char *prime = velu8_prime_name(take_below((unsigned)velu8_prime_count));
    if (!choose_built_field(prime, 1 + take_below(2)) || field->prime->bits > 520)
        return;
    const velu8_factors list = take_factors();
    mpz_t n, p_plus_1;
    mpz_inits(n, p_plus_1, NULL);
    mpz_add_ui(p_plus_1, modulus, 1);
    const velu8_status fault = judge_list(list, n);
    const velu8_status of_plan = fault                      ? fault
                                 : exceeds_hasse(n)         ? VELU8_ERR_HASSE
                                 : has_large_prime(list, 0) ? VELU8_ERR_ELL_UNSUPPORTED
                                                            : VELU8_OK;
    const bool divides = mpz_cmp_ui(n, 3) >= 0 && mpz_divisible_p(p_plus_1, n);
    const velu8_status of_torsion = field_degree == 1          ? VELU8_ERR_NEEDS_FP2
                                    : fault                    ? fault
                                    : !divides                 ? VELU8_ERR_TORSION_ORDER
                                    : has_large_prime(list, 1) ? VELU8_ERR_ELL_UNSUPPORTED
                                                               : VELU8_OK;
    mpz_clears(n, p_plus_1, NULL);

    velu8_plan *plan;
    velu8_torsion *torsion;
    const size_t points = take_below(4);
    INSIST(velu8_plan_create_smooth(&plan, field, list.at, list.count, points, 1 + take_below(3)) ==
           of_plan);
    INSIST(velu8_torsion_create(&torsion, field, list.at, list.count) == of_torsion);
    INSIST(!plan == (of_plan != VELU8_OK) && !torsion == (of_torsion != VELU8_OK));
    velu8_plan_destroy(plan);
    velu8_torsion_destroy(torsion);
}

/* ---- Torsion: a valid batch, one of whose items then has an input replaced */

/* Returns whether it is out of range. */
static bool replace_input(const torsion_batch *b, size_t item, unsigned input)
{
    uint8_t *bytes = torsion_item(b, input, item);
    if (input == SCALARS) {
        take(bytes, b->sizes[SCALARS]);
        mpz_t n, scalar;
        init_product(n, b->order);
        mpz_init(scalar);
        bool too_large = false;
        for (size_t k = 0, size = b->sizes[SCALARS] / 2; k < 2; k++) {
            mpz_import(scalar, size, -1, 1, 0, 0, bytes + k * size);
            too_large |= mpz_cmp(scalar, n) >= 0;
        }
        mpz_clears(n, scalar, NULL);
        return too_large;
    }
    uint8_t *x = element(bytes, input == CURVES ? 0 : take_below(3));
    if (take_below(2))
        take_element(x);
    else
        memmove(x, element(torsion_item(b, BASES + take_below(2), item), take_below(3)),
                element_bytes);
    return !is_in_range(x) && (input == CURVES || !is_filled(x, element_bytes, 0xff));
}

void fuzz_torsion(void)
{
    if (!choose_built_field("p377", 2))
        return;
    const uint32_t twos = take_below(10), threes = take_below(4) + (twos < 2);
    const velu8_factors order = FACTORS({2, twos}, {3, threes});
    const velu8_factors primes = {order.at + !twos, (twos > 0) + (size_t)(threes > 0)};
    const torsion_call call = take_below(TORSION_CALLS);
    random_seed(take_below(256));
    const torsion_batch all = make_torsion_batch(primes, 2);
    torsion_batch b = torsion_slice(&all, 0, 1 + take_below(4));
    velu8_torsion_destroy(all.torsion);
    const size_t victim = take_below((unsigned)b.count), size = b.sizes[call];
    const unsigned input = BASES + take_below(TORSION_ARRAYS - BASES);
    if (replace_input(&b, victim, input))
        expect_torsion_failure(&b, victim, input, VELU8_ERR_RANGE);

    uint8_t *results = buffer(b.count * size);
    velu8_status *each = buffer(b.count * sizeof *each), *expected = b.each[call];
    FOR_EACH_BACKEND (way) {
        INSIST(velu8_torsion_create(&b.torsion, field, order.at, order.count) == VELU8_OK);
        INSIST(run_torsion(&b, call, results, each, NULL) == each[victim]);
        velu8_torsion_destroy(b.torsion);
        if (way == 0 && expected[victim] == VELU8_OK) {
            INSIST(each[victim] != VELU8_ERR_RANGE);
            INSIST(each[victim] == VELU8_OK || is_filled(results + victim * size, size, 0xff));
            expected[victim] = each[victim];
            memcpy(torsion_item(&b, call, victim), results + victim * size, size);
        }
        INSIST(memcmp(each, expected, b.count * sizeof *each) == 0);
        INSIST(memcmp(results, b.arrays[call], b.count * size) == 0);
    }
}

/* ---- Isomorphisms */

void fuzz_isomorphism(void)
{
    if (!choose_built_field("p434", 1 + take_below(2)))
        return;
    uint8_t *from = buffer(element_bytes), *to = buffer(element_bytes), *x = buffer(element_bytes);
    take_element(from);
    take_element(x);
    take_element(to);
    if (take_below(2) && is_in_range(from))
        encode(to, times(take_below(2) ? 1 : -1, decode(from)));
    const bool in_range = is_in_range(from) && is_in_range(to) &&
                          (is_in_range(x) || is_filled(x, element_bytes, 0xff));

    uint8_t *first = buffer(element_bytes), *found = buffer(element_bytes);
    velu8_status status;
    FOR_EACH_BACKEND (way) {
        const velu8_status own = velu8_isomorphism(field, 1, 1, found, from, to, x, NULL);
        agree(way, &status, &own, sizeof own);
        agree(way, first, found, element_bytes);
    }
    INSIST((status == VELU8_ERR_RANGE) == !in_range);
    INSIST(status == VELU8_OK || is_filled(found, element_bytes, 0xff));
    if (!in_range)
        return;
    const number a = decode(from), b = decode(to);
    INSIST((status == VELU8_ERR_SINGULAR) == (is_singular(a) || is_singular(b)));
    INSIST(!equal(a, b) || is_singular(a) || memcmp(found, x, element_bytes) == 0);
    if (status == VELU8_OK) {
        INSIST(same_ratio(j_invariant(a), j_invariant(b)));
        INSIST(!is_in_range(x) ||
               is_square(y_squared(a, decode(x))) == is_square(y_squared(b, decode(found))));
    }
}
