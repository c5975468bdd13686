#include <stdio.h>
#include <velu8.h>

int main(void)
{
    /* A = 3, a point of order 4 with x = 1, and one to push; 110 is velu8_field_bytes(). */
    uint8_t curve[110] = {3}, kernel[110] = {1}, x[110] = {5}, codomain[110] = {0}, image[110];
    const velu8_field *field;
    velu8_plan *plan = NULL;
    velu8_status status = velu8_field_find(&field, "p434", 2);
    if (!status)
        status = velu8_plan_create(&plan, field, 2, 2, 1, 1); /* 2^2, one point, one thread */
    if (!status)
        status = velu8_isogeny(plan, 1, codomain, image, curve, kernel, x, NULL, NULL);
    velu8_plan_destroy(plan);
    printf("%s; A' = %u\n", velu8_strerror(status), codomain[0]); /* A' = 18 */
    return status != VELU8_OK;
}
