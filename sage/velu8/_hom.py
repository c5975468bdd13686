"""velu8.hom: from a kernel to a morphism of Sage's.  _morphism.py has that morphism's class."""

import importlib
import math
from typing import Any, SupportsIndex

from ._batch import Batch, Task
from ._calls import thread_count
from ._curves import Model, curve_of, model_of, point_at
from ._errors import Error, named
from ._factors import factors_of, integer, value_of
from ._fields import Prime, prime_of
from ._isogeny import Quotient
from ._orders import order_of
from ._values import (
    Kind,
    Sage,
    SageField,
    field_for,
    from_sage,
    is_curve,
    is_point,
    is_row,
    sage_field,
    sage_integer,
)


def _in_sage(kind: Kind) -> SageField:
    if isinstance(kind, SageField):
        return kind
    finite_field, p = from_sage("rings.finite_rings.finite_field_constructor", "GF"), kind.field.p
    if kind.field.degree == 1:
        return sage_field(finite_field(p, proof=False))
    return sage_field(finite_field((p, 2), "i", modulus=[1, 0, 1], proof=False))


def _element(kind: Kind, value: object) -> Sage:
    data = kind.encode(value)
    if data != kind.field.infinity:
        kind.field.element(kind.field.coordinates(data))  # refuses bytes that are out of range
    return _in_sage(kind).decode(data)


def _domain(kind: Kind, curve: Sage) -> Model:
    if not is_curve(curve):
        if (a := _element(kind, curve)) is None or a * a == 4:
            raise Error("singular", "A is 2 or -2, or no element")
        curve = curve_of(_in_sage(kind), a)
    return model_of(_in_sage(kind), curve)


def _generator(kind: Kind, model: Model, given: Sage) -> Sage:
    if is_point(given):
        return model.check(given)
    if (x := model.x(_element(kind, given))) is None:
        return model.curve(0)
    if (point := model.lift(x)) is None:
        raise Error("not_on_curve", "that x is only on the twist, where velu8.isogeny takes it")
    return point


def with_order(point: Sage, order: int) -> Sage:
    """A copy that knows its order, so that Sage counts no points."""
    copy = point_at(point.curve(), point[0], point[1]) if point else point.curve()(0)
    copy.set_order(sage_integer(order), check=False)
    return copy


def _steps(
    model: Model, generators: list[Sage], degree: int | None, threads: int
) -> Task[list[Quotient]]:
    """A cyclic step for each generator that the earlier ones leave."""
    steps: list[Quotient] = []
    while True:
        first, *rest = generators
        if degree and not rest:  # the chain itself checks the order
            order = factors_of(degree // math.prod(value_of(step.degree) for step in steps))
        else:
            order = named("kernel", order_of, model, first, degree)
        steps.append(Quotient(model, first, order, threads))
        codomain, images = yield from steps[-1].push(rest)
        if not (generators := [image for image in images if image]):
            return steps
        if degree and degree % math.prod(value_of(step.degree) for step in steps):
            raise Error("kernel_order", "the order of the kernel is not the degree")
        model = model_of(model.field, codomain)


def _by_sage(curve: Sage, generators: list[Sage], degree: int | None) -> Sage:
    """With a degree, it counts no points."""
    for point in generators:
        if point.curve() != curve:
            raise Error("not_on_curve", "kernel: it is a point of another curve")
        if degree and degree * point:
            raise Error("kernel_order", "kernel: its order does not divide the degree")
    if degree:
        exact = from_sage("groups.generic", "order_from_multiple")
        generators = [with_order(point, exact(point, sage_integer(degree))) for point in generators]
    return curve.isogeny(generators, algorithm="factored")


def _morphism(
    curve: Sage, given: list[Sage], degree: int | None, p: int | None, threads: int
) -> Task[Sage]:
    try:
        kind = named("curve", field_for, curve, p)
        model = named("curve", _domain, kind, curve)
    except Error as error:
        if error.cause in ("no_fp2", "no_montgomery_model") and all(map(is_point, given)):
            return _by_sage(curve, given, degree)
        raise
    generators = [named("kernel", _generator, kind, model, point) for point in given]
    try:
        steps = yield from _steps(model, generators, degree, threads)
    except Error as error:
        if error.cause not in ("sign", "no_model"):
            raise
        orders = (value_of(named("kernel", order_of, model, point, degree)) for point in generators)
        return _by_sage(model.curve, generators, math.lcm(*orders))
    return importlib.import_module("._morphism", __package__).Isogeny(steps, generators)


def hom(
    curve: object,
    kernel: object,
    degree: SupportsIndex | None = None,
    *,
    prime: Prime | None = None,
    threads: int = 1,
    progress: bool = False,
) -> Any:  # noqa: ANN401
    """The separable isogeny with that kernel, as an EllipticCurveHom.  It needs Sage.

    `kernel` is a point, or a list of generators.  `degree` is the kernel's order, which is found
    if it is not given; its primes are below 2^24.  The curve may also be an A, with `prime`, and a
    point its x.  A list of curves, or of lists of generators, is a batch.
    """
    n = None if degree is None else named("degree", integer, degree, "2**216")
    if n is not None:
        named("degree", factors_of, n)
    threads, p = thread_count(threads), prime_of(prime)

    def task(curve: Sage, kernel: Sage) -> Task[Sage]:
        given = (kernel or [None]) if is_row(kernel) else [kernel]
        result = yield from _morphism(curve, list(given), n, p, threads)
        if n and result.degree() != n:
            raise Error("kernel_order", "the order of the kernel is not the degree")
        return result

    many_curves = isinstance(curve, list)
    many_kernels = isinstance(kernel, list) and (
        many_curves or any(isinstance(row, list) for row in kernel)
    )
    return Batch(curve=(curve, many_curves), kernel=(kernel, many_kernels)).run(
        task, threads, progress
    )
