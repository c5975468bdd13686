#include "random.h"

#include <string.h>

static uint64_t state;

void random_seed(uint64_t seed)
{
    state = seed;
}

/* SplitMix64. */
uint64_t random_word(void)
{
    uint64_t z = state += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
}

unsigned random_below(unsigned bound)
{
    return (unsigned)(((random_word() >> 32) * bound) >> 32);
}

void random_bytes(void *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof state) {
        uint64_t word = random_word();
        memcpy((uint8_t *)bytes + at, &word, size - at < sizeof word ? size - at : sizeof word);
    }
}
