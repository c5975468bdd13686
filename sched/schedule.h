/* A schedule says what runs when and where in one chain of isogenies.  It is plain data, made from
 * a table of costs; nothing here knows a field.
 *
 * A chain has `steps` isogenies of one degree d, and its kernel point has order d^steps.  With a
 * head, the order is 2 * 4^steps, and one 2-isogeny comes before the steps.
 *
 * Operations name two kinds of storage.  A slot holds a point.  At the start, slots 0 to points - 1
 * hold the pushed points and slot `points` holds the kernel; at the end the first hold the images.
 * A stage holds a curve and the isogeny that led to it.  At the start, stage 0 holds the domain. */
#ifndef VELU8_SCHEDULE_H
#define VELU8_SCHEDULE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define VELU8_MAX_WAYS 8     /* points in one evaluation */
#define VELU8_MAX_WORKERS 16 /* threads on one chain */
#define VELU8_MAX_CHAIN_STEPS 60000
#define VELU8_MAX_CHAIN_POINTS 128
#define VELU8_STORAGE_PER_WORKER 88 /* bounds slots plus stages, beyond the pushed points */

/* In cycles, or all in one larger unit. */
typedef struct velu8_costs {
    uint32_t multiply; /* n multiplications by d in a row cost n * multiply + multiply_setup */
    uint32_t multiply_setup;
    uint32_t generate;
    uint32_t ways;                         /* the most points that one evaluation takes */
    uint32_t evaluate[VELU8_MAX_WAYS + 1]; /* n points at once, changes of layout included */
    uint32_t ladder; /* per factor d in the order of the point that a ladder makes */
    uint32_t barrier;
    uint32_t transfer; /* of one point or stage from one core's cache to another's */
} velu8_costs;

/* Where the kernel comes from. */
typedef enum {
    VELU8_KERNEL_GIVEN,  /* it is in its slot at the start */
    VELU8_KERNEL_LADDER, /* from a LADDER with times = 0 */
    VELU8_KERNEL_FIXED   /* from a fixed basis, so a second LADDER may make one of its multiples */
} velu8_kernel_source;

typedef struct velu8_shape {
    uint32_t steps; /* at least 1 */
    bool head;
    uint32_t points;
    velu8_kernel_source source;
    uint32_t workers;         /* 1 to VELU8_MAX_WORKERS */
    bool discard_head_pivots; /* the older method: descend for the head, and then again */
} velu8_shape;

typedef enum {
    VELU8_OP_LADDER,   /* to[0] = [d^times]kernel, on the domain, which stage 0 still holds */
    VELU8_OP_MULTIPLY, /* to[0] = [d^times]from[0], on the curve of `stage` */
    VELU8_OP_HEAD,     /* `next` = the curve of `stage` by [4]from[0], where from[0] has order 8 */
    VELU8_OP_GENERATE, /* `next` = the curve of `stage` by from[0], which has order d */
    VELU8_OP_EVALUATE, /* to[k] = from[k] through the isogeny of `stage`, for k below `count` */
    VELU8_OP_BARRIER   /* in every worker's list, equally often */
} velu8_op_kind;

#define VELU8_HEAD_STEP UINT32_MAX

/* Only to[k] and `next` are written.  to[k] may be from[k]; `next` is never `stage`. */
typedef struct velu8_op {
    uint8_t kind;
    uint8_t count;
    uint16_t stage, next;
    uint32_t step; /* of the isogeny that is generated or evaluated: from 0, or VELU8_HEAD_STEP */
    uint32_t times;
    uint16_t from[VELU8_MAX_WAYS], to[VELU8_MAX_WAYS];
} velu8_op;

/* Between two barriers no worker touches what another one writes, so a smaller team, down to one
 * thread, can run the workers' shares in any order. */
typedef struct velu8_schedule {
    velu8_shape shape;
    uint32_t slots, stages;
    uint32_t last_stage; /* holds the codomain at the end */
    /* Worker w runs ops[first[w]] to ops[first[w + 1] - 1]. */
    uint32_t first[VELU8_MAX_WORKERS + 1];
    uint64_t cost[VELU8_MAX_WORKERS + 1]; /* [n]: on n threads, with worker w on thread w mod n */
    velu8_op *ops;
} velu8_schedule;

typedef enum {
    VELU8_METHOD_BEST,         /* the cheapest found within the work allowed */
    VELU8_METHOD_OPTIMAL,      /* De Feo, Jao and Plut's strategy, which counts points one by one */
    VELU8_METHOD_PCP,          /* Hutchinson and Karabina's per-curve parallel strategy */
    VELU8_METHOD_MODIFIED_PCP, /* the same, with costs that depend on the lanes in use */
    VELU8_METHOD_PCS_HU,       /* precedence-constrained scheduling, with Hu's labels */
    VELU8_METHOD_PCS_CG        /* the same, with Coffman and Graham's */
} velu8_method;

/* Deterministic.  Returns false, with nothing to free, if memory runs out or if the shape or
 * `ways` is out of range. */
bool velu8_schedule_make(velu8_schedule *schedule, const velu8_shape *shape,
                         const velu8_costs *costs, velu8_method method);

/* A zeroed schedule is ignored. */
void velu8_schedule_free(velu8_schedule *schedule);

#endif
