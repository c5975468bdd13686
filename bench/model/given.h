/* Primes that tests and tools name by value, in lower-case hexadecimal such as "0x1af".  Their
 * fields are in a size class even if the build has the prime.  They keep that name, and last. */
#pragma once

#include "c/field/table.h"

bool is_given(const char *prime);

/* velu8_field_find for either kind of name. */
velu8_status find_any_field(const velu8_field **field, const char *prime, unsigned degree);

/* The field of a given prime on a back end of the build, whose scalar table this CPU runs. */
velu8_status find_given_field(const velu8_field **field, const char *prime, unsigned degree,
                              velu8_backend_id backend);

/* The same field on each back end.  One that cannot be made has no tables. */
const velu8_field *on_every_backend(const velu8_field *field);
