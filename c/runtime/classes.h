/* Fields made at run time, from the size classes of asm/gen/size_classes.py. */
#pragma once

#include "c/field/prime.h"

enum { VELU8_MOST_BITS = 9216 };

/* By class and degree - 1, as in velu8_fields, from the least class up and then NULL.  These are
 * patterns: their tables have no context, and their prime has only the most bits that they take. */
extern const velu8_field *const velu8_size_classes[][2];

/* velu8_field_create on a back end whose scalar table this CPU runs, and in a size class even for a
 * prime of the build.  The degree is 1 or 2. */
velu8_status velu8_field_make(velu8_field **field, velu8_backend_id backend, const uint8_t *p,
                              size_t bytes, unsigned degree);
