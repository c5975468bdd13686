/* Runs batches of isogenies over the field of p434 and of SQIsign's verifications, checks them and
 * prints their speed.  It leaves out a part whose prime the build lacks.
 *
 * For points P of order 2^216 and Q of order 3^137 on one curve E, there are two ways to the
 * quotient by both: by P and then by the image of Q, or the other way round.  They must meet. */
#include "example.h"
#include "signature.h"

enum { COUNT = VELU8_LANES, BYTES = 110, ROUNDS = 5 };
typedef uint8_t batch[COUNT * BYTES];

static const uint32_t ell[2] = {2, 3}, exponent[2] = {216, 137};
static const velu8_field *field;

/* Tries x = n + i for n = 1, 2 ..., times the cofactor, until the plan accepts COUNT kernels. */
static void find_kernels(batch kernels, int side, const velu8_plan *plan, const batch curves)
{
    velu8_point *point = allocate(velu8_point_size(field));
    velu8_curve *curve = allocate(velu8_curve_size(field));
    check(velu8_curve_load(field, curve, curves, COUNT));
    for (size_t found = 0, n = 1; found < COUNT;) {
        batch tried = {0}, codomains, images;
        for (size_t k = 0; k < COUNT; k++) {
            tried[k * BYTES] = (uint8_t)n++;
            tried[k * BYTES + BYTES / 2] = 1;
        }
        check(velu8_point_load(field, point, tried, COUNT));
        for (uint32_t k = 0; k < exponent[1 - side]; k++)
            (side ? velu8_xdbl : velu8_xtpl)(field, point, point, curve);
        velu8_point_store(field, tried, point, COUNT);

        velu8_status each[COUNT];
        velu8_status status =
            velu8_isogeny(plan, COUNT, codomains, images, curves, tried, tried, each, NULL);
        check(status == VELU8_ERR_KERNEL_ORDER ? VELU8_OK : status);
        for (size_t k = 0; k < COUNT && found < COUNT; k++)
            if (each[k] == VELU8_OK)
                memcpy(kernels + BYTES * found++, tried + BYTES * k, BYTES);
    }
    free(point);
    free(curve);
}

static void to_j_invariants(batch curves)
{
    velu8_curve *curve = allocate(velu8_curve_size(field));
    velu8_vec *j = allocate(velu8_vec_size(field));
    check(velu8_curve_load(field, curve, curves, COUNT));
    velu8_j_invariant(field, j, curve);
    velu8_store(field, curves, j, COUNT);
    free(curve);
    free(j);
}

static int show_chains(void)
{
    batch start = {0}, kernels[2], middle, image, end[2];
    for (size_t k = 0; k < COUNT; k++)
        start[k * BYTES] = 6;
    velu8_plan *plans[2];
    for (int side = 0; side < 2; side++) {
        check(velu8_plan_create(&plans[side], field, ell[side], exponent[side], 1, 1));
        find_kernels(kernels[side], side, plans[side], start);
    }

    for (int side = 0; side < 2; side++) {
        double best = 1e9;
        for (int round = 0; round < ROUNDS; round++) {
            const double before = seconds();
            check(velu8_isogeny(plans[side], COUNT, middle, image, start, kernels[side],
                                kernels[1 - side], NULL, NULL));
            const double taken = seconds() - before;
            best = taken < best ? taken : best;
        }
        printf("%d isogenies of degree %u^%u, one point each: %.2f ms, %.0f a second\n", COUNT,
               ell[side], exponent[side], 1e3 * best, COUNT / best);
        check(velu8_isogeny(plans[1 - side], COUNT, end[side], image, middle, image, image, NULL,
                            NULL));
        to_j_invariants(end[side]);
    }
    velu8_plan_destroy(plans[0]);
    velu8_plan_destroy(plans[1]);

    if (memcmp(end[0], end[1], sizeof end[0]) != 0) {
        puts("WRONG: the two ways do not meet");
        return 1;
    }
    printf("Verified: both ways give the same j-invariant, for all %d pairs of kernels.\n", COUNT);
    return 0;
}

/* The lanes hold copies of one signature, which take as long as different ones. */
static int show_signatures(const velu8_sqisign *set)
{
    uint8_t keys[COUNT][VELU8_SQIsign_p324_3_PUBLICKEYBYTES];
    uint8_t signatures[COUNT][VELU8_SQIsign_p324_3_BYTES];
    const uint8_t *messages[COUNT];
    size_t lengths[COUNT];
    for (size_t k = 0; k < COUNT; k++) {
        memcpy(keys[k], example_key, sizeof keys[k]);
        memcpy(signatures[k], example_signature, sizeof signatures[k]);
        messages[k] = example_message;
        lengths[k] = sizeof example_message - 1;
    }
    const uint8_t *all_keys = (const uint8_t *)keys, *all = (const uint8_t *)signatures;

    double best = 1e9;
    for (int round = 0; round < ROUNDS; round++) {
        const double before = seconds();
        check(velu8_sqisign_verify(set, COUNT, all, all_keys, messages, lengths, NULL, NULL));
        const double taken = seconds() - before;
        best = taken < best ? taken : best;
    }
    printf("%d verifications of SQIsign at level I: %.2f ms, %.0f a second\n", COUNT, 1e3 * best,
           COUNT / best);

    velu8_status each[COUNT] = {VELU8_OK};
    lengths[0]--;
    velu8_sqisign_verify(set, COUNT, all, all_keys, messages, lengths, each, NULL);
    for (size_t k = 0; k < COUNT; k++)
        if (each[k] != (k ? VELU8_OK : VELU8_ERR_SIGNATURE)) {
            puts("WRONG: a changed message must fail, and no other");
            return 1;
        }
    puts("Verified: the signatures are valid, and one whose message changes fails alone.");
    return 0;
}

static int is_built(velu8_status found)
{
    check(found == VELU8_ERR_NAME ? VELU8_OK : found);
    return found == VELU8_OK;
}

int main(void)
{
    const velu8_sqisign *set;
    const int chains = is_built(velu8_field_find(&field, "p434", 2));
    const int signatures = is_built(velu8_sqisign_find(&set, "SQIsign_p324_3"));
    printf("velu8 %s, back end %s\n", velu8_version(), velu8_backend());
    return (chains && show_chains()) || (signatures && show_signatures(set));
}
