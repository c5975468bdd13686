/* A compressed c0: four residues mod 2^a, A, a byte that is 1 if A is a square, and an index.  Its
 * basis is the entangled one of Zanon, Simplicio, Pereira, Doliskani and Barreto. */
#include "c/base/integer.h"
#include "c/field/encode.h"
#include "c/torsion/group.h"
#include "c/torsion/logs.h"
#include "c/torsion/points.h"
#include "c/torsion/scalars.h"
#include "compression.h"

enum { TABULATED = 17 };

/* Whether 1 + 2ir^2 is a square exactly when A is not. */
static bool is_listed(const velu8_torsion *torsion, uint64_t r, bool a_is_square)
{
    return velu8_integer_is_square(1 + 4 * r * r * r * r, torsion->field->prime->p,
                                   torsion->field->table->words) != a_is_square;
}

/* The first indices count the listed r, and the later ones every r. */
static uint64_t r_of(const velu8_torsion *torsion, unsigned index, bool a_is_square)
{
    uint64_t r = 0;
    for (unsigned passed = 0; passed <= index;) {
        r++;
        passed += passed >= TABULATED || is_listed(torsion, r, a_is_square);
    }
    return r;
}

/* The two points of a basis: x = -A/(1 + 2ir^2), and -x - A. */
static void find_points(velu8_curves on, ec_basis *basis, const uint64_t *r)
{
    fe *w = TAKE(on.table, &on.scratch, fe, 1);
    velu8_from_integers(on.table, w, r, r);
    fe_sqr(on.table, w, w);
    ec_elligator2(on.table, (ec_point *)basis, w, on.curve);
}

static void find_difference(velu8_curves on, ec_basis *basis, const uint64_t *r)
{
    const velu8_table *table = on.table;
    fe *ratio = TAKE(table, &on.scratch, fe, 1);
    velu8_from_integers(table, ratio, r, r);
    velu8_make_affine(&on, (ec_point *)basis, 2);
    ec_entangled_difference(table, PART(table, basis, diff), PART(table, basis, p),
                            PART(table, basis, q), ratio, on.curve);
}

/* ---- Compressing */

/* Takes the first listed r that gives points of the curve, and writes the two bytes after A. */
static void choose_basis(velu8_curves on, ec_basis *basis, const velu8_items *curves)
{
    const velu8_table *table = on.table;
    const size_t bytes = velu8_encoded_bytes(table);
    velu8_decode(table, (fe *)basis, curves->in, 0);
    const velu8_mask squares = fe_is_square(table, (fe *)basis);
    uint64_t r[VELU8_LANES] = {0};
    velu8_mask open = (1U << on.count) - 1;
    for (unsigned index = 0; open && index <= UINT8_MAX; index++) {
        velu8_mask listed = 0;
        for (size_t k = 0; k < on.count; k++) {
            if (!(open >> k & 1))
                continue;
            const bool square = squares >> k & 1;
            r[k] = r_of(on.torsion, index, square);
            listed |= (velu8_mask)is_listed(on.torsion, r[k], square) << k;
            curves->out[k][bytes] = square;
            curves->out[k][bytes + 1] = (uint8_t)index;
        }
        find_points(on, basis, r);
        open &= ~(listed & ec_on_curve(table, PART(table, basis, p), on.curve));
    }
    find_difference(on, basis, r);
}

/* r = ab, mod 2 to all bits of the words.  r is neither. */
static void multiply(uint64_t *r, const uint64_t *a, const uint64_t *b, size_t words)
{
    velu8_integer_add_product(memset(r, 0, words * sizeof *r), words, a, b, words);
}

/* Divides a matrix, whose entries lie `stride` words apart, by its odd determinant, mod N = 2^a.
 * Newton's step from x to 2x - dx^2 doubles the bits in which x is 1/d. */
static void divide_by_determinant(const velu8_torsion *torsion, uint64_t *matrix, size_t stride)
{
    const size_t words = torsion->words, a = torsion->n.bits - 1;
    uint64_t d[words], x[words], s[words], t[words];
    multiply(d, matrix, matrix + 3 * stride, words);
    multiply(t, matrix + stride, matrix + 2 * stride, words);
    velu8_integer_sub(d, d, t, words);
    memcpy(x, d, sizeof x);
    for (size_t bits = 3; bits < a; bits *= 2) {
        multiply(s, x, x, words);
        multiply(t, s, d, words);
        velu8_integer_scale(x, words, 2);
        velu8_integer_sub(x, x, t, words);
    }
    for (uint64_t *entry = matrix; entry < matrix + 4 * stride; entry += stride) {
        multiply(t, entry, x, words);
        t[a / 64] &= ((uint64_t)1 << a % 64) - 1;
        memcpy(entry, t, sizeof t);
    }
}

/* An isogeny raises a pairing to its degree, which here is the cofactor.  So to the base of the
 * start curve's pairing, the logarithms are the matrix over its determinant.  Dividing by their own
 * undoes that. */
void velu8_compress_ciphertexts(const void *context, velu8_group *group)
{
    const velu8_sike_call *c = context;
    velu8_curves on = velu8_publish_curves(c, VELU8_SIDE_2, group, velu8_ciphertext_curves(c));
    const velu8_table *table = on.table;
    const velu8_items curves = velu8_items_of(velu8_ciphertext_curves(c), group);
    ec_basis *basis = TAKE(table, &on.scratch, ec_basis, 1);
    choose_basis(on, basis, &curves);

    fe *values = velu8_pair_with_basis(c, group, &on, basis),
       *base = TAKE(table, &on.scratch, fe, 1);
    velu8_decode(table, base, velu8_items_of((velu8_array){c->plans->pairing, 0}, group).in, 0);
    const size_t words = on.torsion->words, stride = on.count * words;
    uint64_t *logs = velu8_take(&on.scratch, 4 * stride, sizeof *logs);
    velu8_logs(on, logs, base, values, 4);
    for (size_t k = 0; k < on.count; k++) {
        divide_by_determinant(on.torsion, logs + k * words, stride);
        velu8_matrix_write(on.torsion, velu8_item(FROM(c, ct, 0), group->first + k),
                           logs + k * words, stride);
    }
}

/* ---- Decompressing */

void velu8_kernels_of_ciphertexts(const void *context, velu8_group *group)
{
    const velu8_sike_call *c = context;
    const velu8_torsion *torsion = c->plans->torsion[VELU8_SIDE_2];
    velu8_curves on = velu8_torsion_begin(torsion, group, velu8_ciphertext_curves(c), NULL);
    uint64_t *matrices = velu8_take(&on.scratch, 4 * on.count * torsion->words, sizeof *matrices);
    uint64_t r[VELU8_LANES] = {0};
    velu8_mask out_of_range = 0;
    for (size_t k = 0; k < on.count; k++) {
        const uint8_t *ct = velu8_item(FROM(c, ct, 0), group->first + k),
                      *last = ct + c->bytes.ct - c->bytes.message - 2;
        for (size_t n = 0; n < 4; n++)
            out_of_range |= velu8_scalar_read(torsion, matrices + (4 * k + n) * torsion->words,
                                              ct + n * torsion->scalar_bytes)
                            << k;
        out_of_range |= (velu8_mask)(last[0] > 1) << k;
        r[k] = r_of(torsion, last[1], last[0]);
    }
    velu8_group_fail(group, out_of_range, VELU8_ERR_RANGE);
    ec_basis *basis = TAKE(on.table, &on.scratch, ec_basis, 1);
    find_points(on, basis, r);
    find_difference(on, basis, r);
    velu8_write_kernels(c, group, on, basis, matrices, FROM(c, sk, c->bytes.message));
}
