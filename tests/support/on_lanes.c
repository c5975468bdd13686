#include "on_lanes.h"

static void load(velu8_vec *r, const number *values)
{
    uint8_t bytes[VELU8_LANES * sizeof(number)];
    for (size_t k = 0; k < lane_count; k++)
        encode(element(bytes, k), values[k]);
    assert_int_equal(velu8_load(field, r, bytes, lane_count), VELU8_OK);
}

velu8_vec *vector_of(const number *values)
{
    velu8_vec *r = buffer(velu8_vec_size(field));
    load(r, values);
    return r;
}

void *projective(const ratio *values)
{
    number tops[VELU8_LANES], bottoms[VELU8_LANES];
    for (size_t k = 0; k < lane_count; k++) {
        const number scale = random_number();
        tops[k] = mul(scale, values[k].top);
        bottoms[k] = mul(scale, values[k].bottom);
    }
    velu8_point *r = buffer(velu8_point_size(field));
    load(velu8_point_x(field, r), tops);
    load(velu8_point_z(field, r), bottoms);
    return r;
}

number value_in(const velu8_vec *vector, unsigned lane)
{
    uint8_t bytes[VELU8_LANES * sizeof(number)];
    velu8_store(field, bytes, vector, lane_count);
    return decode(element(bytes, lane));
}

ratio ratio_in(const void *point_or_curve, unsigned lane)
{
    return (ratio){value_in(velu8_point_x(field, point_or_curve), lane),
                   value_in(velu8_point_z(field, point_or_curve), lane)};
}
