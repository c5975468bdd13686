/* Elements as c/field/table.h lays them out: reading, writing and crafting their raw limbs. */
#pragma once

#include "lane.h"
#include "number.h"

/* Sets `table`, and the reference's field too. */
void use_table(const velu8_prime *prime, const velu8_table *chosen);

/* The element after the first n of a buffer. */
void *nth(const void *elements, unsigned n);

number get(const void *element, unsigned item);
/* The value of an unreduced sum, divided by R. */
number get_sum(const void *sum, unsigned item);

/* Writes any one of the representatives of magnitude 1. */
void put(void *element, unsigned item, number value);

/* Patterns 0 to PATTERNS - 1 are the extremes of a magnitude, the harshest first.  Any other number
 * gives a random value. */
extern const unsigned PATTERNS;
void craft(void *element, unsigned item, unsigned magnitude, unsigned pattern);

/* Extreme limbs for one coordinate, whatever their value. */
void craft_any_limbs(void *vector, unsigned item);

/* Adds a power of two to one coordinate's limbs, mod p. */
void nudge(void *element, unsigned item);

/* NULL, or the rule for an element of magnitude 1 that the item breaks. */
const char *flaw(const void *element, unsigned item);

/* The same for one coordinate of a wide or scalar table, of any value with carried limbs. */
const char *carry_flaw(const void *vector, unsigned item);
