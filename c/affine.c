#include "affine.h"
#include "encode.h"

/* Tables differ in radix and Montgomery constant, so an element goes between them as bytes. */
static void invert_elsewhere(const velu8_field *field, const velu8_table *table,
                             const velu8_table *inverter, void *a)
{
    uint8_t bytes[table->width][velu8_field_bytes(field)];
    uint8_t *items[VELU8_LANES] = {NULL};
    for (size_t item = 0; item < table->width; item++)
        items[item] = bytes[item];
    const uint8_t *const *inputs = (const uint8_t *const *)items;

    VELU8_ELEMENTS(there, inverter, 1);
    velu8_encode(field, table, items, 0, a, 0);
    for (size_t item = 0; item < table->width; item += inverter->width) {
        velu8_decode(field, inverter, there, inputs + item, 0);
        inverter->inv(there, there);
        velu8_encode(field, inverter, items + item, 0, there, 0);
    }
    velu8_decode(field, table, a, inputs, 0);
}

void velu8_make_affine(const velu8_field *field, const velu8_table *table,
                       const velu8_table *inverter, void *const *fractions, size_t count,
                       uint8_t *infinite)
{
    VELU8_ELEMENTS(running, table, 1);
    VELU8_ELEMENTS(one, table, 1);
    table->one(one);
    table->one(running);

    /* Each numerator takes the denominators before it, with 0/1 in place of x/0. */
    for (size_t k = 0; k < count; k++) {
        char *numerator = fractions[k];
        char *denominator = velu8_element(table, numerator, 1);
        infinite[k] = (uint8_t)table->is_zero(denominator);
        table->select(numerator, denominator, numerator, infinite[k]);
        table->select(denominator, one, denominator, infinite[k]);
        table->mul(numerator, numerator, running);
        table->mul(running, running, denominator);
    }

    if (inverter == table)
        table->inv(running, running);
    else
        invert_elsewhere(field, table, inverter, running);

    for (size_t k = count; k-- > 0;) {
        char *numerator = fractions[k];
        table->mul(numerator, numerator, running);
        table->mul(running, running, velu8_element(table, numerator, 1));
    }
}
