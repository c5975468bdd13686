#include "smooth.h"

void init_product(mpz_t n, velu8_factors factors)
{
    mpz_init_set_ui(n, 1);
    for (size_t k = 0; k < factors.count; k++)
        for (uint32_t e = 0; e < factors.at[k].e; e++)
            mpz_mul_ui(n, n, factors.at[k].ell);
}

velu8_factors factors_of_p_plus_1(void)
{
    velu8_factors factors = {buffer(field->prime->bits * sizeof(velu8_factor)), 0};
    mpz_t rest;
    mpz_init(rest);
    mpz_add_ui(rest, modulus, 1);
    for (velu8_factor next = {2, 0}; mpz_cmp_ui(rest, 1) > 0; next.ell++) {
        assert_true(next.ell < VELU8_ELL_LIMIT);
        for (next.e = 0; mpz_divisible_ui_p(rest, next.ell); next.e++)
            mpz_divexact_ui(rest, rest, next.ell);
        if (next.e)
            factors.at[factors.count++] = next;
    }
    mpz_clear(rest);
    return factors;
}

/* ---- The reference */

static ratio times_factors(number a, ratio x, velu8_factors factors)
{
    mpz_t n;
    init_product(n, factors);
    affine_curve twist;
    const point p = lift(&twist, a, x);
    x = x_of(long_multiple(twist, p, n));
    mpz_clear(n);
    return x;
}

/* A curve, and encoded points that follow it.  The last is the kernel of all that remains. */
typedef struct {
    number a;
    uint8_t *xs;
    size_t count;
} walk;

/* Goes from the twist of w's curve to a model of that twist.  False if there is none. */
static bool untwist(walk *w)
{
    number t = small(0), s = small(-1);
    if (mpz_fdiv_ui(modulus, 4) == 1) {
        if (!is_square(plus(sqr(w->a), -4)))
            return false;
        t = over(sub(root(plus(sqr(w->a), -4)), w->a), small(2));
        for (int tried = 0;; tried++, t = inv(t)) {
            if (tried == 2)
                return false;
            s = plus(sqr(t), -1);
            if (is_square(s) && !is_square(s = root(s)))
                break;
        }
    }
    w->a = over(add(w->a, times(3, t)), s);
    for (size_t k = 0; k < w->count; k++) {
        const ratio x = decode_x(element(w->xs, k));
        encode_x(element(w->xs, k), (ratio){sub(x.top, mul(t, x.bottom)), mul(s, x.bottom)});
    }
    return true;
}

/* A random point of the domain shows whether the formulas have led to the twist. */
static bool take_power(walk *w, ratio kernel, uint32_t ell, uint32_t e)
{
    const bool may_twist = ell == 2 && field_degree == 1;
    ratio witness = whole(random_number());
    while (!is_square(y_squared(w->a, witness.top)))
        witness = whole(random_number());
    while (e > 0) {
        const isogeny phi = next_step(w->a, kernel, ell, &e);
        if (phi.kind == ORIGIN_2 && is_zero(phi.s))
            return false;
        w->a = codomain(&phi);
        kernel = image(&phi, kernel);
        witness = may_twist ? image(&phi, witness) : witness;
        for (size_t k = 0; k < w->count; k++)
            encode_x(element(w->xs, k), image(&phi, decode_x(element(w->xs, k))));
    }
    return !may_twist || is_square(y_squared(w->a, value_of(witness))) || untwist(w);
}

void predict_smooth(batch *b, size_t item, velu8_factors degree)
{
    const size_t row = b->points * element_bytes;
    walk w = {decode(element(b->curves, item)), buffer(row + element_bytes), b->points + 1};
    memcpy(w.xs, b->xs + item * row, row);
    memcpy(w.xs + row, element(b->kernels, item), element_bytes);
    for (size_t k = 0; k < degree.count; k++) {
        if (!degree.at[k].e)
            continue;
        const velu8_factors later = {degree.at + k + 1, degree.count - k - 1};
        const ratio kernel = times_factors(w.a, decode_x(w.xs + row), later);
        if (!take_power(&w, kernel, degree.at[k].ell, degree.at[k].e)) {
            expect_failure(b, item, VELU8_ERR_NO_MODEL);
            return;
        }
    }
    assert_true(is_filled(w.xs + row, element_bytes, 0xff));
    encode(element(b->codomains, item), w.a);
    memcpy(b->images + item * row, w.xs, row);
    b->each[item] = VELU8_OK;
}

/* ---- Inputs */

static bool has_order(number a, ratio x, velu8_factors order)
{
    bool exact = is_zero(times_factors(a, x, order).bottom);
    for (size_t k = 0; exact && k < order.count; k++) {
        order.at[k].e--;
        exact = !is_zero(times_factors(a, x, order).bottom);
        order.at[k].e++;
    }
    return exact;
}

/* Over Fp, the group's exponent may be half of p + 1. */
ratio point_of_order(number a, velu8_factors order)
{
    mpz_t n, cofactor;
    init_product(n, order);
    mpz_init(cofactor);
    ratio kernel;
    int tries = 0;
    do {
        assert_true(++tries < 1000);
        mpz_add_ui(cofactor, modulus, 1);
        mpz_divexact(cofactor, cofactor, n);
        if (field_degree == 1 && mpz_even_p(cofactor) && random_below(2))
            mpz_divexact_ui(cofactor, cofactor, 2);
        number x = random_number();
        while (field_degree == 2 && !is_square(y_squared(a, x)))
            x = random_number();
        kernel = ladder_multiple(a, x, cofactor);
    } while (!has_order(a, kernel, order));
    mpz_clears(n, cofactor, NULL);
    return kernel;
}

batch make_smooth_batch(velu8_factors degree, size_t count, size_t points)
{
    batch b = allocate_batch(0, 0, count, points);
    number a = small(6);
    for (size_t item = 0; item < count; item++) {
        const ratio kernel = point_of_order(a, degree);
        const ratio special[] = {x_infinity(), whole(small(0)), kernel};
        encode(element(b.curves, item), a);
        encode_x(element(b.kernels, item), kernel);
        for (size_t k = 0; k < points; k++) {
            const unsigned choice = random_below(4 * LENGTH(special));
            encode_x(element(b.xs, item * points + k),
                     choice < LENGTH(special) ? special[choice] : whole(random_number()));
        }
        predict_smooth(&b, item, degree);
        if (b.each[item] == VELU8_OK)
            a = decode(element(b.codomains, item));
    }
    return b;
}

/* ---- Running */

velu8_plan *make_smooth_plan(velu8_factors degree, size_t points, unsigned threads)
{
    velu8_plan *plan = NULL;
    const velu8_plan_options grid = {.formulas = VELU8_SQRT_VELU};
    assert_int_equal(
        on_a_grid
            ? velu8_plan_make_smooth(&plan, field, degree.at, degree.count, points, threads, &grid)
            : velu8_plan_create_smooth(&plan, field, degree.at, degree.count, points, threads),
        VELU8_OK);
    return plan;
}

void on_each_degree(void (*test)(velu8_factors degree))
{
    const struct {
        const char *prime;
        velu8_factors degree;
        unsigned field_degree;
        bool on_a_grid;
    } kinds[] = {{"p434", FACTORS({2, 5}, {3, 3}), 1, false},
                 {"csidh512", FACTORS({3, 1}, {5, 1}, {17, 1}, {41, 1}), 1, true},
                 {"p434", FACTORS({2, 7}, {3, 4}), 2, false},
                 {"p434", FACTORS({2, 1}, {3, 2}), 1, false},
                 {"csidh512", FACTORS({2, 1}, {3, 1}, {19, 1}), 2, true},
                 {"csidh512", FACTORS({2, 2}, {5, 1}, {7, 1}, {11, 1}, {13, 1}), 1, false}};
    for (size_t k = 0; k < (short_run ? 2 : LENGTH(kinds)); k++) {
        choose_field(kinds[k].prime, kinds[k].field_degree);
        on_a_grid = kinds[k].on_a_grid;
        test(kinds[k].degree);
        on_a_grid = false;
        release_buffers(NULL);
    }
}
