"""Torsion bases, pairings and logarithms, on curves over Fp2 with (p + 1)^2 points."""

import functools
import itertools
from collections.abc import Callable
from typing import Any, SupportsIndex

from ._batch import Batch, Task
from ._calls import Operation, Request
from ._curves import Model, model_of
from ._errors import Error, named
from ._factors import array_of, factors_of, integer
from ._fields import Field, Prime, prime_of
from ._library import CAUSES, Handle, error_of, lib, pieces
from ._values import Kind, Sage, SageField, field_for, is_curve, is_point, parts_of, sage_integer

LEAST_ORDER = 3  # of the library.  E[1] and E[2] are handled here, inside E[4].


class Torsion:
    def __init__(self, field: Field, n: int) -> None:
        if field.degree == 2 and (n < 1 or (field.p + 1) % n):
            raise Error("torsion_order", "n must be a positive divisor of p + 1")
        order = array_of(named("n", factors_of, n))
        handle = Handle(lib.velu8_torsion_create, field, *order, destroy=lib.velu8_torsion_destroy)
        self.scalar_size: int = lib.velu8_torsion_scalar_bytes(handle)
        self.basis = Operation(lib.velu8_torsion_basis, handle, 3 * field.size)
        self.weil = Operation(lib.velu8_weil_pairing, handle, field.size)
        self.tate = Operation(lib.velu8_tate_pairing, handle, field.size)
        self.log = Operation(lib.velu8_torsion_log, handle, 4 * self.scalar_size)


_torsion = functools.lru_cache(maxsize=32)(Torsion)


def _model(curve: Sage, p: int | None) -> Model:
    kind = field_for(curve, p)
    assert isinstance(kind, SageField)
    if kind.field.degree == 1:
        raise error_of(CAUSES.index("needs_fp2"))
    try:
        if not (model := model_of(kind, curve)).is_twist:
            return model
    except Error:
        pass  # a curve with that many points has a model
    raise error_of(CAUSES.index("point_count"))


def _model_of_points(curve: object, p: int | None, **points: Sage) -> Model:
    if curve is not None:
        raise TypeError("curve: Sage's points know theirs, so leave it out")
    model = named("curve", _model, next(iter(points.values())).curve(), p)
    for name, point in points.items():
        named(name, model.check, point)
    return model


def _pair(model: Model, p: Sage, q: Sage) -> bytes:
    return b"".join(map(model.encode, (p, q, p - q)))


def _by_x(curve: object, p: int | None, **xs: object) -> tuple[Kind, bytes, list[bytes]]:
    if curve is None or is_curve(curve) or any(map(is_point, xs.values())):
        raise TypeError("give Sage's points alone, or each point as its x and the curve as its A")
    kind = named("curve", field_for, curve, p)
    encoded = [named(name, kind.encode, x) for name, x in xs.items()]
    return kind, named("curve", kind.encode, curve), encoded


def _require_torsion(n: int, *points: Sage) -> None:
    if any(n * point for point in points):
        raise Error("not_torsion", "the order of a point does not divide n")


def _basis(n: int, p: int | None, curve: Sage) -> Task[tuple[Any, ...]]:
    if not is_curve(curve):
        kind, a, _ = _by_x(curve, p)
        (xs,) = yield Request(_torsion(kind.field, n).basis, [a])
        return tuple(kind.decode(x, curve) for x in pieces(xs, kind.field.size))
    if 0 < n < LEAST_ORDER:
        return tuple(4 // n * point for point in (yield from _basis(4, p, curve)))
    model = named("curve", _model, curve, p)
    field = model.field.field
    (xs,) = yield Request(_torsion(field, n).basis, [model.encoded])
    x_p, x_q, difference = map(model.field.decode, pieces(xs, field.size))
    first = model.lift(x_p)
    return first, model.lift_beside(first, x_q, difference)


def _weil(model: Model, n: int, p: Sage, q: Sage) -> Task[Sage]:
    if 0 < n < LEAST_ORDER:
        _require_torsion(n, p, q)
        return model.field.ring(-1 if p and q and p != q else 1)
    (value,) = yield Request(
        _torsion(model.field.field, n).weil, [model.encoded, _pair(model, p, q)]
    )
    return model.field.decode(value)


def _tate(model: Model, n: int, p: Sage, q: Sage) -> Task[Sage]:
    """The library takes Q in E[n].  Frobenius is [-p], so for any Q this is e(P, -[(p + 1)/n]Q)."""
    field = model.field.field
    try:
        if not 0 < n < LEAST_ORDER:
            (value,) = yield Request(_torsion(field, n).tate, [model.encoded, _pair(model, p, q)])
            return model.field.decode(value)
    except Error as error:
        if error.cause != "not_torsion":
            raise
    return (yield from _weil(model, n, p, -((field.p + 1) // n) * q))


def _pairing(
    name: str, n: int, prime: int | None, p: Sage, q: Sage, curve: object, difference: object
) -> Task[Any]:
    if is_point(p):
        model = _model_of_points(curve, prime, P=p, Q=q)
        return (yield from (_weil if name == "weil" else _tate)(model, n, p, q))
    kind, a, xs = _by_x(curve, prime, P=p, Q=q, difference=difference)
    (value,) = yield Request(getattr(_torsion(kind.field, n), name), [a, b"".join(xs)])
    return kind.decode(value, curve)


def _matrix(torsion: Torsion, *inputs: bytes) -> Task[list[int]]:
    (scalars,) = yield Request(torsion.log, inputs)
    return [int.from_bytes(scalar, "little") for scalar in pieces(scalars, torsion.scalar_size)]


def _small_log(n: int, r: Sage, p: Sage, q: Sage) -> tuple[int, int]:
    _require_torsion(n, r, p, q)
    logs = {a * p + b * q: (a, b) for a, b in itertools.product(range(n), repeat=2)}
    if len(logs) < n * n:
        raise error_of(CAUSES.index("not_basis"))
    return logs[r]


def _log(n: int, prime: int | None, r: Sage, basis: object, curve: object) -> Task[tuple[Any, ...]]:
    if not is_point(r):
        p, q, difference = named("basis", parts_of, basis, 3, "(x(P), x(Q), x(P - Q))")
        kind, a, (x, *xs) = _by_x(curve, prime, R=r, P=p, Q=q, difference=difference)
        pair = x + kind.field.infinity + x
        return tuple((yield from _matrix(_torsion(kind.field, n), a, b"".join(xs), pair))[:2])
    p, q = named("basis", parts_of, basis, 2, "(P, Q)")
    model = _model_of_points(curve, prime, R=r, P=p, Q=q)
    if 0 < n < LEAST_ORDER:
        scalars = _small_log(n, r, p, q)
    else:  # the matrix is known up to a sign, which the logarithm of P shows
        inputs = model.encoded, _pair(model, p, q), _pair(model, r, p)
        first, second, sign, _ = yield from _matrix(_torsion(model.field.field, n), *inputs)
        scalars = first * sign % n, second * sign % n
    return tuple(map(sage_integer, scalars))


def _task(
    task: Callable[..., Task[Any]], n: object, prime: Prime | None
) -> Callable[..., Task[Any]]:
    return functools.partial(task, named("n", integer, n, "2**216"), prime_of(prime))


# fmt: off
def torsion_basis(
    curve: object, n: SupportsIndex,
    *, prime: Prime | None = None, threads: int = 1, progress: bool = False,
) -> Any:  # noqa: ANN401
    """(P, Q), a basis of E[n] that depends on the curve and n alone, for a smooth n that divides
    p + 1.  For a curve that is given as its A, it is (x(P), x(Q), x(P - Q)).  A list is a batch."""
    return Batch.of_lists(curve=curve).run(_task(_basis, n, prime), threads, progress)


def weil_pairing(
    P: object, Q: object, n: SupportsIndex, *, curve: object = None, difference: object = None,
    prime: Prime | None = None, threads: int = 1, progress: bool = False,
) -> Any:  # noqa: ANN401
    """Sage's P.weil_pairing(Q, n).  Points that are given as their x also need the `curve`, as its
    A, and the `difference` x(P - Q).  A list is a batch."""
    batch = Batch.of_lists(P=P, Q=Q, curve=curve, difference=difference)
    return batch.run(_task(functools.partial(_pairing, "weil"), n, prime), threads, progress)


def tate_pairing(
    P: object, Q: object, n: SupportsIndex, *, curve: object = None, difference: object = None,
    prime: Prime | None = None, threads: int = 1, progress: bool = False,
) -> Any:  # noqa: ANN401
    """Sage's P.tate_pairing(Q, n, 1, q=p^2), with arguments as for weil_pairing.  P is in E[n].  So
    is Q, unless it is a point of Sage's."""
    batch = Batch.of_lists(P=P, Q=Q, curve=curve, difference=difference)
    return batch.run(_task(functools.partial(_pairing, "tate"), n, prime), threads, progress)


def discrete_log(
    R: object, basis: object, n: SupportsIndex,
    *, curve: object = None, prime: Prime | None = None, threads: int = 1, progress: bool = False,
) -> Any:  # noqa: ANN401
    """(a, b) with R = aP + bQ, for a basis (P, Q) of E[n].  Points that are given as their x need
    the `curve`, as its A, and a basis (x(P), x(Q), x(P - Q)); they fix (a, b) only up to sign.  A
    list of points, or of bases, is a batch."""
    many_bases = isinstance(basis, list) and not any(map(is_point, basis))
    many_points, many_curves = isinstance(R, list), isinstance(curve, list)
    batch = Batch(R=(R, many_points), basis=(basis, many_bases), curve=(curve, many_curves))
    return batch.run(_task(_log, n, prime), threads, progress)
# fmt: on
