/* One round of a walk: two fresh points give one isogeny, real or dummy, for each of some runs. */
#include "csidh_walk.h"
#include "declassify.h"
#include "integer.h"

#include <string.h>

/* The runs of the round are known by their places in the strategy. */
static velu8_csidh_choice choice_at(const velu8_csidh_walk *walk, size_t place)
{
    const velu8_csidh_run *run = walk->strategy.runs[place];
    return (velu8_csidh_choice){walk->set->primes + run->first, run->count,
                                walk->chosen + run->first};
}

static char *point_at(const velu8_csidh_walk *walk, size_t height)
{
    return velu8_pair(walk->lanes.table, walk->curve, 1 + height);
}

static void multiply_by_runs(const velu8_csidh_walk *walk, size_t height, size_t points,
                             size_t first, size_t last)
{
    for (size_t place = first; place <= last; place++)
        walk->factors[place - first] = choice_at(walk, place);
    velu8_csidh_multiply(&walk->lanes, point_at(walk, height), points, walk->curve, walk->factors,
                         last + 1 - first);
}

/* ---- Secret choices */

static uint32_t is_nonzero(uint32_t x)
{
    return (x | -x) >> 31;
}

/* Each item takes the first prime of the run with an exponent left, else the last as a dummy. */
static velu8_csidh_step choose_step(velu8_csidh_walk *walk, const velu8_csidh_run *run)
{
    unsigned taken = 0, negative = 0;
    for (size_t prime = run->first; prime < run->first + run->count; prime++) {
        unsigned nonzero = 0, below_zero = 0;
        for (size_t k = 0; k < walk->count; k++) {
            nonzero |= is_nonzero(walk->items[k]->exponents[prime]) << k;
            below_zero |= walk->items[k]->exponents[prime] >> 31 << k;
        }
        const unsigned free = ~taken & velu8_all_items(walk->lanes.table);
        walk->chosen[prime] =
            (uint8_t)(prime + 1 < run->first + run->count ? free & nonzero : free);
        negative |= free & below_zero;
        taken |= nonzero;
    }
    return (velu8_csidh_step){(uint8_t)negative, walk->runs->dummy_free ? 0xff : (uint8_t)taken,
                              0xff};
}

/* A kernel of degree ell turns up with chance 1 - 1/ell.  CTIDH's coin shows heads with chance
 * (1 - 1/least)/(1 - 1/ell), so that both together have that of the run's least prime. */
static uint8_t toss_coins(velu8_csidh_choice ell, size_t items, const uint8_t *random)
{
    const uint64_t least = ell.primes[0].ell;
    unsigned heads = 0;
    for (size_t item = 0; item < items; item++) {
        const uint64_t degree = velu8_csidh_degree(ell, item);
        uint64_t fraction;
        memcpy(&fraction, random + item * sizeof fraction, sizeof fraction);
        const uint64_t draw = velu8_integer_scale(&fraction, 1, least * (degree - 1));
        heads |= (unsigned)((draw - (least - 1) * degree) >> 63) << item;
    }
    return (uint8_t)heads;
}

/* Leaves the bytes of an element for each item at the start of walk->random. */
static void choose_steps(velu8_csidh_walk *walk)
{
    const size_t coin_bytes = walk->count * sizeof(uint64_t);
    size_t bytes = walk->count * velu8_field_bytes(walk->lanes.field);
    const uint8_t *coins = walk->random + bytes;
    for (size_t place = 0; place < walk->strategy.count; place++)
        bytes += walk->strategy.runs[place]->count > 1 ? coin_bytes : 0;
    velu8_csidh_draw(&walk->stream, walk->random, bytes);

    for (size_t place = 0; place < walk->strategy.count; place++) {
        walk->steps[place] = choose_step(walk, walk->strategy.runs[place]);
        if (walk->strategy.runs[place]->count > 1) {
            walk->steps[place].heads = toss_coins(choice_at(walk, place), walk->count, coins);
            coins += coin_bytes;
        }
    }
}

/* ---- One step */

/* The items of `found` spend a step of their budget, and those of `real` one of an exponent. */
static void record_step(velu8_csidh_walk *walk, size_t place, unsigned found, unsigned real)
{
    const velu8_csidh_run *run = walk->strategy.runs[place];
    for (size_t k = 0; k < walk->count; k++) {
        velu8_csidh_item *item = walk->items[k];
        const uint32_t sign = -(uint32_t)(walk->steps[place].negative >> k & 1) | 1;
        for (size_t prime = run->first; prime < run->first + run->count; prime++)
            item->exponents[prime] -= sign & -((walk->chosen[prime] & real) >> k & 1);
        item->budgets[run - walk->runs->at] -= found >> k & 1;
    }
    walk->advanced = true;
}

/* A walk's first kernel is [(p + 1)/ell] of a fresh point, so one more chain tests the curve. */
static void check_curves(velu8_csidh_walk *walk, size_t place, size_t height)
{
    const velu8_table *table = walk->lanes.table;
    char *multiple = point_at(walk, height + 1);
    memcpy(multiple, point_at(walk, height), 2 * (size_t)table->size);
    multiply_by_runs(walk, height + 1, 1, place, place);
    /* Public: this is the items' status, and is the same for every key on a valid curve. */
    velu8_csidh_reject(walk, ~velu8_declassify(table->is_zero(velu8_element(table, multiple, 1))));
    walk->checked = true;
}

/* The kernel is on top of the stack, and the points below it are pushed. */
static void take_step(velu8_csidh_walk *walk, size_t place, size_t height)
{
    const velu8_table *table = walk->lanes.table;
    const velu8_csidh_run *run = walk->strategy.runs[place];
    const char *kernel = point_at(walk, height);
    if (!walk->checked)
        check_curves(walk, place, height);

    /* Public: whatever its key, an item is found with chance 1 - 1/ell for the run's least prime.
     * The kernel and the coin are never told apart. */
    const unsigned wanted = velu8_csidh_wanted(walk, run);
    const unsigned found = velu8_declassify(~table->is_zero(velu8_element(table, kernel, 1)) &
                                            walk->steps[place].heads & wanted);
    if ((unsigned)__builtin_popcount(wanted & ~found) > walk->tactic.threshold)
        return;
    walk->turns[run - walk->runs->at] -= !walk->tactic.persist;
    if (!found)
        return;

    const unsigned real = found & walk->steps[place].real;
    velu8_csidh_isogeny(&walk->lanes, walk->curve, point_at(walk, 0), height, kernel, run,
                        choice_at(walk, place), real);
    record_step(walk, place, found, real);
}

/* ---- The strategy */

/* From two points at `from`, those that runs `first` to `last` need.  Returns how many. */
static size_t copy_points(const velu8_csidh_walk *walk, size_t to, size_t from, size_t first,
                          size_t last)
{
    const velu8_table *table = walk->lanes.table;
    if (first == last)
        table->pair_select(point_at(walk, to), point_at(walk, from + 1), point_at(walk, from),
                           walk->steps[first].negative);
    else if (to != from)
        memcpy(point_at(walk, to), point_at(walk, from), 4 * (size_t)table->size);
    return velu8_csidh_points_for(first, last);
}

/* The points for runs `first` to `last` start at `height`, and are the top of the stack. */
static void follow_strategy(velu8_csidh_walk *walk, size_t height, size_t first, size_t last)
{
    while (first < last) {
        /* A split may take four places, and a step below it one more to test the curve.  Near the
         * top of the stack the runs go one by one, which nests no deeper. */
        const bool full = height + 5 >= VELU8_CSIDH_POINTS;
        const size_t second =
            full ? first + 1 : walk->strategy.second[first * walk->strategy.count + last];
        const size_t early = copy_points(walk, height + 2, height, first, second - 1);
        const size_t late = copy_points(walk, height, height, second, last);
        memmove(point_at(walk, height + late), point_at(walk, height + 2),
                2 * early * walk->lanes.table->size);

        multiply_by_runs(walk, height + late, early, second, last);
        follow_strategy(walk, height + late, first, second - 1);
        multiply_by_runs(walk, height, late, first, second - 1);
        first = second;
    }
    take_step(walk, first, height);
}

/* ---- Fresh points */

/* A narrow table has no exponentiation, which is no faster there than on the scalar one. */
static unsigned squares(const velu8_csidh_lanes *lanes, const void *a)
{
    const velu8_table *table = lanes->table, *scalar = lanes->field->layouts[VELU8_SCALAR];
    if (table->is_square)
        return table->is_square(a);
    char *scratch = lanes->scratch, *element = velu8_csidh_take(scalar, &scratch, 1);
    uint8_t *items[VELU8_LANES];
    for (size_t k = 0; k < VELU8_LANES; k++)
        items[k] = (uint8_t *)scratch + k * velu8_field_bytes(lanes->field);
    velu8_encode(lanes->field, table, items, 0, a, 0);
    unsigned mask = 0;
    for (size_t k = 0; k < table->width; k++) {
        velu8_decode(lanes->field, scalar, element, (const uint8_t *const *)items + k, 0);
        mask |= scalar->is_square(element) << k;
    }
    return mask;
}

/* One of the curve, then one of its twist. */
static void sample_points(velu8_csidh_walk *walk)
{
    const velu8_table *table = walk->lanes.table;
    char *u = point_at(walk, 2), *side = velu8_element(table, u, 1);
    velu8_csidh_random_element(walk, u, walk->random);
    table->elligator(point_at(walk, 0), side, u, walk->curve);
    const unsigned swap = ~squares(&walk->lanes, side) & velu8_all_items(table);
    for (size_t part = 0; part < 2; part++)
        table->cswap(velu8_element(table, point_at(walk, 0), part),
                     velu8_element(table, point_at(walk, 1), part), swap);
}

/* Multiplies the points by 4 and by every prime that the item has not chosen.  In a run of the
 * round that takes one chain fewer than it has primes: after the chosen one, each is the next. They
 * go by length, so that only the shortest chain is spared. */
static void clear_cofactor(const velu8_csidh_walk *walk, size_t points)
{
    const velu8_csidh_runs *runs = walk->runs;
    for (size_t k = 0; k < 2 * points; k++)
        walk->lanes.table->xdbl(point_at(walk, k / 2), point_at(walk, k / 2), walk->curve);

    size_t place = 0, count = 0;
    for (const velu8_csidh_run *run = runs->at; run < runs->at + runs->count; run++) {
        const size_t in_round = place < walk->strategy.count && walk->strategy.runs[place] == run;
        unsigned passed = 0;
        for (size_t k = run->first; k + in_round < run->first + run->count; k++, count++) {
            uint8_t *chosen = walk->factor_masks[count];
            passed |= in_round ? walk->chosen[runs->by_length[k].index] : 0U;
            chosen[0] = (uint8_t)(~passed & velu8_all_items(walk->lanes.table));
            chosen[1] = (uint8_t)passed;
            walk->factors[count] = (velu8_csidh_choice){runs->by_length + k, 1 + in_round, chosen};
        }
        place += in_round;
    }
    velu8_csidh_multiply(&walk->lanes, point_at(walk, 0), points, walk->curve, walk->factors,
                         count);
}

void velu8_csidh_round(velu8_csidh_walk *walk)
{
    const size_t last = walk->strategy.count - 1;
    choose_steps(walk);
    sample_points(walk);
    clear_cofactor(walk, copy_points(walk, 0, 0, 0, last));
    follow_strategy(walk, 0, 0, last);
}
