/* Elements as c/table.h lays them out: reading, writing and crafting their raw limbs. */
#ifndef VELU8_TESTS_LIMBS_H
#define VELU8_TESTS_LIMBS_H

#include "lane.h"
#include "number.h"

/* Sets `table`, and the reference's field too. */
void use_table(const velu8_prime *prime, const velu8_table *chosen);

/* The element after the first n of a buffer. */
void *nth(const void *elements, unsigned n);

number get(const void *element, unsigned item);
/* Their values / R. */
number get_wide(const void *wide, unsigned item);
number get_sum(const void *sum, unsigned item);

/* Writes any one of the representatives of weight 1. */
void put(void *element, unsigned item, number value);

/* Patterns 0 to PATTERNS - 1 are the extremes of a weight, the harshest first.  Any other number
 * gives a random value. */
extern const unsigned PATTERNS;
void craft(void *element, unsigned item, unsigned weight, unsigned pattern);

/* Extreme limbs for one coordinate, whatever their value. */
void craft_any_limbs(void *vector, unsigned item);

/* Adds a power of two to one coordinate's limbs, mod p. */
void nudge(void *element, unsigned item);

/* NULL, or the rule for an element of weight 1 that the item breaks. */
const char *flaw(const void *element, unsigned item);

/* The same for one coordinate of a wide or scalar table, of any value with carried limbs. */
const char *carry_flaw(const void *vector, unsigned item);

#endif
