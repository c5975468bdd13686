"""The order of a point, if it is smooth, without counting points where that can be avoided."""

import bisect
import functools
import math
from collections.abc import Callable, Iterator

from ._curves import Model
from ._errors import Error
from ._factors import ELL_BITS, Factors, factors_of, smooth_part, value_of
from ._values import Sage

Ladder = Callable[[bytes, int], bytes]
SMALL_PRIMES = [ell for ell in range(2, 128) if all(ell % d for d in range(2, ell))]


def _multiples(model: Model, point: Sage) -> Iterator[int]:
    """Likely multiples of the order, the cheapest first.  The last is certain."""
    field = model.field.field
    if hasattr(model.curve, "_order"):
        yield int(model.curve._order)
    yield from (field.p + 1, field.p - 1)  # for supersingular curves
    bits = field.degree * field.p.bit_length() + 1
    yield math.prod(ell ** int(bits / math.log2(ell)) for ell in SMALL_PRIMES)
    yield int(point.order())


def _exact(times: Ladder, infinity: bytes, x: bytes, multiple: Factors) -> Factors:
    if x == infinity:
        return ()
    if len(multiple) > 1:
        low, high = multiple[: len(multiple) // 2], multiple[len(multiple) // 2 :]
        halves = (low, high), (high, low)
        return sum((_exact(times, infinity, times(x, value_of(b)), a) for a, b in halves), ())
    ((ell, e),) = multiple
    if times(x, ell ** (e - 1)) == infinity:
        e = bisect.bisect_left(range(e), True, key=lambda k: times(x, ell**k) == infinity)
    return ((ell, e),)


def order_of(model: Model, point: Sage, multiple: int | None = None) -> Factors:
    if multiple is None and hasattr(point, "_order"):
        return factors_of(int(point._order))
    field, x = model.field.field, model.encode(point)
    times = functools.partial(field.multiple, model.encoded)
    for n in _multiples(model, point) if multiple is None else [multiple]:
        if times(x, n) != field.infinity:
            continue
        for bits in (ELL_BITS // 2, ELL_BITS):  # trial division to the end takes about a second
            part = smooth_part(n, bits)
            if value_of(part) == n or times(x, value_of(part)) == field.infinity:
                return _exact(times, field.infinity, x, part)
        raise Error("degree", f"its order has a prime factor of 2^{ELL_BITS} or more")
    raise Error("kernel_order", "its order does not divide the degree")
