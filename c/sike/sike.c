/* SIKE's key generation, encapsulation and decapsulation, around a scheme's chains. */
#include "c/base/compare.h"
#include "c/base/erase.h"
#include "c/base/random.h"
#include "c/base/shake.h"
#include "call.h"

/* A long batch goes in chunks, so that its memory does not grow with the count. */
#define CHUNK_PER_THREAD 32

typedef velu8_sike_call call;

velu8_isogenies velu8_sike_isogen(const call *c, int side, velu8_array scalars, velu8_array images)
{
    return (velu8_isogenies){
        .plan = c->plans->to_public_key[side],
        .curves = {c->plans->start_curve, 0},
        .kernels = {c->plans->bases[side], 0},
        .scalars = scalars,
        .xs = {c->plans->bases[1 - side], 0},
        .images = images,
        .trusted = true,
    };
}

/* ---- Hashes */

/* Bytes of each item, in an array of them. */
typedef struct {
    velu8_array array;
    size_t bytes;
} piece;

/* Each digest = H(prefix || suffix).  It may overlap its own message. */
static void hash(const call *c, piece digests, piece prefixes, piece suffixes)
{
    for (size_t first = 0; first < c->count; first += VELU8_LANES) {
        velu8_shake shake;
        velu8_shake_init(&shake, c->plans->field->backend,
                         velu8_smaller(c->count - first, VELU8_LANES));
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
static void hash_message(const call *c, piece digests, piece rest)
{
    hash(c, digests, (piece){EACH(c, coins), c->bytes.message}, rest);
}

void velu8_sike_derive_scalars(const call *c, velu8_array pks)
{
    const size_t bits = c->set->sides[1 - c->set->scheme->static_side].scalar_bits;
    hash_message(c, (piece){EACH(c, r), velu8_shares(bits, 8)}, (piece){pks, c->bytes.pk});
}

static void derive_secrets(const call *c, uint8_t *ss)
{
    hash_message(c, (piece){{ss, c->bytes.message}, c->bytes.message},
                 (piece){FROM(c, ct, 0), c->bytes.ct});
}

/* to = from ^ H(j). */
static void mask_messages(const call *c, velu8_array to, velu8_array from)
{
    hash(c, (piece){EACH(c, j), c->bytes.message},
         (piece){EACH(c, j), velu8_field_bytes(c->plans->field)}, (piece){.bytes = 0});
    for (size_t k = 0; k < c->count; k++)
        for (size_t i = 0; i < c->bytes.message; i++)
            velu8_item(to, k)[i] = velu8_item(from, k)[i] ^ c->records[k].j[i];
}

/* ---- One chunk of each */

VELU8_OWN_FRAME static velu8_status take_coins(const call *c, const uint8_t *coins, size_t bytes,
                                               size_t first)
{
    for (size_t k = 0; k < c->count; k++) {
        if (coins)
            memcpy(c->records[k].coins, coins + (first + k) * bytes, bytes);
        else if (velu8_random(c->records[k].coins, bytes) != VELU8_OK)
            return VELU8_ERR_RANDOM;
    }
    return VELU8_OK;
}

VELU8_OWN_FRAME static void keygen(const call *c)
{
    const size_t last_bits = (c->set->sides[c->set->scheme->static_side].scalar_bits - 1) % 8 + 1;
    for (size_t k = 0; k < c->count; k++) {
        c->records[k].coins[c->bytes.coins - 1] &= (uint8_t)((1U << last_bits) - 1);
        memcpy(velu8_item(FROM(c, sk, 0), k), c->records[k].coins, c->bytes.coins);
    }
    c->set->scheme->keygen(c);
    for (size_t k = 0; k < c->count; k++)
        memcpy(velu8_item(FROM(c, sk, c->bytes.coins), k), velu8_item(FROM(c, pk, 0), k),
               c->bytes.pk);
}

VELU8_OWN_FRAME static velu8_status encaps(const call *c, uint8_t *ss, velu8_status *each)
{
    c->set->scheme->encaps(c);
    mask_messages(c, FROM(c, ct, c->bytes.ct - c->bytes.message), EACH(c, coins));
    derive_secrets(c, ss);
    velu8_status status = VELU8_OK;
    for (size_t k = c->count; k-- > 0;) {
        if (c->statuses[k] == VELU8_OK)
            continue;
        status = c->statuses[k];
        memset(velu8_item(FROM(c, ct, 0), k), 0xff, c->bytes.ct);
        if (velu8_random(ss + k * c->bytes.message, c->bytes.message) != VELU8_OK)
            return VELU8_ERR_RANDOM;
    }
    if (each)
        memcpy(each, c->statuses, c->count * sizeof *each);
    return status;
}

/* The first chain runs unchecked: a status would depend on the secret key.  Whatever it gives for a
 * malformed c0, encrypting again gives a well-formed one, and so a mismatch. */
VELU8_OWN_FRAME static void decaps(const call *c, uint8_t *ss)
{
    c->set->scheme->decrypt(c);
    mask_messages(c, EACH(c, coins), FROM(c, ct, c->bytes.ct - c->bytes.message));
    c->set->scheme->check(c);
    for (size_t k = 0; k < c->count; k++)
        velu8_replace(c->records[k].coins, velu8_item(FROM(c, sk, 0), k), c->bytes.message,
                      c->records[k].reject);
    derive_secrets(c, ss);
}

/* ---- The public calls */

/* Those that an operation does not take are NULL. */
typedef struct {
    const uint8_t *pk, *sk, *ct, *ss, *coins;
    velu8_status *each;
} buffers;

/* Leaves the size of a whole chunk in c->count. */
static velu8_status open_call(call *c, velu8_sike_operation op, const velu8_sike *set, size_t count,
                              velu8_pool *pool)
{
    *c = (call){set, .bytes = velu8_sike_sizes_of(set), .batch.pool = pool,
                .count =
                    velu8_smaller(count, (size_t)CHUNK_PER_THREAD * (pool ? pool->threads : 1))};
    if (count > PTRDIFF_MAX / c->bytes.sk)
        return VELU8_ERR_ARGUMENT;
    if (!(c->plans = velu8_sike_plans_for(set, pool)))
        return VELU8_ERR_MEMORY;
    c->batch.shared_bytes = c->count * (sizeof *c->records + 2 * sizeof *c->statuses);
    set->scheme->reserve(c, op);
    if (velu8_batch_open(&c->batch) != VELU8_OK) {
        velu8_cache_return(set->cache);
        return VELU8_ERR_MEMORY;
    }
    velu8_arena shared = {c->batch.shared, .size = c->batch.shared_bytes};
    c->statuses = velu8_take(&shared, 2 * c->count, sizeof *c->statuses);
    c->records = velu8_take(&shared, c->count * sizeof *c->records, 1);
    return VELU8_OK;
}

static velu8_status run_chunk(call *c, velu8_sike_operation op, const buffers *b, size_t first)
{
    c->pk = velu8_item((velu8_array){b->pk, c->bytes.pk}, first);
    c->sk = velu8_item((velu8_array){b->sk, c->bytes.sk}, first);
    c->ct = velu8_item((velu8_array){b->ct, c->bytes.ct}, first);
    uint8_t *ss = velu8_item((velu8_array){b->ss, c->bytes.message}, first);
    if (op != VELU8_DECAPS &&
        take_coins(c, b->coins, op == VELU8_KEYGEN ? c->bytes.coins : c->bytes.message, first) !=
            VELU8_OK)
        return VELU8_ERR_RANDOM;
    if (op == VELU8_ENCAPS)
        return encaps(c, ss, b->each ? b->each + first : NULL);
    op == VELU8_KEYGEN ? keygen(c) : decaps(c, ss);
    return VELU8_OK;
}

/* `complete` says that none of the buffers that it needs is null. */
static velu8_status run(velu8_sike_operation op, const velu8_sike *set, size_t count, buffers b,
                        bool complete, velu8_pool *pool)
{
    if (!set || (count && !complete))
        return VELU8_ERR_ARGUMENT;
    call c;
    velu8_status status = count ? open_call(&c, op, set, count, pool) : VELU8_OK;
    if (!count || status != VELU8_OK)
        return status;
    for (size_t first = 0; first < count && status != VELU8_ERR_RANDOM; first += c.count) {
        c.count = velu8_smaller(count - first, c.count);
        const velu8_status here = run_chunk(&c, op, &b, first);
        if (here == VELU8_ERR_RANDOM || status == VELU8_OK)
            status = here;
    }
    velu8_cache_return(set->cache);
    velu8_batch_close(&c.batch);
    return status;
}

velu8_status velu8_sike_keygen(const velu8_sike *set, size_t count, uint8_t *pk, uint8_t *sk,
                               const uint8_t *coins, velu8_pool *pool)
{
    return run(VELU8_KEYGEN, set, count, (buffers){pk, sk, .coins = coins}, pk && sk, pool);
}

velu8_status velu8_sike_encaps(const velu8_sike *set, size_t count, uint8_t *ct, uint8_t *ss,
                               const uint8_t *pk, const uint8_t *coins, velu8_status *each,
                               velu8_pool *pool)
{
    return run(VELU8_ENCAPS, set, count, (buffers){pk, NULL, ct, ss, coins, each}, ct && ss && pk,
               pool);
}

velu8_status velu8_sike_decaps(const velu8_sike *set, size_t count, uint8_t *ss, const uint8_t *ct,
                               const uint8_t *sk, velu8_pool *pool)
{
    return run(VELU8_DECAPS, set, count, (buffers){.sk = sk, ct, ss}, ss && ct && sk, pool);
}
