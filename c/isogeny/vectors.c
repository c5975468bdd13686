/* The isogenies of <velu8/curve.h>. */
#include "c/field/lane_calls.h"
#include "kernels.h"

#include <velu8/curve.h>

size_t velu8_map_size(const velu8_field *field)
{
    return sizeof(ec_map) * velu8_vec_size(field);
}

#define ISOGENY(degree, map_type)                                                                  \
    void velu8_isog##degree(const velu8_field *field, velu8_curve *codomain, velu8_map *map,       \
                            const velu8_point *kernel)                                             \
    {                                                                                              \
        ON_ALL_LANES(ec_isog##degree, RESULT(ec_curve, codomain), RESULT(map_type, map),           \
                     INPUT(ec_point, kernel));                                                     \
    }                                                                                              \
    void velu8_eval##degree(const velu8_field *field, velu8_point *r, const velu8_point *p,        \
                            const velu8_map *map)                                                  \
    {                                                                                              \
        ON_ALL_LANES(ec_eval##degree, RESULT(ec_point, r), INPUT(ec_point, p),                     \
                     INPUT(map_type, map));                                                        \
    }

ISOGENY(2, ec_pair)
ISOGENY(3, ec_pair)
ISOGENY(4, ec_map)
