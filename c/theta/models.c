#include "models.h"
#include "c/base/integer.h"
#include "c/field/divide.h"
#include "c/field/encode.h"

enum { STRUCTURES = 3 };

velu8_mask velu8_is_greater(const velu8_table *table, const fe *a, const fe *b)
{
    const size_t words = 2 * (size_t)table->words;
    uint64_t integers[2][table->width][words];
    memset(integers, 0, sizeof integers);
    for (size_t side = 0; side < 2; side++) {
        uint8_t *items[VELU8_LANES];
        for (size_t k = 0; k < table->width; k++)
            items[k] = (uint8_t *)integers[side][k];
        velu8_encode(table, items, 0, side ? b : a, 0);
    }
    velu8_mask greater = 0;
    for (size_t k = 0; k < table->width; k++)
        greater |=
            (velu8_mask)velu8_integer_sub(integers[1][k], integers[1][k], integers[0][k], words) &
            1U << k;
    return greater;
}

static void change_structure(const velu8_table *table, theta_pair *p, const velu8_model *model)
{
    ec_times_i(table, PART(table, p, v), model->turned);
    ec_butterfly(table, PART(table, p, u), PART(table, p, v), model->mixed);
}

/* Of the six, with a clear or set mask for all items.  The first of equal coefficients wins. */
static velu8_model candidate(size_t index)
{
    return (velu8_model){index >= 4 ? 0xff : 0, index >= 2 ? 0xff : 0, index % 2 ? 0xff : 0};
}

static velu8_model greatest(const velu8_table *table, fe *best, fe_fraction *values)
{
    velu8_model model = candidate(0);
    COPY(table, best, PART(table, values, num), 1);
    for (size_t k = 1; k < (size_t)2 * STRUCTURES; k++) {
        fe *value = PART(table, NTH(table, values, k / 2), num);
        if (k % 2)
            fe_neg(table, value, value);
        const velu8_mask wins = velu8_is_greater(table, value, best);
        fe_select(table, best, value, best, wins);
        model.turned ^= (model.turned ^ candidate(k).turned) & wins;
        model.mixed ^= (model.mixed ^ candidate(k).mixed) & wins;
        model.negated ^= (model.negated ^ candidate(k).negated) & wins;
    }
    return model;
}

velu8_mask velu8_choose_models(const velu8_field *field, const velu8_table *table,
                               velu8_arena scratch, fe *coefficients, velu8_model *models,
                               theta_pair *nulls, size_t count)
{
    fe_fraction *values = TAKE(table, &scratch, fe_fraction, STRUCTURES * count);
    theta_pair *other = TAKE(table, &scratch, theta_pair, 1);
    for (size_t k = 0; k < STRUCTURES * count; k++) {
        const velu8_model model = candidate(2 * (k % STRUCTURES));
        COPY(table, other, NTH(table, nulls, k / STRUCTURES), 1);
        change_structure(table, other, &model);
        ec_theta_to_a(table, NTH(table, values, k), other);
    }
    uint8_t infinite[2 * STRUCTURES];
    velu8_divide(field, table, values, STRUCTURES * count, infinite);
    velu8_mask singular = 0;
    for (size_t k = 0; k < STRUCTURES * count; k++)
        singular |= infinite[k];
    for (size_t k = 0; k < count; k++) {
        models[k] =
            greatest(table, NTH(table, coefficients, k), NTH(table, values, STRUCTURES * k));
        change_structure(table, NTH(table, nulls, k), &models[k]);
    }
    return singular;
}

void velu8_to_model(const velu8_table *table, theta_pair *point, const velu8_model *model,
                    const theta_pair *null)
{
    change_structure(table, point, model);
    ec_theta_to_x(table, (ec_point *)point, point, null);
    for (size_t k = 0; k < 2; k++)
        ec_times_i(table, PART(table, point, u), model->negated);
}
