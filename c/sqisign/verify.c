/* Verification.  A group's items run in lockstep, and a rejection only sets an item's bit in a
 * mask. */
#include "bases.h"
#include "c/base/batch.h"
#include "c/base/shake.h"
#include "c/field/encode.h"
#include "c/theta/splitting.h"
#include "challenge.h"

enum { MOST_CHALLENGE_BYTES = 32, OTHER_BYTES = 2048 /* of scalars */ };

typedef struct {
    const velu8_sqisign_plans *plans;
    velu8_sqisign_format format;
    velu8_array signatures, keys;
    const uint8_t *const *messages;
    const size_t *message_bytes;
} call;

typedef struct {
    const call *call;
    velu8_sqisign_items on;
    const velu8_chain *challenge;
    velu8_items signatures, keys;
    velu8_mask rejected;
    velu8_hinted *first,
        *auxiliary; /* side by side.  The first is the key's, then the challenge's. */
    ec_lifted *halves;
    theta_point *null;
    velu8_theta_run run;
    velu8_shake *shake;
} state;

static void lay_out(state *s, velu8_arena *arena, const call *c, size_t count)
{
    const velu8_sqisign_plans *plans = c->plans;
    const velu8_theta_chain *way = velu8_theta_way(&plans->response, count);
    const velu8_table *table = way->home;
    *s = (state){c,
                 {plans, table, .count = velu8_smaller(count, table->width)},
                 .challenge = &plans->challenges[way - plans->response.ways]};
    s->first = TAKE(table, arena, velu8_hinted, 2);
    s->halves = TAKE(table, arena, ec_lifted, VELU8_THETA_HALVES);
    s->null = TAKE(table, arena, theta_point, 1);
    s->shake = velu8_take(arena, 1, sizeof *s->shake);
    velu8_theta_lay_out(&s->run, way, arena);
    _Static_assert(VELU8_BASES_ELEMENTS >= VELU8_SPLITTING_ELEMENTS, "the scratch serves both");
    s->on.scratch = velu8_take_arena(
        arena, velu8_larger((size_t)VELU8_BASES_ELEMENTS * plans->field->table->size + OTHER_BYTES,
                            velu8_challenge_bytes(s->challenge, table)));
}

static velu8_mask alive(const state *s)
{
    return ((1U << s->on.count) - 1) & ~s->rejected;
}

/* ---- The bytes */

/* Its entries are below 2^e.  Of a matrix and its negative, only one counts: that whose first entry
 * other than 0 and 2^(e-1) is below 2^(e-1). */
static bool is_canonical(const uint8_t *matrix, size_t bytes, uint32_t e)
{
    const unsigned half = 1U << (e - 1) % 8;
    bool decided = false;
    for (const uint8_t *entry = matrix; entry < matrix + 4 * bytes; entry += bytes) {
        const unsigned top = entry[bytes - 1];
        unsigned rest = top % half;
        for (size_t k = 0; k + 1 < bytes; k++)
            rest |= entry[k];
        if (top >= 2 * half || (!decided && rest && top >= half))
            return false;
        decided |= rest != 0;
    }
    return true;
}

static void read_inputs(state *s)
{
    const velu8_table *table = s->on.table;
    const velu8_sqisign_format *format = &s->call->format;
    s->auxiliary = NTH(table, s->first, 1);
    s->rejected = velu8_decode(table, PART(table, s->first, a), s->keys.in, 0) |
                  velu8_decode(table, PART(table, s->auxiliary, a), s->signatures.in, 0);
    for (size_t k = 0; k < s->on.count; k++)
        s->rejected |= (velu8_mask)!is_canonical(s->signatures.in[k] + format->matrix,
                                                 format->entry, s->on.plans->set->n + 2)
                       << k;
}

/* ---- The curves */

static void begin_basis(state *s, velu8_hinted *hinted, const velu8_items *items, size_t offset)
{
    uint8_t hints[VELU8_LANES];
    for (size_t k = 0; k < s->on.count; k++)
        hints[k] = items->in[k][offset];
    s->rejected |= velu8_basis_begin(s->on, hinted, hints, alive(s));
}

/* The key's basis becomes the challenge curve.  The auxiliary basis comes along, since its
 * doublings are among the key's. */
static void find_challenge(state *s)
{
    const velu8_table *table = s->on.table;
    const velu8_sqisign *set = s->on.plans->set;
    const velu8_sqisign_format *format = &s->call->format;
    begin_basis(s, s->first, &s->keys, format->element);
    begin_basis(s, s->auxiliary, &s->signatures, format->hints);
    velu8_basis_double(s->on, s->first, 2, set->f - set->n - 2);
    velu8_basis_double(s->on, s->first, 1, set->n - set->lambda);
    velu8_basis_end(s->on, s->first);
    velu8_basis_end(s->on, s->auxiliary);
    s->rejected |= velu8_any_zero(table, PART(table, s->first, basis.diff), sizeof(ec_point));

    uint8_t scalars[VELU8_LANES * MOST_CHALLENGE_BYTES] = {0};
    for (size_t k = 0; k < s->on.count; k++)
        memcpy(scalars + k * set->lambda / 8, s->signatures.in[k] + format->challenge,
               set->lambda / 8);
    s->rejected |=
        velu8_challenge(s->challenge, table, s->on.scratch, PART(table, s->first, a),
                        PART(table, s->first, basis), PART(table, s->first, curve), scalars);
}

/* T1 = (R, P') and T2 = (S, Q').  No y is known, and any value but zero serves. */
static void find_kernel(state *s)
{
    const velu8_table *table = s->on.table;
    const velu8_sqisign *set = s->on.plans->set;
    begin_basis(s, s->first, &s->signatures, s->call->format.hints + 1);
    velu8_basis_double(s->on, s->first, 1, set->f - set->n - 2);
    velu8_basis_end(s->on, s->first);
    s->rejected |= velu8_any_zero(table, PART(table, s->first, basis), sizeof(ec_basis));

    const uint8_t *matrices[VELU8_LANES];
    for (size_t k = 0; k < s->on.count; k++)
        matrices[k] = s->signatures.in[k] + s->call->format.matrix;
    ec_point *response = (ec_point *)s->null;
    const ec_point *sides[] = {response, PART(table, s->auxiliary, basis.p)};
    velu8_basis_apply(s->on, response, s->first, matrices);
    for (size_t k = 0; k < VELU8_THETA_HALVES; k++) {
        ec_lifted *half = NTH(table, s->halves, k);
        COPY(table, PART(table, half, point), NTH(table, sides[k % 2], k / 2), 1);
        fe_one(table, PART(table, half, y));
    }
}

/* Leaves the commitment curve as the first. */
static void find_commitment(state *s)
{
    const velu8_table *table = s->on.table;
    for (size_t k = 0; k < 2; k++)
        COPY(table, NTH(table, s->run.coefficients, k), PART(table, NTH(table, s->first, k), a), 1);
    velu8_theta_put(&s->run, 0, s->halves);
    velu8_theta_walk(&s->run, s->null);
    velu8_arena scratch = s->on.scratch;
    velu8_splitting splitting;
    s->rejected |=
        velu8_theta_failed(&s->run) | velu8_split(&splitting, s->on.plans->field, table, &scratch,
                                                  s->null, VELU8_SQISIGN_SPLITTING);
    COPY(table, PART(table, s->first, a), splitting.coefficients, 1);
}

/* ---- The hash.  A rejected item's message is not read. */

static void check_hash(state *s, size_t first)
{
    const call *c = s->call;
    const size_t bytes = c->plans->set->lambda / 8;
    velu8_bytes parts[4][VELU8_LANES];
    uint8_t *commitments[VELU8_LANES] = {NULL};
    for (size_t k = 0; k < s->on.count; k++) {
        commitments[k] = velu8_take(&s->on.scratch, c->format.element, 1);
        parts[0][k] = (velu8_bytes){(const uint8_t *)"SQI", 3};
        parts[1][k] = (velu8_bytes){s->keys.in[k], c->keys.stride};
        parts[2][k] = (velu8_bytes){commitments[k], c->format.element};
        parts[3][k] = (velu8_bytes){c->messages[first + k],
                                    s->rejected >> k & 1 ? 0 : c->message_bytes[first + k]};
    }
    velu8_encode(s->on.table, commitments, 0, PART(s->on.table, s->first, a), 0);
    velu8_shake_init(s->shake, c->plans->field->backend, s->on.count);
    for (size_t part = 0; part < 4; part++)
        velu8_shake_absorb(s->shake, parts[part]);
    velu8_shake_squeeze(s->shake, commitments, bytes);
    for (size_t k = 0; k < s->on.count; k++)
        s->rejected |= (velu8_mask)(memcmp(commitments[k],
                                           s->signatures.in[k] + c->format.challenge, bytes) != 0)
                       << k;
}

/* ---- The calls */

static void run_group(const void *context, velu8_group *group)
{
    const call *c = context;
    state s;
    lay_out(&s, &group->scratch, c, group->count);
    group->count = s.on.count;
    s.signatures = velu8_items_of(c->signatures, group);
    s.keys = velu8_items_of(c->keys, group);
    void (*const stages[])(state *) = {read_inputs, find_challenge, find_kernel, find_commitment};
    for (size_t k = 0; k < sizeof stages / sizeof *stages && alive(&s); k++)
        stages[k](&s);
    if (alive(&s))
        check_hash(&s, group->first);
    velu8_group_fail(group, s.rejected, VELU8_ERR_SIGNATURE);
}

velu8_status velu8_sqisign_verify(const velu8_sqisign *set, size_t count, const uint8_t *signatures,
                                  const uint8_t *pk, const uint8_t *const *messages,
                                  const size_t *message_bytes, velu8_status *each, velu8_pool *pool)
{
    if (!set)
        return VELU8_ERR_ARGUMENT;
    if (!count)
        return VELU8_OK;
    const velu8_sqisign_format format = velu8_sqisign_format_of(set);
    if (!signatures || !pk || !messages || !message_bytes || count > PTRDIFF_MAX / format.end)
        return VELU8_ERR_ARGUMENT;
    for (size_t k = 0; k < count; k++)
        if (message_bytes[k] > (messages[k] ? (size_t)PTRDIFF_MAX : 0))
            return VELU8_ERR_ARGUMENT;

    const call c = {velu8_sqisign_plans_of(set), format,   {signatures, format.end},
                    {pk, format.element + 1},    messages, message_bytes};
    if (!c.plans)
        return VELU8_ERR_MEMORY;
    velu8_batch batch = {
        .pool = pool, .threads = count, .stack_bytes = velu8_secret_stack_bytes(c.plans->field)};
    for (size_t items = 1; items <= velu8_smaller(count, VELU8_LANES); items++) {
        velu8_arena arena = {0};
        lay_out(&(state){0}, &arena, &c, items);
        batch.thread_bytes = velu8_larger(batch.thread_bytes, arena.used);
    }
    const velu8_status status = velu8_batch_once(
        &batch, &(velu8_work){run_group, &c, count, each, .cycles = c.plans->response.cost});
    velu8_cache_return(set->cache);
    return status;
}

int velu8_sqisign_open(const velu8_sqisign *set, unsigned char *m, unsigned long long *mlen,
                       const unsigned char *sm, unsigned long long smlen, const unsigned char *pk)
{
    if (mlen)
        *mlen = 0;
    if (!mlen || !sm || velu8_sqisign_choose(&set, set) != VELU8_OK)
        return -1;
    const size_t signature = velu8_sqisign_signature_bytes(set), bytes = smlen - signature;
    if (smlen < signature || (bytes && !m) ||
        velu8_sqisign_verify(set, 1, sm, pk, (const uint8_t *[]){sm + signature}, &bytes, NULL,
                             NULL))
        return -1;
    if (bytes)
        memmove(m, sm + signature, bytes);
    *mlen = bytes;
    return 0;
}
