/* A round of a walk: two fresh points give an isogeny, real or dummy, for each of some batches. */
#include "c/base/declassify.h"
#include "c/base/integer.h"
#include "c/base/shake.h"
#include "walk.h"

void velu8_csidh_draw(velu8_csidh_stream *stream, uint8_t *bytes, size_t count)
{
    velu8_shake256(bytes, count, stream, sizeof *stream);
    stream->position++;
}

void velu8_csidh_random_element(const velu8_csidh_walk *walk, fe *r, uint8_t *bytes)
{
    const velu8_field *field = walk->lanes.field;
    const size_t each = velu8_field_bytes(field);
    const uint8_t *items[VELU8_LANES] = {NULL};
    for (size_t k = 0; k < walk->count; k++) {
        bytes[k * each + each - 1] &= (uint8_t)((1U << (field->prime->bits - 1) % 8) - 1);
        items[k] = bytes + k * each;
    }
    velu8_decode(walk->lanes.table, r, items, 0);
}

velu8_mask velu8_csidh_wanted(const velu8_csidh_walk *walk, const velu8_csidh_batch *batch)
{
    velu8_mask wanted = 0;
    for (size_t k = 0; k < walk->count; k++)
        if (walk->items[k]->status == VELU8_OK &&
            walk->items[k]->budgets[batch - walk->batches->at])
            wanted |= 1U << k;
    return wanted;
}

void velu8_csidh_reject(const velu8_csidh_walk *walk, velu8_mask mask)
{
    for (size_t k = 0; k < walk->count; k++)
        if (mask >> k & 1)
            walk->items[k]->status = VELU8_ERR_ORDINARY;
}

/* The batches of the round are known by their positions in the strategy. */
static velu8_csidh_choice choice_at(const velu8_csidh_walk *walk, size_t position)
{
    const velu8_csidh_batch *batch = walk->strategy.batches[position];
    return (velu8_csidh_choice){walk->set->primes + batch->first, batch->count,
                                walk->chosen + batch->first};
}

static ec_point *point_at(const velu8_csidh_walk *walk, size_t height)
{
    return NTH(walk->lanes.table, walk->stack, height);
}

/* So many points from `height` on, times the primes of the batches `first` to `last`. */
static velu8_csidh_multiples times_batches(const velu8_csidh_walk *walk, size_t height,
                                           size_t points, size_t first, size_t last)
{
    for (size_t position = first; position <= last; position++)
        walk->factors[position] = choice_at(walk, position);
    return (velu8_csidh_multiples){point_at(walk, height), points, NULL, walk->factors + first,
                                   last + 1 - first};
}

/* ---- Secret choices */

static uint32_t is_nonzero(uint32_t x)
{
    return (x | -x) >> 31;
}

/* Each item takes the first prime of the batch with an exponent left, else the last as a dummy. */
static velu8_csidh_step choose_step(velu8_csidh_walk *walk, const velu8_csidh_batch *batch)
{
    velu8_mask taken = 0, negative = 0;
    for (size_t prime = batch->first; prime < batch->first + batch->count; prime++) {
        velu8_mask nonzero = 0, below_zero = 0;
        for (size_t k = 0; k < walk->count; k++) {
            nonzero |= is_nonzero(walk->items[k]->exponents[prime]) << k;
            below_zero |= walk->items[k]->exponents[prime] >> 31 << k;
        }
        const velu8_mask free = ~taken & velu8_all_items(walk->lanes.table);
        walk->chosen[prime] =
            (uint8_t)(prime + 1 < batch->first + batch->count ? free & nonzero : free);
        negative |= free & below_zero;
        taken |= nonzero;
    }
    return (velu8_csidh_step){(uint8_t)negative, walk->batches->dummy_free ? 0xff : (uint8_t)taken,
                              0xff};
}

/* A kernel of degree ell turns up with chance 1 - 1/ell.  CTIDH's coin shows heads with chance
 * (1 - 1/least)/(1 - 1/ell), so that both together have that of the batch's least prime. */
static uint8_t toss_coins(velu8_csidh_choice ell, size_t items, const uint8_t *random)
{
    const uint64_t least = ell.primes[0].ell;
    velu8_mask heads = 0;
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
    for (size_t position = 0; position < walk->strategy.count; position++)
        bytes += walk->strategy.batches[position]->count > 1 ? coin_bytes : 0;
    velu8_csidh_draw(&walk->stream, walk->random, bytes);

    for (size_t position = 0; position < walk->strategy.count; position++) {
        walk->steps[position] = choose_step(walk, walk->strategy.batches[position]);
        if (walk->strategy.batches[position]->count > 1) {
            walk->steps[position].heads = toss_coins(choice_at(walk, position), walk->count, coins);
            coins += coin_bytes;
        }
    }
}

/* ---- One step */

/* The items of `found` spend a step of their budget, and those of `real` one of an exponent. */
static void record_step(velu8_csidh_walk *walk, size_t position, velu8_mask found, velu8_mask real)
{
    const velu8_csidh_batch *batch = walk->strategy.batches[position];
    for (size_t k = 0; k < walk->count; k++) {
        velu8_csidh_item *item = walk->items[k];
        const uint32_t sign = -(uint32_t)(walk->steps[position].negative >> k & 1) | 1;
        for (size_t prime = batch->first; prime < batch->first + batch->count; prime++)
            item->exponents[prime] -= sign & -((walk->chosen[prime] & real) >> k & 1);
        item->budgets[batch - walk->batches->at] -= found >> k & 1;
    }
    walk->advanced = true;
}

/* A walk's first kernel is [(p + 1)/ell] of a fresh point, so one more chain tests the curve. */
static void check_curves(velu8_csidh_walk *walk, size_t position, size_t height)
{
    const velu8_table *table = walk->lanes.table;
    ec_point *multiple = point_at(walk, height + 1);
    COPY(table, multiple, point_at(walk, height), 1);
    const velu8_csidh_multiples chain = times_batches(walk, height + 1, 1, position, position);
    velu8_csidh_multiply(&walk->lanes, walk->curve, &chain);
    /* Public: this is the items' status, and is the same for every key on a valid curve. */
    velu8_csidh_reject(walk, ~velu8_declassify(ec_is_infinity(table, multiple)));
    walk->checked = true;
}

/* The kernel is on top of the stack, and the points below it are pushed. */
static void take_step(velu8_csidh_walk *walk, size_t position, size_t height)
{
    const velu8_table *table = walk->lanes.table;
    const velu8_csidh_batch *batch = walk->strategy.batches[position];
    const ec_point *kernel = point_at(walk, height);
    if (!walk->checked)
        check_curves(walk, position, height);

    /* Public: whatever its key, an item is found with chance 1 - 1/ell for the batch's least prime.
     * The kernel and the coin are never told apart. */
    const velu8_mask wanted = velu8_csidh_wanted(walk, batch);
    const velu8_mask found =
        velu8_declassify(~ec_is_infinity(table, kernel) & walk->steps[position].heads & wanted);
    if ((unsigned)__builtin_popcount(wanted & ~found) > walk->policy.threshold)
        return;
    walk->tries[batch - walk->batches->at] -= !walk->policy.persist;
    if (!found)
        return;

    const velu8_mask real = found & walk->steps[position].real;
    velu8_csidh_isogeny(&walk->lanes, walk->curve, point_at(walk, 0), height, kernel, batch,
                        choice_at(walk, position), real);
    record_step(walk, position, found, real);
}

/* ---- The strategy */

/* From two points at `from`, those that batches `first` to `last` need.  Returns how many. */
static size_t copy_points(const velu8_csidh_walk *walk, size_t to, size_t from, size_t first,
                          size_t last)
{
    const velu8_table *table = walk->lanes.table;
    if (first == last)
        EC_SELECT(table, point_at(walk, to), point_at(walk, from + 1), point_at(walk, from),
                  walk->steps[first].negative);
    else if (to != from)
        COPY(table, point_at(walk, to), point_at(walk, from), 2);
    return velu8_csidh_points_for(first, last);
}

/* The points for batches `first` to `last` start at `height`, and are the top of the stack. */
static void follow_strategy(velu8_csidh_walk *walk, size_t height, size_t first, size_t last)
{
    while (first < last) {
        /* A split may take four entries, and a step below it one more to test the curve.  Near the
         * top of the stack the batches go one by one, which nests no deeper. */
        const bool full = height + 5 >= VELU8_CSIDH_POINTS;
        const size_t second =
            full ? first + 1 : walk->strategy.second[first * walk->strategy.count + last];
        const size_t early = copy_points(walk, height + 2, height, first, second - 1);
        const size_t late = copy_points(walk, height, height, second, last);
        memmove(point_at(walk, height + late), point_at(walk, height + 2),
                early * BYTES(walk->lanes.table, ec_point));

        const velu8_csidh_multiples both[] = {
            times_batches(walk, height + late, early, second, last),
            times_batches(walk, height, late, first, second - 1)};
        if (velu8_csidh_side_by_side(&walk->strategy, first, second, last)) {
            velu8_csidh_multiply_both(&walk->lanes, walk->curve, both);
        } else {
            velu8_csidh_multiply(&walk->lanes, walk->curve, &both[0]);
            velu8_csidh_multiply(&walk->lanes, walk->curve, &both[1]);
        }
        follow_strategy(walk, height + late, first, second - 1);
        first = second;
    }
    take_step(walk, first, height);
}

/* ---- Fresh points */

/* A narrow table has no exponentiation, which is no faster there than on the scalar one. */
static velu8_mask squares(const velu8_csidh_lanes *lanes, const fe *a)
{
    const velu8_table *table = lanes->table, *scalar = lanes->field->layouts[VELU8_SCALAR];
    if (!table->narrow)
        return fe_is_square(table, a);
    velu8_arena scratch = lanes->scratch;
    void *items[VELU8_LANES];
    for (size_t k = 0; k < table->width; k++)
        items[k] = TAKE(scalar, &scratch, fe, 1);
    velu8_unpack(scalar, items, table->width, table, a, 1);
    velu8_mask mask = 0;
    for (size_t k = 0; k < table->width; k++)
        mask |= fe_is_square(scalar, items[k]) << k;
    return mask;
}

/* One of the curve, then one of its twist. */
static void sample_by_elligator(velu8_csidh_walk *walk)
{
    const velu8_table *table = walk->lanes.table;
    fe *u = (fe *)point_at(walk, 2), *side = NTH(table, u, 1);
    velu8_csidh_random_element(walk, u, walk->random);
    ec_elligator(table, point_at(walk, 0), side, u, walk->curve);
    const velu8_mask swap = ~squares(&walk->lanes, side) & velu8_all_items(table);
    for (size_t part = 0; part < 2; part++)
        fe_cswap(table, NTH(table, (fe *)point_at(walk, 0), part),
                 NTH(table, (fe *)point_at(walk, 1), part), swap);
}

/* Multiplies the points by the cofactor and by every prime that the item has not chosen.  In a
 * batch of the round that takes one chain fewer than it has primes: after the chosen one, each is
 * the next. They go by length, so that only the shortest chain is spared. */
static void clear_cofactor(const velu8_csidh_walk *walk, size_t points)
{
    const velu8_csidh_batches *batches = walk->batches;
    size_t position = 0, count = 0;
    for (const velu8_csidh_batch *batch = batches->at; batch < batches->at + batches->count;
         batch++) {
        const size_t in_round =
            position < walk->strategy.count && walk->strategy.batches[position] == batch;
        velu8_mask passed = 0;
        for (size_t k = batch->first; k + in_round < batch->first + batch->count; k++, count++) {
            uint8_t *chosen = walk->factor_masks[count];
            passed |= in_round ? walk->chosen[batches->by_length[k].index] : 0U;
            chosen[0] = (uint8_t)(~passed & velu8_all_items(walk->lanes.table));
            chosen[1] = (uint8_t)passed;
            walk->factors[count] =
                (velu8_csidh_choice){batches->by_length + k, 1 + in_round, chosen};
        }
        position += in_round;
    }
    velu8_csidh_multiply(&walk->lanes, walk->curve,
                         &(velu8_csidh_multiples){point_at(walk, 0), points, &walk->set->cofactor,
                                                  walk->factors, count});
}

void velu8_csidh_round(velu8_csidh_walk *walk)
{
    const size_t last = walk->strategy.count - 1;
    choose_steps(walk);
    (walk->set->sample_points ? walk->set->sample_points : sample_by_elligator)(walk);
    clear_cofactor(walk, copy_points(walk, 0, 0, 0, last));
    follow_strategy(walk, 0, 0, last);
}
