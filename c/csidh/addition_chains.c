/* The search for a prime's differential addition chain. */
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
