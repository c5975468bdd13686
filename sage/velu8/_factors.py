"""Smooth integers, as the library takes them: pairs of a prime and its exponent."""

import ctypes
import functools
import math
import operator
from itertools import chain
from typing import Any, SupportsIndex

from ._errors import Error
from ._values import kind_of

Factors = tuple[tuple[int, int], ...]
ELL_BITS = 24


def integer(value: object, example: str) -> int:
    if not isinstance(value, SupportsIndex):
        raise TypeError(f"expected an integer such as {example}, not {kind_of(value)}")
    return operator.index(value)


def value_of(factors: Factors) -> int:
    return math.prod(ell**e for ell, e in factors)


def _take_out(n: int, ell: int) -> tuple[int, int]:
    """n without its factors ell, and their number."""
    if n % ell:
        return n, 0
    n, pairs = _take_out(n // ell, ell * ell)
    return (n, 2 * pairs + 1) if n % ell else (n // ell, 2 * pairs + 2)


@functools.lru_cache(maxsize=256)
def smooth_part(n: int, bits: int = ELL_BITS) -> Factors:
    """The factors of a positive n whose primes are below 2^bits, by trial division."""
    factors = []
    for ell in chain([2], range(3, 1 << bits, 2)):
        if n % ell == 0:
            n, e = _take_out(n, ell)
            factors.append((ell, e))
        if n < ell * ell:
            break
    return (*factors, (n, 1)) if 1 < n < 1 << bits else tuple(factors)


def factors_of(n: int) -> Factors:
    if n < 1 or value_of(factors := smooth_part(n)) != n:
        raise Error("degree", f"it is no product of powers of primes below 2^{ELL_BITS}")
    return factors


def words(numbers: list[int]) -> Any:  # noqa: ANN401
    """An array of uint32_t.  What does not fit becomes the greatest, which every call refuses."""
    return (ctypes.c_uint32 * len(numbers))(*(n if 0 <= n < 2**32 else 2**32 - 1 for n in numbers))


def array_of(factors: Factors) -> tuple[Any, int]:
    """An array of velu8_factor, and its length."""
    return words([*chain(*factors)]), len(factors)
