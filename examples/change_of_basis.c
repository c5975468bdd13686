/* The tools around an isogeny: a basis of E[2^216] goes through an isogeny of degree 3^137, and its
 * image is written in the codomain's own basis. */
#include <velu8.h>

#include "example.h"

enum { BYTES = 110, SCALAR = 27 }; /* of an element of p434's Fp2, and of an integer below 2^216 */

int main(void)
{
    const velu8_factor two = {2, 216}, three = {3, 137};
    const velu8_field *field;
    velu8_torsion *even, *odd;
    velu8_plan *plan;
    check(velu8_field_find(&field, "p434", 2));
    check(velu8_torsion_create(&even, field, &two, 1));
    check(velu8_torsion_create(&odd, field, &three, 1));
    check(velu8_plan_create_smooth(&plan, field, &three, 1, 3, 1));

    /* The first point of a basis of E[3^137] generates a kernel. */
    uint8_t curve[BYTES] = {6}, kernel[3 * BYTES], basis[3 * BYTES], codomain[BYTES],
            images[3 * BYTES];
    check(velu8_torsion_basis(odd, 1, kernel, curve, NULL, NULL));
    check(velu8_torsion_basis(even, 1, basis, curve, NULL, NULL));
    check(velu8_isogeny(plan, 1, codomain, images, curve, kernel, basis, NULL, NULL));

    /* The matrix's first row gives the first image back. */
    uint8_t matrix[4 * SCALAR], x[BYTES];
    check(velu8_torsion_basis(even, 1, basis, codomain, NULL, NULL));
    check(velu8_torsion_log(even, 1, matrix, codomain, basis, images, NULL, NULL));
    check(velu8_torsion_combine(even, 1, x, codomain, basis, matrix, NULL, NULL));
    const int wrong = memcmp(x, images, BYTES) != 0;
    printf("mod 256, the matrix is [%u %u; %u %u], and %s\n", matrix[0], matrix[SCALAR],
           matrix[2 * (size_t)SCALAR], matrix[3 * (size_t)SCALAR], wrong ? "WRONG" : "verified");

    velu8_plan_destroy(plan);
    velu8_torsion_destroy(odd);
    velu8_torsion_destroy(even);
    return wrong;
}
