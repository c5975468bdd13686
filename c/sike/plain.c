/* SIKE without compression.  A public key and c0 are each the images of a basis. */
#include "c/base/compare.h"
#include "call.h"

static void sizes(velu8_sike_sizes *bytes, const velu8_sike *set, size_t element)
{
    (void)set;
    bytes->pk = bytes->ct = 3 * element;
    bytes->sk = bytes->coins + bytes->pk;
}

static velu8_status make_plans(velu8_sike_plans *plans, const velu8_sike *set, unsigned threads)
{
    velu8_status status = VELU8_OK;
    for (uint32_t side = 0; side < 2 && status == VELU8_OK; side++)
        status = velu8_plan_make(
            &plans->to_shared[side], plans->field, 2 + side, set->sides[side].e, 0, threads,
            &(velu8_plan_options){.only_bytes = true, .scalar_bits = set->sides[side].scalar_bits});
    return status;
}

static void reserve(velu8_sike_call *c, velu8_sike_operation op)
{
    const size_t chains = op == VELU8_ENCAPS ? 2 * c->count : c->count;
    velu8_isogenies_reserve(
        &c->batch, c->plans->to_public_key[op == VELU8_KEYGEN ? VELU8_SIDE_3 : VELU8_SIDE_2],
        chains);
    if (op != VELU8_KEYGEN)
        velu8_isogenies_reserve(
            &c->batch, c->plans->to_shared[op == VELU8_DECAPS ? VELU8_SIDE_3 : VELU8_SIDE_2],
            chains);
}

/* From a public key to j, which goes to the records. */
static velu8_isogenies isoex(const velu8_sike_call *c, int side, velu8_array keys,
                             velu8_array scalars)
{
    return (velu8_isogenies){c->plans->to_shared[side], .kernels = keys, .scalars = scalars,
                             .invariants = EACH(c, j)};
}

static void keygen(const velu8_sike_call *c)
{
    const velu8_isogenies keys =
        velu8_sike_isogen(c, VELU8_SIDE_3, FROM(c, sk, c->bytes.message), FROM(c, pk, 0));
    velu8_isogenies_run(&c->batch, &keys, 1, c->count, NULL);
}

static void encaps(const velu8_sike_call *c)
{
    velu8_sike_derive_scalars(c, FROM(c, pk, 0));
    const velu8_isogenies both[] = {velu8_sike_isogen(c, VELU8_SIDE_2, EACH(c, r), FROM(c, ct, 0)),
                                    isoex(c, VELU8_SIDE_2, FROM(c, pk, 0), EACH(c, r))};
    velu8_isogenies_run(&c->batch, both, 2, c->count, c->statuses);
    memcpy(c->statuses, c->statuses + c->count,
           c->count * sizeof *c->statuses); /* isogen never fails */
}

static void decrypt(const velu8_sike_call *c)
{
    velu8_isogenies j = isoex(c, VELU8_SIDE_3, FROM(c, ct, 0), FROM(c, sk, c->bytes.message));
    j.trusted = true;
    velu8_isogenies_run(&c->batch, &j, 1, c->count, NULL);
}

static void check(const velu8_sike_call *c)
{
    velu8_sike_derive_scalars(c, FROM(c, sk, c->bytes.coins));
    const velu8_isogenies c0 = velu8_sike_isogen(c, VELU8_SIDE_2, EACH(c, r), EACH(c, images));
    velu8_isogenies_run(&c->batch, &c0, 1, c->count, NULL);
    for (size_t k = 0; k < c->count; k++)
        c->records[k].reject =
            velu8_differ(c->records[k].images, velu8_item(FROM(c, ct, 0), k), c->bytes.pk);
}

const velu8_sike_scheme velu8_sike_plain = {VELU8_SIDE_3, sizes,  make_plans, NULL, reserve,
                                            keygen,       encaps, decrypt,    check};
