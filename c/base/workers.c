#include "workers.h"

static void take_parts(const velu8_workers *workers, const velu8_team *team, velu8_arena scratch)
{
    for (size_t number = team->index; number < workers->count; number += team->size)
        workers->part(workers->context, number, scratch);
    team->barrier(team);
}

void velu8_workers_run(velu8_workers *workers, size_t count, velu8_part *part, void *context,
                       velu8_arena scratch)
{
    if (!workers || count < 2) {
        for (size_t number = 0; number < count; number++)
            part(context, number, scratch);
        return;
    }
    *workers = (velu8_workers){workers->leader, part, context, count};
    workers->leader->barrier(workers->leader);
    take_parts(workers, workers->leader, scratch);
}

void velu8_workers_serve(const velu8_workers *workers, const velu8_team *team, velu8_arena scratch)
{
    for (team->barrier(team); workers->part; team->barrier(team))
        take_parts(workers, team, scratch);
}

void velu8_workers_stop(velu8_workers *workers)
{
    workers->part = NULL;
    workers->leader->barrier(workers->leader);
}
