/* Prints the back end and the statuses of both *_find, then runs a little on what they found. */
#include <stdio.h>

#include <velu8.h>
#include <velu8/sike.h>

int main(void)
{
    const char *backend = velu8_backend();
    const velu8_field *field = (const void *)&backend;
    const velu8_sike *set = (const void *)&backend;
    velu8_status first = velu8_field_find(&field, "p434", 2);
    velu8_status second = velu8_sike_find(&set, "SIKEp434");
    printf("%s %d %d\n", backend ? backend : "NULL", first, second);
    if (!backend)
        return field || set;

    /* The quotient of y^2 = x^3 + x by (0, 0), and a call that links SIKE. */
    static const uint8_t zero[VELU8_SIKEp434_SECRETKEYBYTES];
    uint8_t pk[VELU8_SIKEp434_PUBLICKEYBYTES], sk[VELU8_SIKEp434_SECRETKEYBYTES];
    velu8_plan *plan;
    velu8_status status = velu8_plan_create(&plan, field, 2, 1, 0, 1);
    if (status == VELU8_OK)
        status = velu8_isogeny(plan, 1, pk, NULL, zero, zero, NULL, NULL, NULL);
    velu8_plan_destroy(plan);
    return status != VELU8_OK || velu8_sike_keygen(set, 0, pk, sk, zero, NULL) != VELU8_OK;
}
