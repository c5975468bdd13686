/* The threads of a single action.  The first walks, and the others wait for parts of its steps. */
#ifndef VELU8_CSIDH_CREW_H
#define VELU8_CSIDH_CREW_H

#include "../sched/team.h"

/* Chains keep two threads busy, and isogenies gain little from more than this. */
enum { VELU8_CSIDH_CREW = 8 };

/* The scratch is the thread's own, and keeps its contents until that thread's next part. */
typedef void velu8_csidh_part(void *context, size_t number, char *scratch);

typedef struct velu8_csidh_crew {
    const velu8_team *leader;
    velu8_csidh_part *part; /* NULL sends the others home */
    void *context;
    size_t count;
} velu8_csidh_crew;

static inline size_t velu8_csidh_crew_size(const velu8_csidh_crew *crew)
{
    return crew ? crew->leader->size : 1;
}

/* Runs parts 0 to count - 1, which the threads take in turn, and returns when all are done.  With
 * no crew the caller takes them all. */
void velu8_csidh_share(velu8_csidh_crew *crew, size_t count, velu8_csidh_part *part, void *context,
                       char *scratch);

/* For every thread but the first.  It returns once that one has dismissed the crew. */
void velu8_csidh_serve(const velu8_csidh_crew *crew, const velu8_team *team, char *scratch);
void velu8_csidh_dismiss(velu8_csidh_crew *crew);

#endif
