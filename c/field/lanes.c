#include "lanes.h"
#include "encode.h"

/* Bits 0, period, 2 * period ... below `total`. */
static unsigned every(unsigned period, unsigned total)
{
    unsigned bits = 0;
    for (unsigned bit = 0; bit < total; bit += period)
        bits |= 1U << bit;
    return bits;
}

velu8_mask velu8_pack_mask(const velu8_table *wider, const velu8_table *table, velu8_mask mask)
{
    return mask * every(table->width, wider->width);
}

/* The vector of re or im in element k of the wide table.  It is as large as a narrow element. */
static fe *coordinate(const velu8_table *narrow, const fe *wide, size_t k, size_t part)
{
    return (fe *)NTH(narrow, wide, k * narrow->degree + part);
}

static void pack_narrow(const velu8_table *wider, fe *r, unsigned position,
                        const velu8_table *narrow, const fe *a, size_t elements)
{
    const unsigned width = narrow->width;
    if (wider->narrow) {
        const unsigned lanes = ((1U << 2 * width) - 1) << 2 * width * position;
        const velu8_mask mask = position ? lanes * every(2 * wider->width, VELU8_LANES) : 0xff;
        velu8_shuffle(narrow, r, a, VELU8_OWN_LANES, mask, elements);
        return;
    }
    const velu8_mask mask = position ? ((1U << width) - 1) << width * position : 0xff;
    const velu8_lanes re = 2 * (VELU8_OWN_LANES & VELU8_EACH_LANE(width - 1));
    for (size_t k = 0; k < elements; k++)
        for (size_t part = 0; part < wider->degree; part++)
            velu8_shuffle(narrow, coordinate(narrow, r, k, part), NTH(narrow, a, k),
                          re + VELU8_EACH_LANE(part), mask, 1);
}

static void unpack_narrow(const velu8_table *narrow, fe *r, const velu8_table *wider, const fe *a,
                          unsigned position, size_t elements)
{
    const unsigned width = narrow->width, first = width * position;
    if (wider->narrow) {
        velu8_repeat_lanes(narrow, r, a, 2 * first, 2 * width, elements);
        return;
    }
    const velu8_lanes from =
        (VELU8_OWN_LANES >> 1 & VELU8_EACH_LANE(width - 1)) + VELU8_EACH_LANE(first);
    for (size_t k = 0; k < elements; k++)
        for (size_t part = 0; part < wider->degree; part++)
            velu8_shuffle(narrow, NTH(narrow, r, k), coordinate(narrow, a, k, part), from,
                          part ? 0xaa : 0xff, 1);
}

void velu8_pack(const velu8_table *wider, void *r, const velu8_table *table,
                const void *const *groups, size_t count, size_t elements)
{
    if (wider == table) {
        memcpy(r, groups[0], elements * table->size);
    } else if (table->narrow) {
        for (unsigned k = 0; k < count; k++)
            pack_narrow(wider, r, k, table, groups[k], elements);
    } else {
        uint8_t bytes[count][velu8_encoded_bytes(table)], *items[VELU8_LANES];
        for (size_t k = 0; k < VELU8_LANES; k++)
            items[k] = bytes[k < count ? k : 0];
        for (size_t element = 0; element < elements; element++) {
            for (size_t k = 0; k < count; k++)
                velu8_encode(table, &items[k], 0, velu8_skip(table, groups[k], element), 0);
            velu8_decode(wider, velu8_skip(wider, r, element), (const uint8_t *const *)items, 0);
        }
    }
}

void velu8_unpack(const velu8_table *table, void *const *groups, size_t count,
                  const velu8_table *wider, const void *a, size_t elements)
{
    if (wider == table) {
        memcpy(groups[0], a, elements * table->size);
    } else if (table->narrow) {
        for (unsigned k = 0; k < count; k++)
            if (groups[k])
                unpack_narrow(table, groups[k], wider, a, k, elements);
    } else {
        uint8_t bytes[count][velu8_encoded_bytes(table)], *items[VELU8_LANES] = {NULL};
        for (size_t k = 0; k < count; k++)
            items[k] = groups[k] ? bytes[k] : NULL;
        for (size_t element = 0; element < elements; element++) {
            velu8_encode(wider, items, 0, velu8_skip(wider, a, element), 0);
            for (size_t k = 0; k < count; k++)
                if (groups[k])
                    velu8_decode(table, velu8_skip(table, groups[k], element),
                                 (const uint8_t *const *)&items[k], 0);
        }
    }
}
