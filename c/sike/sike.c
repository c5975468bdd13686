/* SIKE's key generation, encapsulation and decapsulation, as batches of chains and hashes.  The
 * names are the specification's: sk = s || sk3 || pk, and ct = c0 || c1. */
#include "c/base/compare.h"
#include "c/base/erase.h"
#include "c/base/random.h"
#include "c/base/shake.h"
#include "c/isogeny/isogenies.h"
#include "set.h"

/* A long batch goes in chunks, so that its memory does not grow with the count. */
#define CHUNK_PER_THREAD 32

/* What one item needs on the way. */
typedef struct {
    uint8_t coins[32 + 48]; /* m, or s || sk3 */
    uint8_t r[48];          /* the scalar on the side of 2 */
    uint8_t j[VELU8_SIKE_ELEMENT_BYTES];
    uint8_t c0[3 * VELU8_SIKE_ELEMENT_BYTES];
} record;

typedef struct {
    const velu8_sike_plans *plans;
    size_t message, pk, sk, ct; /* bytes */
    size_t pk_at;               /* in a secret key */
    velu8_batch batch;
    size_t chunk;
    record *records;
    velu8_status *statuses;
} call;

#define EACH(c, member) ((velu8_array){(c)->records->member, sizeof(record)})

/* ---- What the three have in common */

typedef enum { KEYGEN, ENCAPS, DECAPS } operation;

static velu8_status open_call(call *c, operation op, const velu8_sike *set, size_t count,
                              velu8_pool *pool)
{
    *c = (call){
        .message = velu8_sike_ss_bytes(set),
        .pk = velu8_sike_pk_bytes(set),
        .sk = velu8_sike_sk_bytes(set),
        .ct = velu8_sike_ct_bytes(set),
        .pk_at = velu8_sike_keygen_coins_bytes(set),
        .chunk = (size_t)CHUNK_PER_THREAD * (pool ? pool->threads : 1),
    };
    if (count > PTRDIFF_MAX / c->sk)
        return VELU8_ERR_ARGUMENT;
    c->chunk = count < c->chunk ? count : c->chunk;
    const velu8_status status = velu8_sike_plans_for(&c->plans, set, pool);
    if (status != VELU8_OK)
        return status;

    const size_t chains = op == ENCAPS ? 2 * c->chunk : c->chunk;
    c->batch = (velu8_batch){
        .pool = pool, .shared_bytes = c->chunk * sizeof(record) + chains * sizeof(velu8_status)};
    velu8_isogenies_reserve(
        &c->batch, c->plans->to_public_key[op == KEYGEN ? VELU8_SIDE_3 : VELU8_SIDE_2], chains);
    if (op != KEYGEN)
        velu8_isogenies_reserve(
            &c->batch, c->plans->to_shared[op == DECAPS ? VELU8_SIDE_3 : VELU8_SIDE_2], chains);
    if (velu8_batch_open(&c->batch) != VELU8_OK) {
        velu8_sike_return_plans();
        return VELU8_ERR_MEMORY;
    }
    velu8_arena shared = {c->batch.shared, 0};
    c->statuses = velu8_take(&shared, chains, sizeof *c->statuses);
    c->records = velu8_take(&shared, c->chunk * sizeof *c->records, 1);
    return VELU8_OK;
}

VELU8_OWN_FRAME static velu8_status take_coins(const call *c, const uint8_t *coins, size_t bytes,
                                               size_t first, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        if (coins)
            memcpy(c->records[k].coins, coins + (first + k) * bytes, bytes);
        else if (velu8_random(c->records[k].coins, bytes) != VELU8_OK)
            return VELU8_ERR_RANDOM;
    }
    return VELU8_OK;
}

/* From the start curve to a public key. */
static velu8_isogenies isogen(const call *c, int side, velu8_array keys, velu8_array scalars)
{
    return (velu8_isogenies){
        .plan = c->plans->to_public_key[side],
        .curves = {c->plans->start_curve, 0},
        .kernels = {c->plans->bases[side], 0},
        .scalars = scalars,
        .xs = {c->plans->bases[1 - side], 0},
        .images = keys,
        .trusted = true,
    };
}

/* From a public key to j, which goes to the records. */
static velu8_isogenies isoex(const call *c, int side, velu8_array keys, velu8_array scalars)
{
    return (velu8_isogenies){
        .plan = c->plans->to_shared[side],
        .kernels = keys,
        .scalars = scalars,
        .invariants = EACH(c, j),
    };
}

/* Bytes of each item, in an array of them. */
typedef struct {
    velu8_array array;
    size_t bytes;
} piece;

/* Each digest = H(prefix || suffix).  It may overlap its own message. */
static void hash(const call *c, size_t count, piece digests, piece prefixes, piece suffixes)
{
    for (size_t first = 0; first < count; first += VELU8_LANES) {
        velu8_shake shake;
        velu8_shake_init(&shake, c->plans->field->backend,
                         velu8_smaller(count - first, VELU8_LANES));
        velu8_bytes starts[VELU8_LANES], ends[VELU8_LANES];
        uint8_t *results[VELU8_LANES];
        for (size_t k = 0; k < shake.count; k++) {
            starts[k] = (velu8_bytes){velu8_item(prefixes.array, first + k), prefixes.bytes};
            ends[k] = (velu8_bytes){velu8_item(suffixes.array, first + k), suffixes.bytes};
            results[k] = velu8_item(digests.array, first + k);
        }
        velu8_shake_absorb(&shake, starts);
        velu8_shake_absorb(&shake, ends);
        velu8_shake_squeeze(&shake, results, digests.bytes);
    }
}

/* digests = H(m || rest), with m from the records. */
static void hash_message(const call *c, size_t count, piece digests, piece rest)
{
    hash(c, count, digests, (piece){EACH(c, coins), c->message}, rest);
}

static void derive_scalars(const call *c, size_t count, velu8_array pks)
{
    const size_t bytes = (c->plans->to_public_key[VELU8_SIDE_2]->scalar_bits + 7) / 8;
    hash_message(c, count, (piece){EACH(c, r), bytes}, (piece){pks, c->pk});
}

/* to = from ^ H(j). */
static void mask_messages(const call *c, size_t count, velu8_array to, velu8_array from)
{
    const velu8_field *field = c->plans->field;
    hash(c, count, (piece){EACH(c, j), c->message}, (piece){EACH(c, j), velu8_field_bytes(field)},
         (piece){.bytes = 0});
    for (size_t k = 0; k < count; k++)
        for (size_t i = 0; i < c->message; i++)
            velu8_item(to, k)[i] = velu8_item(from, k)[i] ^ c->records[k].j[i];
}

/* ---- One chunk of each */

VELU8_OWN_FRAME static void keygen(const call *c, size_t count, uint8_t *pk, uint8_t *sk)
{
    const size_t last_bits = (c->plans->to_public_key[VELU8_SIDE_3]->scalar_bits - 1) % 8 + 1;
    for (size_t k = 0; k < count; k++) {
        c->records[k].coins[c->pk_at - 1] &= (uint8_t)((1U << last_bits) - 1);
        memcpy(sk + k * c->sk, c->records[k].coins, c->pk_at);
    }
    const velu8_isogenies keys =
        isogen(c, VELU8_SIDE_3, (velu8_array){pk, c->pk}, (velu8_array){sk + c->message, c->sk});
    velu8_isogenies_run(&c->batch, &keys, 1, count, NULL);
    for (size_t k = 0; k < count; k++)
        memcpy(sk + k * c->sk + c->pk_at, pk + k * c->pk, c->pk);
}

VELU8_OWN_FRAME static velu8_status encaps(const call *c, size_t count, uint8_t *ct, uint8_t *ss,
                                           const uint8_t *pk, velu8_status *each)
{
    const velu8_array cts = {ct, c->ct}, pks = {pk, c->pk};
    derive_scalars(c, count, pks);
    const velu8_isogenies both[] = {isogen(c, VELU8_SIDE_2, cts, EACH(c, r)),
                                    isoex(c, VELU8_SIDE_2, pks, EACH(c, r))};
    const velu8_status status = velu8_isogenies_run(&c->batch, both, 2, count, c->statuses);
    const velu8_status *statuses = c->statuses + count; /* isogen never fails */
    mask_messages(c, count, (velu8_array){ct + c->pk, c->ct}, EACH(c, coins));
    hash_message(c, count, (piece){{ss, c->message}, c->message}, (piece){cts, c->ct});

    for (size_t k = 0; k < count; k++) {
        if (statuses[k] == VELU8_OK)
            continue;
        memset(ct + k * c->ct, 0xff, c->ct);
        if (velu8_random(ss + k * c->message, c->message) != VELU8_OK)
            return VELU8_ERR_RANDOM;
    }
    if (each)
        memcpy(each, statuses, count * sizeof *each);
    return status;
}

/* The first chain runs unchecked: a status would depend on the secret key.  Whatever it gives for a
 * malformed c0, encrypting again gives a well-formed one, and so a mismatch. */
VELU8_OWN_FRAME static void decaps(const call *c, size_t count, uint8_t *ss, const uint8_t *ct,
                                   const uint8_t *sk)
{
    const velu8_array cts = {ct, c->ct};
    velu8_isogenies j = isoex(c, VELU8_SIDE_3, cts, (velu8_array){sk + c->message, c->sk});
    j.trusted = true;
    velu8_isogenies_run(&c->batch, &j, 1, count, NULL);
    mask_messages(c, count, EACH(c, coins), (velu8_array){ct + c->pk, c->ct});

    derive_scalars(c, count, (velu8_array){sk + c->pk_at, c->sk});
    const velu8_isogenies c0 = isogen(c, VELU8_SIDE_2, EACH(c, c0), EACH(c, r));
    velu8_isogenies_run(&c->batch, &c0, 1, count, NULL);

    for (size_t k = 0; k < count; k++) {
        uint8_t *m = c->records[k].coins;
        const uint8_t reject = velu8_differ(c->records[k].c0, ct + k * c->ct, c->pk);
        for (size_t i = 0; i < c->message; i++)
            m[i] ^= (m[i] ^ sk[k * c->sk + i]) & reject;
    }
    hash_message(c, count, (piece){{ss, c->message}, c->message}, (piece){cts, c->ct});
}

/* ---- The public calls */

/* Those that an operation does not take are NULL. */
typedef struct {
    const uint8_t *pk, *sk, *ct, *ss, *coins;
    velu8_status *each;
} buffers;

static velu8_status run_chunk(const call *c, operation op, const buffers *b, size_t first,
                              size_t count)
{
    uint8_t *pk = velu8_item((velu8_array){b->pk, c->pk}, first),
            *sk = velu8_item((velu8_array){b->sk, c->sk}, first);
    uint8_t *ct = velu8_item((velu8_array){b->ct, c->ct}, first),
            *ss = velu8_item((velu8_array){b->ss, c->message}, first);
    if (op != DECAPS &&
        take_coins(c, b->coins, op == KEYGEN ? c->pk_at : c->message, first, count) != VELU8_OK)
        return VELU8_ERR_RANDOM;
    if (op == ENCAPS)
        return encaps(c, count, ct, ss, pk, b->each ? b->each + first : NULL);
    op == KEYGEN ? keygen(c, count, pk, sk) : decaps(c, count, ss, ct, sk);
    return VELU8_OK;
}

/* `complete` says that none of the buffers that it needs is null. */
static velu8_status run(operation op, const velu8_sike *set, size_t count, buffers b, bool complete,
                        velu8_pool *pool)
{
    if (!set || (count && !complete))
        return VELU8_ERR_ARGUMENT;
    call c;
    velu8_status status = count ? open_call(&c, op, set, count, pool) : VELU8_OK;
    if (!count || status != VELU8_OK)
        return status;
    for (size_t first = 0; first < count && status != VELU8_ERR_RANDOM; first += c.chunk) {
        const velu8_status here =
            run_chunk(&c, op, &b, first, velu8_smaller(count - first, c.chunk));
        if (here == VELU8_ERR_RANDOM || status == VELU8_OK)
            status = here;
    }
    velu8_sike_return_plans();
    velu8_batch_close(&c.batch);
    return status;
}

velu8_status velu8_sike_keygen(const velu8_sike *set, size_t count, uint8_t *pk, uint8_t *sk,
                               const uint8_t *coins, velu8_pool *pool)
{
    return run(KEYGEN, set, count, (buffers){pk, sk, .coins = coins}, pk && sk, pool);
}

velu8_status velu8_sike_encaps(const velu8_sike *set, size_t count, uint8_t *ct, uint8_t *ss,
                               const uint8_t *pk, const uint8_t *coins, velu8_status *each,
                               velu8_pool *pool)
{
    return run(ENCAPS, set, count, (buffers){pk, NULL, ct, ss, coins, each}, ct && ss && pk, pool);
}

velu8_status velu8_sike_decaps(const velu8_sike *set, size_t count, uint8_t *ss, const uint8_t *ct,
                               const uint8_t *sk, velu8_pool *pool)
{
    return run(DECAPS, set, count, (buffers){.sk = sk, ct, ss}, ss && ct && sk, pool);
}
