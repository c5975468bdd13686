/* A seeded generator, so that every run of a test sees the same values. */
#pragma once

#include <stddef.h>
#include <stdint.h>

void random_seed(uint64_t seed);
uint64_t random_word(void);
unsigned random_below(unsigned bound);
void random_bytes(void *bytes, size_t size);
