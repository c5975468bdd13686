/* The rules of <velu8/core.h> and <velu8/field.h>. */
#include "c/field/lane_groups.h"
#include "c/field/prime.h"
#include "primes.h"
#include "tests/support/field_steps.h"

#define LANES VELU8_LANES

/* A vector, and what it must hold. */
typedef struct {
    velu8_vec *vec;
    number lane[LANES];
} tracked;

static tracked track(void)
{
    tracked t = {.vec = buffer(velu8_vec_size(field))};
    uint8_t *bytes = buffer(lane_count * element_bytes);
    for (size_t k = 0; k < lane_count; k++) {
        t.lane[k] = random_below(3) ? random_number() : small((long)random_below(3) - 1);
        encode(element(bytes, k), t.lane[k]);
    }
    assert_int_equal(velu8_load(field, t.vec, bytes, lane_count), VELU8_OK);
    return t;
}

static void check(const tracked *t, const char *after)
{
    uint8_t bytes[LANES * sizeof(number)];
    velu8_store(field, bytes, t->vec, lane_count);
    for (size_t k = 0; k < lane_count; k++)
        if (!equal(decode(element(bytes, k)), t->lane[k]))
            fail_msg("lane %zu is wrong after %s", k, after);
}

static uint8_t lanes_where(bool (*holds)(number), const tracked *t)
{
    unsigned mask = 0;
    for (unsigned k = 0; k < lane_count; k++)
        mask |= (unsigned)holds(t->lane[k]) << k;
    return (uint8_t)mask;
}

/* ---- core.h ---- */

TEST(each_status_has_its_own_sentence)
{
    const char *unknown = velu8_strerror((velu8_status)1000);
    assert_true(strlen(unknown) > 0);
    assert_string_equal(velu8_strerror((velu8_status)-1), unknown);
    for (velu8_status s = VELU8_OK; s <= VELU8_ERR_NOT_CTIDH; s++) {
        assert_string_not_equal(velu8_strerror(s), unknown);
        for (velu8_status earlier = VELU8_OK; earlier < s; earlier++)
            assert_string_not_equal(velu8_strerror(s), velu8_strerror(earlier));
    }
}

TEST(the_version_is_three_numbers)
{
    const char *at = velu8_version();
    for (int k = 0; k < 3; k++) {
        size_t digits = strspn(at, "0123456789");
        assert_true(digits > 0);
        assert_int_equal(at[digits], k < 2 ? '.' : '\0');
        at += digits + 1;
    }
}

TEST(the_environment_is_read_once)
{
    const char *chosen = velu8_backend();
    assert_non_null(chosen);
    assert_int_equal(setenv("VELU8_BACKEND", "no such thing", 1), 0);
    assert_string_equal(velu8_backend(), chosen);
    choose_field(velu8_prime_name(0), 1);
    assert_string_equal(velu8_backends[field->backend].name, chosen);
}

TEST(a_pool_has_1_to_1024_threads)
{
    const unsigned refused[] = {0, 1025, (unsigned)-1};
    for (size_t k = 0; k < LENGTH(refused); k++) {
        velu8_pool *pool = buffer(1);
        assert_int_equal(velu8_pool_create(&pool, refused[k]), VELU8_ERR_ARGUMENT);
        assert_null(pool);
    }
    assert_int_equal(velu8_pool_create(NULL, 1), VELU8_ERR_ARGUMENT);
    velu8_pool_destroy(NULL);
}

/* ---- field.h ---- */

TEST(find_names_its_refusals)
{
    const char *built = velu8_prime_name(0);
    const struct {
        const char *prime;
        unsigned degree;
        velu8_status status;
    } cases[] = {{NULL, 1, VELU8_ERR_ARGUMENT},     {"", 1, VELU8_ERR_NAME},
                 {"p43", 2, VELU8_ERR_NAME},        {"p4340", 2, VELU8_ERR_NAME},
                 {"P434", 2, VELU8_ERR_NAME},       {built, 0, VELU8_ERR_FIELD_DEGREE},
                 {built, 3, VELU8_ERR_FIELD_DEGREE}};
    for (size_t k = 0; k < LENGTH(cases); k++) {
        const velu8_field *found = buffer(1);
        assert_int_equal(velu8_field_find(&found, cases[k].prime, cases[k].degree),
                         cases[k].status);
        assert_null(found);
    }
    assert_int_equal(velu8_field_find(NULL, built, 1), VELU8_ERR_ARGUMENT);
}

#define DECLARE_ACCESSOR(name) velu8_status velu8_field_find_##name(const velu8_field **, unsigned);
#define ACCESSOR(name) velu8_field_find_##name,
VELU8_EACH_PRIME(DECLARE_ACCESSOR)

TEST(a_direct_accessor_finds_what_the_name_does)
{
    velu8_status (*const accessors[])(const velu8_field **,
                                      unsigned) = {VELU8_EACH_PRIME(ACCESSOR)};
    assert_null(velu8_prime_name(LENGTH(accessors)));
    for (size_t k = 0; k < LENGTH(accessors); k++) {
        for (unsigned degree = 0; degree <= 3; degree++) {
            const velu8_field *direct = buffer(1), *named = buffer(1);
            assert_int_equal(accessors[k](&direct, degree),
                             velu8_field_find(&named, velu8_prime_name(k), degree));
            assert_ptr_equal(direct, named);
            assert_true(direct || degree != 1);
        }
        assert_int_equal(accessors[k](NULL, 1), VELU8_ERR_ARGUMENT);
    }
}

/* The other tests take p from the library.  The large ones must meet published vectors. */
TEST(the_primes_are_the_published_ones)
{
    static const struct {
        const char *name;
        unsigned cofactor, e2, e3, primorial;
    } primes[] = {{"p377", 1, 191, 117, 0},    {"p434", 1, 216, 137, 0}, {"p503", 1, 250, 159, 0},
                  {"p546", 1, 273, 172, 0},    {"p610", 1, 305, 192, 0}, {"p697", 1, 356, 215, 0},
                  {"p751", 1, 372, 239, 0},    {"p248", 5, 248, 0, 0},   {"p324", 3, 324, 0, 0},
                  {"p376", 65, 376, 0, 0},     {"p500", 27, 500, 0, 0},  {"p664", 17, 664, 0, 0},
                  {"csidh512", 587, 1, 0, 373}};
    mpz_t p, factor;
    mpz_inits(p, factor, NULL);
    size_t built = 0;
    for (size_t k = 0; k < LENGTH(primes); k++) {
        if (velu8_field_find(&field, primes[k].name, 1) == VELU8_ERR_NAME)
            continue;
        built++;
        choose_field(primes[k].name, 1);
        mpz_primorial_ui(p, primes[k].primorial);
        mpz_ui_pow_ui(factor, 3, primes[k].e3);
        mpz_mul(p, p, factor);
        mpz_mul_ui(p, p, primes[k].cofactor);
        mpz_mul_2exp(p, p, primes[k].e2);
        mpz_sub_ui(p, p, 1);
        assert_int_equal(mpz_cmp(p, modulus), 0);
    }
    mpz_clears(p, factor, NULL);
    if (!built)
        skip();
}

TEST(any_lanes_lead_to_any_other_and_only_1_2_4_and_8_exist)
{
    choose_field(velu8_prime_name(0), 1);
    const velu8_field *by_lanes[2 * LANES + 1], *found;
    for (unsigned lanes = 0; lanes <= 2 * LANES; lanes++) {
        const bool exists = lanes == 1 || lanes == 2 || lanes == 4 || lanes == 8;
        by_lanes[lanes] = buffer(1);
        assert_int_equal(velu8_field_with_lanes(&by_lanes[lanes], field, lanes),
                         exists ? VELU8_OK : VELU8_ERR_ARGUMENT);
        assert_int_equal(by_lanes[lanes] != NULL, exists);
    }
    assert_ptr_equal(by_lanes[LANES], field);
    for (unsigned from = 1; from <= LANES; from *= 2)
        for (unsigned to = 1; to <= LANES; to *= 2) {
            assert_int_equal(velu8_field_with_lanes(&found, by_lanes[from], to), VELU8_OK);
            assert_ptr_equal(found, by_lanes[to]);
        }
    assert_int_equal(velu8_field_with_lanes(NULL, field, 1), VELU8_ERR_ARGUMENT);
    assert_int_equal(velu8_field_with_lanes(&found, NULL, 1), VELU8_ERR_ARGUMENT);
    assert_null(found);
}

/* On every back end, whether or not this CPU runs it. */
TEST(fewer_lanes_get_a_table_that_holds_them_and_the_same_stack)
{
    for (size_t k = 0; k < 2 * velu8_prime_count * VELU8_BACKENDS; k++) {
        const velu8_field *every = velu8_fields[k / VELU8_BACKENDS / 2][k / VELU8_BACKENDS % 2];
        const velu8_field *eight = every ? &every[k % VELU8_BACKENDS] : NULL, *fewer;
        for (unsigned lanes = 1; eight && eight->table && lanes < LANES; lanes *= 2) {
            assert_int_equal(velu8_field_with_lanes(&fewer, eight, lanes), VELU8_OK);
            const velu8_table *table = velu8_vector_table(fewer);
            assert_true(table->narrow ? table->width == lanes
                                      : table->width == 1 || table->width >= lanes);
            assert_true(lanes > 1 || table->width == 1);
            assert_int_equal(velu8_stack_bytes(fewer), velu8_stack_bytes(eight));
        }
    }
}

LANES_TEST(sizes_are_as_stated)
{
    assert_int_equal(velu8_field_lanes(field), lane_count);
    assert_int_equal(velu8_field_bytes(field), element_bytes);
    assert_int_equal(velu8_vec_size(field) % VELU8_ALIGNMENT, 0);
    const size_t eight_lanes = velu8_vec_size(on_backend(field->backend));
    assert_in_range(velu8_stack_bytes(field), 1,
                    velu8_field_bits(field) <= 1024 ? 65536 : 32 * eight_lanes + 65536);
}

LANES_TEST(load_and_store_touch_only_their_lanes)
{
    for (size_t lanes = 0; lanes <= lane_count; lanes++) {
        tracked t = track();
        uint8_t *bytes = buffer(lanes * element_bytes), *stored = buffer(lanes * element_bytes);
        for (size_t k = 0; k < lane_count; k++) {
            t.lane[k] = k < lanes ? random_number() : small(0);
            if (k < lanes)
                encode(element(bytes, k), t.lane[k]);
        }
        assert_int_equal(velu8_load(field, t.vec, bytes, lanes), VELU8_OK);
        check(&t, "load");
        velu8_store(field, stored, t.vec, lanes < lane_count ? lanes : SIZE_MAX);
        assert_memory_equal(stored, bytes, lanes * element_bytes);
    }
}

LANES_TEST(bytes_need_no_alignment)
{
    tracked t = track();
    for (size_t offset = 0; offset < 8; offset++) {
        size_t size = lane_count * element_bytes;
        uint8_t *room = buffer(size + 8);
        velu8_store(field, room + offset, t.vec, lane_count);
        assert_true(is_filled(room, offset, UNTOUCHED));
        assert_true(is_filled(room + offset + size, 8 - offset, UNTOUCHED));
        assert_int_equal(velu8_load(field, t.vec, room + offset, lane_count), VELU8_OK);
        check(&t, "store and load");
    }
}

/* constant_time/buffers.c has the null pointers. */
LANES_TEST(load_refuses_one_lane_too_many)
{
    tracked t = track();
    uint8_t *bytes = memset(buffer(9 * element_bytes), 0, 9 * element_bytes);
    assert_int_equal(velu8_load(field, t.vec, bytes, lane_count + 1), VELU8_ERR_ARGUMENT);
    check(&t, "a refused load");
}

LANES_TEST(an_element_out_of_range_alone_becomes_zero)
{
    uint8_t *bytes = buffer(lane_count * element_bytes);
    for (unsigned bad = 0; bad < lane_count; bad++)
        for (unsigned way = 0; way <= SPOILS; way++) {
            tracked t = track();
            velu8_store(field, bytes, t.vec, lane_count);
            if (way < SPOILS)
                spoil(element(bytes, bad), way);
            else
                memset(element(bytes, bad), 0xff, element_bytes);
            t.lane[bad] = small(0);
            assert_int_equal(velu8_load(field, t.vec, bytes, lane_count), VELU8_ERR_RANGE);
            check(&t, "load");
        }
}

static void apply(step_kind kind, tracked *r, tracked *a, const tracked *b)
{
    field_step s = {.kind = kind};
    random_bytes(s.bytes, sizeof s.bytes);
    predict_step(&s, r->lane, a->lane, b->lane);
    assert_true(run_step(&s, r->vec, a->vec, b->vec));
}

LANES_TEST(a_result_may_alias_any_operand)
{
    static const unsigned operands[][2] = {{1, 2}, {0, 1}, {1, 0}, {1, 1}, {0, 0}};
    for (unsigned operation = 0; operation < STEP_KINDS; operation++)
        for (size_t k = 0; k < (operation < INV ? LENGTH(operands) : 2); k++) {
            tracked t[] = {track(), track(), track()};
            apply(operation, t, &t[operands[k][0]], &t[operands[k][1]]);
            char what[48];
            snprintf(what, sizeof what, "operation %u with aliasing %zu", operation, k);
            for (size_t n = 0; n < LENGTH(t); n++)
                check(&t[n], what);
        }
}

/* Lazy carries would overflow here. */
LANES_TEST(long_sequences_of_sums_stay_correct)
{
    tracked t[] = {track(), track(), track()};
    for (unsigned step = 0; step < (short_run ? 300 : 3000); step++) {
        if (step < 100)
            apply(ADD, t, t, t);
        else if (step < 200)
            apply(SUB, &t[step % 2], &t[step % 2], &t[1 - step % 2]);
        else
            apply(random_below(NEG + 1), &t[random_below(3)], &t[random_below(3)],
                  &t[random_below(3)]);
        if (step % 50 == 49) {
            check(&t[0], "many sums");
            check(&t[1], "many sums");
            apply(MUL, &t[2], &t[0], &t[1]);
            check(&t[2], "a product of many sums");
            t[2] = track();
        }
    }
}

LANES_TEST(predicates_see_values_and_not_their_history)
{
    for (int round = 0; round < (short_run ? 1 : 8); round++) {
        tracked a = track(), b = track(), c = track();
        assert_int_equal(velu8_is_square(field, a.vec), lanes_where(is_square, &a));
        apply(ADD, &c, &a, &b);
        apply(SUB, &c, &c, &b);
        assert_int_equal(velu8_equal(field, c.vec, a.vec), ALL_LANES);
        apply(SELECT, &c, &c, &b);
        apply(SUB, &b, &c, &a);
        assert_int_equal(velu8_equal(field, c.vec, a.vec), lanes_where(is_zero, &b));
        assert_int_equal(velu8_is_zero(field, b.vec), lanes_where(is_zero, &b));
    }
}

LANES_TEST(cswap_exchanges_the_lanes_of_its_mask)
{
    tracked a = track(), b = track();
    for (unsigned mask = 0; mask < 256; mask += short_run ? 51 : 1) {
        field_step s = {.kind = CSWAP, .bytes = {(uint8_t)mask}};
        predict_step(&s, a.lane, b.lane, b.lane);
        velu8_cswap(field, a.vec, b.vec, s.bytes[0]);
        velu8_cswap(field, a.vec, a.vec, s.bytes[0]);
        check(&a, "cswap");
        check(&b, "cswap");
    }
}

LANES_TEST(memcpy_copies_a_vector)
{
    tracked t = track();
    velu8_vec *original = t.vec;
    t.vec = copy_of(original, velu8_vec_size(field));
    memset(original, 0, velu8_vec_size(field));
    check(&t, "memcpy");
}
