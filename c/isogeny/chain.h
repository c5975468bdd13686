/* The executor.  It runs the schedule of a chain on a group of items, and knows the chain's points,
 * curves and formulas only through the descriptors of its steps. */
#pragma once

#include "sched/schedule.h"
#include "sqrt_velu.h"

typedef struct velu8_chain velu8_chain;
typedef struct velu8_step velu8_step;

#define VELU8_PASS_POINTS 32 /* at most */

/* What one step is asked to do at once: perhaps its codomain, and the images of some points. */
typedef struct velu8_pass {
    const velu8_chain *chain;
    const velu8_step *step;
    const velu8_team *team; /* of several threads only for a shared step */
    velu8_arena scratch;
    bool trusted;      /* the kernels need no check */
    velu8_mask failed; /* before this step, if the pass has a codomain */
    void *notes;       /* of the chain's state */

    void *map;      /* the step's evaluation constants */
    void *codomain; /* NULL if an earlier pass found it and the map */
    const void *kernel, *domain;

    /* Each point is on a table of its own, and becomes its image. */
    size_t count;
    void *const *points;
    const velu8_table *const *tables;
    velu8_phase_hook *hook; /* or NULL */
} velu8_pass;

/* The cycles of a step on one table. */
typedef struct velu8_step_cycles {
    uint64_t multiply, generate, evaluate;
    uint64_t moved; /* elements that go along when narrow points move to the wide table */
} velu8_step_cycles;

typedef struct velu8_step_type {
    size_t point, curve, map; /* sizes, in elements */

    /* All threads of a team may take part in `evaluate`, and the points stay on the chain's table.
     */
    bool shared;

    /* r = p times the step's degree.  r may be p. */
    void (*multiply)(const velu8_step *step, const velu8_table *table, void *r, const void *p,
                     const void *curve);

    /* Returns the items that fail.  `evaluate` always follows in the same pass, with or without
     * points, so a step whose codomain shares work with its images may finish it there. */
    velu8_mask (*codomain)(const velu8_pass *pass);
    void (*evaluate)(const velu8_pass *pass);

    velu8_step_cycles (*costs)(const velu8_chain *chain, const velu8_step *step,
                               const velu8_table *table);

    /* The bytes that a pass of *points points takes.  It may lower that number, but a shared step
     * not below the chain's `ways`. */
    size_t (*scratch)(const velu8_chain *chain, const velu8_step *step, size_t *points);
} velu8_step_type;

/* The first step's kernel shows that the order of the chain's kernel divides the degree.  Each
 * later prime's first kernel then only has to be finite. */
typedef enum { VELU8_CHECK_NOTHING, VELU8_CHECK_FINITE, VELU8_CHECK_ORDER } velu8_check;

/* It describes each step from `first` on, up to the next descriptor's. */
struct velu8_step {
    const velu8_step_type *type;
    uint32_t first;
    uint32_t degree;
    velu8_check check;
    bool meets_origin;   /* its kernel may hold (0, 0) */
    bool untwists;       /* it is the last of even degree, over Fp */
    velu8_grid grid;     /* for square-root Velu, */
    size_t usual_points; /* which is priced for passes of so many */

    /* velu8_chain_make sets these. */
    const velu8_table
        *evaluators[VELU8_MAX_WAYS + 1]; /* [n] takes n points at once; unused in a shared step */
    size_t pass_points;
};

/* One way to run a chain: on one table, and with so many threads. */
struct velu8_chain {
    const velu8_field *field;
    const velu8_table *table; /* NULL if there is no such chain */
    uint32_t workers;
    velu8_step *steps; /* on the heap */
    uint32_t step_count;

    /* velu8_chain_make sets these. */
    bool shares_steps;         /* the schedule has one worker, and the team shares its passes */
    const velu8_table *widest; /* of the evaluators */
    velu8_costs costs;         /* of its steps, in units of 2^shift cycles */
    unsigned shift;
    velu8_schedule schedule;
    size_t point_elements, curve_elements, map_elements, scratch_bytes;
};

typedef struct velu8_chain_options {
    velu8_shape shape; /* but for its workers */
    velu8_method method;
    uint64_t ladder_cycles;   /* of the whole kernel, if a ladder makes it */
    const velu8_costs *costs; /* replace those of the steps, or NULL */
} velu8_chain_options;

/* Completes a chain that has its steps.  False if memory runs out.  Free it in either case. */
bool velu8_chain_make(velu8_chain *chain, const velu8_chain_options *options);
void velu8_chain_free(velu8_chain *chain);

/* The cycles of a run on a team of 1 to chain->workers. */
uint64_t velu8_chain_cost(const velu8_chain *chain, size_t threads);

const velu8_step *velu8_chain_step(const velu8_chain *chain, uint32_t index);

/* r = p times the degrees of `times` steps, from `step` down.  times > 0. */
void velu8_chain_multiply(const velu8_chain *chain, void *r, const void *p, uint32_t step,
                          uint32_t times, const void *curve);

/* A chain under way.  It lies where the whole team can see it. */
typedef struct velu8_chain_state {
    const velu8_chain *chain;
    bool trusted;
    velu8_mask failed;

    /* Makes what a VELU8_OP_LADDER asks for. */
    void (*ladder)(const void *context, void *point, uint32_t times);
    const void *context;
    void *notes; /* what else the steps and the caller tell one another */

    char *points, *curves, *scratch;
} velu8_chain_state;

/* Takes the slots and the scratch, once the state has its chain. */
void velu8_chain_lay_out(velu8_chain_state *state, velu8_arena *arena);

/* The slots of sched/schedule.h.  A curve slot starts with its curve. */
void *velu8_point_slot(const velu8_chain_state *state, size_t slot);
void *velu8_curve_slot(const velu8_chain_state *state, size_t slot);

/* Every thread of the team calls this, and sees all results on return.  The team has no more
 * threads than the chain has workers. */
void velu8_chain_run(velu8_chain_state *state, const velu8_team *team);
