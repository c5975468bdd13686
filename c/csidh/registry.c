/* How a name finds a CSIDH set.  Whatever uses this file links them all. */
#include "set.h"

static const struct {
    const char *name;
    velu8_status (*find)(const velu8_csidh **set);
} sets[VELU8_CSIDH_SETS] = {{"csidh512-oayt", velu8_csidh_find_csidh512_oayt},
                            {"csidh512-dummyfree", velu8_csidh_find_csidh512_dummyfree},
                            {"csidh512", velu8_csidh_find_csidh512},
                            {"ctidh511", velu8_csidh_find_ctidh511},
                            {"ctidh512", velu8_csidh_find_ctidh512},
                            {"ctidh1024", velu8_csidh_find_ctidh1024},
                            {"ctidh2048", velu8_csidh_find_ctidh2048},
                            {"sqale4096", velu8_csidh_find_sqale4096},
                            {"sqale9216", velu8_csidh_find_sqale9216}};

velu8_status velu8_csidh_find(const velu8_csidh **set, const char *name)
{
    if (set)
        *set = NULL;
    if (!name)
        return VELU8_ERR_ARGUMENT;
    for (size_t k = 0; k < VELU8_CSIDH_SETS; k++)
        if (strcmp(name, sets[k].name) == 0)
            return sets[k].find(set);
    return velu8_csidh_choose(set, &(velu8_csidh_definition){0});
}
