#include "torsion.h"

uint8_t *torsion_item(const torsion_batch *b, unsigned array, size_t item)
{
    return b->arrays[array] + item * b->sizes[array];
}

static torsion_batch with_room(torsion_batch b, size_t count)
{
    b.count = count;
    for (unsigned array = 0; array < TORSION_ARRAYS; array++)
        b.arrays[array] = buffer(count * b.sizes[array]);
    for (unsigned call = 0; call < TORSION_CALLS; call++)
        b.each[call] = memset(buffer(count * sizeof **b.each), 0, count * sizeof **b.each);
    return b;
}

torsion_batch allocate_torsion_batch(velu8_factors order, size_t count)
{
    velu8_torsion *torsion;
    assert_int_equal(velu8_torsion_create(&torsion, field, order.at, order.count), VELU8_OK);
    const size_t x = element_bytes, scalar = velu8_torsion_scalar_bytes(torsion);
    const torsion_batch b = {torsion, order,
                             .sizes = {[BASIS] = 3 * x,
                                       [COMBINE] = x,
                                       [WEIL] = x,
                                       [TATE] = x,
                                       [LOG] = 4 * scalar,
                                       [BASES] = 3 * x,
                                       [PAIRS] = 3 * x,
                                       [CURVES] = x,
                                       [SCALARS] = 2 * scalar}};
    return with_room(b, count);
}

torsion_batch torsion_slice(const torsion_batch *b, size_t first, size_t count)
{
    const torsion_batch part = with_room(*b, count);
    for (size_t item = 0; item < count; item++) {
        const size_t from = (first + item) % b->count;
        for (unsigned array = 0; array < TORSION_ARRAYS; array++)
            memcpy(torsion_item(&part, array, item), torsion_item(b, array, from), b->sizes[array]);
        for (unsigned call = 0; call < TORSION_CALLS; call++)
            part.each[call][item] = b->each[call][from];
    }
    return part;
}

/* ---- The reference */

/* The x of a point of order 2, other than (0, 0). */
static number two_torsion(number a)
{
    return over(sub(root(plus(sqr(a), -4)), a), small(2));
}

/* The next x of the header's list for P, or for Q. */
static number next_x(number a, long *tried, bool for_q)
{
    const number t = two_torsion(a);
    for (;;) {
        const number x = gaussian_integer(*tried / 4 + 1, *tried % 4 + 1);
        ++*tried;
        const bool is_double = is_square(x) && is_square(sub(x, t)) && is_square(sub(x, inv(t)));
        if (is_square(y_squared(a, x)) && is_square(x) == for_q && !is_double)
            return x;
    }
}

static bool is_primitive(number value, const mpz_t n, velu8_factors order)
{
    bool primitive = !is_zero(value);
    mpz_t part;
    mpz_init(part);
    for (size_t k = 0; primitive && k < order.count; k++) {
        mpz_divexact_ui(part, n, order.at[k].ell);
        primitive = !equal(long_power(value, part), small(1));
    }
    mpz_clear(part);
    return primitive;
}

/* By the header's rule.  *weil is its pairing. */
static point_pair find_basis(number a, const mpz_t n, velu8_factors order, number *weil)
{
    mpz_t cofactor;
    mpz_init(cofactor);
    mpz_add_ui(cofactor, modulus, 1);
    mpz_divexact(cofactor, cofactor, n);
    long tried[2] = {0};
    point_pair basis;
    do {
        assert_true(tried[0] < 10000);
        basis = pair_at(a, ladder_multiple(a, next_x(a, &tried[0], false), cofactor),
                        ladder_multiple(a, next_x(a, &tried[1], true), cofactor));
        *weil = weil_pairing(basis, n);
    } while (!is_primitive(*weil, n, order));
    mpz_clear(cofactor);
    return basis;
}

static void choose_scalar(mpz_t r, const mpz_t n, bool may_be_special)
{
    const unsigned kind = may_be_special ? random_below(8) : 7;
    if (kind < 3)
        mpz_set_ui(r, kind / 2);
    else if (kind == 3)
        mpz_fdiv_q_2exp(r, n, 1);
    else if (kind == 4)
        mpz_sub_ui(r, n, 1);
    else
        random_integer(r, n);
}

/* With the sign that the header states. */
static void encode_matrix(uint8_t *bytes, size_t size, mpz_t *matrix, const mpz_t n)
{
    mpz_t negative;
    mpz_init(negative);
    int order = 0;
    for (size_t k = 0; k < 4; k++) {
        mpz_neg(negative, matrix[k]);
        mpz_mod(negative, negative, n);
        order = order ? order : mpz_cmp(matrix[k], negative);
        encode_integer(bytes + k * size, size, order > 0 ? negative : matrix[k]);
    }
    mpz_clear(negative);
}

/* Both pairings are bilinear and alternating, so a matrix raises them to its determinant. */
static void predict(const torsion_batch *b, size_t item, number a)
{
    mpz_t n, m[4], determinant;
    init_product(n, b->order);
    mpz_inits(m[0], m[1], m[2], m[3], determinant, NULL);
    number weil;
    const point_pair basis = find_basis(a, n, b->order, &weil);
    for (size_t k = 0; k < 4; k++)
        choose_scalar(m[k], n, item > 0);
    mpz_mul(determinant, m[0], m[3]);
    mpz_submul(determinant, m[1], m[2]);
    mpz_mod(determinant, determinant, n);
    const point_pair two = {basis.e, combination(basis, m[0], m[1]),
                            combination(basis, m[2], m[3])};

    const size_t size = b->sizes[SCALARS] / 2;
    encode(torsion_item(b, CURVES, item), a);
    encode_pair(torsion_item(b, BASIS, item), basis);
    encode_pair(torsion_item(b, BASES, item), basis);
    encode_pair(torsion_item(b, PAIRS, item), two);
    for (size_t k = 0; k < 2; k++)
        encode_integer(torsion_item(b, SCALARS, item) + k * size, size, m[k]);
    encode_x(torsion_item(b, COMBINE, item), x_of(two.p));
    encode(torsion_item(b, WEIL, item), long_power(weil, determinant));
    encode(torsion_item(b, TATE, item), long_power(tate_pairing(basis, n), determinant));
    encode_matrix(torsion_item(b, LOG, item), size, m, n);
    mpz_clears(n, m[0], m[1], m[2], m[3], determinant, NULL);
}

torsion_batch make_torsion_batch(velu8_factors order, size_t count)
{
    const torsion_batch b = allocate_torsion_batch(order, count);
    number a = small(6);
    for (size_t item = 0; item < count; item++) {
        for (int step = 0; step < 3; step++) {
            const number t = two_torsion(a);
            a = codomain(&(isogeny){ISOGENY_2, .a = a, .k = random_below(2) ? t : inv(t)});
        }
        predict(&b, item, item == 2 ? small(0) : a);
    }
    return b;
}

/* The header's order of statuses is that of their numbers. */
void expect_torsion_failure(torsion_batch *b, size_t item, unsigned input, velu8_status status)
{
    const bool reads[TORSION_CALLS] = {[COMBINE] = input != PAIRS,
                                       [WEIL] = input == PAIRS,
                                       [TATE] = input == PAIRS,
                                       [LOG] = input != SCALARS};
    for (unsigned call = 0; call < TORSION_CALLS; call++) {
        velu8_status *expected = &b->each[call][item];
        if ((reads[call] || input == CURVES) && (*expected == VELU8_OK || status < *expected)) {
            *expected = status;
            memset(torsion_item(b, call, item), 0xff, b->sizes[call]);
        }
    }
}

/* ---- Running */

velu8_status run_torsion(const torsion_batch *b, torsion_call call, uint8_t *results,
                         velu8_status *each, velu8_pool *pool)
{
    const uint8_t *curves = b->arrays[CURVES], *bases = b->arrays[BASES], *pairs = b->arrays[PAIRS];
    switch (call) {
    case BASIS:
        return velu8_torsion_basis(b->torsion, b->count, results, curves, each, pool);
    case COMBINE:
        return velu8_torsion_combine(b->torsion, b->count, results, curves, bases,
                                     b->arrays[SCALARS], each, pool);
    case WEIL:
        return velu8_weil_pairing(b->torsion, b->count, results, curves, pairs, each, pool);
    case TATE:
        return velu8_tate_pairing(b->torsion, b->count, results, curves, pairs, each, pool);
    default:
        return velu8_torsion_log(b->torsion, b->count, results, curves, bases, pairs, each, pool);
    }
}

void check_torsion(const torsion_batch *b, velu8_pool *pool)
{
    static const char *const names[] = {"basis", "combine", "weil", "tate", "log"};
    for (torsion_call call = BASIS; call < TORSION_CALLS; call++) {
        const size_t size = b->sizes[call];
        uint8_t *results = buffer(b->count * size);
        velu8_status *each = buffer(b->count * sizeof *each), first = VELU8_OK;
        const velu8_status status = run_torsion(b, call, results, each, pool);
        for (size_t k = b->count; k--;) {
            if (each[k] != b->each[call][k] ||
                memcmp(results + k * size, torsion_item(b, call, k), size) != 0)
                fail_msg("%s over %s, N = %u^%u..., item %zu of %zu is wrong (status %d, expected "
                         "%d)",
                         names[call], field->prime->name, b->order.at->ell, b->order.at->e, k,
                         b->count, each[k], b->each[call][k]);
            first = each[k] ? each[k] : first;
        }
        assert_int_equal(status, first);
    }
}
