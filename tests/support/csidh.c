#include "csidh.h"

bool choose_own_field(const mpz_t p)
{
    static velu8_field *own;
    velu8_field_destroy(own);
    element_bytes = mpz_sizeinbase(p, 256);
    const velu8_status status =
        velu8_field_create(&own, (const uint8_t *)mpz_limbs_read(p), element_bytes, 1);
    if (status == VELU8_ERR_NO_RUNTIME)
        return false;
    assert_int_equal(status, VELU8_OK);
    field = own;
    use_field(field->prime, 1);
    return true;
}

bool choose_small_field(unsigned long p)
{
    return choose_own_field(mpz_roinit_n((mpz_t){{0}}, &p, 1));
}

size_t least_ells(uint32_t *ells, size_t most)
{
    size_t count = 0;
    for (uint32_t ell = 3; ell < 1000 && count < most; ell += 2) {
        bool wanted = mpz_fdiv_ui(modulus, ell) == ell - 1;
        for (size_t k = 0; k < count; k++)
            wanted &= ell % ells[k] != 0;
        if (wanted)
            ells[count++] = ell;
    }
    return count;
}

velu8_csidh *make_least_set(size_t most)
{
    uint32_t ells[most];
    velu8_csidh_bound bounds[most];
    const size_t count = least_ells(ells, most), first = count < 2 ? count : 2;
    if (count == 0)
        return NULL;
    bounds[0] = (velu8_csidh_bound){(uint32_t)first, 2};
    for (size_t k = first; k < count; k++)
        bounds[1 + k - first] = (velu8_csidh_bound){1, 1};
    velu8_csidh *set;
    assert_int_equal(velu8_csidh_create(&set, field, ells, count, bounds, 1 + count - first),
                     VELU8_OK);
    return set;
}

int draw_for_tests(void *context, uint8_t *bytes, size_t count)
{
    (void)context;
    random_bytes(bytes, count);
    return 0;
}

bool has_p_plus_1_points(unsigned long a)
{
    static uint8_t roots[1 << 16];
    static unsigned long counted;
    const unsigned long p = mpz_get_ui(modulus);
    assert_in_range(p, 5, LENGTH(roots));
    if (counted != p) {
        memset(roots, 0, p);
        for (unsigned long y = 0; y < p; y++)
            roots[y * y % p]++;
        counted = p;
    }
    unsigned long affine = 0;
    for (unsigned long x = 0; x < p; x++)
        affine += roots[x * (x * (x + a) + 1) % p];
    return affine == p;
}

number walk(number a, uint32_t ell, int32_t steps)
{
    mpz_t cofactor;
    mpz_init(cofactor);
    mpz_add_ui(cofactor, modulus, 1);
    mpz_divexact_ui(cofactor, cofactor, ell);
    while (steps) {
        const number x = random_number();
        if (is_square(y_squared(a, x)) != (steps > 0))
            continue;
        affine_curve e;
        const point any = lift(&e, a, whole(x)), kernel = long_multiple(e, any, cofactor);
        if (kernel.infinite)
            continue;
        a = codomain(&(isogeny){ISOGENY_ODD, ell, a, .k = kernel.x});
        steps += steps > 0 ? -1 : 1;
    }
    mpz_clear(cofactor);
    return a;
}

number act(const velu8_csidh *set, number a, const int32_t *exponents)
{
    for (size_t k = 0; k < velu8_csidh_sk_bytes(set); k++)
        a = walk(a, velu8_csidh_ell(set, k), exponents[k]);
    return a;
}
