/* Multiplication by small primes, along differential addition chains.
 *
 * A chain breaks down to (0 : 0) where a difference is infinity.  The order of its point P is then
 * below ell, so P itself generates <[ell]P>, and is kept.  Were it lost instead, the chance of
 * finding a kernel would depend on the secret chain. */
#include "c/field/costs.h"
#include "lanes.h"

typedef struct {
    velu8_mask swap, active;
} step_masks;

static uint32_t longest_chain(velu8_csidh_choice ell)
{
    uint32_t longest = 0;
    for (size_t k = 0; k < ell.count; k++)
        longest = ell.primes[k].length > longest ? ell.primes[k].length : longest;
    return longest;
}

/* Adds the masks of a step.  A mask of the choice, times `copies`, is one of the table. */
static void add_masks(step_masks *masks, velu8_csidh_choice ell, uint32_t step, unsigned copies)
{
    for (size_t k = 0; k < ell.count; k++) {
        const velu8_mask chosen = (ell.chosen ? ell.chosen[k] : 1U) * copies;
        masks->swap |= ell.primes[k].swaps >> step & 1 ? chosen : 0U;
        masks->active |= step < ell.primes[k].length ? chosen : 0U;
    }
}

/* Unlike a chain, the ladder holds for points of any order. */
static void multiply_by_odd_part(const velu8_table *table, ec_point *p, const ec_curve *curve,
                                 const velu8_csidh_cofactor *cofactor, velu8_arena scratch)
{
    if (!cofactor || cofactor->odd_bits == 1)
        return;
    const size_t bytes = velu8_shares(cofactor->odd_bits, 8);
    uint8_t *scalars = velu8_take(&scratch, table->width, bytes);
    for (size_t item = 0; item < table->width; item++)
        memcpy(scalars + item * bytes, cofactor->odd, bytes);
    ec_ladder(table, p, p, scalars, cofactor->odd_bits, curve);
}

/* ---- With an item in each lane */

/* Both return the chain's end.  A public one swaps pointers, where a secret one swaps points. */
static ec_point *follow_public(const velu8_table *table, ec_point *chain,
                               const velu8_csidh_prime *prime)
{
    ec_point *a = chain, *b = NTH(table, chain, 1), *c = NTH(table, chain, 2);
    for (uint32_t step = 0; step < prime->length; step++) {
        ec_point *difference = prime->swaps >> step & 1 ? a : b;
        a = difference == a ? b : a;
        ec_xadd(table, difference, c, a, difference);
        b = c;
        c = difference;
    }
    return c;
}

static ec_point *follow_secret(const velu8_table *table, ec_point *chain, velu8_csidh_choice ell,
                               unsigned copies)
{
    for (uint32_t step = 0, steps = longest_chain(ell); step < steps; step++) {
        step_masks masks = {0};
        add_masks(&masks, ell, step, copies);
        ec_dac_step(table, chain, masks.swap, masks.active);
    }
    return NTH(table, chain, 2);
}

typedef struct {
    const velu8_table *table;
    const ec_curve *curve;
    velu8_csidh_multiples multiples;
    unsigned copies;
} in_lanes;

static void multiply_point(void *context, size_t point, velu8_arena scratch)
{
    const in_lanes *job = context;
    const velu8_table *table = job->table;
    const velu8_csidh_multiples *m = &job->multiples;
    ec_point *p = NTH(table, m->points, point), *chain = TAKE(table, &scratch, ec_point, 3);
    multiply_by_odd_part(table, p, job->curve, m->cofactor, scratch);
    for (size_t k = 0; m->cofactor && k < m->cofactor->doublings; k++)
        ec_xdbl(table, p, p, job->curve);
    for (const velu8_csidh_choice *ell = m->factors; ell < m->factors + m->factor_count; ell++) {
        COPY(table, chain, p, 1);
        ec_xdbl(table, NTH(table, chain, 1), p, job->curve);
        ec_xadd(table, NTH(table, chain, 2), NTH(table, chain, 1), p, p);
        const ec_point *end = ell->count == 1 ? follow_public(table, chain, ell->primes)
                                              : follow_secret(table, chain, *ell, job->copies);
        EC_SELECT(table, p, p, end, fe_is_zero(table, PART(table, end, x)));
    }
}

static void multiply_doubled(const velu8_csidh_lanes *lanes, const ec_curve *curve,
                             const velu8_csidh_multiples *multiples)
{
    const velu8_table *table = lanes->table, *doubled = lanes->doubled;
    velu8_arena scratch = lanes->scratch;
    ec_point *both = TAKE(doubled, &scratch, ec_point, 1);
    ec_curve *curves = TAKE(doubled, &scratch, ec_curve, 1);
    void *const each[] = {multiples->points, NTH(table, multiples->points, 1)};
    velu8_pack(doubled, both, table, (const void *const *)each, 2, sizeof(ec_point));
    velu8_pack(doubled, curves, table, (const void *[]){curve}, 1, sizeof(ec_curve));
    in_lanes job = {doubled, curves, *multiples, velu8_pack_mask(doubled, table, 1)};
    job.multiples.points = both;
    multiply_point(&job, 0, scratch);
    velu8_unpack(table, each, 2, doubled, both, sizeof(ec_point));
}

/* ---- With the points of one item across the lanes, as in asm/csidh/across.inc */

enum { X_LANES = 0x55 };

/* The points in lanes[k] are multiplied by ells[k], and stay as they are if it has no prime. */
static void follow_across(const velu8_table *table, fe *points, const fe *curve,
                          const velu8_csidh_choice *ells, const velu8_mask *lanes, fe *chain)
{
    fe *end = NTH(table, chain, 2);
    COPY(table, chain, points, 1);
    COPY(table, NTH(table, chain, 1), points, 1);
    ec_xdbl_across(table, end, points, curve);
    ec_dac_step_across(table, chain, 0, 0xff);
    const size_t steps = velu8_larger(longest_chain(ells[0]), longest_chain(ells[1]));
    for (uint32_t step = 0; step < steps; step++) {
        step_masks masks = {0};
        for (size_t k = 0; k < 2; k++)
            add_masks(&masks, ells[k], step, lanes[k]);
        ec_dac_step_across(table, chain, masks.swap, masks.active);
    }
    const velu8_mask broken = 3 * (fe_is_zero(table, end) & X_LANES);
    fe_select(table, points, points, end,
              broken | (ells[0].count ? 0 : lanes[0]) | (ells[1].count ? 0 : lanes[1]));
}

void velu8_csidh_multiply_both(const velu8_csidh_lanes *lanes, const ec_curve *curve,
                               const velu8_csidh_multiples *both)
{
    const velu8_table *table = lanes->table,
                      *across = lanes->chains[both[0].count + both[1].count].across;
    void *coordinates[VELU8_LANES];
    velu8_mask masks[2] = {0};
    size_t used = 0;
    for (size_t k = 0; k < 2; k++) {
        for (size_t n = 0; n < 2 * both[k].count; n++, used++) {
            coordinates[used] = NTH(table, (fe *)both[k].points, n);
            masks[k] |= 1U << used;
        }
    }
    velu8_arena scratch = lanes->scratch;
    fe *points = TAKE(across, &scratch, fe, 1), *curves = TAKE(across, &scratch, fe, 1),
       *chain = TAKE(across, &scratch, fe, 3);
    velu8_pack(across, points, table, (const void *const *)coordinates, used, 1);
    velu8_pack(across, curves, table, (const void *[]){curve, PART(table, curve, c24)}, 2, 1);
    velu8_repeat_lanes(across, curves, curves, 0, 2, 1);

    for (size_t k = 0; both->cofactor && k < both->cofactor->doublings; k++)
        ec_xdbl_across(across, points, points, curves);
    for (size_t left = velu8_larger(both[0].factor_count, both[1].factor_count); left; left--) {
        velu8_csidh_choice ells[2] = {{0}};
        for (size_t k = 0; k < 2; k++)
            if (left <= both[k].factor_count)
                ells[k] = both[k].factors[both[k].factor_count - left];
        follow_across(across, points, curves, ells, masks, chain);
    }
    velu8_unpack(table, coordinates, used, across, points, 1);
}

/* ---- The choice between them */

/* Of a step across the lanes of a table, in eighths of one on the lanes' own. */
static uint32_t cost_across(const velu8_table *across, const velu8_table *table)
{
    const velu8_rates there = velu8_rates_of(across), rates = velu8_rates_of(table);
    const uint64_t own = VELU8_COST(curve, xadd);
    return (uint32_t)((8 * velu8_cost(&there, across->csidh->dac_step_across.counts) + own / 2) /
                      own);
}

/* Two points cost less than twice one where they share a vector, or have a thread each. */
void velu8_csidh_choose_chains(velu8_csidh_lanes *lanes, velu8_layout layout)
{
    const velu8_table *const *layouts = lanes->field->layouts, *table = lanes->table;
    lanes->doubled = NULL;
    while (table->narrow && !lanes->doubled)
        lanes->doubled = layouts[++layout];
    const uint32_t two = lanes->doubled ? 12 : lanes->workers ? 9 : 16;
    const uint32_t own[VELU8_CSIDH_AT_ONCE + 1] = {0, 8, two, 8 + two, 2 * two};
    for (size_t points = 1; points <= VELU8_CSIDH_AT_ONCE; points++) {
        const velu8_table *across =
            layouts[layouts[VELU8_HALF] && points <= 2 ? VELU8_HALF : VELU8_WIDE];
        const uint32_t cost = across && table->width == 1 ? cost_across(across, table) : UINT32_MAX;
        lanes->chains[points] = cost < own[points] ? (velu8_csidh_chains){across, cost}
                                                   : (velu8_csidh_chains){NULL, own[points]};
    }
}

void velu8_csidh_multiply(const velu8_csidh_lanes *lanes, const ec_curve *curve,
                          const velu8_csidh_multiples *multiples)
{
    if (lanes->chains[multiples->count].across) {
        for (size_t k = 0; k < multiples->count; k++)
            multiply_by_odd_part(lanes->table, NTH(lanes->table, multiples->points, k), curve,
                                 multiples->cofactor, lanes->scratch);
        velu8_csidh_multiply_both(lanes, curve, (velu8_csidh_multiples[2]){*multiples});
    } else if (multiples->count == 2 && lanes->doubled) {
        multiply_doubled(lanes, curve, multiples);
    } else {
        velu8_workers_run(lanes->workers, multiples->count, multiply_point,
                          &(in_lanes){lanes->table, curve, *multiples, 1}, lanes->scratch);
    }
}
