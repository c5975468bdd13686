#include "divide.h"

static void invert(const velu8_table *table, const velu8_table *inverter, fe *a)
{
    if (inverter == table) {
        fe_inv(table, a, a);
        return;
    }
    LOCAL(inverter, fe, moved, 1);
    velu8_move(inverter, moved, table, a, 1);
    fe_inv(inverter, moved, moved);
    velu8_move(table, a, inverter, moved, 1);
}

void velu8_divide(const velu8_field *field, const velu8_table *table, fe_fraction *fractions,
                  size_t count, uint8_t *infinite)
{
    LOCAL(table, fe, running, 1);
    LOCAL(table, fe, one, 1);
    fe_one(table, one);
    fe_one(table, running);

    /* Each numerator takes the denominators before it, with 0/1 instead of x/0. */
    for (size_t k = 0; k < count; k++) {
        fe *num = PART(table, NTH(table, fractions, k), num), *den = NTH(table, num, 1);
        const velu8_mask zero = fe_is_zero(table, den);
        fe_select(table, num, den, num, zero);
        fe_select(table, den, one, den, zero);
        fe_mul(table, num, num, running);
        fe_mul(table, running, running, den);
        if (infinite)
            infinite[k] = (uint8_t)zero;
    }
    invert(table, velu8_inverter(field, table), running);
    for (size_t k = count; k-- > 0;) {
        fe *num = PART(table, NTH(table, fractions, k), num), *den = NTH(table, num, 1);
        fe_mul(table, num, num, running);
        fe_mul(table, running, running, den);
    }
}
