#include "chain.h"

#include "limbs.h"

#define DISTINCT 11

/* Over Fp2, a supersingular curve has (p + 1)^2 points and its twist (p - 1)^2. */
static bool is_on_twist(uint32_t ell)
{
    return field_degree == 2 && mpz_fdiv_ui(modulus, ell) != ell - 1;
}

static void init_exponent(mpz_t exponent, uint32_t ell)
{
    mpz_init_set_si(exponent, is_on_twist(ell) ? -1 : 1);
    mpz_add(exponent, exponent, modulus);
}

uint32_t longest_chain(uint32_t ell)
{
    if (mpz_fdiv_ui(modulus, 4) == 1)
        return 0;
    mpz_t order, factor;
    init_exponent(order, ell);
    mpz_init_set_ui(factor, ell);
    uint32_t e = (uint32_t)mpz_remove(order, order, factor);
    mpz_clears(order, factor, NULL);
    return e;
}

bool exceeds_hasse(const mpz_t order)
{
    mpz_t size, most;
    mpz_inits(size, most, NULL);
    mpz_pow_ui(size, modulus, field_degree);
    mpz_mul_ui(most, size, 4);
    mpz_sqrt(most, most);
    mpz_add(most, most, size);
    mpz_add_ui(most, most, 1);
    const bool past = mpz_cmp(order, most) > 0;
    mpz_clears(size, most, NULL);
    return past;
}

bool is_past_hasse(uint32_t ell, uint32_t e)
{
    if (e > 2 * field->prime->bits + 1)
        return true;
    mpz_t order;
    mpz_init(order);
    mpz_ui_pow_ui(order, ell, e);
    const bool past = exceeds_hasse(order);
    mpz_clear(order);
    return past;
}

/* ---- The reference ---- */

/* [ell^n]x */
static ratio scale(number a, ratio x, uint32_t ell, uint32_t n)
{
    affine_curve e;
    point p = lift(&e, a, x);
    while (n--)
        p = multiple(e, p, (const uint8_t *)&ell, 32 - (size_t)__builtin_clz(ell));
    return x_of(p);
}

isogeny next_step(number a, ratio kernel, uint32_t ell, uint32_t *e)
{
    bool by_four = ell == 2 && *e % 2 == 0;
    *e -= 1 + by_four;
    isogeny phi = {.kind = ell == 3 ? ISOGENY_3 : ISOGENY_ODD,
                   .a = a,
                   .k = value_of(scale(a, kernel, ell, *e)),
                   .degree = ell};
    if (by_four)
        phi.kind = equal(sqr(phi.k), small(1)) ? ORIGIN_4 : ISOGENY_4;
    else if (ell == 2)
        phi.kind = ISOGENY_2;
    if (!is_zero(phi.k))
        return phi;
    if (*e == 0)
        return origin_alone(a);
    return origin_in_chain(a, value_of(scale(a, kernel, 2, *e - 2)),
                           value_of(scale(a, kernel, 2, *e - 1)));
}

static void predict(const batch *b, size_t item)
{
    number a = decode(element(b->curves, item));
    ratio kernel = decode_x(element(b->kernels, item));
    uint8_t *images = element(b->images, item * b->points);
    memcpy(images, element(b->xs, item * b->points), b->points * element_bytes);
    for (uint32_t e = b->e; e > 0;) {
        isogeny phi = next_step(a, kernel, b->ell, &e);
        a = codomain(&phi);
        kernel = image(&phi, kernel);
        for (size_t k = 0; k < b->points; k++)
            encode_x(element(images, k), image(&phi, decode_x(element(images, k))));
    }
    encode(element(b->codomains, item), a);
}

/* ---- Inputs ---- */

ratio ladder_multiple(number a, number x, const mpz_t k)
{
    use_table(field->prime, on_backend(VELU8_BASE)->table);
    _Alignas(VELU8_ALIGNMENT) uint64_t storage[4 * 2 * NUMBER_WORDS];
    const number values[] = {x, small(1), plus(a, 2), small(4)};
    for (unsigned n = 0; n < LENGTH(values); n++)
        put(nth(storage, n), 0, values[n]);
    ec_ladder(table, nth(storage, 0), nth(storage, 0), (const uint8_t *)mpz_limbs_read(k),
              mpz_sizeinbase(k, 2), nth(storage, 2));
    return (ratio){get(storage, 0), get(nth(storage, 1), 0)};
}

/* [(p +- 1) / ell^e]x.  The reference then checks its order. */
static ratio clear_cofactor(number a, number x, uint32_t ell, uint32_t e)
{
    mpz_t cofactor;
    init_exponent(cofactor, ell);
    while (e--)
        mpz_divexact_ui(cofactor, cofactor, ell);
    const ratio r = ladder_multiple(a, x, cofactor);
    mpz_clear(cofactor);
    return r;
}

static ratio find_kernel(number a, uint32_t ell, uint32_t e, size_t item)
{
    if (e == 0)
        return x_infinity();
    for (int tries = 0; tries < 1000; tries++) {
        affine_curve twist;
        point p = lift(&twist, a, whole(random_number()));
        if (field_degree == 2 && is_square(twist.b) == is_on_twist(ell))
            continue;
        ratio kernel = clear_cofactor(a, p.x, ell, e), last = scale(a, kernel, ell, e - 1);
        assert_true(is_zero(scale(a, last, ell, 1).bottom));
        bool wanted = ell != 2 || item > 1 || is_zero(last.top) == (item == 1);
        if (!is_zero(last.bottom) && wanted)
            return kernel;
    }
    fail_msg("found no point of order %u^%u", ell, e);
    abort();
}

batch allocate_batch(uint32_t ell, uint32_t e, size_t count, size_t points)
{
    size_t size = count * element_bytes;
    return (batch){ell,
                   e,
                   count,
                   points,
                   .curves = buffer(size),
                   .kernels = buffer(size),
                   .xs = buffer(size * points),
                   .codomains = buffer(size),
                   .images = buffer(size * points),
                   .each = buffer(count * sizeof(velu8_status))};
}

static void copy_item(const batch *to, size_t k, const batch *from, size_t j)
{
    size_t n = to->points;
    memcpy(element(to->curves, k), element(from->curves, j), element_bytes);
    memcpy(element(to->kernels, k), element(from->kernels, j), element_bytes);
    memcpy(element(to->codomains, k), element(from->codomains, j), element_bytes);
    memcpy(element(to->xs, k * n), element(from->xs, j * n), n * element_bytes);
    memcpy(element(to->images, k * n), element(from->images, j * n), n * element_bytes);
    to->each[k] = from->each[j];
}

/* A neighbour in the graph of 3-isogenies, or else in that of degree ell.  With neither, the only
 * chain is the identity, and any curve will do. */
static number neighbour(number a, uint32_t ell)
{
    ell = longest_chain(3) ? 3 : ell;
    if (!longest_chain(ell))
        return random_number();
    uint32_t e = 1;
    isogeny phi = next_step(a, find_kernel(a, ell, 1, 0), ell, &e);
    return codomain(&phi);
}

batch make_batch(uint32_t ell, uint32_t e, size_t count, size_t points)
{
    batch b = allocate_batch(ell, e, count, points);
    number a = neighbour(small(6), ell);
    for (size_t item = 0; item < count && item < DISTINCT; item++) {
        ratio kernel = find_kernel(a, ell, e, item);
        encode(element(b.curves, item), a);
        encode_x(element(b.kernels, item), kernel);
        const ratio special[] = {x_infinity(), whole(small(0)), kernel};
        for (size_t k = 0; k < points; k++) {
            unsigned choice = random_below(4 * LENGTH(special));
            encode_x(element(b.xs, item * points + k),
                     choice < LENGTH(special) ? special[choice] : whole(random_number()));
        }
        predict(&b, item);
        b.each[item] = VELU8_OK;
        a = e > 1 ? decode(element(b.codomains, item)) : neighbour(a, ell);
    }
    for (size_t item = DISTINCT; item < count; item++)
        copy_item(&b, item, &b, item - DISTINCT);
    return b;
}

batch slice(const batch *b, size_t first, size_t count)
{
    batch part = allocate_batch(b->ell, b->e, count, b->points);
    for (size_t item = 0; item < count; item++)
        copy_item(&part, item, b, (first + item) % b->count);
    return part;
}

void expect_failure(batch *b, size_t item, velu8_status status)
{
    b->each[item] = status;
    memset(element(b->codomains, item), 0xff, element_bytes);
    memset(element(b->images, item * b->points), 0xff, b->points * element_bytes);
}

/* ---- Running ---- */

bool on_a_grid;

velu8_plan *make_plan(const batch *b, unsigned threads)
{
    velu8_plan *plan = NULL;
    const velu8_plan_options grid = {.formulas = VELU8_SQRT_VELU};
    assert_int_equal(on_a_grid
                         ? velu8_plan_make(&plan, field, b->ell, b->e, b->points, threads, &grid)
                         : velu8_plan_create(&plan, field, b->ell, b->e, b->points, threads),
                     VELU8_OK);
    assert_non_null(plan);
    return plan;
}

velu8_grid grid_of(const velu8_chain *chain)
{
    return chain->table ? chain->steps[0].grid : (velu8_grid){0};
}

void check_batch(const batch *b, const velu8_plan *plan, velu8_pool *pool)
{
    size_t n = b->points;
    uint8_t *codomains = buffer(b->count * element_bytes);
    uint8_t *images = n ? buffer(b->count * n * element_bytes) : NULL;
    velu8_status *each = buffer(b->count * sizeof *each), first = VELU8_OK;
    velu8_status status = velu8_isogeny(plan, b->count, codomains, images, b->curves, b->kernels,
                                        n ? b->xs : NULL, each, pool);
    for (size_t k = b->count; k--;) {
        const char *wrong = NULL;
        if (n && memcmp(element(images, k * n), element(b->images, k * n), n * element_bytes) != 0)
            wrong = "images";
        if (memcmp(element(codomains, k), element(b->codomains, k), element_bytes) != 0)
            wrong = "codomain";
        if (each[k] != b->each[k])
            wrong = "status";
        if (wrong)
            fail_msg("%u^%u, %zu points, item %zu of %zu: wrong %s (status %d, expected %d)",
                     b->ell, b->e, n, k, b->count, wrong, each[k], b->each[k]);
        if (each[k] != VELU8_OK)
            first = each[k];
    }
    assert_int_equal(status, first);
}

void check_once(const batch *b)
{
    velu8_plan *plan = make_plan(b, 1);
    check_batch(b, plan, NULL);
    velu8_plan_destroy(plan);
}

void on_each_kind(void (*test)(uint32_t ell, uint32_t e))
{
    static const struct {
        const char *prime;
        unsigned degree;
        uint32_t ell, e;
        bool on_a_grid;
    } kinds[] = {{"p434", 2, 2, 5, false},     {"p434", 1, 3, 2, false},
                 {"p434", 2, 2, 6, false},     {"p434", 2, 3, 4, false},
                 {"csidh512", 1, 7, 1, false}, {"csidh512", 1, 17, 1, true},
                 {"p697", 2, 5, 2, false}};
    for (size_t k = 0; k < (short_run ? 2 : LENGTH(kinds)); k++) {
        choose_field(kinds[k].prime, kinds[k].degree);
        on_a_grid = kinds[k].on_a_grid;
        test(kinds[k].ell, kinds[k].e);
        on_a_grid = false;
        release_buffers(NULL);
    }
}
