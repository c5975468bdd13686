/* Public keys and shared secrets, which hold A times the reference code's Montgomery constant. */
#include "c/base/declassify.h"
#include "set.h"

/* r = the bytes' element times a factor. */
static velu8_status read_scaled(const velu8_table *table, fe *r, const uint8_t *bytes,
                                const uint8_t *factor)
{
    LOCAL(table, fe, scale, 1);
    velu8_decode(table, scale, &factor, 0);
    const velu8_mask out_of_range = velu8_decode(table, r, &bytes, 0);
    fe_mul(table, r, r, scale);
    /* Public: this is the item's status. */
    return velu8_declassify(out_of_range) ? VELU8_ERR_RANGE : VELU8_OK;
}

velu8_status velu8_csidh_decode(const velu8_csidh *set, const velu8_table *table, fe *a,
                                const uint8_t *pk)
{
    return read_scaled(table, a, pk, set->from_key);
}

void velu8_csidh_encode(const velu8_csidh *set, const velu8_table *table, uint8_t *pk, const fe *a)
{
    LOCAL(table, fe, key, 1);
    velu8_decode(table, key, &(const uint8_t *){set->to_key}, 0);
    fe_mul(table, key, key, a);
    velu8_encode(table, &pk, 0, key, 0);
}

static velu8_status rescale(const velu8_csidh *set, uint8_t *out, const uint8_t *in,
                            const uint8_t *factor)
{
    const velu8_table *table = set->field->layouts[VELU8_SCALAR];
    LOCAL(table, fe, element, 1);
    const velu8_status status = read_scaled(table, element, in, factor);
    velu8_encode(table, &out, 0, element, status != VELU8_OK);
    return status;
}

static velu8_status key_to_a(const velu8_csidh *set, uint8_t *a, const uint8_t *pk)
{
    return rescale(set, a, pk, set->from_key);
}

static velu8_status key_from_a(const velu8_csidh *set, uint8_t *pk, const uint8_t *a)
{
    return rescale(set, pk, a, set->to_key);
}

velu8_status velu8_csidh_pk_to_a(const velu8_csidh *set, size_t count, uint8_t *a,
                                 const uint8_t *pk, velu8_status *each)
{
    const size_t bytes = set ? velu8_csidh_pk_bytes(set) : 0;
    return velu8_csidh_convert(set, count, (velu8_array){a, bytes}, (velu8_array){pk, bytes}, each,
                               key_to_a);
}

velu8_status velu8_csidh_pk_from_a(const velu8_csidh *set, size_t count, uint8_t *pk,
                                   const uint8_t *a, velu8_status *each)
{
    const size_t bytes = set ? velu8_csidh_pk_bytes(set) : 0;
    return velu8_csidh_convert(set, count, (velu8_array){pk, bytes}, (velu8_array){a, bytes}, each,
                               key_from_a);
}
