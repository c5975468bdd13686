/* SIKE's key generation, encapsulation and decapsulation, as batches of chains and hashes.  The
 * names are the specification's: sk = s || sk3 || pk, and ct = c0 || c1. */
#include "sike.h"
#include "../sched/team.h"
#include "compare.h"
#include "host/random.h"
#include "shake.h"
#include "wipe.h"

#include <stdlib.h>
#include <string.h>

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

    const velu8_plan *const used[] = {
        c->plans->to_public_key[op == KEYGEN ? VELU8_SIDE_3 : VELU8_SIDE_2],
        c->plans->to_shared[op == DECAPS ? VELU8_SIDE_3 : VELU8_SIDE_2],
    };
    c->statuses = malloc(c->chunk * (sizeof *c->statuses + sizeof *c->records));
    if (!c->statuses ||
        velu8_batch_open(&c->batch, used, op == KEYGEN ? 1 : 2, c->chunk, pool) != VELU8_OK) {
        free(c->statuses);
        velu8_sike_return_plans();
        return VELU8_ERR_MEMORY;
    }
    c->records = (record *)(c->statuses + c->chunk);
    return VELU8_OK;
}

static void close_call(call *c)
{
    velu8_batch_close(&c->batch);
    explicit_bzero(c->records, c->chunk * sizeof *c->records);
    free(c->statuses);
    const velu8_field *field = c->plans->field;
    velu8_sike_return_plans();
    velu8_wipe(field);
}

static size_t chunk_at(const call *c, size_t first, size_t count)
{
    return count - first < c->chunk ? count - first : c->chunk;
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

/* The specification's isogen. */
static velu8_job public_key_job(const call *c, int side, velu8_array keys, velu8_array scalars)
{
    return (velu8_job){
        .plan = c->plans->to_public_key[side],
        .curves = {c->plans->start_curve, 0},
        .kernels = {c->plans->bases[side], 0},
        .scalars = scalars,
        .xs = {c->plans->bases[1 - side], 0},
        .images = keys,
        .trusted = true,
    };
}

/* The specification's isoex, which leaves j in the records. */
static velu8_job shared_job(const call *c, int side, velu8_array keys, velu8_array scalars)
{
    return (velu8_job){
        .plan = c->plans->to_shared[side],
        .kernels = keys,
        .scalars = scalars,
        .invariants = EACH(c, j),
        .statuses = c->statuses,
    };
}

/* digests = H(m || rest), with m from the records. */
static void hash_message(const call *c, size_t count, velu8_piece digests, velu8_piece rest)
{
    velu8_shake256(c->plans->field->backend, count, digests,
                   (velu8_piece){EACH(c, coins), c->message}, rest);
}

static void derive_scalars(const call *c, size_t count, velu8_array pks)
{
    const size_t bytes = (c->plans->to_public_key[VELU8_SIDE_2]->scalar_bits + 7) / 8;
    hash_message(c, count, (velu8_piece){EACH(c, r), bytes}, (velu8_piece){pks, c->pk});
}

/* to = from ^ H(j). */
static void mask_messages(const call *c, size_t count, velu8_array to, velu8_array from)
{
    const velu8_field *field = c->plans->field;
    velu8_shake256(field->backend, count, (velu8_piece){EACH(c, j), c->message},
                   (velu8_piece){EACH(c, j), velu8_field_bytes(field)}, (velu8_piece){.bytes = 0});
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
    const velu8_job job = public_key_job(c, VELU8_SIDE_3, (velu8_array){pk, c->pk},
                                         (velu8_array){sk + c->message, c->sk});
    velu8_batch_run(&c->batch, &job, NULL, count);
    for (size_t k = 0; k < count; k++)
        memcpy(sk + k * c->sk + c->pk_at, pk + k * c->pk, c->pk);
}

VELU8_OWN_FRAME static velu8_status encaps(const call *c, size_t count, uint8_t *ct, uint8_t *ss,
                                           const uint8_t *pk)
{
    const velu8_array cts = {ct, c->ct}, pks = {pk, c->pk};
    derive_scalars(c, count, pks);
    const velu8_job c0 = public_key_job(c, VELU8_SIDE_2, cts, EACH(c, r));
    const velu8_job j = shared_job(c, VELU8_SIDE_2, pks, EACH(c, r));
    const velu8_status status = velu8_batch_run(&c->batch, &c0, &j, count);
    mask_messages(c, count, (velu8_array){ct + c->pk, c->ct}, EACH(c, coins));
    hash_message(c, count, (velu8_piece){{ss, c->message}, c->message}, (velu8_piece){cts, c->ct});

    for (size_t k = 0; k < count; k++) {
        if (c->statuses[k] == VELU8_OK)
            continue;
        memset(ct + k * c->ct, 0xff, c->ct);
        if (velu8_random(ss + k * c->message, c->message) != VELU8_OK)
            return VELU8_ERR_RANDOM;
    }
    return status;
}

/* The first chain runs unchecked: a status would depend on the secret key.  Whatever it gives for a
 * malformed c0, encrypting again gives a well-formed one, and so a mismatch. */
VELU8_OWN_FRAME static void decaps(const call *c, size_t count, uint8_t *ss, const uint8_t *ct,
                                   const uint8_t *sk)
{
    const velu8_array cts = {ct, c->ct};
    velu8_job j = shared_job(c, VELU8_SIDE_3, cts, (velu8_array){sk + c->message, c->sk});
    j.trusted = true;
    velu8_batch_run(&c->batch, &j, NULL, count);
    mask_messages(c, count, EACH(c, coins), (velu8_array){ct + c->pk, c->ct});

    derive_scalars(c, count, (velu8_array){sk + c->pk_at, c->sk});
    const velu8_job c0 = public_key_job(c, VELU8_SIDE_2, EACH(c, c0), EACH(c, r));
    velu8_batch_run(&c->batch, &c0, NULL, count);

    for (size_t k = 0; k < count; k++) {
        uint8_t *m = c->records[k].coins;
        const uint8_t reject = velu8_differ(c->records[k].c0, ct + k * c->ct, c->pk);
        for (size_t i = 0; i < c->message; i++)
            m[i] ^= (m[i] ^ sk[k * c->sk + i]) & reject;
    }
    hash_message(c, count, (velu8_piece){{ss, c->message}, c->message}, (velu8_piece){cts, c->ct});
}

/* ---- The public calls */

velu8_status velu8_sike_keygen(const velu8_sike *set, size_t count, uint8_t *pk, uint8_t *sk,
                               const uint8_t *coins, velu8_pool *pool)
{
    if (!set || (count && (!pk || !sk)))
        return VELU8_ERR_ARGUMENT;
    call c;
    velu8_status status = count ? open_call(&c, KEYGEN, set, count, pool) : VELU8_OK;
    if (!count || status != VELU8_OK)
        return status;
    for (size_t first = 0; first < count && status == VELU8_OK; first += c.chunk) {
        const size_t n = chunk_at(&c, first, count);
        status = take_coins(&c, coins, c.pk_at, first, n);
        if (status == VELU8_OK)
            keygen(&c, n, pk + first * c.pk, sk + first * c.sk);
    }
    close_call(&c);
    return status;
}

velu8_status velu8_sike_encaps(const velu8_sike *set, size_t count, uint8_t *ct, uint8_t *ss,
                               const uint8_t *pk, const uint8_t *coins, velu8_status *each,
                               velu8_pool *pool)
{
    if (!set || (count && (!ct || !ss || !pk)))
        return VELU8_ERR_ARGUMENT;
    call c;
    velu8_status status = count ? open_call(&c, ENCAPS, set, count, pool) : VELU8_OK;
    if (!count || status != VELU8_OK)
        return status;
    for (size_t first = 0; first < count && status != VELU8_ERR_RANDOM; first += c.chunk) {
        const size_t n = chunk_at(&c, first, count);
        velu8_status here = take_coins(&c, coins, c.message, first, n);
        if (here == VELU8_OK)
            here = encaps(&c, n, ct + first * c.ct, ss + first * c.message, pk + first * c.pk);
        if (here != VELU8_ERR_RANDOM && each)
            memcpy(each + first, c.statuses, n * sizeof *each);
        if (here == VELU8_ERR_RANDOM || status == VELU8_OK)
            status = here;
    }
    close_call(&c);
    return status;
}

velu8_status velu8_sike_decaps(const velu8_sike *set, size_t count, uint8_t *ss, const uint8_t *ct,
                               const uint8_t *sk, velu8_pool *pool)
{
    if (!set || (count && (!ss || !ct || !sk)))
        return VELU8_ERR_ARGUMENT;
    call c;
    const velu8_status status = count ? open_call(&c, DECAPS, set, count, pool) : VELU8_OK;
    if (!count || status != VELU8_OK)
        return status;
    for (size_t first = 0; first < count; first += c.chunk)
        decaps(&c, chunk_at(&c, first, count), ss + first * c.message, ct + first * c.ct,
               sk + first * c.sk);
    close_call(&c);
    return VELU8_OK;
}
