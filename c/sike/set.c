/* A SIKE set's sizes, and its cache of plans. */
#include "set.h"
#include "c/field/prime.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define START_CURVE 6

static _Atomic(velu8_sike_plans *) cache[VELU8_SIKE_SETS][VELU8_MAX_WORKERS]; /* by threads - 1 */
static atomic_size_t borrowers;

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

size_t velu8_sike_pk_bytes(const velu8_sike *set)
{
    return 3 * velu8_field_bytes(field_of(set));
}

size_t velu8_sike_sk_bytes(const velu8_sike *set)
{
    return velu8_sike_keygen_coins_bytes(set) + velu8_sike_pk_bytes(set);
}

size_t velu8_sike_ct_bytes(const velu8_sike *set)
{
    return velu8_sike_pk_bytes(set) + set->message_bytes;
}

size_t velu8_sike_ss_bytes(const velu8_sike *set)
{
    return set->message_bytes;
}

size_t velu8_sike_keygen_coins_bytes(const velu8_sike *set)
{
    return set->message_bytes + (set->sides[VELU8_SIDE_3].scalar_bits + 7) / 8;
}

size_t velu8_sike_encaps_coins_bytes(const velu8_sike *set)
{
    return set->message_bytes;
}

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

static void destroy_plans(velu8_sike_plans *plans)
{
    for (int side = 0; side < 2; side++) {
        velu8_plan_destroy(plans->to_public_key[side]);
        velu8_plan_destroy(plans->to_shared[side]);
    }
    free(plans);
}

static velu8_sike_plans *make_plans(const velu8_sike *set, unsigned threads)
{
    velu8_sike_plans *plans = calloc(1, sizeof *plans);
    if (!plans)
        return NULL;
    const velu8_field *field = plans->field = field_of(set);
    plans->start_curve[0] = START_CURVE;
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t ell = 2 + side, e = set->sides[side].e;
        for (size_t k = 0; k < 6; k++)
            read_hexadecimal(plans->bases[side] + k * velu8_field_bytes(field) / 2,
                             set->sides[side].basis[k]);
        const velu8_plan_options any = {.scalar_bits = set->sides[side].scalar_bits};
        velu8_plan_options fixed = any;
        fixed.fixed_curve = plans->start_curve;
        fixed.fixed_basis = plans->bases[side];
        if (velu8_plan_make(&plans->to_public_key[side], field, ell, e, 3, threads, &fixed) ||
            velu8_plan_make(&plans->to_shared[side], field, ell, e, 0, threads, &any)) {
            destroy_plans(plans);
            return NULL;
        }
    }
    return plans;
}

velu8_status velu8_sike_plans_for(const velu8_sike_plans **plans, const velu8_sike *set,
                                  const velu8_pool *pool)
{
    unsigned threads = pool ? pool->threads : 1;
    threads = threads < VELU8_MAX_WORKERS ? threads : VELU8_MAX_WORKERS;
    borrowers++;
    velu8_sike_plans *known = atomic_load(&cache[set->number][threads - 1]);
    if (!known) {
        velu8_sike_plans *made = make_plans(set, threads);
        if (!made) {
            velu8_sike_return_plans();
            return VELU8_ERR_MEMORY;
        }
        if (atomic_compare_exchange_strong(&cache[set->number][threads - 1], &known, made))
            known = made;
        else
            destroy_plans(made);
    }
    *plans = known;
    return VELU8_OK;
}

void velu8_sike_return_plans(void)
{
    borrowers--;
}

/* For dlclose.  exit() comes here too, when other threads may be in a call or about to make one.
 * The priority puts it after the destructors of a shared object that holds the library. */
__attribute__((destructor(101))) static void empty_the_cache(void)
{
    for (size_t k = 0; k < VELU8_SIKE_SETS; k++)
        for (size_t t = 0; t < VELU8_MAX_WORKERS; t++) {
            velu8_sike_plans *plans = atomic_exchange(&cache[k][t], NULL);
            if (plans && !borrowers)
                destroy_plans(plans);
        }
}
