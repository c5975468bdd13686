#include "encode.h"

static unsigned vector_count(const velu8_table *table)
{
    return table->narrow ? 1 : table->degree;
}

/* Where a coordinate of an item first stands among the words. */
static size_t first_word(const velu8_table *table, size_t item, size_t coordinate)
{
    if (table->narrow)
        return 2 * item + coordinate;
    return coordinate * table->words * table->lanes + item;
}

/* A narrow table wants every lane to hold its item. */
static void fill_copies(const velu8_table *table, uint64_t *words)
{
    for (uint64_t *row = words; row < words + (size_t)table->words * VELU8_LANES;
         row += VELU8_LANES)
        for (unsigned lane = 0; lane < VELU8_LANES; lane++)
            row[lane] = row[lane & (2 * table->width - 1) & (table->degree == 2 ? ~0U : ~1U)];
}

velu8_mask velu8_decode(const velu8_table *table, fe *r, const uint8_t *const *items, size_t offset)
{
    const size_t bytes = velu8_shares(table->bits, 8);
    uint64_t words[vector_count(table) * table->words * table->lanes], integer[table->words];
    memset(words, 0, sizeof words);
    for (size_t item = 0; item < table->width; item++) {
        for (size_t coordinate = 0; coordinate < table->degree; coordinate++) {
            memset(integer, 0, sizeof integer);
            if (items[item])
                memcpy(integer, items[item] + offset + coordinate * bytes, bytes);
            for (size_t k = 0; k < table->words; k++)
                words[first_word(table, item, coordinate) + k * table->lanes] = integer[k];
        }
    }
    if (table->narrow)
        fill_copies(table, words);
    return ~fe_load(table, r, words) & velu8_all_items(table);
}

void velu8_encode(const velu8_table *table, uint8_t *const *items, size_t offset, const fe *a,
                  velu8_mask infinite)
{
    const size_t bytes = velu8_shares(table->bits, 8);
    uint64_t words[vector_count(table) * table->words * table->lanes], integer[table->words];
    fe_store(table, words, a);
    for (size_t item = 0; item < table->width; item++) {
        const uint64_t fill = 0 - (uint64_t)(infinite >> item & 1);
        for (size_t coordinate = 0; items[item] && coordinate < table->degree; coordinate++) {
            for (size_t k = 0; k < table->words; k++)
                integer[k] = words[first_word(table, item, coordinate) + k * table->lanes] | fill;
            memcpy(items[item] + offset + coordinate * bytes, integer, bytes);
        }
    }
}

void velu8_from_integers(const velu8_table *table, fe *r, const uint64_t *re, const uint64_t *im)
{
    uint64_t words[2 * table->words * table->lanes];
    memset(words, 0, sizeof words);
    memcpy(words, re, table->width * sizeof *re);
    memcpy(words + first_word(table, 0, 1), im, table->width * sizeof *im);
    fe_load(table, r, words);
}
