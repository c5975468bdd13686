/* The libFuzzer targets, for every function that takes bytes.  Each runs on every back end that
 * this CPU has and on the model of the vector tables, and compares them with one another and with
 * GMP. */
#pragma once

#include "c/field/prime.h"
#include "tests/support/api.h"

/* The rest of the input, which goes on with zeros. */
void take(void *bytes, size_t size);
unsigned take_below(unsigned bound);    /* at most 65,536 */
uint64_t take_magnitude(unsigned bits); /* of any length up to so many */

/* An encoded element: any bytes, or ones near 0, near p, with runs of ones, or all 0xff. */
void take_element(uint8_t *bytes);
/* XORs up to three bytes of the input into these.  Returns whether that changed them. */
bool take_damage(uint8_t *bytes, size_t size);
bool is_in_range(const uint8_t *bytes);

bool is_planted(const char *fault);

/* False if the build lacks it. */
bool choose_built_field(const char *prime, unsigned degree);

/* Makes `field`, and whatever the library finds, that of each back end in turn: first the one in
 * use, and last the model. */
#define FOR_EACH_BACKEND(way) for (unsigned(way) = 0; use_backend(way) || !(way); (way)++)
#define MOST_BACKENDS (VELU8_BACKENDS + 1)
bool use_backend(unsigned way);

/* The first back end's bytes are kept in `first`, and those of the others must equal them. */
void agree(unsigned way, void *first, const void *bytes, size_t size);

#define INSIST(condition) ((condition) ? (void)0 : give_up(#condition, __FILE__, __LINE__))
_Noreturn void give_up(const char *condition, const char *file, int line);

void fuzz_field(void);
void fuzz_curve(void);
void fuzz_names(void);
void fuzz_plan(void);
void fuzz_chain(void);
void fuzz_factors(void);
void fuzz_isomorphism(void);
void fuzz_torsion(void);
void fuzz_theta(void);
void fuzz_sike(void);
void fuzz_sqisign(void);
void fuzz_compressed(void);
void fuzz_csidh_bytes(void);
void fuzz_csidh_action(void);
void fuzz_csidh_sets(void);
void fuzz_operations(void);
