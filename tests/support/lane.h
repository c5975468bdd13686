/* Where an item's raw integers lie in the buffers of a table. */
#pragma once

#include "c/field/table.h"

/* The table of all that follows. */
extern const velu8_table *table;

/* One integer for each coordinate of each item, in `length` rows.  Gives the index of the first
 * integer of each copy, as if lanes were in their order, and returns the number of copies. */
unsigned find_copies(size_t first[VELU8_LANES], unsigned length, unsigned item, unsigned part);

/* One lane of some rows of integers. */
typedef struct {
    uint8_t *first;
    size_t bytes; /* of an integer: 8, or the table's lane_bytes for limbs */
} lane;

lane lane_at(const void *buffer, size_t index, size_t bytes);

/* The first copy of an item's coordinate. */
lane lane_of(const void *buffer, unsigned length, unsigned item, unsigned part, size_t bytes);

uint64_t raw(lane l, size_t row);
void set_raw(lane l, size_t row, uint64_t integer);
double as_double(lane l, size_t row);

void print_rows(const void *buffer, unsigned length, unsigned item, size_t bytes, bool doubles);
