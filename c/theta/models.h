/* Montgomery models of a curve, from its theta null point.  No table here is narrow. */
#pragma once

#include "c/field/table.h"
#include "kernels.h"

/* The items whose coordinates (u, v) become (u, iv), then (u + v, u - v), and whose x and A then
 * change sign. */
typedef struct velu8_model {
    velu8_mask turned, mixed, negated;
} velu8_model;

#define VELU8_MODEL_ELEMENTS 16 /* of scratch, for velu8_choose_models */

/* For one or two null points: the greatest of each curve's six coefficients, and the way to it. The
 * null points change to match.  Returns the items with a singular curve. */
velu8_mask velu8_choose_models(const velu8_field *field, const velu8_table *table,
                               velu8_arena scratch, fe *coefficients, velu8_model *models,
                               theta_pair *nulls, size_t count);

/* In place, theta coordinates become the ec_point on that model, whose null point this is. */
void velu8_to_model(const velu8_table *table, theta_pair *point, const velu8_model *model,
                    const theta_pair *null);

/* The items where a > b, as the integers that their bytes are: by im, and then by re. */
velu8_mask velu8_is_greater(const velu8_table *table, const fe *a, const fe *b);
