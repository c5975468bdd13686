/* Sliding windows, from the top bit down. */
#include "power.h"

#include "c/base/integer.h"

enum { WINDOW = 3, ODD_POWERS = 1 << (WINDOW - 1), WORTH_WINDOWS = 12 /* bits */ };

void velu8_power(const velu8_table *table, fe *r, const fe *a, const uint8_t *exponent, size_t bits,
                 velu8_squaring *square)
{
    LOCAL(table, fe, powers, ODD_POWERS);
    COPY(table, powers, a, 1);
    size_t known = 1; /* of the odd powers, which are found when they are first needed */
    bool started = false;
    const size_t window = bits < WORTH_WINDOWS ? 1 : WINDOW;
    while (bits) {
        size_t length = velu8_integer_bit(exponent, bits - 1) ? velu8_smaller(window, bits) : 1,
               digit = 0;
        while (length > 1 && !velu8_integer_bit(exponent, bits - length))
            length--;
        for (; length; length--) {
            digit = 2 * digit + velu8_integer_bit(exponent, --bits);
            if (started)
                square(table, r, r);
        }
        if (digit / 2 >= known) {
            fe *last = NTH(table, powers, ODD_POWERS - 1);
            square(table, last, powers);
            for (; known < ODD_POWERS; known++)
                fe_mul(table, NTH(table, powers, known), NTH(table, powers, known - 1), last);
        }
        if (digit && started)
            fe_mul(table, r, r, NTH(table, powers, digit / 2));
        else if (digit)
            COPY(table, r, NTH(table, powers, digit / 2), 1);
        started |= digit != 0;
    }
    if (!started)
        fe_one(table, r);
}
