/* The hash function of Charles, Goren and Lauter, on up to eight messages at once.
 *
 * Usage: cgl PRIME MESSAGE...
 *
 * Each bit picks one of the two 2-isogenies that do not lead back, and the hash is the j-invariant
 * where the walk ends.  On y^2 = x^3 + Ax^2 + x the way back has the kernel (0, 0).  The others
 * have x = (-A + s)/2 for the two roots s of A^2 - 4, and lead to A' = 2 - 4x^2 = 2 - (s - A)^2.
 *
 * The walk starts at A = 6, whose endomorphisms are known, and they give collisions.  A real hash
 * needs a curve for which nobody knows them. */
#include "example.h"

int main(int argc, char **argv)
{
    if (argc < 3 || argc > 2 + VELU8_LANES) {
        fputs("Usage: cgl PRIME MESSAGE..., with up to eight messages\n", stderr);
        return 2;
    }
    char **messages = argv + 2;
    const size_t count = (size_t)argc - 2;
    const velu8_field *f;
    check(velu8_field_find(&f, argv[1], 2));

    const size_t size = velu8_vec_size(f), bytes = velu8_field_bytes(f);
    velu8_vec *a = allocate(size), *s = allocate(size), *t = allocate(size), *two = allocate(size);
    load_small(f, a, 6, 0);
    load_small(f, two, 2, 0);

    size_t lengths[VELU8_LANES];
    for (size_t k = 0; k < count; k++)
        lengths[k] = strlen(messages[k]);
    for (size_t step = 0;; step++) {
        uint8_t walking = 0, bits = 0; /* one bit for each lane */
        for (size_t k = 0; k < count; k++)
            if (step / 8 < lengths[k]) {
                walking |= (uint8_t)(1 << k);
                bits |= (uint8_t)(((uint8_t)messages[k][step / 8] >> step % 8 & 1) << k);
            }
        if (!walking)
            break;
        velu8_add(f, s, a, two);
        velu8_sub(f, t, a, two);
        velu8_mul(f, s, s, t);
        velu8_sqrt(f, s, s); /* a supersingular curve has all its 2-torsion over Fp2 */
        velu8_neg(f, t, s);
        velu8_select(f, s, t, s, bits);
        velu8_sub(f, s, s, a);
        velu8_sqr(f, s, s);
        velu8_sub(f, s, two, s);
        velu8_select(f, a, s, a, walking);
    }

    velu8_curve *curve = allocate(velu8_curve_size(f)); /* (A + 2 : 4) */
    velu8_add(f, velu8_curve_a24(f, curve), a, two);
    velu8_add(f, velu8_curve_c24(f, curve), two, two);
    velu8_j_invariant(f, t, curve);
    uint8_t *hashes = allocate(count * bytes);
    velu8_store(f, hashes, t, count);
    for (size_t k = 0; k < count * bytes; k++)
        printf("%02x%s", hashes[k], (k + 1) % bytes ? "" : "\n");

    free(a), free(s), free(t), free(two), free(curve), free(hashes);
    return 0;
}
