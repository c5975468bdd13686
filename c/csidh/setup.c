/* What is worked out from the parameters of a set, whether it is built in or the caller's. */
#include "c/base/integer.h"
#include "lanes.h"
#include "secret_keys.h"

/* A key takes so many more random bits than its number has, and is that close to uniform. */
enum { SPARE_BITS = 128 };

/* A table may have more. */
static size_t words_of_p(const velu8_field *field)
{
    return velu8_shares(field->prime->bits, 64);
}

/* Leaves the odd part of p + 1, from which each prime is then divided. */
static void start_cofactor(velu8_csidh *set)
{
    const size_t words = words_of_p(set->field);
    uint64_t *odd = set->cofactor.odd;
    velu8_integer_divide(odd, set->field->prime->p, words, 2);
    velu8_integer_increment(odd);
    for (set->cofactor.doublings = 1; odd[0] % 2 == 0; set->cofactor.doublings++)
        velu8_integer_divide(odd, odd, words, 2);
}

/* The next of the list or, without one, the least factor of a cofactor that has no square. */
static void add_prime(velu8_csidh *set, const uint32_t *ells)
{
    const size_t index = set->prime_count++, words = words_of_p(set->field);
    uint64_t *odd = set->cofactor.odd;
    uint32_t ell = ells ? ells[index] : index ? set->primes[index - 1].ell + 2 : 3;
    while (velu8_integer_divide(NULL, odd, words, ell))
        ell += 2;
    velu8_integer_divide(odd, odd, words, ell);
    set->primes[index] = velu8_csidh_chain(ell);
    set->primes[index].index = (uint32_t)index;
}

static uint32_t products_in(velu8_counts counts)
{
    return (uint32_t)counts.mul + counts.sqr;
}

static void finish_cofactor(velu8_csidh *set)
{
    velu8_csidh_cofactor *cofactor = &set->cofactor;
    const velu8_curve_module *curve = set->field->layouts[VELU8_SCALAR]->curve;
    cofactor->odd_bits = velu8_integer_bits(cofactor->odd, words_of_p(set->field));
    set->chains_cost += (uint32_t)((cofactor->doublings - 2) * products_in(curve->xdbl.counts) +
                                   (cofactor->odd_bits - 1) * products_in(curve->xdbladd.counts));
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
    batch->multiply_cost = products_in(step) * (sorted[count - 1].length + 2);
    batch->key_bits = velu8_csidh_key_bits(batch);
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
                            const velu8_csidh_parameters *given)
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
    set->cofactor.odd = velu8_take(arena, words_of_p(set->field), sizeof(uint64_t));
    set->to_key = velu8_take(arena, 1, velu8_field_bytes(set->field));
    set->from_key = velu8_take(arena, 1, velu8_field_bytes(set->field));
    return room;
}

size_t velu8_csidh_room_bytes(const velu8_csidh_parameters *given)
{
    velu8_arena arena = {0};
    lay_out(&(velu8_csidh){.field = given->field}, &arena, given);
    return velu8_round_up(arena.used);
}

velu8_csidh *velu8_csidh_make(void *room, const velu8_csidh_parameters *given)
{
    velu8_csidh empty = {given->field, given->style,
                         .key_space.dummy_free = given->style == VELU8_CSIDH_DUMMY_FREE};
    velu8_arena arena = {room, .size = velu8_csidh_room_bytes(given)};
    velu8_csidh *set = lay_out(&empty, &arena, given);
    *set = empty;
    start_cofactor(set);
    size_t key_bits = 0;
    for (const velu8_csidh_repeat *s = given->key_space; s->repeats; s++) {
        for (size_t repeat = 0; repeat < s->repeats; repeat++) {
            for (size_t k = 0; k < s->size; k++) {
                add_prime(set, given->ells);
                set->chains_cost += add_batch(set, &set->unbounded, 1, 0)->multiply_cost;
            }
            key_bits += add_batch(set, &set->key_space, s->size, s->bound)->key_bits;
        }
    }
    finish_cofactor(set);
    set->random_words =
        velu8_larger(words_of_p(set->field), velu8_shares(key_bits + SPARE_BITS, 64));
    find_key_factors(set);
    return set;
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
