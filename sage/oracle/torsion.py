"""What <velu8/torsion.h> should return, from Sage's points and pairings.

A pair is a list of three x.  A value out of range is the tuple of its coordinates."""

import itertools
from collections.abc import Iterator
from functools import cache

from formats.rational_file import is_small
from formats.vector_file import Case
from oracle import reference, small_cases
from oracle.reference import Twist
from oracle.sagemath import Sage, pari
from oracle.smooth import factored

# How many points p + 1 must kill.  On a wrong curve it kills a negligible share of them.
COUNTED_POINTS = 2
# The most values of a in the header's rule for a basis.
LINE_LENGTH = 2**14


@cache
def model(a: Sage) -> Twist:
    return Twist(a, a.parent().one())


def _small_points(a: Sage) -> Iterator[Sage]:
    """Those that the rule for a basis goes through, in its order."""
    reals = range(1, min(a.parent().characteristic(), LINE_LENGTH) + 1)
    lines = (range(first, first + 4) for first in itertools.count(1, 4))
    xs = (a.parent()([re, im]) for four in lines for re in reals for im in four)
    return (point for x in xs if (point := model(a).point(x)) is not None)


@cache
def has_the_points(a: Sage) -> bool:
    """Over a small field, Sage counts them."""
    if is_small(p := a.parent().characteristic()):
        curve = pari.ellinit([0, a, 0, 1, 0])
        return bool(curve.ellissupersingular() and curve.ellcard() == (p + 1) ** 2)
    points = itertools.islice(_small_points(a), COUNTED_POINTS)
    return all(((a.parent().characteristic() + 1) * point).is_zero() for point in points)


def generates(p: Sage, q: Sage, n: int) -> bool:
    root = p.weil_pairing(q, n)
    return all(root ** (n // ell) != 1 for ell, _ in factored(n))


def pair_of(p: Sage, q: Sage) -> list[Sage]:
    return [model(p.curve().a2()).x(point) for point in (p, q, p - q)]


def lifted(a: Sage, pair: list[Sage], n: int) -> list[Sage]:
    """Its P and Q, or nothing if it is no pair in E[n]."""
    p, q = (model(a).point(x) for x in pair[:2])
    if p is None or q is None or n * p or n * q:
        return []
    return next(([p, r] for r in (q, -q) if pair_of(p, r) == pair), [])


@cache
def basis(a: Sage, n: int) -> list[Sage]:
    """The pair of the header's rule.  In (Z/(p + 1))^2, (p + 1)/2 kills exactly the doubles."""
    order = a.parent().characteristic() + 1
    ps = (point for point in _small_points(a) if not point[0].is_square())
    qs = (point for point in _small_points(a) if point[0].is_square() and order // 2 * point)
    candidates = ((order // n * p, order // n * q) for p, q in zip(ps, qs, strict=True))
    p, q = next((p, q) for p, q in candidates if generates(p, q, n))
    return [p[0], q[0], small_cases.difference(a, p[0], q[0])]


def _checked(n: int, a: Sage, given: Case) -> tuple[Case, list[Sage]]:
    """A case's inputs and status, and then the points of its basis and of its pair."""
    pairs = [given[member] for member in ("basis", "pair") if member in given]
    status = reference.input_status([a], [x for pair in pairs for x in pair])
    points: list[Sage] = []
    if max(given.get("a", 0), given.get("b", 0)) >= n:
        status = "range"
    elif status == "ok" and not has_the_points(a):
        status = "point_count"
    elif status == "ok":
        points = [point for pair in pairs for point in lifted(a, pair, n)]
        if len(points) < 2 * len(pairs):
            status = "not_torsion"
        elif "basis" in given and not generates(points[0], points[1], n):
            status = "not_basis"
    return given | {"order": factored(n)[::-1], "curve": a, "status": status}, points


def basis_case(n: int, a: Sage) -> Case:
    case, _ = _checked(n, a, {"kind": "basis"})
    return case | {"basis": basis(a, n) if case["status"] == "ok" else None}


def combine_case(n: int, a: Sage, pair: list[Sage], j: int, k: int) -> Case:
    case, points = _checked(n, a, {"kind": "combine", "basis": pair, "a": j, "b": k})
    valid = case["status"] == "ok"
    return case | {"combination": model(a).x(j * points[0] + k * points[1]) if valid else None}


def pairing_case(n: int, a: Sage, pair: list[Sage]) -> Case:
    case, points = _checked(n, a, {"kind": "pairing", "pair": pair})
    if case["status"] != "ok":
        return case | {"weil": None, "tate": None}
    p, q = points
    return case | {
        "weil": p.weil_pairing(q, n),
        "tate": p.tate_pairing(q, n, 1, a.parent().order()),
    }


def log_case(n: int, a: Sage, first: list[Sage], second: list[Sage], matrix: list[int]) -> Case:
    """The caller knows the matrix, up to sign, since it made the second pair with it."""
    case, points = _checked(n, a, {"kind": "log", "basis": first, "pair": second})
    if case["status"] != "ok":
        return case | {"matrix": None}
    if 2 * next((m for m in matrix if m != -m % n), 0) > n:
        matrix = [-m % n for m in matrix]
    if transformed(points[0], points[1], matrix) != second:
        raise ArithmeticError("the matrix does not give the pair")
    return case | {"matrix": matrix}


def transformed(p: Sage, q: Sage, matrix: list[int]) -> list[Sage]:
    return pair_of(matrix[0] * p + matrix[1] * q, matrix[2] * p + matrix[3] * q)
