/* Multiplication by small primes, along differential addition chains. */
#include "csidh_lanes.h"
#include "repack.h"

#include <string.h>

/* A step makes (a, b) into (a, a + b), or (b, a + b) if it swaps.  So the last (a, b) decides the
 * whole chain, which Euclid's subtractions walk backwards. */
velu8_csidh_prime velu8_csidh_chain(uint32_t ell)
{
    velu8_csidh_prime best = {.ell = ell, .length = 64};
    for (uint32_t last = 1; 2 * last < ell; last++) {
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
static char *follow_public(const velu8_table *table, char *chain, const velu8_csidh_prime *prime)
{
    char *a = chain, *b = velu8_pair(table, chain, 1), *c = velu8_pair(table, chain, 2);
    for (uint32_t step = 0; step < prime->length; step++) {
        char *difference = prime->swaps >> step & 1 ? a : b;
        a = difference == a ? b : a;
        table->xadd(difference, c, a, difference);
        b = c;
        c = difference;
    }
    return c;
}

static char *follow_secret(const velu8_table *table, char *chain, velu8_csidh_choice ell,
                           unsigned copies)
{
    uint32_t longest = 0;
    for (size_t k = 0; k < ell.count; k++)
        longest = ell.primes[k].length > longest ? ell.primes[k].length : longest;
    for (uint32_t step = 0; step < longest; step++) {
        unsigned swap = 0, active = 0;
        for (size_t k = 0; k < ell.count; k++) {
            swap |= ell.primes[k].swaps >> step & 1 ? ell.chosen[k] : 0U;
            active |= step < ell.primes[k].length ? ell.chosen[k] : 0U;
        }
        table->dac_step(chain, swap * copies, active * copies);
    }
    return velu8_pair(table, chain, 2);
}

/* A mask of the choice, times `copies`, is one of the table. */
static void multiply(const velu8_table *table, void *p, const void *curve, velu8_csidh_choice ell,
                     unsigned copies, char *chain)
{
    char *twice = velu8_pair(table, chain, 1);
    memcpy(chain, p, 2 * (size_t)table->size);
    table->xdbl(twice, p, curve);
    table->xadd(velu8_pair(table, chain, 2), twice, p, p);
    const char *end = ell.count == 1 ? follow_public(table, chain, ell.primes)
                                     : follow_secret(table, chain, ell, copies);

    /* A chain breaks down to (0 : 0) where a difference is infinity.  The order of p is then below
     * ell, so p itself generates <[ell]p>.  Were the point lost instead, the chance of finding a
     * kernel would depend on the secret chain. */
    table->pair_select(p, p, end, table->is_zero(end));
}

typedef struct {
    const velu8_table *table;
    char *points;
    const void *curve;
    const velu8_csidh_choice *factors;
    size_t factor_count;
    unsigned copies;
} multiples;

static void multiply_point(void *context, size_t point, char *scratch)
{
    const multiples *m = context;
    for (size_t k = 0; k < m->factor_count; k++)
        multiply(m->table, velu8_pair(m->table, m->points, point), m->curve, m->factors[k],
                 m->copies, scratch);
}

void velu8_csidh_multiply(const velu8_csidh_lanes *lanes, void *points, size_t count,
                          const void *curve, const velu8_csidh_choice *factors, size_t factor_count)
{
    const velu8_table *table = lanes->table, *twin = lanes->twin;
    multiples m = {table, points, curve, factors, factor_count, 1};
    char *scratch = lanes->scratch;
    if (count == 1 || !twin) {
        velu8_csidh_share(lanes->crew, count, multiply_point, &m, scratch);
        return;
    }
    char *both = velu8_csidh_take(twin, &scratch, 2), *curves = velu8_csidh_take(twin, &scratch, 2);
    const char *const sources[] = {points, velu8_pair(table, points, 1), curve};
    velu8_csidh_to_lanes(lanes, twin, both, sources, 2, scratch);
    velu8_csidh_to_lanes(lanes, twin, curves, sources + 2, 1, scratch);
    m = (multiples){twin, both, curves, factors, factor_count, velu8_pack_mask(twin, table, 1)};
    multiply_point(&m, 0, scratch);
    for (size_t part = 0; part < 2; part++) {
        char *const elements[VELU8_LANES] = {velu8_element(table, points, part),
                                             velu8_element(table, points, 2 + part)};
        velu8_csidh_from_lanes(lanes, elements, twin, velu8_element(twin, both, part), scratch);
    }
}
