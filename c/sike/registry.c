/* How a name finds a SIKE set.  Whatever uses this file links them all. */
#include "set.h"

static const struct {
    const char *name;
    velu8_status (*find)(const velu8_sike **set);
} sets[] = {{"SIKEp434_compressed", velu8_sike_find_SIKEp434_compressed},
            {"SIKEp503_compressed", velu8_sike_find_SIKEp503_compressed},
            {"SIKEp610_compressed", velu8_sike_find_SIKEp610_compressed},
            {"SIKEp751_compressed", velu8_sike_find_SIKEp751_compressed},
            {"SIKEp377", velu8_sike_find_SIKEp377},
            {"SIKEp434", velu8_sike_find_SIKEp434},
            {"SIKEp503", velu8_sike_find_SIKEp503},
            {"SIKEp546", velu8_sike_find_SIKEp546},
            {"SIKEp610", velu8_sike_find_SIKEp610},
            {"SIKEp697", velu8_sike_find_SIKEp697},
            {"SIKEp751", velu8_sike_find_SIKEp751}};

velu8_status velu8_sike_find(const velu8_sike **set, const char *name)
{
    if (set)
        *set = NULL;
    if (!name)
        return VELU8_ERR_ARGUMENT;
    for (size_t k = 0; k < sizeof sets / sizeof *sets; k++)
        if (strcmp(name, sets[k].name) == 0)
            return sets[k].find(set);
    return velu8_sike_choose(set, &(velu8_sike){0});
}
