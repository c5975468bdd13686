/* Which rounds a walk takes, and when it ends.  That follows from the budgets, which are public. */
#include "walk.h"

/* On a supersingular curve a step succeeds two times in three at least, so this many passes in a
 * row fail with a chance below 2^-128.  It bounds the time on any input. */
enum { MOST_IDLE_PASSES = 81 };

void velu8_csidh_walk_lay_out(velu8_csidh_walk *walk, velu8_arena *arena)
{
    const velu8_field *field = walk->lanes.field;
    const size_t primes = walk->set->prime_count, batches = walk->batches->count;
    walk->lanes.scratch = velu8_take_arena(arena, velu8_csidh_scratch_bytes(walk->set, field));
    walk->curve = TAKE(field->table, arena, ec_curve, 1);
    walk->stack = TAKE(field->table, arena, ec_point, VELU8_CSIDH_POINTS);
    walk->strategy = (velu8_csidh_strategy){.set = walk->set, .lanes = &walk->lanes};
    velu8_csidh_strategy_lay_out(&walk->strategy, arena, batches);
    walk->open = velu8_take(arena, batches, sizeof(void *));
    walk->steps = velu8_take(arena, batches, sizeof *walk->steps);
    walk->chosen = velu8_take(arena, primes, sizeof *walk->chosen);
    walk->tries = velu8_take(arena, batches, sizeof *walk->tries);
    walk->factors = velu8_take(arena, primes, sizeof *walk->factors);
    walk->factor_masks = velu8_take(arena, primes, sizeof *walk->factor_masks);
    walk->random =
        velu8_take(arena, VELU8_LANES, velu8_field_bytes(field) + batches * sizeof(uint64_t));
}

void velu8_csidh_move_curves(const velu8_csidh_walk *walk, bool back)
{
    const velu8_table *table = walk->lanes.table;
    uint8_t *items[VELU8_LANES] = {NULL};
    for (size_t part = 0; part < 2; part++) {
        fe *element = NTH(table, (fe *)walk->curve, part);
        for (size_t k = 0; k < walk->count; k++)
            items[k] = walk->items[k]->curve + part * velu8_field_bytes(walk->lanes.field);
        if (back)
            velu8_encode(table, items, 0, element, 0);
        else
            velu8_decode(table, element, (const uint8_t *const *)items, 0);
    }
}

static void allow_tries(velu8_csidh_walk *walk)
{
    for (size_t r = 0; r < walk->batches->count; r++) {
        walk->tries[r] = 0;
        if (walk->set->primes[walk->batches->at[r].first].ell < walk->policy.least_ell)
            continue;
        for (size_t k = 0; k < walk->count; k++)
            if (walk->items[k]->budgets[r] > walk->tries[r])
                walk->tries[r] = walk->items[k]->budgets[r];
    }
}

/* The batches for the next pass, or none if the walk is over.  Returns the items that want them. */
static velu8_mask open_batches(const velu8_csidh_walk *walk, const velu8_csidh_batch **open,
                               size_t *count)
{
    velu8_mask busy = 0;
    *count = 0;
    for (size_t r = 0; r < walk->batches->count; r++) {
        const velu8_mask wanted =
            walk->tries[r] ? velu8_csidh_wanted(walk, &walk->batches->at[r]) : 0;
        if (wanted)
            open[(*count)++] = &walk->batches->at[r];
        busy |= wanted;
    }
    return busy;
}

void velu8_csidh_walk_run(velu8_csidh_walk *walk)
{
    velu8_csidh_move_curves(walk, false);
    allow_tries(walk);
    walk->checked = false;
    for (unsigned idle = 0;; idle = walk->advanced ? 0 : idle + 1) {
        const velu8_csidh_batch **open = walk->open;
        size_t count;
        const velu8_mask busy = open_batches(walk, open, &count);
        if (idle == MOST_IDLE_PASSES && walk->policy.persist)
            velu8_csidh_reject(walk, busy);
        if (idle == MOST_IDLE_PASSES || (size_t)__builtin_popcount(busy) < walk->policy.fewest)
            break;

        walk->advanced = false;
        const size_t rounds = velu8_csidh_rounds(&walk->strategy, open, count);
        for (size_t round = 0; round < rounds; round++) {
            velu8_csidh_strategy_make(&walk->strategy, open, count, round, rounds);
            velu8_csidh_round(walk);
        }
    }
    velu8_csidh_move_curves(walk, true);
}
