/* The rules of <velu8/torsion.h>, against chords, tangents and Miller's algorithm. */
#include "bench/model/model_tables.h"
#include "sage/tools/filters/fake_pool.h"
#include "tests/support/torsion.h"

static void check_refusal(velu8_factors order, velu8_status expected)
{
    velu8_torsion *torsion = buffer(1);
    assert_int_equal(velu8_torsion_create(&torsion, field, order.at, order.count), expected);
    assert_null(torsion);
}

TEST(creation_names_its_refusals)
{
    choose_field("p434", 2);
    const velu8_factors wrong[] = {{NULL, 0},
                                   FACTORS({2, 1}),
                                   FACTORS({2, 1}, {3, 0}),
                                   FACTORS({3, 0}),
                                   FACTORS({5, 1}),
                                   FACTORS({2, 217}),
                                   FACTORS({2, 216}, {3, 138}),
                                   FACTORS({3, UINT32_MAX}),
                                   FACTORS({(1u << 24) + 43, 1})};
    for (size_t k = 0; k < LENGTH(wrong); k++)
        check_refusal(wrong[k], VELU8_ERR_TORSION_ORDER);
    check_refusal(FACTORS({5, 1}, {5, 1}), VELU8_ERR_ELL_REPEATED);
    check_refusal(FACTORS({3, 1}, {3, 1}, {4, 1}), VELU8_ERR_ELL_COMPOSITE);
    check_refusal((velu8_factors){NULL, 1}, VELU8_ERR_ARGUMENT);
    assert_int_equal(velu8_torsion_create(NULL, field, wrong[1].at, 1), VELU8_ERR_ARGUMENT);
    choose_field("p434", 1);
    check_refusal(FACTORS({3, 1}), VELU8_ERR_NEEDS_FP2);
    field = NULL;
    check_refusal(FACTORS({3, 1}), VELU8_ERR_ARGUMENT);
    velu8_torsion_destroy(NULL);
}

TEST(a_scalar_has_the_bytes_of_n_minus_1)
{
    choose_field("p434", 2);
    for (uint32_t k = 2; k < 3 * 70; k++) {
        const velu8_factors order = FACTORS({3, k / 70}, {2, k % 70});
        mpz_t n;
        init_product(n, order);
        mpz_sub_ui(n, n, 1);
        velu8_torsion *torsion = allocate_torsion_batch(order, 0).torsion;
        assert_int_equal(velu8_torsion_scalar_bytes(torsion), mpz_sizeinbase(n, 256));
        velu8_torsion_destroy(torsion);
        mpz_clear(n);
    }
}

/* So many distinct items: first in a batch of `count`, and then the last alone. */
static void check_order(velu8_factors order, size_t distinct, size_t count)
{
    const torsion_batch all = make_torsion_batch(order, distinct),
                        b = torsion_slice(&all, 0, count),
                        last = torsion_slice(&all, distinct - 1, 1);
    check_torsion(&b, NULL);
    if (count > 1)
        check_torsion(&last, NULL);
    velu8_torsion_destroy(all.torsion);
}

TEST(the_least_orders_give_the_results_of_the_reference)
{
    choose_field("p434", 2);
    const velu8_factors orders[] = {FACTORS({3, 1}), FACTORS({2, 2}), FACTORS({2, 1}, {3, 1}),
                                    FACTORS({3, 2}), FACTORS({2, 8})};
    for (size_t k = 0; k < (short_run ? 2 : LENGTH(orders)); k++)
        check_order(orders[k], short_run ? 1 : 16, short_run ? 1 : 16);
}

/* Their logarithms end at a word's end, or next to it. */
LONG_TEST(long_orders_and_p_plus_1_give_the_results_of_the_reference)
{
    choose_field("p434", 2);
    check_order(FACTORS({2, 64}), 3, 4);
    check_order(FACTORS({3, 40}), 3, 4);
    check_order(FACTORS({2, 216}), 3, 8);
    check_order(FACTORS({3, 137}), 3, 8);
    check_order(factors_of_p_plus_1(), 3, 8);
}

LONG_TEST(many_primes_in_any_order_give_the_results_of_the_reference)
{
    choose_field("csidh512", 2);
    check_order(FACTORS({587, 1}, {2, 2}, {101, 1}, {3, 1}, {97, 1}, {5, 1}, {7, 1}), 4, 8);
}

LONG_TEST(a_large_prime_factor_gives_the_results_of_the_reference)
{
    choose_field("p_test", 2);
    check_order(FACTORS({321193, 1}), 1, 1);
}

LONG_TEST(results_depend_on_neither_count_nor_pool_nor_layout)
{
    choose_field("p434", 2);
    const velu8_factors order = FACTORS({2, 9}, {3, 5});
    const torsion_batch all = make_torsion_batch(order, 5);
    const size_t counts[] = {0, 2, 3, 5, 19}, teams[] = {2, 16, 2, 3, 2};
    for (size_t n = 0; n < LENGTH(counts); n++) {
        const torsion_batch b = torsion_slice(&all, n, counts[n]);
        fake_pool fake = make_fake_pool((unsigned)teams[n]);
        fake.backwards = n % 2;
        check_torsion(&b, NULL);
        check_torsion(&b, &fake.pool);
        assert_true(b.count < VELU8_LANES || fake.largest > 1);
    }
    velu8_pool *pool;
    assert_int_equal(velu8_pool_start(&pool, 2), VELU8_OK);
    torsion_batch b = torsion_slice(&all, 0, 12);
    check_torsion(&b, pool);
    velu8_pool_destroy(pool);
    velu8_torsion_destroy(all.torsion);

    velu8_field *model = copy_of(model_field_of(field), sizeof *field);
    model->backend = field->backend; /* for a SHAKE that this CPU runs */
    field = model;
    b.torsion = allocate_torsion_batch(order, 0).torsion;
    check_torsion(&b, NULL);
    velu8_torsion_destroy(b.torsion);
}

/* ---- Bad items */

/* From the last status to the first, so that a later defect leaves an earlier one no worse. */
enum {
    DEPENDENT,
    INFINITE_P,
    NO_DIFFERENCE,
    ONLY_Q_OUTSIDE,
    ONLY_P_OUTSIDE,
    ON_THE_TWIST,
    ORDINARY,
    SINGULAR,
    SCALAR_N,
    POINT_RANGE,
    CURVE_RANGE,
    DEFECTS
};

static ratio random_x(number a, bool on_curve)
{
    number x = random_number();
    while (is_square(y_squared(a, x)) != on_curve)
        x = random_number();
    return whole(x);
}

/* Puts a defect of points into three x on the curve A. */
static void damage_pair(uint8_t *xs, number a, unsigned defect)
{
    ratio u = decode_x(xs), v = decode_x(element(xs, 1)), difference;
    if (defect == DEPENDENT || defect == INFINITE_P)
        u = defect == DEPENDENT ? v : x_infinity();
    if (defect == ONLY_P_OUTSIDE || defect == ON_THE_TWIST)
        u = random_x(a, defect == ONLY_P_OUTSIDE);
    if (defect == ONLY_Q_OUTSIDE || defect == ON_THE_TWIST)
        v = random_x(a, defect == ONLY_Q_OUTSIDE);
    x_difference(&difference, a, u, v);
    encode_x(xs, u);
    encode_x(element(xs, 1), v);
    encode_x(element(xs, 2), defect == NO_DIFFERENCE ? random_x(a, true) : difference);
}

/* `input` is BASES or PAIRS, for a defect that either can have. */
static void damage(torsion_batch *b, size_t item, unsigned defect, unsigned input)
{
    uint8_t *curve = torsion_item(b, CURVES, item);
    if (defect <= ON_THE_TWIST) {
        input = defect <= INFINITE_P ? BASES : input;
        damage_pair(torsion_item(b, input, item), decode(curve), defect);
        expect_torsion_failure(b, item, input,
                               defect <= INFINITE_P ? VELU8_ERR_NOT_BASIS : VELU8_ERR_NOT_TORSION);
    } else if (defect <= SINGULAR) {
        encode(curve, defect == ORDINARY ? random_number() : small(input == BASES ? 2 : -2));
        expect_torsion_failure(b, item, CURVES,
                               defect == ORDINARY ? VELU8_ERR_POINT_COUNT : VELU8_ERR_SINGULAR);
    } else if (defect == SCALAR_N) {
        const size_t size = b->sizes[SCALARS] / 2;
        mpz_t n;
        init_product(n, b->order);
        encode_integer(torsion_item(b, SCALARS, item) + (input == PAIRS) * size, size, n);
        mpz_clear(n);
        expect_torsion_failure(b, item, SCALARS, VELU8_ERR_RANGE);
    } else {
        input = defect == CURVE_RANGE ? CURVES : input;
        spoil(element(torsion_item(b, input, item), input == CURVES ? 0 : random_below(3)),
              random_below(SPOILS));
        expect_torsion_failure(b, item, input, VELU8_ERR_RANGE);
    }
}

/* Every third item is good, so that both kinds come to each lane. */
TEST(each_defect_fails_its_item_alone)
{
    choose_field("p434", 2);
    const velu8_factors orders[] = {FACTORS({2, 3}, {3, 2}), FACTORS({2, 9}), FACTORS({3, 3})};
    for (size_t n = 0; n < (short_run ? 1 : LENGTH(orders)); n++) {
        const torsion_batch all = make_torsion_batch(orders[n], short_run ? 1 : 4);
        torsion_batch b = torsion_slice(&all, 0, short_run ? 3 : 3 * DEFECTS);
        for (size_t item = 0; item < b.count; item++)
            if (item % 3)
                damage(&b, item, (unsigned)((item / 3 + (short_run ? 3 * item : n)) % DEFECTS),
                       item % 3 == 1 ? BASES : PAIRS);
        check_torsion(&b, NULL);
        for (size_t item = 1; n == 0 && !short_run && item < b.count; item += 2) {
            const torsion_batch alone = torsion_slice(&b, item, 1);
            check_torsion(&alone, NULL);
        }
        velu8_torsion_destroy(all.torsion);
    }
}

LONG_TEST(an_item_with_two_defects_has_the_earlier_status)
{
    choose_field("p434", 2);
    const unsigned defects[] = {DEPENDENT, NO_DIFFERENCE, ORDINARY,
                                SINGULAR,  SCALAR_N,      POINT_RANGE};
    const torsion_batch all = make_torsion_batch(FACTORS({2, 3}, {3, 2}), 1);
    torsion_batch b = torsion_slice(&all, 0, LENGTH(defects) * (LENGTH(defects) - 1) / 2);
    size_t item = 0;
    for (size_t second = 0; second < LENGTH(defects); second++)
        for (size_t first = 0; first < second; first++, item++) {
            damage(&b, item, defects[first], PAIRS);
            damage(&b, item, defects[second], PAIRS);
        }
    check_torsion(&b, NULL);
    velu8_torsion_destroy(all.torsion);
}

/* One has order N times a prime.  The other lacks a prime of N, or is dependent modulo it. */
LONG_TEST(a_pair_that_is_off_by_one_prime_is_refused)
{
    choose_field("p434", 2);
    const torsion_batch all = make_torsion_batch(FACTORS({2, 3}, {3, 2}), 1);
    torsion_batch b = torsion_slice(&all, 0, 8);
    const number a = decode(b.arrays[CURVES]);
    const point_pair basis =
        pair_at(a, decode_x(b.arrays[BASES]), decode_x(element(b.arrays[BASES], 1)));
    for (uint8_t ell = 2; ell <= 3; ell++) {
        const size_t item = 4 * (size_t)(ell - 2);
        point_pair two = basis;
        two.q = multiple(two.e, two.q, &ell, 2);
        encode_pair(torsion_item(&b, BASES, item), two);
        two.q = chord(two.e, two.p, two.q);
        encode_pair(torsion_item(&b, BASES, item + 1), two);
        for (size_t k = 0; k < 2; k++) {
            expect_torsion_failure(&b, item + k, BASES, VELU8_ERR_NOT_BASIS);
            two = basis;
            *(k ? &two.p : &two.q) =
                point_at(a, point_of_order(a, FACTORS({2, 3 + (ell == 2)}, {3, 2 + (ell == 3)})));
            encode_pair(torsion_item(&b, PAIRS, item + 2 + k), two);
            expect_torsion_failure(&b, item + 2 + k, PAIRS, VELU8_ERR_NOT_TORSION);
        }
    }
    check_torsion(&b, NULL);
    velu8_torsion_destroy(all.torsion);
}

/* With t and t^2 - 1 squares, x = 1 halves (0, 0), and x = t + sqrt(t^2 - 1) halves (t, 0). */
TEST(an_ordinary_curve_is_refused_though_it_has_all_of_its_4_torsion)
{
    choose_field("p434", 2);
    const torsion_batch all = make_torsion_batch(FACTORS({2, 2}), 1);
    torsion_batch b = torsion_slice(&all, 0, short_run ? 1 : 8);
    for (size_t item = 0; item < b.count; item += 2) {
        number t;
        do
            t = sqr(random_number());
        while (!is_square(plus(sqr(t), -1)));
        const number a = curve_with_kernel(ISOGENY_2, t);
        const point_pair basis = pair_at(a, whole(small(1)), whole(add(t, root(plus(sqr(t), -1)))));
        assert_true(is_zero(chord(basis.e, basis.p, basis.p).x));
        assert_true(equal(chord(basis.e, basis.q, basis.q).x, t));
        encode(torsion_item(&b, CURVES, item), a);
        encode_pair(torsion_item(&b, BASES, item), basis);
        encode_pair(torsion_item(&b, PAIRS, item), basis);
        expect_torsion_failure(&b, item, CURVES, VELU8_ERR_POINT_COUNT);
    }
    check_torsion(&b, NULL);
    velu8_torsion_destroy(all.torsion);
}
