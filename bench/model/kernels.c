#include "kernels.h"

#include <string.h>

#define AT(k) (a->at[k])
#define VOID(call) ((call), 0u)

/* Name, outputs, updates, call, shapes. */
/* clang-format off */
#define KERNELS(X)                                                                                 \
    X(load,         1, 0, t->load(AT(0), AT(1)), ELEMENT, WORDS)                                   \
    X(store,        1, 0, VOID(t->store(AT(0), AT(1))), WORDS, ELEMENT)                            \
    X(one,          1, 0, VOID(t->one(AT(0))), ELEMENT)                                            \
    X(add,          1, 0, VOID(t->add(AT(0), AT(1), AT(2))), ELEMENT, ELEMENT, ELEMENT)            \
    X(sub,          1, 0, VOID(t->sub(AT(0), AT(1), AT(2))), ELEMENT, ELEMENT, ELEMENT)            \
    X(neg,          1, 0, VOID(t->neg(AT(0), AT(1))), ELEMENT, ELEMENT)                            \
    X(settle,       0, 1, VOID(t->settle(AT(0))), ELEMENT)                                         \
    X(mul,          1, 0, VOID(t->mul(AT(0), AT(1), AT(2))), ELEMENT, ELEMENT, ELEMENT)            \
    X(sqr,          1, 0, VOID(t->sqr(AT(0), AT(1))), ELEMENT, ELEMENT)                            \
    X(product,      1, 0, VOID(t->product(AT(0), AT(1), AT(2))), WIDE, ELEMENT, ELEMENT)           \
    X(square,       1, 0, VOID(t->square(AT(0), AT(1))), WIDE, ELEMENT)                            \
    X(reduce,       1, 1, VOID(t->reduce(AT(0), AT(1))), ELEMENT, WIDE)                            \
    X(muladd,       1, 0, VOID(t->muladd(AT(0), AT(1), AT(2), AT(3))),                             \
                          ELEMENT, ELEMENT, ELEMENT, WIDE)                                         \
    X(sum_product,  1, 0, VOID(t->sum_product(AT(0), AT(1), AT(2))), SUM, ELEMENT, ELEMENT)        \
    X(sum_add,      1, 0, VOID(t->sum_add(AT(0), AT(1), AT(2))), SUM, SUM, SUM)                    \
    X(sum_sub,      1, 0, VOID(t->sum_sub(AT(0), AT(1), AT(2))), SUM, SUM, SUM)                    \
    X(sum_reduce,   1, 0, VOID(t->sum_reduce(AT(0), AT(1))), ELEMENT, SUM)                         \
    X(select,       1, 0, VOID(t->select(AT(0), AT(1), AT(2), a->mask)), ELEMENT, ELEMENT, ELEMENT)\
    X(cswap,        0, 2, VOID(t->cswap(AT(0), AT(1), a->mask)), ELEMENT, ELEMENT)                 \
    X(shuffle,      0, 1, VOID(t->shuffle(AT(0), AT(1), a->from, a->mask, a->vectors)),            \
                          VECTORS, VECTORS)                                                        \
    X(is_zero,      0, 0, t->is_zero(AT(0)), ELEMENT)                                              \
    X(equal,        0, 0, t->equal(AT(0), AT(1)), ELEMENT, ELEMENT)                                \
    X(inv,          1, 0, VOID(t->inv(AT(0), AT(1))), ELEMENT, ELEMENT)                            \
    X(sqrt,         1, 0, t->sqrt(AT(0), AT(1)), ELEMENT, ELEMENT)                                 \
    X(is_square,    0, 0, t->is_square(AT(0)), ELEMENT)                                            \
    X(curve_from_a, 1, 0, VOID(t->curve_from_a(AT(0), AT(1))), CURVE, ELEMENT)                     \
    X(curve_to_a,   1, 0, VOID(t->curve_to_a(AT(0), AT(1))), FRACTION, CURVE)                      \
    X(curve_from_x, 1, 0, VOID(t->curve_from_x(AT(0), AT(1), AT(2), AT(3))),                       \
                          CURVE, ELEMENT, ELEMENT, ELEMENT)                                        \
    X(is_singular,  0, 0, t->is_singular(AT(0)), CURVE)                                            \
    X(j_fraction,   1, 0, VOID(t->j_fraction(AT(0), AT(1))), FRACTION, CURVE)                      \
    X(xdbl,         1, 0, VOID(t->xdbl(AT(0), AT(1), AT(2))), POINT, POINT, CURVE)                 \
    X(xtpl,         1, 0, VOID(t->xtpl(AT(0), AT(1), AT(2))), POINT, POINT, CURVE)                 \
    X(xadd,         1, 0, VOID(t->xadd(AT(0), AT(1), AT(2), AT(3))), POINT, POINT, POINT, POINT)   \
    X(xdbladd,      2, 0, VOID(t->xdbladd(AT(0), AT(1), AT(2), AT(3), AT(4), AT(5))),              \
                          POINT, POINT, POINT, POINT, POINT, CURVE)                                \
    X(ladder,       1, 0, VOID(t->ladder(AT(0), AT(1), a->scalars, a->bits, AT(2))),               \
                          POINT, POINT, CURVE)                                                     \
    X(ladder3,      0, 1, VOID(t->ladder3(AT(0), a->scalars, a->bits, AT(1))), BASIS, CURVE)       \
    X(isog2,        2, 0, VOID(t->isog2(AT(0), AT(1), AT(2))), CURVE, MAP, POINT)                  \
    X(isog3,        2, 0, VOID(t->isog3(AT(0), AT(1), AT(2))), CURVE, MAP, POINT)                  \
    X(isog4,        2, 0, VOID(t->isog4(AT(0), AT(1), AT(2))), CURVE, MAP, POINT)                  \
    X(eval2,        1, 0, VOID(t->eval2(AT(0), AT(1), AT(2))), POINT, POINT, MAP)                  \
    X(eval3,        1, 0, VOID(t->eval3(AT(0), AT(1), AT(2))), POINT, POINT, MAP)                  \
    X(eval4,        1, 0, VOID(t->eval4(AT(0), AT(1), AT(2))), POINT, POINT, MAP)                  \
    X(pair_of,      1, 0, VOID(t->pair_of(AT(0), AT(1))), POINT, POINT)                            \
    X(pair_dbl,     1, 0, VOID(t->pair_dbl(AT(0), AT(1), AT(2))), POINT, POINT, CURVE)             \
    X(pair_add,     1, 0, VOID(t->pair_add(AT(0), AT(1), AT(2), AT(3))),                           \
                          POINT, POINT, POINT, POINT)                                              \
    X(pair_mul,     1, 0, VOID(t->pair_mul(AT(0), AT(1), AT(2))), POINT, POINT, POINT)             \
    X(pair_select,  1, 0, VOID(t->pair_select(AT(0), AT(1), AT(2), a->mask)), POINT, POINT, POINT) \
    X(velu_start,   1, 0, VOID(t->velu_start(AT(0), AT(1), AT(2))), FRACTION, POINT, POINT)        \
    X(velu_step,    0, 1, VOID(t->velu_step(AT(0), AT(1), AT(2))), FRACTION, POINT, POINT)         \
    X(velu_image,   1, 0, VOID(t->velu_image(AT(0), AT(1), AT(2))), POINT, POINT, FRACTION)        \
    X(velu_codomain,1, 0, VOID(t->velu_codomain(AT(0), AT(1), a->scalars, a->bits, AT(2))),        \
                          CURVE, POINT, CURVE)                                                     \
    X(dac_step,     0, 1, VOID(t->dac_step(AT(0), a->mask, a->active)), BASIS)                     \
    X(elligator,    2, 0, VOID(t->elligator(AT(0), AT(1), AT(2), AT(3))),                          \
                          POINTS, ELEMENT, ELEMENT, CURVE)                                         \
    X(origin2_only, 2, 0, VOID(t->origin2_only(AT(0), AT(1), AT(2))), CURVE, MAP, CURVE)           \
    X(origin2,      2, 0, VOID(t->origin2(AT(0), AT(1), AT(2), AT(3), AT(4))),                     \
                          CURVE, MAP, POINT, POINT, CURVE)                                         \
    X(origin4,      2, 0, VOID(t->origin4(AT(0), AT(1), AT(2), AT(3))), CURVE, MAP, POINT, CURVE)  \
    X(eval_origin2, 1, 0, VOID(t->eval_origin2(AT(0), AT(1), AT(2))), POINT, POINT, MAP)           \
    X(eval_origin4, 1, 0, VOID(t->eval_origin4(AT(0), AT(1), AT(2))), POINT, POINT, MAP)           \
    X(giant_terms,  1, 0, VOID(t->giant_terms(AT(0), AT(1))), POINTS, POINT)                       \
    X(baby_terms,   1, 0, VOID(t->baby_terms(AT(0), AT(1), AT(2))), POINTS, POINT, CURVE)          \
    X(biquad_step,  1, 1, VOID(t->biquad_step(AT(0), AT(1), AT(2), AT(3))),                        \
                          POINT, FRACTION, POINTS, POINTS)                                         \
    X(biquad_push,  0, 1, VOID(t->biquad_push(AT(0), AT(1), AT(2), AT(3), AT(4))),                 \
                          FRACTION, POINT, POINTS, ELEMENT, POINTS)                                \
    X(poly_mul2,    1, 0, VOID(t->poly_mul2(AT(0), AT(1), AT(2))), SUMS3, POLY2, POLY2)            \
    X(poly_mul3,    1, 0, VOID(t->poly_mul3(AT(0), AT(1), AT(2))), SUMS5, POLY3, POLY3)            \
    X(poly_middle2, 1, 0, VOID(t->poly_middle2(AT(0), AT(1), AT(2))), SUMS2, POLY2, POLY3)         \
    X(poly_middle3, 1, 0, VOID(t->poly_middle3(AT(0), AT(1), AT(2))), SUMS3, POLY3, POLY5)         \
    X(sum_factor,   1, 0, VOID(t->sum_factor(AT(0), AT(1))), POLY2, POINTS)                        \
    X(dif_factor,   1, 0, VOID(t->dif_factor(AT(0), AT(1))), POLY2, POINTS)                        \
    X(point_factor, 1, 0, VOID(t->point_factor(AT(0), AT(1), AT(2))), POLY3, POINTS, POINTS)       \
    X(point_values, 0, 1, VOID(t->point_values(AT(0), AT(1), AT(2), AT(3))),                       \
                          FRACTION, ELEMENT, ELEMENT, ELEMENT)
/* clang-format on */

#define FUNCTIONS(name, outputs, updates, call, ...)                                               \
    static bool exists_##name(const velu8_table *t)                                                \
    {                                                                                              \
        return t->name != NULL;                                                                    \
    }                                                                                              \
    static unsigned call_##name(const velu8_table *t, const kernel_arguments *a)                   \
    {                                                                                              \
        return call;                                                                               \
    }
KERNELS(FUNCTIONS)

#define SHAPES(a, b, c, d, e, f, ...)                                                              \
    SHAPE_##a, SHAPE_##b, SHAPE_##c, SHAPE_##d, SHAPE_##e, SHAPE_##f
#define ENTRY(name, outputs, updates, call, ...)                                                   \
    {#name,   exists_##name, call_##name,                                                          \
     outputs, updates,       {SHAPES(__VA_ARGS__, NONE, NONE, NONE, NONE, NONE, NONE)}},
const kernel_row kernel_rows[] = {KERNELS(ENTRY)};
const size_t kernel_row_count = sizeof kernel_rows / sizeof *kernel_rows;

const kernel_row *kernel_find(const char *name)
{
    for (size_t k = 0; k < kernel_row_count; k++)
        if (strcmp(kernel_rows[k].name, name) == 0)
            return &kernel_rows[k];
    return NULL;
}

size_t kernel_shape_bytes(const velu8_table *table, kernel_shape shape)
{
    size_t element = table->size;
    switch (shape) {
    case SHAPE_ELEMENT:
        return element;
    case SHAPE_POINT:
    case SHAPE_CURVE:
    case SHAPE_FRACTION:
    case SHAPE_SUM:
    case SHAPE_POLY2:
        return 2 * element;
    case SHAPE_MAP:
    case SHAPE_POLY3:
        return 3 * element;
    case SHAPE_POINTS:
    case SHAPE_SUMS2:
        return 4 * element;
    case SHAPE_POLY5:
        return 5 * element;
    case SHAPE_SUMS3:
        return 6 * element;
    case SHAPE_SUMS5:
        return 10 * element;
    case SHAPE_BASIS:
    case SHAPE_VECTORS:
        return 2 * element * KERNEL_BASIS_POINTS;
    case SHAPE_WIDE:
        return 2 * element / table->lane_bytes * sizeof(uint64_t);
    case SHAPE_WORDS:
        return element / table->lane_bytes / table->limbs * table->words * sizeof(uint64_t);
    default:
        return 0;
    }
}

const char *kernel_field_name(const velu8_table *table)
{
    static const char *const names[2][4] = {{"fp", "fpx1", "fpx2", "fpx4"},
                                            {"fp2", "fp2x1", "fp2x2", "fp2x4"}};
    return names[table->degree - 1][table->width < table->lanes ? 1 + table->width / 2 : 0];
}
