#include "integer.h"
#include "sizes.h"

size_t velu8_integer_bits(const uint64_t *x, size_t words)
{
    while (words > 1 && !x[words - 1])
        words--;
    return 64 * (words - 1) + velu8_bit_length(x[words - 1]);
}

uint64_t velu8_integer_divide(uint64_t *q, const uint64_t *x, size_t words, uint64_t d)
{
    uint64_t remainder = 0;
    for (size_t k = words; k-- > 0;) {
        __extension__ const unsigned __int128 part = (unsigned __int128)remainder << 64 | x[k];
        remainder = (uint64_t)(part % d);
        if (q)
            q[k] = (uint64_t)(part / d);
    }
    return remainder;
}

/* By quadratic reciprocity. */
bool velu8_integer_is_square(uint64_t n, const uint64_t *p, size_t words)
{
    bool square = true;
    uint64_t modulus = p[0];
    while (n) {
        for (; n % 2 == 0; n /= 2)
            square ^= modulus % 8 == 3 || modulus % 8 == 5;
        square ^= n % 4 == 3 && modulus % 4 == 3;
        const uint64_t rest = words ? velu8_integer_divide(NULL, p, words, n) : modulus % n;
        modulus = n;
        n = rest;
        words = 0;
    }
    return square || modulus != 1;
}
