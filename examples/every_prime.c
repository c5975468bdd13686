/* Lists the primes of the build, and checks eight isogenies of degree 3 over each.
 *
 * Whatever the field, x has order 3 on the curve with A = (1 - 6x^2 - 3x^4)/(4x^3).  An isogeny is
 * a homomorphism, so the image of [2]Q must be twice that of Q on the codomain. */
#include "example.h"

enum { COUNT = VELU8_LANES };

static void make_kernels(const velu8_field *f, uint8_t *curves, uint8_t *kernels)
{
    const size_t size = velu8_vec_size(f);
    velu8_vec *x = allocate(size), *a = allocate(size), *t = allocate(size);
    load_small(f, x, 2, 1);
    velu8_store(f, kernels, x, COUNT);
    const unsigned coefficients[] = {3, 0, 6, 0}; /* of 3x^4 + 6x^2, by Horner's rule */
    for (int k = 0; k < 4; k++) {
        load_small(f, t, coefficients[k], 0);
        velu8_add(f, a, a, t);
        velu8_mul(f, a, a, x);
    }
    load_small(f, t, 1, 0);
    velu8_sub(f, a, t, a);
    velu8_add(f, t, x, x);
    velu8_sqr(f, t, t);
    velu8_mul(f, t, t, x);
    velu8_inv(f, t, t);
    velu8_mul(f, a, a, t);
    velu8_store(f, curves, a, COUNT);
    free(x), free(a), free(t);
}

static void double_points(const velu8_field *f, uint8_t *r, const uint8_t *xs,
                          const uint8_t *curves)
{
    velu8_point *point = allocate(velu8_point_size(f));
    velu8_curve *curve = allocate(velu8_curve_size(f));
    check(velu8_point_load(f, point, xs, COUNT));
    check(velu8_curve_load(f, curve, curves, COUNT));
    velu8_xdbl(f, point, point, curve);
    velu8_point_store(f, r, point, COUNT);
    free(point), free(curve);
}

static int isogenies_are_right(const velu8_field *f)
{
    const size_t bytes = velu8_field_bytes(f), batch = COUNT * bytes;
    uint8_t *curves = allocate(5 * batch), *kernels = curves + batch, *codomains = kernels + batch;
    uint8_t *q = codomains + batch, *twice = q + batch;
    make_kernels(f, curves, kernels);
    for (size_t k = 0; k < COUNT; k++)
        q[k * bytes] = 100;
    double_points(f, twice, q, curves);

    velu8_plan *plan;
    check(velu8_plan_create(&plan, f, 3, 1, 1, 1));
    check(velu8_isogeny(plan, COUNT, codomains, q, curves, kernels, q, NULL, NULL));
    check(velu8_isogeny(plan, COUNT, codomains, twice, curves, kernels, twice, NULL, NULL));
    velu8_plan_destroy(plan);

    double_points(f, q, q, codomains);
    const int right = memcmp(q, twice, batch) == 0;
    free(curves);
    return right;
}

int main(void)
{
    const char *name;
    int wrong = 0;
    for (size_t k = 0; (name = velu8_prime_name(k)); k++) {
        const velu8_field *fp, *fp2;
        check(velu8_field_find(&fp, name, 1));
        velu8_field_find(&fp2, name, 2); /* NULL where p = 1 mod 4 */
        const int right = isogenies_are_right(fp) && (!fp2 || isogenies_are_right(fp2));
        printf("%-10s %4zu bits, %s on %s: isogenies of degree 3 %s\n", name, velu8_field_bits(fp),
               fp2 ? "Fp and Fp2" : "Fp", velu8_backend(), right ? "verified" : "WRONG");
        wrong |= !right;
    }
    return wrong;
}
