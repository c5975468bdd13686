/* A SIKE set's sizes, and its cache of plans. */
#include "set.h"
#include "c/base/hexadecimal.h"
#include "c/field/prime.h"

#include <stdlib.h>

#define START_CURVE 6

velu8_status velu8_sike_choose(const velu8_sike **result, const velu8_sike *set)
{
    if (!result)
        return VELU8_ERR_ARGUMENT;
    const velu8_field *field;
    const velu8_status status = velu8_field_choose(&field, set->fp, set->fp2, 2);
    *result = status == VELU8_OK ? set : NULL;
    return status;
}

/* ---- Sizes */

static const velu8_field *field_of(const velu8_sike *set)
{
    const velu8_field *field;
    velu8_field_choose(&field, set->fp, set->fp2, 2); /* it succeeded when the set was found */
    return field;
}

velu8_sike_sizes velu8_sike_sizes_of(const velu8_sike *set)
{
    const size_t scalar = velu8_shares(set->sides[set->scheme->static_side].scalar_bits, 8);
    velu8_sike_sizes bytes = {set->message_bytes, .coins = set->message_bytes + scalar};
    set->scheme->sizes(&bytes, set, velu8_field_bytes(field_of(set)));
    bytes.ct += bytes.message;
    return bytes;
}

#define SIZE(name, member)                                                                         \
    size_t velu8_sike_##name##_bytes(const velu8_sike *set)                                        \
    {                                                                                              \
        return velu8_sike_sizes_of(set).member;                                                    \
    }

SIZE(pk, pk)
SIZE(sk, sk)
SIZE(ct, ct)
SIZE(ss, message)
SIZE(keygen_coins, coins)
SIZE(encaps_coins, message)

/* ---- Plans */

static void destroy_plans(const void *context, void *entry)
{
    const velu8_sike *set = context;
    velu8_sike_plans *plans = entry;
    for (int side = 0; side < 2; side++) {
        velu8_plan_destroy(plans->to_public_key[side]);
        velu8_plan_destroy(plans->to_shared[side]);
        if (plans->torsion[side])
            set->scheme->destroy_torsion(plans->torsion[side]);
    }
    velu8_plan_destroy(plans->to_image);
    free(plans);
}

static void *make_plans(const void *context, size_t index)
{
    const velu8_sike *set = context;
    const unsigned threads = (unsigned)index + 1;
    velu8_sike_plans *plans = calloc(1, sizeof *plans);
    if (!plans)
        return NULL;
    const velu8_field *field = plans->field = field_of(set);
    plans->start_curve[0] = START_CURVE;
    velu8_status status = VELU8_OK;
    for (uint32_t side = 0; side < 2 && status == VELU8_OK; side++) {
        for (size_t k = 0; k < 6; k++)
            velu8_read_hexadecimal(plans->bases[side] + k * velu8_field_bytes(field) / 2,
                                   set->sides[side].basis[k]);
        const velu8_plan_options options = {.discard_pivots = set->discard_pivots,
                                            .only_bytes = true,
                                            .scalar_bits = set->sides[side].scalar_bits,
                                            .fixed_curve = plans->start_curve,
                                            .fixed_basis = plans->bases[side]};
        status = velu8_plan_make(&plans->to_public_key[side], field, 2 + side, set->sides[side].e,
                                 3, threads, &options);
    }
    if (status == VELU8_OK && set->scheme->make_plans(plans, set, threads) == VELU8_OK)
        return plans;
    destroy_plans(set, plans);
    return NULL;
}

const velu8_sike_plans *velu8_sike_plans_for(const velu8_sike *set, const velu8_pool *pool)
{
    _Static_assert(VELU8_MAX_WORKERS <= VELU8_CACHE_ENTRIES, "each team has an entry");
    const size_t threads = velu8_smaller(pool ? pool->threads : 1, VELU8_MAX_WORKERS);
    return velu8_cache_borrow(set->cache, threads - 1, set, make_plans, destroy_plans);
}

void velu8_sike_empty_cache(const velu8_sike *set)
{
    velu8_cache_empty(set->cache, set, destroy_plans);
}
