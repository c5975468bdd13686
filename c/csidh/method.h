/* How a call runs its actions.  The public functions choose for themselves; tests and benchmarks
 * choose here.  Every choice gives the same bytes. */
#pragma once

#include "c/field/table.h"

#include <velu8/csidh.h>

/* What the lanes do when some of them find no kernel.  See docs/internals/csidh.md. */
typedef enum {
    VELU8_CSIDH_LOCKSTEP, /* the default */
    VELU8_CSIDH_EXTRA_DUMMY,
    VELU8_CSIDH_EXTRA_INFINITY,
    VELU8_CSIDH_COMBINED,
    VELU8_CSIDH_METHODS
} velu8_csidh_method;

/* All zero is what the public functions use. */
typedef struct velu8_csidh_options {
    velu8_csidh_method method;
    const velu8_field *field;    /* the set's Fp on any back end, or on tables of the caller's */
    bool fix_layout;             /* every group runs on `layout`, however few its items */
    velu8_layout layout;         /* one that the field lacks is VELU8_ERR_ARGUMENT */
    velu8_random_source *source; /* of the seed for points and coins */
    void *context;
} velu8_csidh_options;

/* velu8_csidh_action, with options.  A null pk is the curve A = 0 for every item. */
velu8_status velu8_csidh_action_with(const velu8_csidh *set, const velu8_csidh_options *options,
                                     size_t count, uint8_t *result, const uint8_t *pk,
                                     const int8_t *sk, velu8_status *each, velu8_pool *pool);
