"""The primality test of Baillie, Pomerance, Selfridge and Wagstaff.

No composite is known to pass it, and none below 2^64 does.
"""

import math

TRIAL_LIMIT = 1 << 12


def split_twos(n: int) -> tuple[int, int]:
    """(s, d) for n = 2^s d with d odd."""
    twos = (n & -n).bit_length() - 1
    return twos, n >> twos


def jacobi(a: int, n: int) -> int:
    """For a positive odd n."""
    sign = 1
    while a := a % n:
        twos, a = split_twos(a)
        if twos % 2 and n % 8 in (3, 5):
            sign = -sign
        if a % 4 == n % 4 == 3:
            sign = -sign
        a, n = n, a
    return sign if n == 1 else 0


def passes_miller_rabin(n: int) -> bool:
    """The strong test to base 2, for an odd n above 2."""
    twos, odd = split_twos(n - 1)
    x = pow(2, odd, n)
    if x == 1:
        return True
    for _ in range(twos):
        if x == n - 1:
            return True
        x = x * x % n
    return False


def passes_lucas(n: int) -> bool:
    """The strong test with Selfridge's parameters, P = 1 and Q = (1 - D)/4, for an odd n."""
    if math.isqrt(n) ** 2 == n:
        return False
    d = 5
    while (symbol := jacobi(d, n)) != -1:
        if symbol == 0:
            return abs(d) == n
        d = -d - 2 if d > 0 else 2 - d
    q = (1 - d) // 4

    twos, odd = split_twos(n + 1)
    v, next_v, q_power = 2, 1, 1  # V(k), V(k + 1) and Q^k, for the leading bits k of `odd`
    for bit in f"{odd:b}":
        middle = (v * next_v - q_power) % n
        if bit == "1":
            v, next_v = middle, (next_v * next_v - 2 * q * q_power) % n
        else:
            v, next_v = (v * v - 2 * q_power) % n, middle
        q_power = q_power * q_power * q ** int(bit) % n
    if (2 * next_v - v) % n == 0:  # D U(k)
        return True
    for _ in range(twos):
        if v == 0:
            return True
        v, q_power = (v * v - 2 * q_power) % n, q_power * q_power % n
    return False


def is_prime(n: int) -> bool:
    for divisor in range(2, TRIAL_LIMIT):
        if divisor * divisor > n or n < 2:
            return n > 1
        if n % divisor == 0:
            return False
    return passes_miller_rabin(n) and passes_lucas(n)
