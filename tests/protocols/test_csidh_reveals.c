/* That what an action declassifies over a tiny field does not depend on its key. */
#include "c/base/declassify.h"
#include "c/csidh/method.h"
#include "tests/support/csidh.h"
#include "tests/support/wrap.h"

enum { ACTIONS = 5000 };

static size_t reveals;

WRAP(unsigned, velu8_declassify, (unsigned value)) /* NOLINT(bugprone-reserved-identifier) */
{
    reveals++;
    return value;
}

static size_t reveals_of(const velu8_csidh *set, number a, int8_t exponent)
{
    const velu8_csidh_options options = {.source = draw_for_tests};
    uint8_t pk, result;
    encode_key(&pk, a);
    reveals = 0;
    for (size_t k = 0; k < ACTIONS; k++)
        assert_int_equal(
            velu8_csidh_action_with(set, &options, 1, &result, &pk, &exponent, NULL, NULL),
            VELU8_OK);
    return reveals;
}

/* On this curve, Elligator would find a kernel 15 times in 16, and on its twist 8 times.  That is
 * nearly one more reveal for each action.  Half of one is six standard deviations of chance. */
TEST(either_sign_takes_as_many_tries)
{
    if (!choose_small_field(23))
        skip();
    velu8_csidh *set;
    assert_int_equal(
        velu8_csidh_create(&set, field, &(uint32_t){3}, 1, &(velu8_csidh_bound){1, 1}, 1),
        VELU8_OK);
    const size_t positive = reveals_of(set, small(10), 1);
    assert_true(positive > ACTIONS);
    assert_in_range(reveals_of(set, small(10), -1), positive - ACTIONS / 2, positive + ACTIONS / 2);
    velu8_csidh_destroy(set);
}
