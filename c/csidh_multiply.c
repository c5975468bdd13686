/* Multiplication by small primes, along differential addition chains. */
#include "csidh_lanes.h"
#include "repack.h"

#include <string.h>

/* A step makes (a, b) into (a, a + b), or (b, a + b) if it swaps.  So the last (a, b) decides the
 * whole chain, which Euclid's subtractions walk backwards. */
velu8_csidh_prime velu8_csidh_chain(uint32_t ell)
{
    velu8_csidh_prime best = {ell, 64, 0};
    for (uint32_t last = 1; 2 * last < ell; last++) {
        velu8_csidh_prime chain = {ell, 0, 0};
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

/* Both return the end of the chain.  A public one moves pointers where a secret one moves points.
 */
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

void velu8_csidh_multiply(const velu8_csidh_lanes *lanes, void *points, size_t count,
                          const void *curve, velu8_csidh_choice ell)
{
    const velu8_table *table = lanes->table, *twin = lanes->twin;
    if (count == 1 || !twin) {
        for (size_t k = 0; k < count; k++)
            multiply(table, velu8_pair(table, points, k), curve, ell, 1, lanes->scratch);
        return;
    }
    char *both = lanes->scratch, *curves = velu8_pair(twin, both, 1);
    velu8_pack(twin, curves, 0, table, curve, 2);
    for (unsigned k = 0; k < 2; k++)
        velu8_pack(twin, both, k, table, velu8_pair(table, points, k), 2);
    multiply(twin, both, curves, ell, velu8_pack_mask(twin, table, 1), velu8_pair(twin, both, 2));
    for (unsigned k = 0; k < 2; k++)
        velu8_unpack(table, velu8_pair(table, points, k), twin, both, k, 2);
}
