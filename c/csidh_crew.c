#include "csidh_crew.h"

static void take_parts(const velu8_csidh_crew *crew, const velu8_team *team, char *scratch)
{
    for (size_t number = team->index; number < crew->count; number += team->size)
        crew->part(crew->context, number, scratch);
    team->barrier(team);
}

void velu8_csidh_share(velu8_csidh_crew *crew, size_t count, velu8_csidh_part *part, void *context,
                       char *scratch)
{
    if (!crew || count < 2) {
        for (size_t number = 0; number < count; number++)
            part(context, number, scratch);
        return;
    }
    *crew = (velu8_csidh_crew){crew->leader, part, context, count};
    crew->leader->barrier(crew->leader);
    take_parts(crew, crew->leader, scratch);
}

void velu8_csidh_serve(const velu8_csidh_crew *crew, const velu8_team *team, char *scratch)
{
    for (team->barrier(team); crew->part; team->barrier(team))
        take_parts(crew, team, scratch);
}

void velu8_csidh_dismiss(velu8_csidh_crew *crew)
{
    crew->part = NULL;
    crew->leader->barrier(crew->leader);
}
