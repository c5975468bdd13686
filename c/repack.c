#include "repack.h"
#include "ring.h"

/* Bits 0, period, 2 * period ... below `total`. */
static unsigned every(unsigned period, unsigned total)
{
    unsigned bits = 0;
    for (unsigned bit = 0; bit < total; bit += period)
        bits |= 1U << bit;
    return bits;
}

unsigned velu8_pack_mask(const velu8_table *wider, const velu8_table *narrow, unsigned mask)
{
    return mask * every(narrow->width, wider->width);
}

static size_t vector_bytes(const velu8_table *table)
{
    return (size_t)table->lane_bytes * table->lanes * table->limbs;
}

void velu8_pack(const velu8_table *wider, void *to, unsigned place, const velu8_table *narrow,
                const void *from, size_t elements)
{
    const unsigned width = narrow->width;
    if (wider->narrow) {
        const unsigned lanes = ((1U << 2 * width) - 1) << 2 * width * place;
        const unsigned mask = place ? lanes * every(2 * wider->width, VELU8_LANES) : 0xff;
        narrow->shuffle(to, from, VELU8_OWN_LANES, mask, elements);
        return;
    }
    const unsigned mask = place ? ((1U << width) - 1) << width * place : 0xff;
    for (size_t k = 0; k < elements; k++)
        for (size_t part = 0; part < wider->degree; part++)
            narrow->shuffle((char *)to + k * wider->size + part * vector_bytes(wider),
                            (const char *)from + k * narrow->size,
                            2 * (VELU8_OWN_LANES & VELU8_EACH_LANE(width - 1)) +
                                VELU8_EACH_LANE(part),
                            mask, 1);
}

void velu8_unpack(const velu8_table *narrow, void *to, const velu8_table *wider, const void *from,
                  unsigned place, size_t elements)
{
    const uint64_t width = narrow->width, first = width * place;
    if (wider->narrow) {
        narrow->shuffle(to, from,
                        (VELU8_OWN_LANES & VELU8_EACH_LANE(2 * width - 1)) +
                            VELU8_EACH_LANE(2 * first),
                        0xff, elements);
        return;
    }
    for (size_t k = 0; k < elements; k++)
        for (size_t part = 0; part < wider->degree; part++)
            narrow->shuffle((char *)to + k * narrow->size,
                            (const char *)from + k * wider->size + part * vector_bytes(wider),
                            (VELU8_OWN_LANES >> 1 & VELU8_EACH_LANE(width - 1)) +
                                VELU8_EACH_LANE(first),
                            part ? 0xaa : 0xff, 1);
}
