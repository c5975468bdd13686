/* The leaves of polynomial products, against the schoolbook. */
#include "../../support/unit.h"
#include "checks.h"

/* The results are `count` coefficients of the product, from `first` on. */
static void check_leaf(const char *kernel, unsigned na, unsigned nb, unsigned first, unsigned count)
{
    begin(kernel);
    for (unsigned item = 0; item < table->width; item++)
        for (unsigned k = 0; k < na + nb; k++)
            draw(k < na ? nth(in(1), k) : nth(in(2), k - na), item, 1,
                 trial_number % 4 ? k : k >= na);
    run();
    char *upper = scratch_element(0);
    const size_t half = table->size / table->degree;
    for (unsigned k = 0; k < count; k++) {
        const char *sum = nth(out(0), 2 * k);
        for (size_t part = 0; part < table->degree; part++)
            memcpy(upper + part * half, sum + (2 * part + 1) * half, half);
        for (unsigned item = 0; item < table->width; item++) {
            number expected = small(0);
            for (unsigned j = 0; j < na && j <= first + k; j++)
                if (first + k - j < nb)
                    expected = add(expected, mul(get(nth(in(1), j), item),
                                                 get(nth(in(2), first + k - j), item)));
            expect(equal(get_sum(sum, item), expected), item, "the value is wrong");
            const char *broken = flaw(upper, item);
            expect(!broken, item, broken);
        }
    }
}

void check_poly_mul2(void)
{
    check_leaf("poly_mul2", 2, 2, 0, 3);
}

void check_poly_mul3(void)
{
    check_leaf("poly_mul3", 3, 3, 0, 5);
}

void check_poly_middle2(void)
{
    check_leaf("poly_middle2", 2, 3, 1, 2);
}

void check_poly_middle3(void)
{
    check_leaf("poly_middle3", 3, 5, 2, 3);
}
