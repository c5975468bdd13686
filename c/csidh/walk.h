/* The group action on as many items as a table holds: one algorithm for every key space. */
#pragma once

#include "lanes.h"
#include "strategy.h"

/* An action under way, in a form that any table can take up. */
typedef struct velu8_csidh_item {
    uint8_t *curve;      /* secret: A + 2C and 4C, encoded */
    uint32_t *exponents; /* secret: what is left of each, in two's complement */
    uint32_t *budgets;   /* public: each batch's steps to come, dummies included */
    velu8_status status;
} velu8_csidh_item;

/* How the items keep together.  Whatever a walk leaves undone stays in their budgets. */
typedef struct velu8_csidh_policy {
    unsigned threshold; /* a step is put off for all if more items than this have no kernel */
    uint32_t least_ell; /* batches that start below it are left undone */
    bool persist;       /* retry until the budgets are spent, rather than once for each step */
    size_t fewest;      /* stop when fewer items than this have work left */
} velu8_csidh_policy;

/* Secret bytes: SHAKE256 of this, with a new `position` each time. */
typedef struct velu8_csidh_stream {
    uint8_t seed[32];
    uint64_t name, position;
} velu8_csidh_stream;

void velu8_csidh_draw(velu8_csidh_stream *stream, uint8_t *bytes, size_t count);

/* What each item does for one batch in this round.  The masks are secret. */
typedef struct velu8_csidh_step {
    uint8_t negative, real;
    uint8_t heads; /* of the coin in toss_coins */
} velu8_csidh_step;

typedef struct velu8_csidh_walk {
    /* The caller fills these in. */
    const velu8_csidh *set;
    const velu8_csidh_batches *batches;
    velu8_csidh_lanes lanes;
    velu8_csidh_policy policy;
    velu8_csidh_stream stream;
    velu8_csidh_item *const *items;
    size_t count;

    ec_curve *curve;
    ec_point *stack;
    velu8_csidh_strategy strategy;
    const velu8_csidh_batch **open; /* the batches of a pass */
    velu8_csidh_step *steps;        /* by position in the strategy */
    uint8_t *chosen;                /* by prime: the secret mask of its items */
    uint32_t *tries;                /* by batch: the tries that the policy still allows */
    velu8_csidh_choice *factors;    /* of the next multiplication */
    uint8_t (*factor_masks)[2];     /* secret */
    uint8_t *random;                /* for each item, an element and a coin for each batch */
    bool checked, advanced;
} velu8_csidh_walk;

/* Once the walk has its set, batches and field.  The stack has room for VELU8_CSIDH_POINTS. */
void velu8_csidh_walk_lay_out(velu8_csidh_walk *walk, velu8_arena *arena);

static inline bool velu8_csidh_unfinished(const velu8_csidh_item *item,
                                          const velu8_csidh_batches *batches)
{
    uint32_t left = 0;
    for (size_t k = 0; k < batches->count; k++)
        left |= item->budgets[k];
    return item->status == VELU8_OK && left;
}

/* From the items to the table, or back. */
void velu8_csidh_move_curves(const velu8_csidh_walk *walk, bool back);

/* Spends the items' budgets, as far as the policy goes.  It fails items with VELU8_ERR_ORDINARY. */
void velu8_csidh_walk_run(velu8_csidh_walk *walk);

/* Fails the items whose curves, which are not singular, are ordinary. */
void velu8_csidh_walk_validate(velu8_csidh_walk *walk);

/* Whether a walk by itself would fail them as surely. */
bool velu8_csidh_walk_notices(const velu8_csidh *set);

/* The first two points of the stack become uniform ones of the curve and of its twist, up to their
 * parts of even order.  p has at most VELU8_CSIDH_SMALL_BITS, and the curves are supersingular. */
enum { VELU8_CSIDH_SMALL_BITS = 63 };
void velu8_csidh_sample_uniformly(velu8_csidh_walk *walk);

/* One step for each batch of the strategy, from fresh points. */
void velu8_csidh_round(velu8_csidh_walk *walk);

/* The items that still need a step of the batch.  This is public. */
velu8_mask velu8_csidh_wanted(const velu8_csidh_walk *walk, const velu8_csidh_batch *batch);

/* Fails the items of the public mask with VELU8_ERR_ORDINARY. */
void velu8_csidh_reject(const velu8_csidh_walk *walk, velu8_mask mask);

/* An element for each item from as many random bytes each, whose top bits this clears. */
void velu8_csidh_random_element(const velu8_csidh_walk *walk, fe *r, uint8_t *bytes);
