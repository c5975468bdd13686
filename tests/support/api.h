/* What the tests of the public API share. */
#ifndef VELU8_TESTS_API_H
#define VELU8_TESTS_API_H

#include <velu8.h>

#include "affine.h"
#include "random.h"
#include "unit.h"

#define UNTOUCHED 0xa5 /* what a new buffer holds */

/* Set by --short, for emulators: the fields of one prime, and fewer cases. */
extern bool short_run;

/* The field under test, the reference's too, and the bytes of one of its elements.  A test that
 * chooses a prime which the build lacks is skipped. */
extern const velu8_field *field;
extern size_t element_bytes;
void choose_field(const char *prime, unsigned degree);

/* Takes the arguments [--short] [--large] [GLOB] [!GLOB], which pick and leave out tests by name.
 * Only with --large does run_on_each_field take the primes above 1,100 bits. */
void read_arguments(int argc, char **argv);

/* Each returns the number of failures. */
int run_once(const struct CMUnitTest *tests, size_t count);
int run_on_each_field(const struct CMUnitTest *tests, size_t count);

#define TEST(name) static void name(void **state __attribute__((unused)))
#define ENTRY(name) cmocka_unit_test_teardown(name, release_buffers)

/* A buffer that ends at an unmapped page and lasts as long as the test.  Its alignment is that of
 * its size: enough for vectors, and often none for bytes. */
void *buffer(size_t size);
void *buffer_after_guard(size_t size); /* this one starts at one */
void *copy_of(const void *bytes, size_t size);
int release_buffers(void **state);

bool is_filled(const void *bytes, size_t size, uint8_t byte);

/* Element k of an array of encoded elements. */
uint8_t *element(const uint8_t *array, size_t k);
void encode(uint8_t *bytes, number a);
void encode_x(uint8_t *bytes, ratio x);
number decode(const uint8_t *bytes);
ratio decode_x(const uint8_t *bytes);

/* Puts an element out of range in one of SPOILS ways, none of which encodes infinity. */
#define SPOILS 4
void spoil(uint8_t *bytes, unsigned way);

#endif
