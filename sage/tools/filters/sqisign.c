#include "c/curve/encode.h"
#include "c/sqisign/bases.h"

#include "sqisign.h"

velu8_status verify_signatures(const velu8_sqisign *set, size_t count, const uint8_t *signatures,
                               const uint8_t *pk, bytes messages, velu8_status *each,
                               velu8_pool *pool)
{
    const uint8_t **starts = allocate(count * sizeof *starts);
    size_t *lengths = allocate(count * sizeof *lengths), used = 0;
    for (size_t k = 0; k < count; used += lengths[k++]) {
        require(used + 4 <= messages.size, "an array has the wrong size");
        lengths[k] = number((bytes){messages.data + used, 4});
        used += 4;
        starts[k] = messages.data + used;
    }
    require(used == messages.size, "an array has the wrong size");
    return velu8_sqisign_verify(set, count, signatures, pk, starts, lengths, each, pool);
}

/* ---- Bases */

static velu8_mask find_group(velu8_sqisign_items on, uint8_t *bases, const uint8_t *pk, uint32_t g)
{
    const velu8_table *table = on.table;
    const size_t element = velu8_encoded_bytes(table);
    const uint8_t *keys[VELU8_LANES] = {NULL};
    uint8_t *results[VELU8_LANES] = {NULL}, hints[VELU8_LANES] = {0};
    for (size_t k = 0; k < on.count; k++) {
        keys[k] = pk + k * (element + 1);
        hints[k] = keys[k][element];
        results[k] = bases + 3 * k * element;
    }
    velu8_hinted *hinted = TAKE(table, &on.scratch, velu8_hinted, 1);
    fe *x = TAKE(table, &on.scratch, fe, 1);
    velu8_mask failed = velu8_decode(table, PART(table, hinted, a), keys, 0);
    failed |= velu8_basis_begin(on, hinted, hints, (1U << on.count) - 1);
    velu8_basis_double(on, hinted, 1, on.plans->set->f - g);
    velu8_basis_end(on, hinted);
    for (size_t k = 0; k < 3; k++) {
        const ec_point *point = NTH(table, PART(table, hinted, basis.p), k);
        fe_inv(table, x, PART(table, point, z));
        fe_mul(table, x, x, PART(table, point, x));
        velu8_encode(table, results, k * element, x, 0);
    }
    return failed;
}

/* In the groups and on the tables that a verification of so many items takes. */
velu8_status find_hinted_bases(const velu8_sqisign *set, size_t count, uint8_t *bases,
                               const uint8_t *pk, uint8_t *g, velu8_status *each)
{
    const uint32_t bits = count ? number((bytes){g, 4}) : 0;
    require(bits <= set->f, "the curves have no points of that order");
    const velu8_sqisign_plans *plans = velu8_sqisign_plans_of(set);
    require(plans, "out of memory");
    const size_t element = velu8_field_bytes(plans->field);
    const size_t size = 2 * (size_t)VELU8_BASES_ELEMENTS * plans->field->table->size;
    const velu8_arena scratch = {allocate(size), .size = size};
    velu8_status status = VELU8_OK;
    for (size_t done = 0; done < count;) {
        const velu8_table *table = velu8_theta_way(&plans->response, count - done)->home;
        const velu8_sqisign_items on = {plans, table, velu8_smaller(count - done, table->width),
                                        scratch};
        const velu8_mask failed =
            find_group(on, bases + 3 * done * element, pk + done * (element + 1), bits);
        for (size_t k = 0; k < on.count; k++, done++) {
            each[done] = failed >> k & 1 ? VELU8_ERR_SIGNATURE : VELU8_OK;
            status = status ? status : each[done];
        }
    }
    velu8_cache_return(set->cache);
    return status;
}
