/* The arithmetic of <velu8/field.h> as steps r = f(a, b), on the reference and on the library. */
#pragma once

#include "api.h"

/* The slow ones come last. */
typedef enum {
    ADD,
    SUB,
    NEG,
    MUL,
    SQR,
    SELECT,
    CSWAP,
    PERMUTE,
    BROADCAST,
    EQUAL,
    INV,
    SQRT,
    STEP_KINDS
} step_kind;

typedef struct {
    step_kind kind;
    uint8_t bytes[VELU8_LANES]; /* a mask, or the numbers of lanes */
    unsigned mask;              /* what it must return */
} field_step;

/* Each operand has a number for each lane.  CSWAP exchanges r and a.  This sets the step's mask. */
void predict_step(field_step *s, number *r, number *a, const number *b);

/* Returns whether the masks are as predicted. */
bool run_step(const field_step *s, velu8_vec *r, velu8_vec *a, const velu8_vec *b);
