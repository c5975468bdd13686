/* The long constants of parameter sets. */
#pragma once

#include <stdint.h>
#include <string.h>

/* From lower-case digits, the most significant first, into little-endian bytes that are zero. */
static inline void velu8_read_hexadecimal(uint8_t *bytes, const char *digits)
{
    const size_t count = strlen(digits);
    for (size_t k = 0; k < count; k++) {
        const char digit = digits[count - 1 - k];
        bytes[k / 2] |= (uint8_t)((digit <= '9' ? digit - '0' : digit - 'a' + 10) << k % 2 * 4);
    }
}
