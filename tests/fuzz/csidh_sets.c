/* The target for velu8_csidh_create: any lists over a small field, and then one action. */
#include "fuzz.h"
#include "tests/support/csidh.h"

enum { MOST = 4 };

static bool is_prime(unsigned long n)
{
    return mpz_probab_prime_p(mpz_roinit_n((mpz_t){{0}}, &n, 1), 20);
}

static bool are_valid(unsigned long p, const uint32_t *ells, size_t count,
                      const velu8_csidh_bound *bounds, size_t bound_count)
{
    bool valid = p % 4 == 3 && count > 0;
    for (size_t k = 0; k < count; k++)
        valid &= ells[k] > (k ? ells[k - 1] : 2) && is_prime(ells[k]) && (p + 1) % ells[k] == 0;
    uint64_t covered = 0;
    for (size_t k = 0; k < bound_count; k++) {
        valid &= bounds[k].primes > 0 && bounds[k].bound < 128;
        covered += bounds[k].primes;
    }
    return valid && covered == count;
}

static int from_input(void *context, uint8_t *bytes, size_t count)
{
    (void)context;
    take(bytes, count);
    return 0;
}

/* On any A, or on the next valid one. */
static void check_action(const velu8_csidh *set, unsigned long p)
{
    unsigned long a = take_below((unsigned)p);
    for (const bool any = take_below(4) == 3;
         !any && (is_singular(small((long)a)) || !has_p_plus_1_points(a));)
        a = (a + 1) % p;
    const velu8_status status = is_singular(small((long)a)) ? VELU8_ERR_SINGULAR
                                : has_p_plus_1_points(a)    ? VELU8_OK
                                                            : VELU8_ERR_ORDINARY;
    int8_t sk[MOST];
    int32_t exponents[MOST];
    uint8_t pk[2], found[2];
    INSIST(velu8_csidh_keygen_from(set, 1, sk, from_input, NULL) == VELU8_OK);
    for (size_t k = 0; k < velu8_csidh_sk_bytes(set); k++)
        exponents[k] = (int32_t)sk[k];
    encode_key(pk, small((long)a));
    INSIST(velu8_csidh_action(set, 1, found, pk, sk, NULL, NULL) == status);
    INSIST(status || equal(decode(found), mul(act(set, small((long)a), exponents), key_factor())));
    INSIST(velu8_csidh_action_vartime(set, 1, pk, pk, exponents, NULL, NULL) == status);
    INSIST(memcmp(pk, found, element_bytes) == 0);
}

void fuzz_csidh_sets(void)
{
    unsigned long p = 7 + 4 * take_below(1500) + (take_below(16) == 15 ? 2 : 0);
    while (!is_prime(p))
        p += 4;
    if (!choose_small_field(p))
        return;
    uint32_t ells[MOST] = {0};
    velu8_csidh_bound bounds[MOST] = {0};
    const size_t count = least_ells(ells, 1 + take_below(MOST));
    size_t bound_count = 0;
    for (uint32_t left = (uint32_t)count; left; left -= bounds[bound_count++].primes)
        bounds[bound_count] = (velu8_csidh_bound){1 + take_below(left), take_below(6)};
    if (take_below(2))
        take_below(2) ? take_damage((uint8_t *)ells, sizeof ells)
                      : take_damage((uint8_t *)bounds, sizeof bounds);

    velu8_csidh *set;
    const velu8_status status = velu8_csidh_create(&set, field, ells, count, bounds, bound_count);
    INSIST((status == VELU8_OK) == are_valid(p, ells, count, bounds, bound_count));
    INSIST((status == VELU8_OK) == (set != NULL));
    if (set)
        check_action(set, p);
    velu8_csidh_destroy(set);
}
