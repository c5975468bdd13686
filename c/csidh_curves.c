/* Public keys and shared secrets, which hold A times the reference code's Montgomery constant. */
#include "csidh_set.h"
#include "declassify.h"
#include "encode.h"
#include "wipe.h"

/* r = the bytes' element times a factor. */
static velu8_status read_scaled(const velu8_csidh *set, const velu8_table *table, void *r,
                                const uint8_t *bytes, const uint8_t *factor)
{
    VELU8_ELEMENTS(scale, table, 1);
    velu8_decode(set->field, table, scale, &factor, 0);
    const unsigned out_of_range = velu8_decode(set->field, table, r, &bytes, 0);
    table->mul(r, r, scale);
    /* Public: this is the item's status. */
    return velu8_declassify(out_of_range) ? VELU8_ERR_RANGE : VELU8_OK;
}

velu8_status velu8_csidh_decode(const velu8_csidh *set, const velu8_table *table, void *a,
                                const uint8_t *pk)
{
    return read_scaled(set, table, a, pk, set->from_key);
}

void velu8_csidh_encode(const velu8_csidh *set, const velu8_table *table, uint8_t *pk,
                        const void *a)
{
    VELU8_ELEMENTS(key, table, 1);
    velu8_decode(set->field, table, key, &(const uint8_t *){set->to_key}, 0);
    table->mul(key, key, a);
    velu8_encode(set->field, table, &pk, 0, key, 0);
}

VELU8_OWN_FRAME static velu8_status convert_items(const velu8_csidh *set, size_t count,
                                                  uint8_t *out, const uint8_t *in,
                                                  velu8_status *each, bool to_key)
{
    const velu8_table *table = set->field->layouts[VELU8_SCALAR];
    const size_t bytes = velu8_field_bytes(set->field);
    VELU8_ELEMENTS(element, table, 1);
    velu8_status first = VELU8_OK;
    for (size_t item = 0; item < count; item++, in += bytes, out += bytes) {
        const velu8_status status =
            read_scaled(set, table, element, in, to_key ? set->to_key : set->from_key);
        velu8_encode(set->field, table, &out, 0, element, status != VELU8_OK);
        first = velu8_csidh_note(first, each, item, status);
    }
    return first;
}

static velu8_status convert(const velu8_csidh *set, size_t count, uint8_t *out, const uint8_t *in,
                            velu8_status *each, bool to_key)
{
    if (!set || (count && !(out && in)) || count > SIZE_MAX / velu8_field_bytes(set->field))
        return VELU8_ERR_ARGUMENT;
    const velu8_status status = convert_items(set, count, out, in, each, to_key);
    velu8_wipe(set->field);
    return status;
}

velu8_status velu8_csidh_pk_to_a(const velu8_csidh *set, size_t count, uint8_t *a,
                                 const uint8_t *pk, velu8_status *each)
{
    return convert(set, count, a, pk, each, false);
}

velu8_status velu8_csidh_pk_from_a(const velu8_csidh *set, size_t count, uint8_t *pk,
                                   const uint8_t *a, velu8_status *each)
{
    return convert(set, count, pk, a, each, true);
}
