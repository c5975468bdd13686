/* What each kernel must compute.  A check makes one trial, on the table in use. */
#pragma once

#include "trial.h"

/* The tables that lack a kernel, and whether it is slow.  Every other table must have it. */
enum {
    EVERYWHERE = 0,
    NOT_SCALAR = 1 << 0,
    NOT_NARROW_FP = 1 << 1,
    NOT_NARROW_FP2 = 1 << 2,
    NOT_NARROW = NOT_NARROW_FP | NOT_NARROW_FP2,
    ONLY_FP2 = 1 << 3,
    ONLY_CSIDH = 1 << 4, /* Fp, for p = 3 mod 4 */
    ONLY_FP = 1 << 5,
    THETA =
        ONLY_FP2 | NOT_NARROW | 1 << 6, /* and 2^8 divides p + 1, which has 2,048 bits at most */
    ONLY_WIDE = 1 << 7,
    SLOW = 1 << 8 /* it gets a sixteenth of the trials */
};

typedef struct {
    void (*run)(void);
    unsigned traits;
} kernel_check;

/* A row of a kernels.def without its CHECK does not link. */
#define ROW(result, name, ...) extern const kernel_check name##_check;
#include "bench/model/every_kernel.def"

#define CHECK(name, traits)                                                                        \
    static void check_##name(void);                                                                \
    const kernel_check name##_check = {check_##name, traits};                                      \
    static void check_##name(void)

/* The same, for a body of one call. */
#define CHECK_BY(name, traits, call)                                                               \
    CHECK(name, traits)                                                                            \
    {                                                                                              \
        call;                                                                                      \
    }

#define FOR_EACH_ITEM(item) for (unsigned(item) = 0; (item) < table->width; (item)++)

/* Crafts (top : bottom), other than (0 : 0), and returns it. */
ratio draw_ratio(void *pair, unsigned item, unsigned turn);
/* The same, with neither of the two zero; returns their quotient. */
number draw_unit(void *pair, unsigned item, unsigned turn);
/* Crafts a curve that is not singular, and returns its A. */
number draw_curve(void *pair, unsigned item);
/* Writes a given ratio, at a scale that makes one of the two a crafted element. */
void put_ratio(void *pair, unsigned item, ratio r);

/* The two are equal as ratios, or are both (0 : 0). */
void expect_same(ratio found, unsigned item, ratio expected);

/* From x to (x + 1 : x - 1), and back. */
ratio as_pair(ratio x);

/* A copy of a table with a broken kernel, or NULL if no fault has that name. */
const velu8_table *plant_fault(const velu8_table *sound, const char *fault);
