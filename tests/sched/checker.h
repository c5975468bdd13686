/* Executes a schedule on symbols.  It knows sched/schedule.h and nothing else of the planner. */
#pragma once

#include "sched/schedule.h"

typedef enum {
    FAULT_NONE,
    FAULT_MALFORMED, /* an index or count out of range */
    FAULT_BARRIERS,  /* the workers differ in their number */
    FAULT_RACE,      /* one worker writes what another touches between the same barriers */
    FAULT_UNDEFINED, /* a slot is read before anything is written to it */
    FAULT_CURVE,     /* a point meets a curve or an isogeny that is not its own */
    FAULT_ORDER,     /* an isogeny comes from a point that does not generate its kernel */
    FAULT_STEP,      /* `step` names another step than the point has reached */
    FAULT_LADDER,    /* the kernel's source does not allow this ladder */
    FAULT_RESULT,    /* an image or the codomain is not where it belongs at the end */
    FAULT_STORAGE,   /* too many slots */
    FAULT_COST       /* cost[] is not what the ops take */
} fault;

/* The first fault found. */
fault check_schedule(const velu8_schedule *schedule, const velu8_costs *costs);
