/* The kernels of asm/poly, against the schoolbook. */
#include "checks.h"

#define MOST_COEFFICIENTS 9

/* The results are the middle coefficients of the product, which may be all of them. */
static void check_leaf(void)
{
    const size_t whole_length = length_of(1) + length_of(2) - 1;
    assert_in_range(whole_length, length_of(0), MOST_COEFFICIENTS);
    draw_inputs();
    run();
    for (unsigned item = 0; item < table->width; item++) {
        number product[MOST_COEFFICIENTS] = {0};
        for (unsigned j = 0; j < length_of(1); j++)
            for (unsigned k = 0; k < length_of(2); k++)
                product[j + k] = add(product[j + k], mul(input(1, j, item), input(2, k, item)));
        expect_numbers(0, item, product + (whole_length - length_of(0)) / 2);
    }
}

CHECK_BY(poly_mul2, NOT_NARROW, check_leaf())
CHECK_BY(poly_mul3, NOT_NARROW, check_leaf())
CHECK_BY(poly_middle2, NOT_NARROW, check_leaf())
CHECK_BY(poly_middle3, NOT_NARROW, check_leaf())
