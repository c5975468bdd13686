/* The targets for names, plans and velu8_isogeny. */
#include <velu8/sike.h>

#include "fuzz.h"
#include "sage/tools/filters/fake_pool.h"
#include "tests/support/chain.h"

void fuzz_names(void)
{
    const size_t length = take_below(24);
    const unsigned degree = take_below(4);
    char *name = memset(buffer(length + 1), 0, length + 1);
    take(name, length);
    bool known = false;
    for (size_t k = 0; velu8_prime_name(k); k++)
        known |= strcmp(name, velu8_prime_name(k)) == 0;

    const velu8_field *found;
    const velu8_status status = velu8_field_find(&found, name, degree);
    INSIST((status == VELU8_OK) == (found != NULL));
    INSIST((status == VELU8_ERR_NAME) == !known);
    INSIST(!found || (strcmp(found->prime->name, name) == 0 && found->table->degree == degree));

    const velu8_sike *sike;
    const velu8_csidh *csidh;
    INSIST((velu8_sike_find(&sike, name) == VELU8_OK) == (sike != NULL));
    INSIST((velu8_csidh_find(&csidh, name) == VELU8_OK) == (csidh != NULL));
    INSIST(!sike || strncmp(name, "SIKEp", strlen("SIKEp")) == 0);
    INSIST(!sike || !csidh);
}

/* ---- Plans */

void fuzz_plan(void)
{
    const char *prime = velu8_prime_name(take_below((unsigned)velu8_prime_count));
    if (!choose_built_field(prime, 1 + take_below(2)) || field->prime->bits > 520)
        return;
    const uint32_t ell = (uint32_t)take_magnitude(32), e = (uint32_t)take_magnitude(32);
    const size_t points = take_magnitude(64);
    const unsigned threads = (unsigned)take_magnitude(32);
    mpz_t candidate;
    mpz_init_set_ui(candidate, ell);
    const bool is_prime = mpz_probab_prime_p(candidate, 25);
    mpz_clear(candidate);

    velu8_status first;
    FOR_EACH_BACKEND (way) {
        velu8_plan *plan;
        const velu8_status status = velu8_plan_create(&plan, field, ell, e, points, threads);
        INSIST((status == VELU8_OK) == (plan != NULL));
        velu8_plan_destroy(plan);
        agree(way, &first, &status, sizeof status);
    }
    const bool causes[] = {
        [VELU8_ERR_ARGUMENT] = threads == 0 || points > SIZE_MAX / 2 / element_bytes,
        [VELU8_ERR_ELL_COMPOSITE] = !is_prime,
        [VELU8_ERR_ELL_UNSUPPORTED] = ell >> 24,
        [VELU8_ERR_HASSE] = is_past_hasse(ell, e),
        [VELU8_ERR_TWO_OVER_FP] = ell == 2 && field_degree == 1,
    };
    if (first == VELU8_OK)
        INSIST(is_filled(causes, sizeof causes, false));
    else
        INSIST(first < LENGTH(causes) && causes[first]);
}

/* ---- Chains: a valid batch, some of whose elements are then replaced */

static velu8_status judge(const batch *b, size_t item)
{
    const uint8_t *curve_bytes = element(b->curves, item), *kernel = element(b->kernels, item);
    bool in_range = is_in_range(curve_bytes);
    for (size_t k = 0; k <= b->points; k++) {
        const uint8_t *x = k < b->points ? element(b->xs, item * b->points + k) : kernel;
        in_range &= is_in_range(x) || is_filled(x, element_bytes, 0xff);
    }
    if (!in_range || is_singular(decode(curve_bytes)))
        return in_range ? VELU8_ERR_SINGULAR : VELU8_ERR_RANGE;
    affine_curve twist;
    point p = lift(&twist, decode(curve_bytes), decode_x(kernel));
    for (uint32_t k = 0; k < b->e; k++) {
        if (p.infinite)
            return VELU8_ERR_KERNEL_ORDER;
        p = multiple(twist, p, (const uint8_t *)&b->ell, 10);
    }
    return p.infinite ? VELU8_OK : VELU8_ERR_KERNEL_ORDER;
}

/* Returns the items that are valid, but whose results the reference has not predicted. */
static unsigned replace_elements(batch *b)
{
    unsigned changed = 0, unknown = 0;
    for (unsigned k = take_below(4); k > 0; k--) {
        const unsigned item = take_below((unsigned)b->count);
        const size_t which = take_below(2 + (unsigned)b->points);
        uint8_t *bytes = which == 0   ? element(b->curves, item)
                         : which == 1 ? element(b->kernels, item)
                                      : element(b->xs, item * b->points + which - 2);
        if (take_below(2))
            take_element(bytes);
        else
            take_damage(bytes, element_bytes);
        changed |= 1U << item;
    }
    for (size_t item = 0; item < b->count; item++) {
        const velu8_status status = changed >> item & 1 ? judge(b, item) : VELU8_OK;
        if (status != VELU8_OK)
            expect_failure(b, item, status);
        else
            unknown |= changed & 1U << item;
    }
    return unknown;
}

void fuzz_chain(void)
{
    static const struct {
        const char *prime;
        unsigned degree, ell, most_steps;
    } kinds[] = {{"p434", 2, 2, 7},      {"p434", 2, 3, 4},      {"p434", 1, 3, 4},
                 {"csidh512", 1, 5, 1},  {"csidh512", 2, 7, 1},  {"csidh512", 1, 31, 1},
                 {"csidh512", 1, 73, 1}, {"csidh512", 1, 131, 1}};
    const size_t kind = take_below(LENGTH(kinds));
    if (!choose_built_field(kinds[kind].prime, kinds[kind].degree))
        return;
    const uint32_t e = take_below(kinds[kind].most_steps + 1);
    const size_t count = 1 + take_below(10), points = take_below(4);
    random_seed(take_below(256));
    const batch distinct = make_batch(kinds[kind].ell, e, count < 2 ? count : 2, points);
    batch b = slice(&distinct, 0, count);
    const unsigned threads = 1 + take_below(4), unknown = replace_elements(&b);
    const velu8_plan_options options = {.formulas = take_below(2) ? VELU8_SQRT_VELU : 0};

    FOR_EACH_BACKEND (way) {
        velu8_plan *plan;
        INSIST(velu8_plan_make(&plan, field, b.ell, e, points, threads, &options) == VELU8_OK);
        for (size_t item = 0; way == 0 && item < count; item++)
            if (unknown >> item & 1)
                velu8_isogeny(plan, 1, element(b.codomains, item), element(b.images, item * points),
                              element(b.curves, item), element(b.kernels, item),
                              element(b.xs, item * points), NULL, NULL);
        fake_pool fake = make_fake_pool(threads);
        check_batch(&b, plan, &fake.pool);
        velu8_plan_destroy(plan);
    }
}
