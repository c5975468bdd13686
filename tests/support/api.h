/* What the tests of the public API share. */
#pragma once

#include <velu8.h>

#include "affine.h"
#include "random.h"
#include "unit.h"

#define UNTOUCHED 0xa5 /* what a new buffer holds */

/* Set by --short, for emulators: fewer cases. */
extern bool short_run;

/* The field under test, the reference's too, and the bytes of one of its elements.  A test that
 * chooses a prime which the build lacks is skipped. */
extern const velu8_field *field;
extern size_t element_bytes;
void choose_field(const char *prime, unsigned degree);

/* Gives `field` so many lanes.  Choosing a field sets them to 8. */
extern unsigned lane_count;
void choose_lanes(unsigned lanes);
#define ALL_LANES ((1U << lane_count) - 1)

/* The least prime of the build, and the field under test on another back end. */
const velu8_prime *least_prime(void);
const velu8_field *on_backend(velu8_backend_id backend);

/* A TEST runs once, a FIELD_TEST on each field, and a LONG_TEST once unless the run is short.  A
 * LANES_TEST runs on each field, and then in a short run with 4, 2 and 1 lanes. */
typedef enum { ONCE, ON_EACH_FIELD, WITH_ANY_LANES, UNLESS_SHORT, TEST_KINDS } test_kind;
void register_test(test_kind kind, struct CMUnitTest test);

#define DEFINE_TEST(kind, name)                                                                    \
    static void name(void **state);                                                                \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        register_test(kind, (struct CMUnitTest)cmocka_unit_test_teardown(name, release_buffers));  \
    }                                                                                              \
    static void name(void **state __attribute__((unused)))
#define TEST(name) DEFINE_TEST(ONCE, name)
#define FIELD_TEST(name) DEFINE_TEST(ON_EACH_FIELD, name)
#define LANES_TEST(name) DEFINE_TEST(WITH_ANY_LANES, name)
#define LONG_TEST(name) DEFINE_TEST(UNLESS_SHORT, name)

/* The body of main, which main.c supplies by default.  It takes [--short] [--prime GLOB], and
 * [GLOB] [!GLOB] to pick and leave out tests by name.  Without --prime, the fields are those of
 * p434, or else of the least prime.  A prime of bench/model/given.h may stand for the GLOB. */
int run_registered(int argc, char **argv);

/* For a program with a command line of its own.  Returns its exit status. */
int run_alone(const char *name, CMUnitTestFunction test);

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

/* 2^(8 bytes), by which a CSIDH public key differs from A. */
number key_factor(void);
void encode_key(uint8_t *pk, number a);

/* Puts an element out of range in one of SPOILS ways, none of which encodes infinity. */
#define SPOILS 4
void spoil(uint8_t *bytes, unsigned way);
