/* SIKE with compression.  The sides are exchanged: the secret key walks 2^a.  It ends with the x of
 * its kernel on the start curve, so that decapsulation can check c0 without compressing it again.
 */
#include "c/base/compare.h"
#include "c/base/integer.h"
#include "c/torsion/group.h"
#include "compression.h"

static void sizes(velu8_sike_sizes *bytes, const velu8_sike *set, size_t element)
{
    bytes->pk = 3 * set->sides[VELU8_SIDE_3].residue_bytes + element + 3;
    bytes->ct = 4 * set->sides[VELU8_SIDE_2].residue_bytes + element + 2;
    bytes->sk = bytes->coins + bytes->pk + element;
}

static velu8_status make_plans(velu8_sike_plans *plans, const velu8_sike *set, unsigned threads)
{
    const velu8_plan_options given = {.discard_pivots = set->discard_pivots, .only_bytes = true};
    const velu8_plan_options fixed = {.only_bytes = true,
                                      .scalar_bits = set->sides[VELU8_SIDE_3].scalar_bits,
                                      .fixed_curve = plans->start_curve,
                                      .fixed_basis = plans->bases[VELU8_SIDE_3]};
    velu8_status status = velu8_plan_make(&plans->to_image, plans->field, 3,
                                          set->sides[VELU8_SIDE_3].e, 1, threads, &fixed);
    for (uint32_t side = 0; side < 2 && status == VELU8_OK; side++) {
        const velu8_factor degree = {2 + side, set->sides[side].e};
        status = velu8_plan_make(&plans->to_shared[side], plans->field, degree.ell, degree.e, 0,
                                 threads, &given);
        if (status == VELU8_OK)
            status = velu8_torsion_create(&plans->torsion[side], plans->field, &degree, 1);
    }
    return status != VELU8_OK
               ? status
               : velu8_tate_pairing(plans->torsion[VELU8_SIDE_2], 1, plans->pairing,
                                    plans->start_curve, plans->bases[VELU8_SIDE_2], NULL, NULL);
}

static void reserve(velu8_sike_call *c, velu8_sike_operation op)
{
    const velu8_sike_plans *plans = c->plans;
    velu8_isogenies_reserve(
        &c->batch,
        op == VELU8_DECAPS ? plans->to_image
                           : plans->to_public_key[op == VELU8_KEYGEN ? VELU8_SIDE_2 : VELU8_SIDE_3],
        c->count);
    if (op != VELU8_KEYGEN)
        velu8_isogenies_reserve(&c->batch,
                                plans->to_shared[op == VELU8_DECAPS ? VELU8_SIDE_2 : VELU8_SIDE_3],
                                c->count);
    for (int side = 0; side < 2; side++)
        velu8_torsion_reserve(&c->batch, plans->torsion[side], c->count);
}

static void run(const velu8_sike_call *c, void (*run_group)(const void *, velu8_group *),
                velu8_status *each)
{
    uint64_t cycles[VELU8_LANES + 1];
    velu8_torsion_cycles(cycles, c->plans->torsion[VELU8_SIDE_2]);
    velu8_batch_run(&c->batch, &(velu8_work){run_group, c, c->count, each, .cycles = cycles});
}

/* From the start curve to the records' curve and images. */
static velu8_isogenies isogen(const velu8_sike_call *c, int side, velu8_array scalars)
{
    velu8_isogenies list = velu8_sike_isogen(c, side, scalars, EACH(c, images));
    list.codomains = EACH(c, curve);
    return list;
}

/* From those curves, by the records' kernel, to their j. */
static velu8_isogenies isoex(const velu8_sike_call *c, int side, velu8_array curves)
{
    return (velu8_isogenies){c->plans->to_shared[side], curves, EACH(c, kernel),
                             .invariants = EACH(c, j)};
}

/* Three times the low bits of the hash, which are two fewer than a scalar has. */
static void derive_scalars(const velu8_sike_call *c, velu8_array pks)
{
    const size_t bits = c->set->sides[VELU8_SIDE_3].scalar_bits - 2;
    velu8_sike_derive_scalars(c, pks);
    for (size_t k = 0; k < c->count; k++) {
        uint64_t words[sizeof c->records->r / sizeof(uint64_t)] = {0};
        memcpy(words, c->records[k].r, velu8_shares(bits, 8));
        words[bits / 64] &= ((uint64_t)1 << bits % 64) - 1;
        velu8_integer_scale(words, sizeof words / sizeof *words, 3);
        memcpy(c->records[k].r, words, sizeof words);
    }
}

static void keygen(const velu8_sike_call *c)
{
    const velu8_array scalars = FROM(c, sk, c->bytes.message);
    for (size_t k = 0; k < c->count; k++)
        *velu8_item(scalars, k) &= 0xfe;
    velu8_isogenies keys = isogen(c, VELU8_SIDE_2, scalars);
    keys.kernel_xs = FROM(c, sk, c->bytes.coins + c->bytes.pk);
    velu8_isogenies_run(&c->batch, &keys, 1, c->count, NULL);
    run(c, velu8_compress_keys, NULL);
}

static void encaps(const velu8_sike_call *c)
{
    derive_scalars(c, FROM(c, pk, 0));
    const velu8_isogenies c0 = isogen(c, VELU8_SIDE_3, EACH(c, r)),
                          j = isoex(c, VELU8_SIDE_3, velu8_key_curves(c));
    velu8_isogenies_run(&c->batch, &c0, 1, c->count, NULL);
    run(c, velu8_compress_ciphertexts, NULL);
    run(c, velu8_kernels_of_keys, c->statuses);
    velu8_isogenies_run(&c->batch, &j, 1, c->count, c->statuses + c->count);
    for (size_t k = 0; k < c->count; k++)
        if (c->statuses[k] == VELU8_OK)
            c->statuses[k] = c->statuses[c->count + k];
}

static void decrypt(const velu8_sike_call *c)
{
    velu8_isogenies j = isoex(c, VELU8_SIDE_2, velu8_ciphertext_curves(c));
    j.trusted = true;
    run(c, velu8_kernels_of_ciphertexts, c->statuses);
    velu8_isogenies_run(&c->batch, &j, 1, c->count, NULL);
}

/* The secret kernel's image must be the one that c0 gave, on the same curve. */
static void check(const velu8_sike_call *c)
{
    const size_t element = velu8_field_bytes(c->plans->field);
    derive_scalars(c, FROM(c, sk, c->bytes.coins));
    velu8_isogenies again = isogen(c, VELU8_SIDE_3, EACH(c, r));
    again.plan = c->plans->to_image;
    again.xs = FROM(c, sk, c->bytes.coins + c->bytes.pk);
    velu8_isogenies_run(&c->batch, &again, 1, c->count, NULL);
    for (size_t k = 0; k < c->count; k++) {
        velu8_sike_record *record = &c->records[k];
        record->reject =
            velu8_differ(record->curve, velu8_item(velu8_ciphertext_curves(c), k), element) |
            velu8_differ(record->images, record->kernel, element) |
            (c->statuses[k] == VELU8_OK ? 0 : 0xff);
    }
}

const velu8_sike_scheme velu8_sike_compressed = {
    VELU8_SIDE_2, sizes,   make_plans, velu8_torsion_destroy, reserve, keygen,
    encaps,       decrypt, check};
