/* The system's randomness. */
#ifndef VELU8_RANDOM_H
#define VELU8_RANDOM_H

#include <velu8/core.h>

velu8_status velu8_random(uint8_t *bytes, size_t count);

#endif
