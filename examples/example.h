/* What the longer examples share: they stop at the first error. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <velu8.h>

static inline void check(velu8_status status)
{
    if (status != VELU8_OK) {
        fprintf(stderr, "velu8: %s\n", velu8_strerror(status));
        exit(1);
    }
}

/* Zeroed, and aligned for a vector, point or curve. */
static inline void *allocate(size_t bytes)
{
    const size_t size = (bytes + VELU8_ALIGNMENT - 1) / VELU8_ALIGNMENT * VELU8_ALIGNMENT;
    void *memory = aligned_alloc(VELU8_ALIGNMENT, size);
    if (!memory) {
        perror("velu8");
        exit(1);
    }
    return memset(memory, 0, size);
}

/* r = first + k * step in lane k, for values below 256. */
static inline void load_small(const velu8_field *field, velu8_vec *r, unsigned first, unsigned step)
{
    const size_t bytes = velu8_field_bytes(field);
    uint8_t *encoded = allocate(VELU8_LANES * bytes);
    for (unsigned k = 0; k < VELU8_LANES; k++)
        encoded[k * bytes] = (uint8_t)(first + k * step);
    check(velu8_load(field, r, encoded, VELU8_LANES));
    free(encoded);
}

static inline double seconds(void)
{
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
