/* How a name finds a set of SQIsign.  Whatever uses this file links them all. */
#include "set.h"

static const struct {
    const char *name;
    velu8_status (*find)(const velu8_sqisign **set);
} sets[] = {{"SQIsign_p324_3", velu8_sqisign_find_SQIsign_p324_3},
            {"SQIsign_p500_27", velu8_sqisign_find_SQIsign_p500_27},
            {"SQIsign_p664_17", velu8_sqisign_find_SQIsign_p664_17}};

velu8_status velu8_sqisign_find(const velu8_sqisign **set, const char *name)
{
    if (set)
        *set = NULL;
    if (!name)
        return VELU8_ERR_ARGUMENT;
    for (size_t k = 0; k < sizeof sets / sizeof *sets; k++)
        if (strcmp(name, sets[k].name) == 0)
            return sets[k].find(set);
    return velu8_sqisign_choose(set, &(velu8_sqisign){0});
}
