#include "gluing.h"

static const ec_point *x_of(const velu8_table *table, const ec_lifted *halves, size_t k)
{
    return PART(table, NTH(table, halves, k), point);
}

static void double_halves(const velu8_theta_run *run, ec_lifted *r, const ec_lifted *halves)
{
    const velu8_table *table = run->way->home;
    for (size_t k = 0; k < VELU8_THETA_HALVES; k++)
        ec_lifted_dbl(table, NTH(table, r, k), NTH(table, halves, k),
                      NTH(table, run->coefficients, k % 2));
}

/* A kernel glues if its halves are a basis of the 2-torsion on each curve.  If they are on just
 * one, the Weil pairing is -1.  The halves are destroyed. */
static void check_kernel(velu8_theta_run *run, ec_lifted *halves)
{
    const velu8_table *table = run->way->home;
    velu8_mask infinite[VELU8_THETA_HALVES], same[2], dependent[2];
    for (size_t k = 0; k < VELU8_THETA_HALVES; k++)
        infinite[k] = ec_is_infinity(table, x_of(table, halves, k));
    for (size_t k = 0; k < 2; k++) {
        same[k] = ec_point_equal(table, x_of(table, halves, k), x_of(table, halves, 2 + k));
        dependent[k] = same[k] | infinite[k] | infinite[2 + k];
    }
    velu8_mask wrong =
        (infinite[0] & infinite[1]) | (infinite[2] & infinite[3]) | (same[0] & same[1]);
    double_halves(run, halves, halves);
    for (size_t k = 0; k < VELU8_THETA_HALVES; k++)
        wrong |= ~ec_is_infinity(table, x_of(table, halves, k));
    velu8_theta_fail(run, VELU8_THETA_ORDER, wrong);
    velu8_theta_fail(run, VELU8_THETA_NOT_ISOTROPIC, dependent[0] ^ dependent[1]);
    velu8_theta_fail(run, VELU8_THETA_NO_GLUING, dependent[0]);
}

static void find_structures(velu8_theta_run *run, velu8_arena scratch, const ec_lifted *halves)
{
    const velu8_table *table = run->way->home;
    ec_lifted *order4 = TAKE(table, &scratch, ec_lifted, VELU8_THETA_HALVES);
    ec_lifted *order2 = TAKE(table, &scratch, ec_lifted, VELU8_THETA_HALVES);
    double_halves(run, order4, halves);
    double_halves(run, order2, order4);
    for (size_t k = 0; k < 2; k++)
        ec_theta_structure(table, NTH(table, run->structures, k), x_of(table, order4, k),
                           x_of(table, order4, 2 + k), x_of(table, order2, k));
    check_kernel(run, order2);
}

/* The items whose kernel is the graph of an isomorphism, so that the codomain is a product too.
 * Then the domain's null point has a zero. */
static velu8_mask leads_to_product(const velu8_theta_run *run, velu8_arena scratch)
{
    const velu8_table *table = run->way->home;
    ec_lifted *identity = TAKE(table, &scratch, ec_lifted, 2);
    theta_point *squares = TAKE(table, &scratch, theta_point, 1);
    CLEAR(table, identity, 2);
    for (size_t k = 0; k < 2; k++)
        ec_set_infinity(table, PART(table, NTH(table, identity, k), point));
    ec_gluing_scaled_image(table, squares, identity, run->structures);
    ec_theta_hadamard(table, squares, squares);
    return velu8_any_zero(table, squares, sizeof *squares);
}

static void scaled_images(const velu8_theta_run *run, theta_point *r, const ec_lifted *halves)
{
    const velu8_table *table = run->way->home;
    for (size_t k = 0; k < 2; k++)
        ec_gluing_scaled_image(table, NTH(table, r, k), NTH(table, halves, 2 * k), run->structures);
}

void velu8_glue(velu8_theta_run *run, velu8_arena scratch, theta_surface *codomain,
                const ec_lifted *halves)
{
    const velu8_table *table = run->way->home;
    find_structures(run, scratch, halves);
    theta_point *w = TAKE(table, &scratch, theta_point, 2);
    scaled_images(run, w, halves);
    const velu8_mask not_isotropic = ec_theta_codomain(table, codomain, w);
    ec_gluing_maps(table, codomain, run->gluing_maps, w);
    if (run->way->torsion_above)
        return; /* SQIsign does not check this step */
    velu8_theta_fail(run, VELU8_THETA_NO_GLUING, leads_to_product(run, scratch));
    velu8_theta_fail(run, VELU8_THETA_NOT_ISOTROPIC, not_isotropic);
}

void velu8_glue_points(const velu8_theta_run *run, theta_point *images, const ec_lifted *halves)
{
    const velu8_table *table = run->way->home;
    scaled_images(run, images, halves);
    for (size_t k = 0; k < 2; k++)
        ec_gluing_eval(table, NTH(table, images, k), NTH(table, run->gluing_maps, k));
}
