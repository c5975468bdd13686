/* Moves between tables.  A narrow one shares its limbs with the wider ones.  A scalar one has limbs
 * of its own, so its elements go as bytes. */
#include "csidh_lanes.h"
#include "repack.h"

void velu8_csidh_to_lanes(const velu8_csidh_lanes *lanes, const velu8_table *wider, char *pair,
                          const char *const *pairs, size_t count, char *scratch)
{
    const velu8_table *table = lanes->table;
    if (table->lanes > 1) {
        for (unsigned k = 0; k < count; k++)
            velu8_pack(wider, pair, k, table, pairs[k], 2);
        return;
    }
    uint8_t *items[VELU8_LANES];
    for (size_t k = 0; k < VELU8_LANES; k++)
        items[k] = (uint8_t *)scratch + (k < count ? k : 0) * velu8_field_bytes(lanes->field);
    for (size_t part = 0; part < 2; part++) {
        for (size_t k = 0; k < count; k++)
            velu8_encode(lanes->field, table, &items[k], 0, velu8_element(table, pairs[k], part),
                         0);
        velu8_decode(lanes->field, wider, velu8_element(wider, pair, part),
                     (const uint8_t *const *)items, 0);
    }
}

void velu8_csidh_from_lanes(const velu8_csidh_lanes *lanes, char *const elements[VELU8_LANES],
                            const velu8_table *wider, const char *element, char *scratch)
{
    const velu8_table *table = lanes->table;
    uint8_t *items[VELU8_LANES];
    for (size_t k = 0; k < VELU8_LANES; k++)
        items[k] = elements[k] ? (uint8_t *)scratch + k * velu8_field_bytes(lanes->field) : NULL;
    if (table->lanes == 1)
        velu8_encode(lanes->field, wider, items, 0, element, 0);
    for (unsigned k = 0; k < VELU8_LANES; k++) {
        if (elements[k] && table->lanes == 1)
            velu8_decode(lanes->field, table, elements[k], (const uint8_t *const *)items + k, 0);
        else if (elements[k])
            velu8_unpack(table, elements[k], wider, element, k, 1);
    }
}
