"""Chains of (2,2)-isogenies between products of two curves."""

import functools
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any, SupportsIndex

from ._batch import Batch, Task
from ._calls import Operation, Request
from ._curves import Codomain, Model, model_of
from ._errors import Error, named
from ._factors import integer
from ._fields import Field, Prime, prime_of
from ._library import Handle, lib, pieces
from ._values import Kind, Sage, SageField, field_for, is_curve, is_point, kind_of, parts_of

Result = tuple[tuple[Any, ...], list[tuple[Any, ...]]]
Encoders = Sequence[Callable[[Any], bytes]]  # of a point of each factor


@functools.lru_cache(maxsize=64)
def _chain(field: Field, n: int, points: int) -> Operation:
    if field.degree == 2 and not 3 <= n < (field.p + 1).bit_length():
        raise Error("argument", "n is the number of steps: at least 3, with 2^n at most p + 1")
    make, destroy = lib.velu8_theta_plan_create, lib.velu8_theta_plan_destroy
    plan = Handle(make, field, n, points, destroy=destroy)
    return Operation(lib.velu8_theta_isogeny, plan, 2 * field.size, 2 * points * field.size)


def _encode(encoders: Encoders, what: str, points: Sequence[object]) -> bytes:
    def one(point: object) -> bytes:
        parts = parts_of(point, 2, "(P1, P2), with a point of each curve")
        return b"".join(encode(part) for encode, part in zip(encoders, parts, strict=True))

    return b"".join(named(f"{what} {k}", one, point) for k, point in enumerate(points))


def _pairs(values: Sequence[Any]) -> list[tuple[Any, ...]]:
    return list(zip(values[::2], values[1::2], strict=True))


def _by_coordinates(
    kind: Kind, curves: Sequence[object], kernel: Sequence[object], n: int, points: Sequence[object]
) -> Task[Result]:
    def encode(point: object) -> bytes:
        if is_point(point):
            raise TypeError("Sage's points need the curves as Sage's EllipticCurve")
        parts = (None, None) if point is None else parts_of(point, 2, "(x, y)")
        return b"".join(map(kind.encode, parts))

    inputs = (
        b"".join(named("curve", kind.encode, a) for a in curves),
        _encode([encode] * 2, "generator", kernel),
        _encode([encode] * 2, "point", points),
    )
    outputs = yield Request(_chain(kind.field, n, len(points)), inputs)
    values = [kind.decode(data, curves[0]) for data in pieces(b"".join(outputs), kind.field.size)]
    codomain, *images = _pairs(values)
    return codomain, images


def _model(kind: SageField, curve: Sage) -> Model:
    if curve.base_ring() != kind.ring:
        raise Error("field", "the two are over different fields")
    if (model := model_of(kind, curve)).is_twist:
        raise Error("no_montgomery_model", "only its twist has a model y^2 = x^3 + Ax^2 + x")
    return model


def _in_sage(
    kind: SageField, curves: Sequence[Sage], kernel: Sequence[Sage], n: int, points: Sequence[Sage]
) -> Task[Result]:
    """It pushes the points, their sums with an anchor, and that anchor, as Quotient does."""
    first, second = (named("curve", _model, kind, curve) for curve in curves)
    encoders = first.encode_with_y, second.encode_with_y
    fixed = first.encoded + second.encoded, _encode(encoders, "generator", kernel)
    own = _encode(encoders, "point", points)
    chain = _chain(kind.field, n, 2 * len(points) + 1)
    for k in count():
        anchor = first.anchor(k // 2), second.anchor((k + 1) // 2)  # off the diagonal too
        sums = [(anchor[0] + point[0], anchor[1] + point[1]) for point in points]
        outputs = yield Request(chain, (*fixed, own + _encode(encoders, "sum", [*sums, anchor])))
        values = [*map(kind.decode, pieces(b"".join(outputs), kind.field.size))]
        coefficients, *xs, anchor_xs = _pairs(values)
        if all(map(Codomain.can_anchor, coefficients, anchor_xs)):
            break
    factors = [Codomain(kind, a, x) for a, x in zip(coefficients, anchor_xs, strict=True)]
    return tuple(factor.curve for factor in factors), [
        tuple(map(Codomain.point, factors, x, sum_x))
        for x, sum_x in zip(xs, xs[len(points) :], strict=False)
    ]


def _is_of_product(value: object) -> bool:
    """Whether it is a pair of Sage's points.  A list of those is no batch."""
    return isinstance(value, list | tuple) and any(map(is_point, value))


def _is_row(value: object) -> bool:
    return isinstance(value, list) and not _is_of_product(value)


def product_isogeny(
    curves: object,
    kernel: object,
    n: SupportsIndex,
    points: Sequence[object] = (),
    *,
    prime: Prime | None = None,
    threads: int = 1,
    progress: bool = False,
) -> Any:  # noqa: ANN401
    """((F1, F2), images): the quotient of the product (E1, E2) by the kernel (T1, T2), whose
    generators have order 2^n, and the images of `points`.  The quotient must be a product too.

    A point of the product is a tuple, with a point of each curve.  Curves may also be their A, with
    `prime`.  A point of one is then (x, y), or None for infinity, and an image is its x.

    A list of products, of kernels or of lists of points is a batch.
    """
    steps, p = named("n", integer, n, "128"), prime_of(prime)

    def task(product: object, generators: object, points: object) -> Task[Result]:
        curves = named("curves", parts_of, product, 2, "(E1, E2)")
        kernel = named("kernel", parts_of, generators, 2, "(T1, T2)")
        if not isinstance(points, list | tuple):
            raise TypeError(f"points: expected a list, as in [(P1, P2)], not {kind_of(points)}")
        if is_curve(curves[0]) != is_curve(curves[1]):
            raise TypeError("curves: give both as Sage's, or both as their A")
        kind = named("curve", field_for, curves[0], p)
        if is_curve(curves[0]) and isinstance(kind, SageField):
            return (yield from _in_sage(kind, curves, kernel, steps, points))
        return (yield from _by_coordinates(kind, curves, kernel, steps, points))

    return Batch(
        curves=(curves, isinstance(curves, list) and not any(map(is_curve, curves))),
        kernel=(kernel, isinstance(kernel, list) and not any(map(_is_of_product, kernel))),
        points=(points, isinstance(points, list) and any(map(_is_row, points))),
    ).run(task, threads, progress)
