/* The operations of <velu8/torsion.h>. */
#include "operations.h"

CALL(torsion_basis, velu8_torsion_basis(h, n, v[0], v[1], v[2], pool))
CALL(torsion_combine, velu8_torsion_combine(h, n, v[0], v[1], v[2], v[3], v[4], pool))
CALL(weil_pairing, velu8_weil_pairing(h, n, v[0], v[1], v[2], v[3], pool))
CALL(tate_pairing, velu8_tate_pairing(h, n, v[0], v[1], v[2], v[3], pool))
CALL(torsion_log, velu8_torsion_log(h, n, v[0], v[1], v[2], v[3], v[4], pool))

/* Each takes a random kernel on the one before. */
static void walk(const velu8_torsion *torsion, velu8_factors order, size_t n, uint8_t *curves,
                 uint8_t *bases)
{
    velu8_plan *plan;
    assert_int_equal(velu8_plan_create_smooth(&plan, field, order.at, order.count, 0, 1), VELU8_OK);
    uint8_t *curve = buffer(element_bytes), *basis = buffer(3 * element_bytes);
    encode(curve, small(6));
    for (size_t k = 0; k <= n; k++) {
        assert_int_equal(velu8_torsion_basis(torsion, 1, basis, curve, NULL, NULL), VELU8_OK);
        if (k) {
            memcpy(element(curves, k - 1), curve, element_bytes);
            memcpy(element(bases, 3 * (k - 1)), basis, 3 * element_bytes);
        }
        assert_int_equal(velu8_isogeny(plan, 1, curve, NULL, curve, element(basis, random_below(3)),
                                       NULL, NULL, NULL),
                         VELU8_OK);
    }
    velu8_plan_destroy(plan);
}

void offer_torsion(const char *const *words)
{
    choose_field(words[0], 2);
    const velu8_factors order = factors_in(words[1]);
    const size_t n = number_in(words[2]), size = n * element_bytes;
    if (!offered_torsion)
        assert_int_equal(velu8_torsion_create(&offered_torsion, field, order.at, order.count),
                         VELU8_OK);
    const velu8_torsion *t = offered_torsion;
    uint8_t *curves = buffer(size), *bases = buffer(3 * size);
    walk(t, order, n, curves, bases);

    /* A pair is the basis in another order, or in variant 0 infinity throughout. */
    const size_t scalar = velu8_torsion_scalar_bytes(t);
    uint8_t *pairs = memset(buffer(3 * size), 0xff, 3 * size), *scalars = buffer(2 * n * scalar);
    for (size_t k = 0, turn = random_below(3); k < 3 * n && !with_zeros; k++)
        memcpy(element(pairs, k), element(bases, k - k % 3 + (k + turn) % 3), element_bytes);
    random_bytes(scalars, 2 * n * scalar);
    for (size_t k = 1; k <= 2 * n; k++)
        scalars[k * scalar - 1] = 0;

    const slot each = statuses(n), on = with(SECRET, given(curves, size));
    const slot basis = with(SECRET, given(bases, 3 * size)),
               pair = with(SECRET, given(pairs, 3 * size));
    OFFER(torsion_basis, ANY_BATCH, t, n, output(3 * size), given(curves, size), each);
    OFFER(torsion_combine, ANY_BATCH, t, n, output(size), on, basis,
          with(SECRET, given(scalars, 2 * n * scalar)), each);
    OFFER(weil_pairing, ANY_BATCH, t, n, output(size), on, pair, each);
    OFFER(tate_pairing, ANY_BATCH, t, n, output(size), on, pair, each);
    OFFER(torsion_log, ANY_BATCH, t, n, output(4 * n * scalar), on, basis, pair, each);
}
