"""Isogenies of prime-power degree."""

import math
import operator
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, SupportsIndex, TypeVar, overload

from . import _library
from ._curves import Codomain, model_of
from ._errors import Batch, Error, named
from ._library import Field, buffer, check, error_of, lib, pieces
from ._values import PlainField, Sage, SageField, field_for, is_curve, is_integer, is_point, kind_of

ELL_BITS = 24
# An anchor's image must not have order 1 or 2.  If any point qualifies, at least half do.
MAX_ANCHORS = 64

Result = tuple[Any, list[Any]]


def prime_power(degree: SupportsIndex) -> tuple[int, int]:
    if not isinstance(degree, SupportsIndex):
        raise TypeError(f"degree: expected an integer such as 2**216, not {kind_of(degree)}")
    if (n := operator.index(degree)) == 1:
        return 3, 0
    bits = math.log2(max(n, 1))
    for e in range(round(bits), math.ceil(bits / ELL_BITS) - 1, -1) if n > 1 else ():
        ell = round(2 ** (bits / e))
        if abs(e * math.log2(ell) - bits) < 1e-6 and ell**e == n:
            if all(ell % d for d in range(2, math.isqrt(ell) + 1)):
                return ell, e
            break
    raise Error(
        "degree",
        f"the degree is no power of a prime below 2^{ELL_BITS}: make one call for each prime",
    )


class XOnlyItem:
    """An item whose curve is its A, and whose points are their x."""

    def __init__(
        self, kind: SageField | PlainField, a: object, kernel: object, xs: list[Any]
    ) -> None:
        if any(map(is_point, (kernel, *xs))):
            raise TypeError("Sage's points need the curve as Sage's EllipticCurve")
        self.kind, self.given = kind, [a, *xs]
        self.curve = named("curve", kind.encode, a)
        self.kernel = named("kernel", kind.encode, kernel)
        self.xs = [named(f"point {k}", kind.encode, x) for k, x in enumerate(xs)]

    def finish(self, *outputs: bytes) -> Result | None:
        codomain, *images = map(self.kind.decode, outputs, self.given)
        return codomain, images


class SageCurveItem:
    """An item on a curve of Sage's.  It pushes its points, then the anchor of Codomain, then the
    sum of the anchor with each point that has a y."""

    def __init__(self, kind: SageField, curve: Sage, kernel: Sage, points: list[Sage]) -> None:
        self.kind, self.points = kind, points
        self.model = named("curve", model_of, kind, curve)
        self.curve = kind.encode(self.model.a)
        self.kernel = named("kernel", self._encode, kernel)
        self._own = [named(f"point {k}", self._encode, point) for k, point in enumerate(points)]
        self._anchors = 0
        self._next_anchor()

    def _encode(self, point: Sage) -> bytes:
        return self.kind.encode((self.model.x_of_point if is_point(point) else self.model.x)(point))

    def _next_anchor(self) -> None:
        if self._anchors == MAX_ANCHORS:
            raise Error("sign", "every image has order 1 or 2: give A and each x instead")
        anchor = self.model.anchor(self._anchors)
        sums = (anchor + point for point in self.points if is_point(point))
        self.xs = [*self._own, *map(self._encode, (anchor, *sums))]
        self._anchors += 1

    def finish(self, *outputs: bytes) -> Result | None:
        """The result, or None if the item must run again with the next anchor."""
        a, *xs = map(self.kind.decode, outputs)
        anchor, *sums = xs[len(self.points) :]
        if not Codomain.can_anchor(a, anchor):
            self._next_anchor()
            return None
        codomain, rest = Codomain(self.kind, a, anchor), iter(sums)
        return codomain.curve, [
            codomain.point(x, next(rest)) if is_point(point) else codomain.x(x)
            for point, x in zip(self.points, xs, strict=False)
        ]


Item = XOnlyItem | SageCurveItem


def _run(field: Field, ell: int, e: int, items: list[Item], threads: int) -> list[Any]:
    """For each item its error, or its codomain and images.  All push equally many points."""
    points, count = len(items[0].xs), len(items)
    plan = _library.plan_of(field, ell, e, points, threads)
    curves, kernels = (b"".join(getattr(i, part) for i in items) for part in ("curve", "kernel"))
    xs = b"".join(x for item in items for x in item.xs)
    codomains, images, each = buffer(len(curves)), buffer(len(xs)), _library.statuses(count)
    with _library.pool_of(threads) as pool:
        arrays = codomains, images, curves, kernels, xs
        check(lib.velu8_isogeny(plan.handle, count, *arrays, each, pool), each)
    pushed = pieces(images.raw, field.size)
    return [
        error_of(each[k]) if each[k] else (codomain, *pushed[k * points : (k + 1) * points])
        for k, codomain in enumerate(pieces(codomains.raw, field.size))
    ]


def _solve(outcomes: list[Any], ell: int, e: int, threads: int) -> None:
    """Replaces each item by its result or its error, in one call for each shape of item."""
    while True:
        shapes = defaultdict(list)
        for k, item in enumerate(outcomes):
            if isinstance(item, Item):
                shapes[item.kind.field, len(item.xs)].append(k)
        if not shapes:
            return
        for (field, _), places in shapes.items():
            replies = _run(field, ell, e, [outcomes[k] for k in places], threads)
            for k, reply in zip(places, replies, strict=True):
                try:
                    failed = isinstance(reply, Error)
                    outcomes[k] = reply if failed else outcomes[k].finish(*reply) or outcomes[k]
                except Error as error:
                    outcomes[k] = error


def _as_list(points: object) -> list[Any]:
    """A tuple of two integers is one element of Fp2."""
    pair = isinstance(points, tuple) and len(points) == 2 and all(map(is_integer, points))
    if pair or not isinstance(points, list | tuple):
        raise TypeError(f"points: expected a list, as in [P], not {kind_of(points)}")
    return list(points)


def _is_row(value: object) -> bool:
    return isinstance(value, list) or (isinstance(value, tuple) and any(map(is_point, value)))


Plain = TypeVar("Plain", int, tuple[int, int])
Prime = str | SupportsIndex


# fmt: off
@overload
def isogeny(
    curve: Plain, kernel: Plain | None, degree: SupportsIndex, points: Sequence[Plain | None] = (),
    *, prime: Prime, threads: int = 1,
) -> tuple[Plain, list[Plain | None]]: ...
@overload
def isogeny(
    curve: bytes, kernel: bytes, degree: SupportsIndex, points: Sequence[bytes] = (),
    *, prime: Prime, threads: int = 1,
) -> tuple[bytes, list[bytes]]: ...
@overload
def isogeny(
    curve: list[Any], kernel: object, degree: SupportsIndex, points: Sequence[object] = (),
    *, prime: Prime | None = None, threads: int = 1,
) -> list[Result]: ...
@overload
def isogeny(
    curve: object, kernel: list[Any], degree: SupportsIndex, points: Sequence[object] = (),
    *, prime: Prime | None = None, threads: int = 1,
) -> list[Result]: ...
@overload
def isogeny(
    curve: object, kernel: object, degree: SupportsIndex, points: Sequence[object] = (),
    *, prime: Prime | None = None, threads: int = 1,
) -> Any: ...  # noqa: ANN401
# fmt: on
def isogeny(
    curve: object,
    kernel: object,
    degree: SupportsIndex,
    points: Sequence[object] = (),
    *,
    prime: Prime | None = None,
    threads: int = 1,
) -> Any:
    """(codomain, images): the quotient of `curve` by the point `kernel`, whose order is exactly
    `degree`, a prime power, and the images of `points`.

    A curve is Sage's, or the A of y^2 = x^3 + Ax^2 + x.  A point is Sage's, or an x, with None for
    infinity.  An A or x is Sage's, an integer in Fp, a tuple (re, im) in Fp2, or bytes.  Unless the
    curve is Sage's, `prime` gives the name or the value of p.

    A list of curves, of kernels or of lists of points is a batch, which gives a list of results.
    """
    ell, e = prime_power(degree)
    threads = _library.thread_count(threads)
    name = None if prime is None else _library.name_of(prime)

    def prepare(curve: Sage, kernel: object, points: object) -> Item:
        kind = named("curve", field_for, curve, name)
        if is_curve(curve) and isinstance(kind, SageField):
            return SageCurveItem(kind, curve, kernel, _as_list(points))
        return XOnlyItem(kind, curve, kernel, _as_list(points))

    batch = Batch(
        curve=(curve, isinstance(curve, list)),
        kernel=(kernel, isinstance(kernel, list)),
        points=(points, isinstance(points, list) and any(map(_is_row, points))),
    )
    outcomes = batch.prepare(prepare)
    _solve(outcomes, ell, e, threads)
    return batch.deliver(outcomes)
