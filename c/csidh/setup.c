/* What is worked out from a parameter set when it is first found. */
#include "c/base/integer.h"
#include "c/field/prime.h"
#include "lanes.h"

#include <stdlib.h>

/* The next odd prime factor of p + 1. */
static void add_prime(velu8_csidh *set)
{
    uint32_t ell = set->prime_count ? set->primes[set->prime_count - 1].ell : 1;
    for (bool found = false; !found;) {
        ell += 2;
        found = velu8_integer_divide(NULL, set->field->prime->p, set->field->table->words, ell) ==
                ell - 1;
        for (size_t k = 0; found && k < set->prime_count; k++)
            found = ell % set->primes[k].ell != 0;
    }
    set->primes[set->prime_count] = velu8_csidh_chain(ell);
    set->primes[set->prime_count].index = (uint32_t)set->prime_count;
    set->prime_count++;
}

/* Of the last `count` primes so far.  Returns it. */
static const velu8_csidh_batch *add_batch(velu8_csidh *set, velu8_csidh_batches *batches,
                                          uint32_t count, uint32_t bound)
{
    velu8_csidh_batch *batch = &batches->at[batches->count++];
    *batch = (velu8_csidh_batch){(uint32_t)set->prime_count - count, count, .bound = bound};
    velu8_csidh_prime *sorted = batches->by_length + batch->first;
    for (size_t k = 0; k < count; k++) {
        const velu8_csidh_prime prime = set->primes[batch->first + k];
        size_t position = k;
        for (; position > 0 && sorted[position - 1].length > prime.length; position--)
            sorted[position] = sorted[position - 1];
        sorted[position] = prime;
    }
    const velu8_counts step = set->field->layouts[VELU8_SCALAR]->curve->xadd.counts;
    batch->multiply_cost = (uint32_t)(step.mul + step.sqr) * (sorted[count - 1].length + 2);
    velu8_csidh_plan_isogeny(set, batch);
    return batch;
}

static void find_key_factors(velu8_csidh *set)
{
    const velu8_table *table = set->field->layouts[VELU8_SCALAR];
    LOCAL(table, fe, factor, 1);
    fe_one(table, factor);
    for (size_t bit = 0; bit < 8 * velu8_field_bytes(set->field); bit++)
        fe_add(table, factor, factor, factor);
    velu8_encode(table, &(uint8_t *){set->to_key}, 0, factor, 0);
    fe_inv(table, factor, factor);
    velu8_encode(table, &(uint8_t *){set->from_key}, 0, factor, 0);
}

/* Returns the room for the set itself, which comes first. */
static velu8_csidh *lay_out(velu8_csidh *set, velu8_arena *arena,
                            const velu8_csidh_definition *given)
{
    size_t batches = 0, primes = 0;
    for (const velu8_csidh_repeat *s = given->key_space; s->repeats; s++) {
        batches += s->repeats;
        primes += (size_t)s->repeats * s->size;
    }
    velu8_csidh *room = velu8_take(arena, 1, sizeof *set);
    set->primes = velu8_take(arena, primes, sizeof(velu8_csidh_prime));
    set->key_space.by_length = velu8_take(arena, primes, sizeof(velu8_csidh_prime));
    set->key_space.at = velu8_take(arena, batches, sizeof(velu8_csidh_batch));
    set->unbounded.by_length = set->primes;
    set->unbounded.at = velu8_take(arena, primes, sizeof(velu8_csidh_batch));
    set->to_key = velu8_take(arena, 1, velu8_field_bytes(set->field));
    set->from_key = velu8_take(arena, 1, velu8_field_bytes(set->field));
    return room;
}

/* Callers keep pointers to sets, even while the process exits, so no destructor may free them. They
 * lie in static memory instead, which dlclose unmaps.  An untouched page costs nothing. */
enum { ALL_PRIMES = 2048, EACH_SET = 4096 };
enum { EACH_PRIME = 2 * (sizeof(velu8_csidh_prime) + sizeof(velu8_csidh_batch)) };
static _Alignas(VELU8_ALIGNMENT) char store[EACH_PRIME * ALL_PRIMES + EACH_SET * VELU8_CSIDH_SETS];

/* Only a thread that races another to the first use of a set takes heap. */
static void *room_for(velu8_csidh_definition *given, size_t bytes)
{
    static atomic_size_t used;
    const size_t at =
        atomic_exchange(&given->has_room, true) ? sizeof store : atomic_fetch_add(&used, bytes);
    return at + bytes <= sizeof store ? store + at : malloc(bytes);
}

static velu8_csidh *make_set(velu8_csidh_definition *given, const velu8_field *field)
{
    velu8_csidh empty = {.field = field, .key_space.dummy_free = given->dummy_free};
    velu8_arena arena = {0};
    lay_out(&empty, &arena, given);
    arena = (velu8_arena){room_for(given, velu8_round_up(arena.used)), .size = arena.used};
    if (!arena.memory)
        return NULL;
    velu8_csidh *set = lay_out(&empty, &arena, given);
    *set = empty;
    for (const velu8_csidh_repeat *s = given->key_space; s->repeats; s++) {
        for (size_t repeat = 0; repeat < s->repeats; repeat++) {
            for (size_t k = 0; k < s->size; k++) {
                add_prime(set);
                set->chains_cost += add_batch(set, &set->unbounded, 1, 0)->multiply_cost;
            }
            add_batch(set, &set->key_space, s->size, s->bound);
        }
    }
    find_key_factors(set);
    return set;
}

velu8_status velu8_csidh_choose(const velu8_csidh **set, velu8_csidh_definition *definition)
{
    if (!set)
        return VELU8_ERR_ARGUMENT;
    *set = NULL;
    const velu8_field *field;
    const velu8_status status = velu8_field_choose(&field, definition->fields, NULL, 1);
    if (status != VELU8_OK)
        return status;

    velu8_csidh *known = atomic_load(&definition->set);
    if (!known) {
        velu8_csidh *made = make_set(definition, field);
        if (!made)
            return VELU8_ERR_MEMORY;
        if (atomic_compare_exchange_strong(&definition->set, &known, made))
            known = made;
        else if ((uintptr_t)made - (uintptr_t)store >= sizeof store)
            free(made); /* NOLINT(*unix.Malloc): it lies outside the store */
    }
    *set = known;
    return VELU8_OK;
}

size_t velu8_csidh_sk_bytes(const velu8_csidh *set)
{
    return set->prime_count;
}

size_t velu8_csidh_pk_bytes(const velu8_csidh *set)
{
    return velu8_field_bytes(set->field);
}

uint32_t velu8_csidh_ell(const velu8_csidh *set, size_t index)
{
    return index < set->prime_count ? set->primes[index].ell : 0;
}
