/* Prints the back end and the statuses of both *_find, then runs a little on what they found.  A
 * build may lack SIKE's prime, which counts as no error. */
#include <stdio.h>

#include <velu8.h>
#include <velu8/sike.h>

#define MOST_BYTES (9216 / 8)

int main(void)
{
    const char *backend = velu8_backend();
    const velu8_field *field = (const void *)&backend;
    const velu8_sike *set = (const void *)&backend;
    velu8_status first = velu8_field_find(&field, velu8_prime_name(0), 1);
    velu8_status second = velu8_sike_find(&set, "SIKEp434");
    printf("%s %d %d\n", backend ? backend : "NULL", first, second == VELU8_ERR_NAME ? 0 : second);
    if (!backend)
        return field || set;

    /* (0, 0) has order 2, which it takes the kernels to tell from 3.  Then a call that links SIKE.
     */
    static uint8_t zero[MOST_BYTES], pk[MOST_BYTES], sk[MOST_BYTES];
    velu8_plan *plan;
    velu8_status status = velu8_plan_create(&plan, field, 3, 1, 0, 1);
    if (status == VELU8_OK)
        status = velu8_isogeny(plan, 1, pk, NULL, zero, zero, NULL, NULL, NULL);
    velu8_plan_destroy(plan);
    return status != VELU8_ERR_KERNEL_ORDER ||
           (set && velu8_sike_keygen(set, 0, pk, sk, zero, NULL) != VELU8_OK);
}
