/* One isogeny of degree 321,193 over a field of 1,791 bits, on a pool of threads.
 *
 * Usage: large_degree [THREADS]
 *
 * The curve A = 0 and its twist have p + 1 points each, and ELL divides p + 1.  A right codomain
 * has as many, so p + 1 must kill the image of any point. */
#include "example.h"

enum { ELL = 321193, BYTES = 224 }; /* velu8_field_bytes */

static const velu8_field *field;

/* r = x([k]P) for the point P with this x on the curve with this A. */
static void multiply(uint8_t *r, const uint8_t *k, const uint8_t *x, const uint8_t *a)
{
    uint8_t scalars[VELU8_LANES * BYTES] = {0};
    memcpy(scalars, k, BYTES);
    velu8_point *point = allocate(velu8_point_size(field));
    velu8_curve *curve = allocate(velu8_curve_size(field));
    check(velu8_point_load(field, point, x, 1));
    check(velu8_curve_load(field, curve, a, 1));
    velu8_ladder(field, point, point, scalars, 8 * BYTES, curve);
    velu8_point_store(field, r, point, 1);
    free(point);
    free(curve);
}

int main(int argc, char **argv)
{
    const unsigned threads = argc > 1 ? (unsigned)strtoul(argv[1], NULL, 10) : 4;
    velu8_pool *pool;
    velu8_plan *plan;
    check(velu8_field_find(&field, "p_test", 1));
    check(velu8_pool_create(&pool, threads));
    check(velu8_plan_create(&plan, field, ELL, 1, 1, threads));

    uint8_t order[BYTES], cofactor[BYTES];
    velu8_field_prime(field, order);
    order[0]++; /* p ends in the byte 3 */
    for (uint32_t k = BYTES, rest = 0; k--; rest %= ELL) {
        rest = rest << 8 | order[k];
        cofactor[k] = (uint8_t)(rest / ELL);
    }

    const uint8_t curve[BYTES] = {0}, seed[BYTES] = {2}, x[BYTES] = {3};
    uint8_t kernel[BYTES], codomain[BYTES], image[BYTES], killed[BYTES], infinity[BYTES];
    multiply(kernel, cofactor, seed, curve);

    const double before = seconds();
    check(velu8_isogeny(plan, 1, codomain, image, curve, kernel, x, NULL, pool));
    printf("Degree %d on up to %u threads: %.0f ms\n", ELL, threads, 1e3 * (seconds() - before));
    velu8_plan_destroy(plan);
    velu8_pool_destroy(pool);

    printf("A' = 0x");
    for (size_t k = BYTES; k--;)
        printf("%02x", codomain[k]);
    multiply(killed, order, image, codomain);
    memset(infinity, 0xff, BYTES);
    const int right = memcmp(killed, infinity, BYTES) == 0 && memcmp(image, infinity, BYTES) != 0;
    puts(right ? "\nVerified: p + 1 kills the image of a point." : "\nWRONG");
    return !right;
}
