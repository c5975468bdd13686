/* A SIKE set's sizes, and its cache of plans. */
#include "set.h"
#include "c/field/prime.h"

#include <stdlib.h>
#include <string.h>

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

/* Into bytes that are zero. */
static void read_hexadecimal(uint8_t *bytes, const char *digits)
{
    const size_t count = strlen(digits);
    for (size_t k = 0; k < count; k++) {
        const char digit = digits[count - 1 - k];
        bytes[k / 2] |= (uint8_t)((digit <= '9' ? digit - '0' : digit - 'a' + 10) << k % 2 * 4);
    }
}

static void destroy_plans(const velu8_sike *set, velu8_sike_plans *plans)
{
    for (int side = 0; side < 2; side++) {
        velu8_plan_destroy(plans->to_public_key[side]);
        velu8_plan_destroy(plans->to_shared[side]);
        if (plans->torsion[side])
            set->scheme->destroy_torsion(plans->torsion[side]);
    }
    velu8_plan_destroy(plans->to_image);
    free(plans);
}

static velu8_sike_plans *make_plans(const velu8_sike *set, unsigned threads)
{
    velu8_sike_plans *plans = calloc(1, sizeof *plans);
    if (!plans)
        return NULL;
    const velu8_field *field = plans->field = field_of(set);
    plans->start_curve[0] = START_CURVE;
    velu8_status status = VELU8_OK;
    for (uint32_t side = 0; side < 2 && status == VELU8_OK; side++) {
        for (size_t k = 0; k < 6; k++)
            read_hexadecimal(plans->bases[side] + k * velu8_field_bytes(field) / 2,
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

velu8_status velu8_sike_plans_for(const velu8_sike_plans **plans, const velu8_sike *set,
                                  const velu8_pool *pool)
{
    unsigned threads = pool ? pool->threads : 1;
    threads = threads < VELU8_MAX_WORKERS ? threads : VELU8_MAX_WORKERS;
    set->cache->borrowers++;
    velu8_sike_plans *known = atomic_load(&set->cache->plans[threads - 1]);
    if (!known) {
        velu8_sike_plans *made = make_plans(set, threads);
        if (!made) {
            velu8_sike_return_plans(set);
            return VELU8_ERR_MEMORY;
        }
        if (atomic_compare_exchange_strong(&set->cache->plans[threads - 1], &known, made))
            known = made;
        else
            destroy_plans(set, made);
    }
    *plans = known;
    return VELU8_OK;
}

void velu8_sike_return_plans(const velu8_sike *set)
{
    set->cache->borrowers--;
}

void velu8_sike_empty_cache(const velu8_sike *set)
{
    for (size_t t = 0; t < VELU8_MAX_WORKERS; t++) {
        velu8_sike_plans *plans = atomic_exchange(&set->cache->plans[t], NULL);
        if (plans && !set->cache->borrowers)
            destroy_plans(set, plans);
    }
}
