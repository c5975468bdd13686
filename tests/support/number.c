#include "number.h"

#include "random.h"
#include "unit.h"

mpz_t modulus;
unsigned field_degree;
static mpz_t scratch, reduced;
static size_t words;

void use_field(const velu8_prime *prime, unsigned degree)
{
    words = (prime->bits + 63) / 64;
    assert_in_range(words, 1, NUMBER_WORDS);
    if (field_degree == 0)
        mpz_inits(modulus, scratch, reduced, NULL);
    mpz_import(modulus, words, -1, sizeof *prime->p, 0, 0, prime->p);
    assert_true(degree == 1 || mpz_fdiv_ui(modulus, 4) == 3);
    field_degree = degree;
}

void set_part(number *a, unsigned part, const mpz_t value)
{
    mpz_mod(reduced, value, modulus);
    memset(a->part[part], 0, words * sizeof(mp_limb_t));
    memcpy(a->part[part], mpz_limbs_read(reduced), mpz_size(reduced) * sizeof(mp_limb_t));
}

mpz_srcptr get_part(mpz_t view, const number *a, unsigned part)
{
    return mpz_roinit_n(view, a->part[part], (mp_size_t)words);
}

#define RE(a) get_part((mpz_t){{0}}, &(a), 0)
#define IM(a) get_part((mpz_t){{0}}, &(a), 1)

void random_integer(mpz_t r, const mpz_t bound)
{
    const size_t length = mpz_size(bound) + 1;
    random_bytes(mpz_limbs_write(r, (mp_size_t)length), length * sizeof(mp_limb_t));
    mpz_limbs_finish(r, (mp_size_t)length);
    mpz_mod(r, r, bound);
}

number random_number(void)
{
    number r = {0};
    for (unsigned part = 0; part < field_degree; part++) {
        random_integer(scratch, modulus);
        set_part(&r, part, scratch);
    }
    return r;
}

number small(long value)
{
    number r = {0};
    mpz_set_si(scratch, value);
    set_part(&r, 0, scratch);
    return r;
}

static number by_parts(void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr), number a, number b)
{
    number r;
    operation(scratch, RE(a), RE(b));
    set_part(&r, 0, scratch);
    operation(scratch, IM(a), IM(b));
    set_part(&r, 1, scratch);
    return r;
}

number add(number a, number b)
{
    return by_parts(mpz_add, a, b);
}

number sub(number a, number b)
{
    return by_parts(mpz_sub, a, b);
}

number neg(number a)
{
    return sub(small(0), a);
}

number mul(number a, number b)
{
    number r;
    mpz_mul(scratch, RE(a), RE(b));
    mpz_submul(scratch, IM(a), IM(b));
    set_part(&r, 0, scratch);
    mpz_mul(scratch, RE(a), IM(b));
    mpz_addmul(scratch, IM(a), RE(b));
    set_part(&r, 1, scratch);
    return r;
}

number sqr(number a)
{
    return mul(a, a);
}

number times(long k, number a)
{
    return mul(small(k), a);
}

number plus(number a, long k)
{
    return add(a, small(k));
}

number conjugate(number a)
{
    mpz_neg(scratch, IM(a));
    set_part(&a, 1, scratch);
    return a;
}

static number norm(number a)
{
    return mul(a, conjugate(a));
}

number inv(number a)
{
    number n = norm(a);
    if (!mpz_invert(scratch, RE(n), modulus))
        return small(0);
    set_part(&n, 0, scratch);
    return mul(conjugate(a), n);
}

number over(number a, number b)
{
    return mul(a, inv(b));
}

bool is_zero(number a)
{
    return equal(a, (number){0});
}

bool equal(number a, number b)
{
    return mpz_cmp(RE(a), RE(b)) == 0 && mpz_cmp(IM(a), IM(b)) == 0;
}

static bool is_residue(number real)
{
    return mpz_jacobi(RE(real), modulus) >= 0;
}

bool is_square(number a)
{
    return is_residue(field_degree == 1 ? a : norm(a));
}

bool is_even(number a)
{
    return a.part[mpz_sgn(RE(a)) == 0][0] % 2 == 0;
}

/* Cipolla's method: (t + w)^((p + 1)/2), where w^2 = t^2 - a is no square. */
static number cipolla_root(number a)
{
    long t = 0;
    while (is_residue(sub(small(t * t), a)))
        t++;
    const number w_squared = sub(small(t * t), a);
    number x = small(1), y = small(0);
    mpz_t exponent;
    mpz_init(exponent);
    mpz_cdiv_q_2exp(exponent, modulus, 1);
    for (size_t bit = mpz_sizeinbase(exponent, 2); bit--;) {
        number next = add(sqr(x), mul(sqr(y), w_squared));
        y = times(2, mul(x, y));
        x = next;
        if (mpz_tstbit(exponent, bit)) {
            next = add(times(t, x), mul(y, w_squared));
            y = add(x, times(t, y));
            x = next;
        }
    }
    mpz_clear(exponent);
    return x;
}

/* A root of a residue, or i times one of its negative. */
static number real_root(number real)
{
    if (mpz_fdiv_ui(modulus, 4) == 1 && !is_zero(real))
        return cipolla_root(real);
    number r = {0};
    mpz_add_ui(scratch, modulus, 1);
    mpz_fdiv_q_2exp(scratch, scratch, 2);
    mpz_powm(scratch, RE(real), scratch, modulus);
    set_part(&r, !is_residue(real), scratch);
    return r;
}

/* With n^2 the norm of a, (a + n)^2 = a (a + conjugate(a) + 2n). */
number root(number a)
{
    number r;
    if (equal(a, conjugate(a))) {
        r = real_root(a);
    } else {
        number shifted = add(a, real_root(norm(a)));
        r = over(shifted, real_root(add(shifted, conjugate(shifted))));
    }
    assert_true(equal(sqr(r), a));
    return is_even(r) ? r : neg(r);
}

number gaussian_integer(long re, long im)
{
    number a = small(re);
    memcpy(a.part[1], small(im).part[0], sizeof a.part[1]);
    return a;
}

number long_power(number a, const mpz_t k)
{
    number r = small(1);
    for (size_t bit = mpz_sizeinbase(k, 2); bit--;)
        r = mpz_tstbit(k, bit) ? mul(sqr(r), a) : sqr(r);
    return r;
}
