#include "compression.h"
#include "c/base/declassify.h"
#include "c/curve/encode.h"
#include "c/torsion/combine.h"
#include "c/torsion/group.h"
#include "c/torsion/pairings.h"
#include "c/torsion/points.h"
#include "c/torsion/scalars.h"

velu8_curves velu8_publish_curves(const velu8_sike_call *c, int side, velu8_group *group,
                                  velu8_array output)
{
    const velu8_torsion *torsion = c->plans->torsion[side];
    velu8_torsion_choose_table(torsion, group);
    for (size_t k = group->first; k < group->first + group->count; k++)
        for (size_t i = 0; i < velu8_field_bytes(torsion->field); i++)
            /* Public: the curve is part of the public key or the ciphertext. */
            velu8_item(output, k)[i] = (uint8_t)velu8_declassify(c->records[k].curve[i]);
    return velu8_torsion_begin(torsion, group, output, NULL);
}

/* With g the pairing of B0 and B1, that of P' and B1 is g^a0, and that of P' and B0 is g^-b0. */
fe *velu8_pair_with_basis(const velu8_sike_call *c, const velu8_group *group, velu8_curves *on,
                          const ec_basis *basis)
{
    const velu8_table *table = on->table;
    fe *values = TAKE(table, &on->scratch, fe, 4);
    velu8_curves inner = *on;
    ec_point *images = TAKE(table, &inner.scratch, ec_point, 3),
             *differences = TAKE(table, &inner.scratch, ec_point, 4);
    for (size_t k = 0; k < 3; k++)
        velu8_decode_point(table, NTH(table, images, k), velu8_items_of(EACH(c, images), group).in,
                           k * velu8_encoded_bytes(table));
    velu8_cross_differences(inner, differences, (const ec_basis *)images, basis);
    velu8_pairing list[4];
    for (size_t k = 0; k < 4; k++)
        list[k] = (velu8_pairing){NTH(table, images, k / 2),
                                  NTH(table, (const ec_point *)basis, 1 - k % 2),
                                  NTH(table, differences, k ^ 1)};
    velu8_tate(inner, values, list, 4);
    for (size_t k = 1; k < 4; k += 2)
        fe_conj(table, NTH(table, values, k), NTH(table, values, k));
    return values;
}

void velu8_write_kernels(const velu8_sike_call *c, const velu8_group *group, velu8_curves on,
                         const ec_basis *basis, const uint64_t *matrices, velu8_array scalars)
{
    const velu8_torsion *torsion = on.torsion;
    const size_t words = torsion->words, bytes = torsion->scalar_bytes;
    uint64_t *scalar = velu8_take(&on.scratch, 2 * words, sizeof *scalar), *sum = scalar + words;
    uint8_t *sums = velu8_take(&on.scratch, 2 * on.count, bytes);
    for (size_t k = 0; k < 2 * on.count; k++) {
        const uint64_t *column = matrices + (k / 2 * 4 + k % 2) * words;
        velu8_scalar_read(torsion, scalar, velu8_item(scalars, group->first + k / 2));
        velu8_scalar_muladd(torsion, sum, column, column + 2 * words, scalar);
        memcpy(sums + k * bytes, sum, bytes);
    }
    ec_point *kernel = TAKE(on.table, &on.scratch, ec_point, 1);
    velu8_combine(on, kernel, basis, sums);
    velu8_multiply_by(&on, kernel, &torsion->by_cofactor);
    velu8_encode_points(&on, velu8_items_of(EACH(c, kernel), group).out, kernel, 1);
}
