#include "set.h"
#include "c/base/hexadecimal.h"
#include "c/field/prime.h"
#include "challenge.h"

#include <stdlib.h>

velu8_status velu8_sqisign_choose(const velu8_sqisign **result, const velu8_sqisign *set)
{
    if (!result)
        return VELU8_ERR_ARGUMENT;
    const velu8_field *field;
    const velu8_status status = velu8_field_choose(&field, set->fp, set->fp2, 2);
    *result = status == VELU8_OK ? set : NULL;
    return status;
}

/* ---- Sizes */

static const velu8_field *field_of(const velu8_sqisign *set)
{
    const velu8_field *field;
    velu8_field_choose(&field, set->fp, set->fp2, 2); /* it succeeded when the set was found */
    return field;
}

velu8_sqisign_format velu8_sqisign_format_of(const velu8_sqisign *set)
{
    velu8_sqisign_format format = {velu8_field_bytes(field_of(set)),
                                   .entry = velu8_shares(set->n + 2, 8)};
    format.matrix = format.element;
    format.challenge = format.matrix + 4 * format.entry;
    format.hints = format.challenge + set->lambda / 8;
    format.end = format.hints + 2;
    return format;
}

size_t velu8_sqisign_pk_bytes(const velu8_sqisign *set)
{
    return velu8_sqisign_format_of(set).element + 1;
}

size_t velu8_sqisign_signature_bytes(const velu8_sqisign *set)
{
    return velu8_sqisign_format_of(set).end;
}

/* ---- Plans */

static void destroy_plans(const void *set, void *entry)
{
    (void)set;
    velu8_sqisign_plans *plans = entry;
    velu8_torsion_destroy(plans->torsion);
    for (int layout = 0; layout < VELU8_LAYOUTS; layout++)
        velu8_chain_free(&plans->challenges[layout]);
    velu8_theta_plan_clear(&plans->response);
    free(plans);
}

/* The challenge, and the doublings and additions of the bases and the matrix.  One item has at
 * least two of those side by side. */
static uint64_t curve_cycles(const velu8_theta_chain *way, const void *context)
{
    const velu8_sqisign_plans *plans = context;
    const velu8_sqisign *set = plans->set;
    const velu8_table *table = way->across ? velu8_table_for(plans->field, 2) : way->home;
    const velu8_rates rates = velu8_rates_of(table);
    const uint64_t operations = 6 * set->f + 2 * (set->n - set->lambda);
    return operations / (table == way->home ? 1 : 2) * VELU8_COST(pairing, cubical_dbl) +
           velu8_chain_cost(&plans->challenges[way - plans->response.ways], 1);
}

static void *make_plans(const void *context, size_t index)
{
    (void)index;
    const velu8_sqisign *set = context;
    velu8_sqisign_plans *plans = calloc(1, sizeof *plans);
    if (!plans)
        return NULL;
    plans->set = set;
    const velu8_field *field = plans->field = plans->response.field = field_of(set);
    for (size_t k = 0; k < 4; k++)
        velu8_read_hexadecimal(plans->start_basis + k * velu8_field_bytes(field) / 2,
                               set->start_basis[k]);
    bool made =
        velu8_torsion_create(&plans->torsion, field, &(velu8_factor){2, set->n + 2}, 1) == VELU8_OK;
    for (velu8_layout layout = VELU8_SCALAR; made && layout < VELU8_LAYOUTS; layout++)
        made = velu8_challenge_make(&plans->challenges[layout], field, layout, set->lambda);
    if (made &&
        velu8_theta_plan_make(&plans->response, (velu8_theta_shape){set->n, .torsion_above = true},
                              curve_cycles, plans))
        return plans;
    destroy_plans(set, plans);
    return NULL;
}

const velu8_sqisign_plans *velu8_sqisign_plans_of(const velu8_sqisign *set)
{
    return velu8_cache_borrow(set->cache, 0, set, make_plans, destroy_plans);
}

void velu8_sqisign_empty_cache(const velu8_sqisign *set)
{
    velu8_cache_empty(set->cache, set, destroy_plans);
}
