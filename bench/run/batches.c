/* The counts and thread counts at which an operation is timed. */
#include "bench.h"

static const struct {
    unsigned items, threads;
    bool large;
} shapes[] = {{1, 1, false}, {1, 2, false}, {8, 1, false},
              {9, 1, true},  {16, 1, true}, {16, 2, true}};

void race_batches(subject about, void (*run)(void *batch), void *job,
                  const contender peers[MAX_PEERS], bool large)
{
    enum { OURS = MAX_PEERS, CONTROL = OURS + COUNT(shapes), ALL = CONTROL + 2 };
    contender all[ALL] = {0};
    for (size_t k = 0; peers && k < MAX_PEERS; k++)
        all[k] = peers[k];
    batch batches[COUNT(shapes)];
    velu8_pool *pool = pool_with_control(&all[CONTROL], about.field);
    for (size_t k = 0; k < COUNT(shapes); k++) {
        bool parallel = shapes[k].threads > 1;
        if ((shapes[k].large && !large) || (parallel && !pool))
            continue;
        batches[k] = (batch){job, shapes[k].items, parallel ? pool : NULL};
        all[OURS + k] = (contender){.run = run,
                                    .context = &batches[k],
                                    .items = shapes[k].items,
                                    .threads = shapes[k].threads,
                                    .baseline = parallel ? &all[OURS + k - 1] : NULL};
    }
    race(all, ALL);
    about.peer = all;
    about.control = control_gain(&all[CONTROL]);
    report(&about, all, CONTROL);
    velu8_pool_destroy(pool);
}
