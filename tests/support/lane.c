#include "lane.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

const velu8_table *table;

unsigned find_copies(size_t first[VELU8_LANES], unsigned length, unsigned item, unsigned part)
{
    first[0] = (size_t)part * length * table->lanes + item;
    if (!table->narrow)
        return 1;
    unsigned copies = 0;
    for (unsigned k = 0; k < table->lanes; k++)
        if (k / 2 % table->width == item && k % table->degree == part)
            first[copies++] = k;
    return copies;
}

lane lane_at(const void *buffer, size_t index, size_t bytes)
{
    const size_t k = index % VELU8_LANES;
    if (bytes == sizeof(uint32_t))
        index += 2 * (k % 4) + k / 4 - k;
    return (lane){(uint8_t *)buffer + index * bytes, bytes};
}

lane lane_of(const void *buffer, unsigned length, unsigned item, unsigned part, size_t bytes)
{
    size_t first[VELU8_LANES];
    find_copies(first, length, item, part);
    return lane_at(buffer, first[0], bytes);
}

uint64_t raw(lane l, size_t row)
{
    const void *at = l.first + row * table->lanes * l.bytes;
    return l.bytes == sizeof(uint32_t) ? *(const uint32_t *)at : *(const uint64_t *)at;
}

void set_raw(lane l, size_t row, uint64_t integer)
{
    void *at = l.first + row * table->lanes * l.bytes;
    if (l.bytes == sizeof(uint32_t))
        *(uint32_t *)at = (uint32_t)integer;
    else
        *(uint64_t *)at = integer;
}

double as_double(lane l, size_t row)
{
    double real;
    memcpy(&real, &(uint64_t){raw(l, row)}, sizeof real);
    return real;
}

void print_rows(const void *buffer, unsigned length, unsigned item, size_t bytes, bool doubles)
{
    for (unsigned part = 0; part < table->degree; part++) {
        size_t first[VELU8_LANES];
        const unsigned copies = find_copies(first, length, item, part);
        for (unsigned copy = 0; copy < copies; copy++) {
            const lane l = lane_at(buffer, first[copy], bytes);
            fprintf(stderr, "    %s, lane %zu:", part ? "im" : "re", first[copy] % table->lanes);
            for (size_t k = 0; k < length; k++)
                if (doubles)
                    fprintf(stderr, " %.17g", as_double(l, k));
                else
                    fprintf(stderr, " %" PRIx64, raw(l, k));
            fputc('\n', stderr);
        }
    }
}
