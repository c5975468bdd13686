"""Isogenies with a cyclic kernel, of any smooth degree."""

import functools
from collections.abc import Sequence
from typing import Any, SupportsIndex, TypeVar, overload

from ._batch import Batch, Task
from ._calls import Operation, Request, thread_count
from ._curves import Codomain, Model, model_of
from ._errors import Error, named
from ._factors import Factors, array_of, factors_of, integer
from ._fields import Field, Prime, prime_of
from ._library import Handle, lib, pieces
from ._values import (
    Kind,
    Sage,
    SageField,
    field_for,
    is_curve,
    is_integer,
    is_point,
    is_row,
    kind_of,
)

Result = tuple[Any, list[Any]]


@functools.lru_cache(maxsize=64)
def _chain(field: Field, degree: Factors, points: int, threads: int) -> Operation:
    make, destroy = lib.velu8_plan_create_smooth, lib.velu8_plan_destroy
    plan = Handle(make, field, *array_of(degree), points, threads, destroy=destroy)
    return Operation(lib.velu8_isogeny, plan, field.size, points * field.size)


def _by_x(
    kind: Kind, a: object, kernel: object, degree: Factors, xs: list[Any], threads: int
) -> Task[Result]:
    """The curve is its A, and points are their x."""
    if any(map(is_point, (kernel, *xs))):
        raise TypeError("Sage's points need the curve as Sage's EllipticCurve")
    inputs = (
        named("curve", kind.encode, a),
        named("kernel", kind.encode, kernel),
        b"".join(named(f"point {k}", kind.encode, x) for k, x in enumerate(xs)),
    )
    codomain, images = yield Request(_chain(kind.field, degree, len(xs), threads), inputs)
    return kind.decode(codomain, a), [*map(kind.decode, pieces(images, kind.field.size), xs)]


class Quotient:
    """The isogeny of a curve of Sage's by one point.  The first push finds its codomain."""

    def __init__(self, model: Model, kernel: Sage, degree: Factors, threads: int) -> None:
        self.model, self.kernel, self.degree, self.threads = model, kernel, degree, threads
        self._encoded = named("kernel", model.encode, kernel)
        self.anchor = 0  # its number
        self.codomain: Codomain | None = None

    def push(self, points: list[Sage]) -> Task[Result]:
        """It pushes the points, then the sum of Codomain's anchor with each that has a y, and at
        first the anchor too."""
        model, kind = self.model, self.model.field
        own = [named(f"point {k}", model.encode, point) for k, point in enumerate(points)]
        while True:
            anchor, codomain = model.anchor(self.anchor), self.codomain
            more = [anchor + point for point in points if is_point(point)]
            pushed = [*own, *map(model.encode, more if codomain else [*more, anchor])]
            chain = _chain(kind.field, self.degree, len(pushed), self.threads)
            outputs = yield Request(chain, (model.encoded, self._encoded, b"".join(pushed)))
            a, *xs = map(kind.decode, pieces(b"".join(outputs), kind.field.size))
            if not codomain and Codomain.can_anchor(a, xs[-1]):
                codomain = self.codomain = Codomain(kind, a, xs[-1])
            if codomain:
                break
            self.anchor += 1
        sums = iter(xs[len(points) :])
        return codomain.curve, [
            codomain.point(x, next(sums)) if is_point(point) else codomain.x(x)
            for point, x in zip(points, xs, strict=False)
        ]


def as_list(points: object) -> list[Any]:
    """A tuple of two integers is one element of Fp2."""
    pair = isinstance(points, tuple) and len(points) == 2 and all(map(is_integer, points))
    if pair or not isinstance(points, list | tuple):
        raise TypeError(f"points: expected a list, as in [P], not {kind_of(points)}")
    return list(points)


Plain = TypeVar("Plain", int, tuple[int, int])


# fmt: off
@overload
def isogeny(
    curve: Plain, kernel: Plain | None, degree: SupportsIndex, points: Sequence[Plain | None] = (),
    *, prime: Prime, threads: int = 1, progress: bool = False,
) -> tuple[Plain, list[Plain | None]]: ...
@overload
def isogeny(
    curve: bytes, kernel: bytes, degree: SupportsIndex, points: Sequence[bytes] = (),
    *, prime: Prime, threads: int = 1, progress: bool = False,
) -> tuple[bytes, list[bytes]]: ...
@overload
def isogeny(
    curve: list[Any], kernel: object, degree: SupportsIndex, points: Sequence[object] = (),
    *, prime: Prime | None = None, threads: int = 1, progress: bool = False,
) -> list[Result]: ...
@overload
def isogeny(
    curve: object, kernel: list[Any], degree: SupportsIndex, points: Sequence[object] = (),
    *, prime: Prime | None = None, threads: int = 1, progress: bool = False,
) -> list[Result]: ...
@overload
def isogeny(
    curve: object, kernel: object, degree: SupportsIndex, points: Sequence[object] = (),
    *, prime: Prime | None = None, threads: int = 1, progress: bool = False,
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
    progress: bool = False,
) -> Any:
    """(codomain, images): the quotient of `curve` by the point `kernel`, whose order is exactly
    `degree`, and the images of `points`.  The primes of the degree are below 2^24.

    A curve is Sage's, or the A of y^2 = x^3 + Ax^2 + x.  A point is Sage's, or an x, with None for
    infinity.  An A or x is Sage's, an integer in Fp, a tuple (re, im) in Fp2, or bytes.  Unless the
    curve is Sage's, `prime` gives the name or the value of p.

    A list of curves, of kernels or of lists of points is a batch, which gives a list of results.
    """
    factors = named("degree", lambda: factors_of(integer(degree, "2**216")))
    threads, p = thread_count(threads), prime_of(prime)

    def task(curve: Sage, kernel: object, points: object) -> Task[Result]:
        kind = named("curve", field_for, curve, p)
        if not (is_curve(curve) and isinstance(kind, SageField)):
            return (yield from _by_x(kind, curve, kernel, factors, as_list(points), threads))
        quotient = Quotient(named("curve", model_of, kind, curve), kernel, factors, threads)
        return (yield from quotient.push(as_list(points)))

    batch = Batch(
        curve=(curve, isinstance(curve, list)),
        kernel=(kernel, isinstance(kernel, list)),
        points=(points, isinstance(points, list) and any(map(is_row, points))),
    )
    try:
        return batch.run(task, threads, progress)
    except Error as error:  # the degree is no item's fault
        raise (Error(*error.args[:2]) if error.cause == "hasse" else error) from None
