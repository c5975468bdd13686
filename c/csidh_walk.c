/* Which rounds a walk takes, and when it ends.  That follows from the budgets, which are public. */
#include "csidh_walk.h"
#include "declassify.h"
#include "shake.h"

/* On a supersingular curve a step succeeds two times in three at least, so this many passes in a
 * row fail with a chance below 2^-128.  It bounds the time on any input. */
enum { PATIENCE = 81 };

void velu8_csidh_walk_lay_out(velu8_csidh_walk *walk, velu8_csidh_arena *arena)
{
    const velu8_field *field = walk->lanes.field;
    const size_t primes = walk->set->prime_count, runs = walk->runs->count;
    walk->lanes.scratch = velu8_csidh_carve(arena, 1, velu8_csidh_scratch_bytes(walk->set, field));
    walk->curve = velu8_csidh_carve(arena, 2 + 2 * VELU8_CSIDH_POINTS, field->table->size);
    walk->strategy = (velu8_csidh_strategy){.set = walk->set, .lanes = &walk->lanes};
    velu8_csidh_strategy_lay_out(&walk->strategy, arena, runs);
    walk->open = velu8_csidh_carve(arena, runs, sizeof(void *));
    walk->steps = velu8_csidh_carve(arena, runs, sizeof *walk->steps);
    walk->chosen = velu8_csidh_carve(arena, primes, sizeof *walk->chosen);
    walk->turns = velu8_csidh_carve(arena, runs, sizeof *walk->turns);
    walk->factors = velu8_csidh_carve(arena, primes, sizeof *walk->factors);
    walk->factor_masks = velu8_csidh_carve(arena, primes, sizeof *walk->factor_masks);
    walk->random =
        velu8_csidh_carve(arena, VELU8_LANES, velu8_field_bytes(field) + runs * sizeof(uint64_t));
}

static void hash(uint8_t *digest, size_t digest_bytes, const void *message, size_t message_bytes)
{
    velu8_shake256(VELU8_BASE, 1, (velu8_piece){{digest, 0}, digest_bytes},
                   (velu8_piece){{message, 0}, message_bytes}, (velu8_piece){{NULL, 0}, 0});
}

void velu8_csidh_draw(velu8_csidh_stream *stream, uint8_t *bytes, size_t count)
{
    hash(bytes, count, stream, sizeof *stream);
    stream->position++;
}

void velu8_csidh_random_element(const velu8_csidh_walk *walk, void *r, uint8_t *bytes)
{
    const velu8_field *field = walk->lanes.field;
    const size_t each = velu8_field_bytes(field);
    const uint8_t *items[VELU8_LANES] = {NULL};
    for (size_t k = 0; k < walk->count; k++) {
        bytes[k * each + each - 1] &= (uint8_t)((1U << (field->prime->bits - 1) % 8) - 1);
        items[k] = bytes + k * each;
    }
    velu8_decode(field, walk->lanes.table, r, items, 0);
}

unsigned velu8_csidh_wanted(const velu8_csidh_walk *walk, const velu8_csidh_run *run)
{
    unsigned wanted = 0;
    for (size_t k = 0; k < walk->count; k++)
        if (walk->items[k]->status == VELU8_OK && walk->items[k]->budgets[run - walk->runs->at])
            wanted |= 1U << k;
    return wanted;
}

void velu8_csidh_reject(const velu8_csidh_walk *walk, unsigned mask)
{
    for (size_t k = 0; k < walk->count; k++)
        if (mask >> k & 1)
            walk->items[k]->status = VELU8_ERR_ORDINARY;
}

/* From the items to the table, or back. */
static void move_curves(const velu8_csidh_walk *walk, bool back)
{
    const velu8_table *table = walk->lanes.table;
    uint8_t *items[VELU8_LANES] = {NULL};
    for (size_t part = 0; part < 2; part++) {
        char *element = velu8_element(table, walk->curve, part);
        for (size_t k = 0; k < walk->count; k++)
            items[k] = walk->items[k]->curve + part * velu8_field_bytes(walk->lanes.field);
        if (back)
            velu8_encode(walk->lanes.field, table, items, 0, element, 0);
        else
            velu8_decode(walk->lanes.field, table, element, (const uint8_t *const *)items, 0);
    }
}

static void allow_turns(velu8_csidh_walk *walk)
{
    for (size_t r = 0; r < walk->runs->count; r++) {
        walk->turns[r] = 0;
        if (walk->set->primes[walk->runs->at[r].first].ell < walk->tactic.least_ell)
            continue;
        for (size_t k = 0; k < walk->count; k++)
            if (walk->items[k]->budgets[r] > walk->turns[r])
                walk->turns[r] = walk->items[k]->budgets[r];
    }
}

/* The runs for the next pass, or none if the walk is over.  Returns the items that want them. */
static unsigned open_runs(const velu8_csidh_walk *walk, const velu8_csidh_run **open, size_t *count)
{
    unsigned busy = 0;
    *count = 0;
    for (size_t r = 0; r < walk->runs->count; r++) {
        const unsigned wanted = walk->turns[r] ? velu8_csidh_wanted(walk, &walk->runs->at[r]) : 0;
        if (wanted)
            open[(*count)++] = &walk->runs->at[r];
        busy |= wanted;
    }
    return busy;
}

void velu8_csidh_walk_run(velu8_csidh_walk *walk)
{
    move_curves(walk, false);
    allow_turns(walk);
    walk->checked = false;
    for (unsigned idle = 0;; idle = walk->advanced ? 0 : idle + 1) {
        const velu8_csidh_run **open = walk->open;
        size_t count;
        const unsigned busy = open_runs(walk, open, &count);
        if (idle == PATIENCE && walk->tactic.persist)
            velu8_csidh_reject(walk, busy);
        if (idle == PATIENCE || (size_t)__builtin_popcount(busy) < walk->tactic.fewest)
            break;

        walk->advanced = false;
        const size_t rounds = velu8_csidh_rounds(&walk->strategy, open, count);
        for (size_t round = 0; round < rounds; round++) {
            velu8_csidh_strategy_make(&walk->strategy, open, count, round, rounds);
            velu8_csidh_round(walk);
        }
    }
    move_curves(walk, true);
}

/* A supersingular curve and its twist have p + 1 points, so that kills every x.  An ordinary one
 * has p + 1 - t, with 0 < |t| < 2 sqrt(p), and p + 1 kills 2|t| of them at most.  So one x decides,
 * and as it comes from a hash of the curve, no curve can be made to suit it. */
void velu8_csidh_walk_validate(velu8_csidh_walk *walk)
{
    const velu8_table *table = walk->lanes.table;
    const size_t bytes = velu8_field_bytes(walk->lanes.field);
    char *point = velu8_pair(table, walk->curve, 1), *z = velu8_element(table, point, 1);
    move_curves(walk, false);
    for (size_t k = 0; k < walk->count; k++)
        hash(walk->random + k * bytes, bytes, walk->items[k]->curve, bytes);
    velu8_csidh_random_element(walk, point, walk->random);
    table->one(z);

    table->xdbl(point, point, walk->curve);
    table->xdbl(point, point, walk->curve);
    for (size_t k = 0; k < walk->set->prime_count; k++)
        walk->factors[k] = (velu8_csidh_choice){&walk->set->primes[k], 1, NULL};
    velu8_csidh_multiply(&walk->lanes, point, 1, walk->curve, walk->factors,
                         walk->set->prime_count);
    /* Public: this is the items' status. */
    velu8_csidh_reject(walk, ~velu8_declassify(table->is_zero(z)));
}
