/* Choosing among the fields of one prime, and what a field tells of its prime and sizes. */
#include "prime.h"
#include "encode.h"

velu8_status velu8_field_choose(const velu8_field **field, const velu8_field *fp,
                                const velu8_field *fp2, unsigned degree)
{
    if (!field)
        return VELU8_ERR_ARGUMENT;
    *field = NULL;
    velu8_backend_id backend;
    const velu8_status status = velu8_backend_choose(&backend);
    if (status != VELU8_OK)
        return status;
    if (!fp)
        return VELU8_ERR_NAME;
    if (degree != 1 && degree != 2)
        return VELU8_ERR_FIELD_DEGREE;
    if (degree == 2 && !fp2)
        return VELU8_ERR_NO_FP2;
    *field = &(degree == 1 ? fp : fp2)[backend];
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

size_t velu8_field_bytes(const velu8_field *field)
{
    return velu8_encoded_bytes(field->table);
}
