/* Multiplication by small primes, along differential addition chains. */
#include "lanes.h"

/* Short chains end near the golden ratio, so the search keeps this close to it.  That is every
 * chain for ell below 10,000, and finds one of at most 36 steps for each prime below 2^24. */
enum { WINDOW = 4096 };

/* A step makes (a, b) into (a, a + b), or (b, a + b) if it swaps.  So the last (a, b) decides the
 * whole chain, which Euclid's subtractions walk backwards. */
velu8_csidh_prime velu8_csidh_chain(uint32_t ell)
{
    velu8_csidh_prime best = {.ell = ell, .length = 64};
    const uint32_t golden = (uint32_t)(ell * UINT64_C(381966011) / 1000000000);
    for (uint32_t last = golden > WINDOW ? golden - WINDOW : 1;
         2 * last < ell && last < golden + WINDOW; last++) {
        velu8_csidh_prime chain = {.ell = ell};
        for (uint32_t a = last, b = ell - last; b > 2 && chain.length < best.length;) {
            const uint32_t other = b - a;
            chain.swaps = chain.swaps << 1 | (other < a);
            chain.length++;
            b = other < a ? a : other;
            a = other < a ? other : a;
        }
        if (chain.length < best.length)
            best = chain;
    }
    return best;
}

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
    uint32_t longest = 0;
    for (size_t k = 0; k < ell.count; k++)
        longest = ell.primes[k].length > longest ? ell.primes[k].length : longest;
    for (uint32_t step = 0; step < longest; step++) {
        velu8_mask swap = 0, active = 0;
        for (size_t k = 0; k < ell.count; k++) {
            swap |= ell.primes[k].swaps >> step & 1 ? ell.chosen[k] : 0U;
            active |= step < ell.primes[k].length ? ell.chosen[k] : 0U;
        }
        ec_dac_step(table, chain, swap * copies, active * copies);
    }
    return NTH(table, chain, 2);
}

/* A mask of the choice, times `copies`, is one of the table. */
static void multiply(const velu8_table *table, ec_point *p, const ec_curve *curve,
                     velu8_csidh_choice ell, unsigned copies, ec_point *chain)
{
    ec_point *twice = NTH(table, chain, 1);
    COPY(table, chain, p, 1);
    ec_xdbl(table, twice, p, curve);
    ec_xadd(table, NTH(table, chain, 2), twice, p, p);
    const ec_point *end = ell.count == 1 ? follow_public(table, chain, ell.primes)
                                         : follow_secret(table, chain, ell, copies);

    /* A chain breaks down to (0 : 0) where a difference is infinity.  The order of p is then below
     * ell, so p itself generates <[ell]p>.  Were the point lost instead, the chance of finding a
     * kernel would depend on the secret chain. */
    EC_SELECT(table, p, p, end, fe_is_zero(table, PART(table, end, x)));
}

/* Unlike a chain, these formulas hold for points of any order. */
static void multiply_by_cofactor(const velu8_table *table, ec_point *p, const ec_curve *curve,
                                 const velu8_csidh_cofactor *cofactor, velu8_arena scratch)
{
    for (size_t k = 0; k < cofactor->doublings; k++)
        ec_xdbl(table, p, p, curve);
    if (cofactor->odd_bits == 1)
        return;
    const size_t bytes = velu8_shares(cofactor->odd_bits, 8);
    uint8_t *scalars = velu8_take(&scratch, table->width, bytes);
    for (size_t item = 0; item < table->width; item++)
        memcpy(scalars + item * bytes, cofactor->odd, bytes);
    ec_ladder(table, p, p, scalars, cofactor->odd_bits, curve);
}

typedef struct {
    const velu8_table *table;
    ec_point *points;
    const ec_curve *curve;
    const velu8_csidh_cofactor *cofactor;
    const velu8_csidh_choice *factors;
    size_t factor_count;
    unsigned copies;
} multiples;

static void multiply_point(void *context, size_t point, velu8_arena scratch)
{
    const multiples *m = context;
    ec_point *p = NTH(m->table, m->points, point), *chain = TAKE(m->table, &scratch, ec_point, 3);
    if (m->cofactor)
        multiply_by_cofactor(m->table, p, m->curve, m->cofactor, scratch);
    for (size_t k = 0; k < m->factor_count; k++)
        multiply(m->table, p, m->curve, m->factors[k], m->copies, chain);
}

void velu8_csidh_multiply(const velu8_csidh_lanes *lanes, ec_point *points, size_t count,
                          const ec_curve *curve, const velu8_csidh_cofactor *cofactor,
                          const velu8_csidh_choice *factors, size_t factor_count)
{
    const velu8_table *table = lanes->table, *doubled = lanes->doubled;
    multiples m = {table, points, curve, cofactor, factors, factor_count, 1};
    velu8_arena scratch = lanes->scratch;
    if (count == 1 || !doubled) {
        velu8_workers_run(lanes->workers, count, multiply_point, &m, scratch);
        return;
    }
    ec_point *both = TAKE(doubled, &scratch, ec_point, 1);
    ec_curve *curves = TAKE(doubled, &scratch, ec_curve, 1);
    void *const each[] = {points, NTH(table, points, 1)};
    velu8_pack(doubled, both, table, (const void *const *)each, 2, sizeof(ec_point));
    velu8_pack(doubled, curves, table, (const void *[]){curve}, 1, sizeof(ec_curve));
    m = (multiples){
        doubled, both, curves, cofactor, factors, factor_count, velu8_pack_mask(doubled, table, 1)};
    multiply_point(&m, 0, scratch);
    velu8_unpack(table, each, 2, doubled, both, sizeof(ec_point));
}
