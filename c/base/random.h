/* Random bytes.  The thread cannot be cancelled meanwhile, so its caller always gets to wipe. */
#pragma once

#include <velu8/csidh.h>

/* From the source, or from the system if that is NULL. */
velu8_status velu8_random_from(velu8_random_source *source, void *context, uint8_t *bytes,
                               size_t count);

static inline velu8_status velu8_random(uint8_t *bytes, size_t count)
{
    return velu8_random_from(NULL, NULL, bytes, count);
}
