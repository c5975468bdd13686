/* Choosing among the fields of one prime, and what a field tells of its prime. */
#include "table.h"

#include <string.h>

velu8_status velu8_field_choose(const velu8_field **field, const velu8_field fields[][2],
                                unsigned degree)
{
    if (!field)
        return VELU8_ERR_ARGUMENT;
    *field = NULL;
    velu8_backend_id backend;
    const velu8_status status = velu8_backend_choose(&backend);
    if (status != VELU8_OK)
        return status;
    if (!fields)
        return VELU8_ERR_NAME;
    if (degree != 1 && degree != 2)
        return VELU8_ERR_FIELD_DEGREE;
    if (!fields[backend][degree - 1].table)
        return VELU8_ERR_NO_FP2;
    *field = &fields[backend][degree - 1];
    return VELU8_OK;
}

size_t velu8_field_bits(const velu8_field *field)
{
    return field->prime->bits;
}

void velu8_field_prime(const velu8_field *field, uint8_t *p)
{
    memcpy(p, field->prime->p, (field->prime->bits + 7) / 8);
}
