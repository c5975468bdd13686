/* Flipping any one bit makes an equality test fail, be it a bit of the bytes or of the limbs. */
#include "c/base/compare.h"
#include "c/field/kernels.h"
#include "tests/support/api.h"

/* 2^bit in one coordinate.  With `in_limbs`, the element whose reduced limbs hold that. */
static number lone_bit(size_t bit, unsigned part, bool in_limbs)
{
    const velu8_table *table = field->table;
    mpz_t value, scale;
    mpz_inits(value, scale, NULL);
    mpz_setbit(scale, in_limbs ? table->radix * table->limbs : 0);
    mpz_invert(value, scale, modulus);
    mpz_mul_2exp(value, value, bit);
    number a = small(0);
    set_part(&a, part, value);
    mpz_clears(value, scale, NULL);
    return a;
}

/* Whether just the lanes of the mask differ from zero, and from v[0] when added to it. */
static bool sees_differences(const uint8_t *bytes, unsigned mask, velu8_vec *const v[3])
{
    assert_int_equal(velu8_load(field, v[1], bytes, VELU8_LANES), VELU8_OK);
    velu8_add(field, v[2], v[0], v[1]);
    const unsigned same = 0xff ^ mask;
    return velu8_is_zero(field, v[1]) == same && velu8_equal(field, v[0], v[2]) == same &&
           velu8_equal(field, v[2], v[0]) == same;
}

static bool sees_every_bit(void)
{
    const size_t size = velu8_vec_size(field), bits = field->prime->bits;
    velu8_vec *const v[] = {buffer(size), buffer(size), buffer(size)};
    uint8_t *bytes = buffer(VELU8_LANES * element_bytes);
    for (size_t lane = 0; lane < VELU8_LANES; lane++)
        encode(element(bytes, lane), random_number());
    assert_int_equal(velu8_load(field, v[0], bytes, VELU8_LANES), VELU8_OK);

    /* Seven bits at a time.  The lane that stays equal moves on with each. */
    for (unsigned way = 0; way < 2 * field_degree; way++) {
        for (size_t bit = 0; bit < bits;) {
            const size_t same = bit % VELU8_LANES;
            unsigned mask = 0;
            memset(bytes, 0, VELU8_LANES * element_bytes);
            for (size_t lane = 0; lane < VELU8_LANES && bit < bits; lane++) {
                if (lane == same)
                    continue;
                encode(element(bytes, lane), lone_bit(bit++, way / 2, way % 2));
                mask |= 1U << lane;
            }
            if (!sees_differences(bytes, mask, v))
                return false;
        }
    }
    return true;
}

FIELD_TEST(elements_that_differ_in_any_one_bit_are_unequal)
{
    assert_true(sees_every_bit());
}

static const velu8_table *scalar;

static unsigned is_zero_but_for_one_bit(const fe *a)
{
    uint64_t limbs[scalar->size / sizeof(uint64_t)];
    memset(limbs, 0, sizeof limbs);
    limbs[1] = UINT64_C(1) << 37;
    return fe_is_zero(scalar, a) | fe_equal(scalar, a, (const fe *)limbs);
}

TEST(a_test_that_ignores_one_bit_of_a_limb_is_caught)
{
    choose_field(velu8_prime_name(0), 1);
    scalar = field->layouts[VELU8_SCALAR];
    static velu8_table faulty;
    static velu8_field_module module;
    static velu8_field planted;
    faulty = *scalar;
    module = *scalar->field;
    faulty.field = &module;
    module.is_zero.run = is_zero_but_for_one_bit;
    planted = (velu8_field){field->prime, VELU8_BASE, .table = &faulty, .layouts = {&faulty}};
    field = &planted;
    assert_false(sees_every_bit());
}

TEST(ciphertexts_that_differ_in_any_one_bit_are_unequal)
{
    enum { BYTES = 564 }; /* SIKEp751's */
    uint8_t *a = buffer(BYTES);
    random_bytes(a, BYTES);
    uint8_t *b = copy_of(a, BYTES);
    assert_int_equal(velu8_differ(a, b, BYTES), 0);
    for (size_t bit = 0; bit < (size_t)8 * BYTES; bit++) {
        b[bit / 8] ^= (uint8_t)(1U << bit % 8);
        assert_int_equal(velu8_differ(a, b, BYTES), 0xff);
        b[bit / 8] = a[bit / 8];
    }
}
