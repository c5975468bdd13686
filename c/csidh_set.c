/* The parameter sets, and what is worked out from one when it is first found. */
#include "csidh_lanes.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* So many runs of one size and bound.  A key space lists these from the least prime up. */
typedef struct {
    uint16_t repeats, size, bound;
} stretch;

/* Castryck, Lange, Martindale, Panny and Renes, ePrint 2018/383. */
static const stretch reference[] = {{74, 1, 5}, {0}};

/* Cervantes-Vazquez, Chenu, Chi-Dominguez, De Feo, Rodriguez-Henriquez and Smith, 2019/837. */
static const stretch oayt[] = {{1, 1, 5},  {1, 1, 6}, {5, 1, 7},  {3, 1, 8}, {1, 1, 9}, {4, 1, 10},
                               {3, 1, 9},  {1, 1, 8}, {12, 1, 7}, {5, 1, 6}, {7, 1, 5}, {15, 1, 4},
                               {10, 1, 3}, {5, 1, 2}, {1, 1, 1},  {0}};
static const stretch dummy_free[] = {{28, 1, 13}, {18, 1, 11}, {7, 1, 8},
                                     {20, 1, 7},  {1, 1, 5},   {0}};

/* Banegas, Bernstein, Campos, Chou, Lange, Meyer, Smith and Sotakova, 2021/633. */
static const stretch ctidh511[] = {{1, 2, 6},  {1, 3, 9}, {2, 4, 11}, {5, 5, 12}, {2, 7, 12},
                                   {1, 8, 12}, {1, 7, 8}, {1, 6, 6},  {1, 1, 1},  {0}};
static const stretch ctidh512[] = {{1, 2, 10}, {1, 3, 14}, {1, 4, 16}, {1, 4, 17},
                                   {2, 5, 17}, {1, 6, 18}, {2, 7, 18}, {2, 8, 18},
                                   {1, 6, 13}, {1, 8, 13}, {1, 1, 1},  {0}};
static const stretch ctidh1024[] = {{1, 2, 2}, {1, 3, 4},  {1, 5, 5}, {1, 4, 5},  {5, 6, 6},
                                    {3, 7, 6}, {1, 6, 6},  {2, 7, 6}, {1, 5, 5},  {1, 6, 5},
                                    {1, 5, 3}, {1, 10, 6}, {1, 3, 2}, {1, 10, 6}, {1, 5, 2},
                                    {1, 1, 0}, {0}};
static const stretch ctidh2048[] = {
    {1, 9, 1},  {1, 10, 3}, {2, 8, 3},  {1, 7, 3},  {1, 10, 3}, {1, 12, 3}, {1, 11, 3}, {1, 10, 3},
    {1, 15, 3}, {1, 10, 3}, {1, 9, 3},  {1, 8, 3},  {1, 6, 3},  {1, 10, 3}, {1, 13, 3}, {1, 10, 3},
    {1, 9, 3},  {1, 12, 3}, {1, 13, 3}, {1, 10, 2}, {1, 10, 0}, {1, 10, 2}, {1, 1, 0},  {0}};

/* Chavez-Saab, Chi-Dominguez, Jaques and Rodriguez-Henriquez, 2020/1520. */
static const stretch sqale4096[] = {{221, 1, 1}, {196, 1, 0}, {0}};
static const stretch sqale9216[] = {{332, 1, 1}, {506, 1, 0}, {0}};

typedef struct {
    const char *name, *prime;
    const stretch *key_space;
    bool dummy_free;
} parameters;

static const parameters sets[] = {
    {"csidh512", "csidh512", reference, false},
    {"csidh512-oayt", "csidh512", oayt, false},
    {"csidh512-dummyfree", "csidh512", dummy_free, true},
    {"ctidh511", "csidh512", ctidh511, false},
    {"ctidh512", "csidh512", ctidh512, false},
    {"ctidh1024", "ctidh1024", ctidh1024, false},
    {"ctidh2048", "ctidh2048", ctidh2048, false},
    {"sqale4096", "sqale4096", sqale4096, true},
    {"sqale9216", "sqale9216", sqale9216, true},
};

enum { SETS = sizeof sets / sizeof sets[0] };

static bool divides_p_plus_one(const velu8_field *field, uint32_t ell)
{
    uint64_t remainder = 0;
    for (size_t half = 2 * (size_t)field->table->words; half-- > 0;)
        remainder =
            (remainder << 32 | (uint32_t)(field->prime->p[half / 2] >> half % 2 * 32)) % ell;
    return remainder == ell - 1;
}

/* The next odd prime factor of p + 1. */
static void add_prime(velu8_csidh *set)
{
    uint32_t ell = set->prime_count ? set->primes[set->prime_count - 1].ell : 1;
    for (bool found = false; !found;) {
        ell += 2;
        found = divides_p_plus_one(set->field, ell);
        for (size_t k = 0; found && k < set->prime_count; k++)
            found = ell % set->primes[k].ell != 0;
    }
    set->primes[set->prime_count] = velu8_csidh_chain(ell);
    set->primes[set->prime_count].index = (uint32_t)set->prime_count;
    set->prime_count++;
}

/* Of the last `count` primes so far.  Returns it. */
static const velu8_csidh_run *add_run(velu8_csidh *set, velu8_csidh_runs *runs, uint32_t count,
                                      uint32_t bound)
{
    velu8_csidh_run *run = &runs->at[runs->count++];
    *run = (velu8_csidh_run){(uint32_t)set->prime_count - count, count, .bound = bound};
    velu8_csidh_prime *sorted = runs->by_length + run->first;
    for (size_t k = 0; k < count; k++) {
        const velu8_csidh_prime prime = set->primes[run->first + k];
        size_t place = k;
        for (; place > 0 && sorted[place - 1].length > prime.length; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = prime;
    }
    run->multiply_cost = 6 * (sorted[count - 1].length + 2);
    velu8_csidh_plan_isogeny(set, run);
    return run;
}

static void find_key_factors(velu8_csidh *set)
{
    const velu8_table *table = set->field->layouts[VELU8_SCALAR];
    VELU8_ELEMENTS(factor, table, 1);
    table->one(factor);
    for (size_t bit = 0; bit < 8 * velu8_field_bytes(set->field); bit++)
        table->add(factor, factor, factor);
    velu8_encode(set->field, table, &(uint8_t *){set->to_key}, 0, factor, 0);
    table->inv(factor, factor);
    velu8_encode(set->field, table, &(uint8_t *){set->from_key}, 0, factor, 0);
}

/* Returns the room for the set itself, which comes first. */
static velu8_csidh *lay_out(velu8_csidh *set, velu8_csidh_arena *arena, const parameters *given)
{
    size_t runs = 0, primes = 0;
    for (const stretch *s = given->key_space; s->repeats; s++) {
        runs += s->repeats;
        primes += (size_t)s->repeats * s->size;
    }
    velu8_csidh *room = velu8_csidh_carve(arena, 1, sizeof *set);
    set->primes = velu8_csidh_carve(arena, primes, sizeof(velu8_csidh_prime));
    set->key_space.by_length = velu8_csidh_carve(arena, primes, sizeof(velu8_csidh_prime));
    set->key_space.at = velu8_csidh_carve(arena, runs, sizeof(velu8_csidh_run));
    set->unbounded.by_length = set->primes;
    set->unbounded.at = velu8_csidh_carve(arena, primes, sizeof(velu8_csidh_run));
    set->to_key = velu8_csidh_carve(arena, 1, velu8_field_bytes(set->field));
    set->from_key = velu8_csidh_carve(arena, 1, velu8_field_bytes(set->field));
    return room;
}

/* Callers keep pointers to sets, even while the process exits, so no destructor may free them. They
 * lie in static memory instead, which dlclose unmaps.  A page that no set has taken costs nothing.
 */
enum { ALL_PRIMES = 2048, BESIDE_PRIMES = 4096 };
static _Alignas(
    VELU8_ALIGNMENT) char store[2 * (sizeof(velu8_csidh_prime) + sizeof(velu8_csidh_run)) *
                                    ALL_PRIMES +
                                (size_t)BESIDE_PRIMES * SETS];

/* Only a thread that races another to the first use of a set takes heap. */
static void *room_for(size_t k, size_t bytes)
{
    static atomic_bool taken[SETS];
    static atomic_size_t used;
    const size_t at = atomic_exchange(&taken[k], true)
                          ? sizeof store
                          : atomic_fetch_add(&used, velu8_round_up(bytes));
    return at + bytes <= sizeof store ? store + at : malloc(bytes);
}

static velu8_csidh *make_set(size_t index, const velu8_field *field)
{
    const parameters *given = &sets[index];
    velu8_csidh empty = {.field = field, .key_space.dummy_free = given->dummy_free};
    velu8_csidh_arena arena = {0};
    lay_out(&empty, &arena, given);
    arena = (velu8_csidh_arena){.memory = room_for(index, arena.used)};
    if (!arena.memory)
        return NULL;
    velu8_csidh *set = lay_out(&empty, &arena, given);
    *set = empty;
    for (const stretch *s = given->key_space; s->repeats; s++) {
        for (size_t repeat = 0; repeat < s->repeats; repeat++) {
            for (size_t k = 0; k < s->size; k++) {
                add_prime(set);
                set->chains_cost += add_run(set, &set->unbounded, 1, 0)->multiply_cost;
            }
            add_run(set, &set->key_space, s->size, s->bound);
        }
    }
    find_key_factors(set);
    return set;
}

velu8_status velu8_csidh_find(const velu8_csidh **set, const char *name)
{
    static _Atomic(velu8_csidh *) cache[SETS];
    if (set)
        *set = NULL;
    if (!set || !name)
        return VELU8_ERR_ARGUMENT;
    size_t k = 0;
    while (k < SETS && strcmp(name, sets[k].name) != 0)
        k++;
    const velu8_field *field;
    const velu8_status status = velu8_field_find(&field, k < SETS ? sets[k].prime : "", 1);
    if (status != VELU8_OK || k == SETS)
        return status;

    velu8_csidh *known = atomic_load(&cache[k]);
    if (!known) {
        velu8_csidh *made = make_set(k, field);
        if (!made)
            return VELU8_ERR_MEMORY;
        if (atomic_compare_exchange_strong(&cache[k], &known, made))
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
