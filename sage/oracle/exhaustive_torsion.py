"""Bases, combinations, pairings and logarithms over a small prime.  See exhaustive_cases.py."""

from collections.abc import Callable, Iterator
from functools import partial

from formats.vector_file import INFINITY, Case
from oracle import torsion
from oracle.enumeration import Enumerator
from oracle.sagemath import ZZ, Sage
from oracle.small_cases import difference
from oracle.smooth import smooth_part
from oracle.torsion_cases import MAX_ELL, Torsion


def _orders(s: Enumerator) -> list[int]:
    divisors = ZZ(smooth_part(s.p + 1, MAX_ELL)).divisors()
    return [int(n) for n in divisors if n >= 3 and s.degree == 2]


def _groups(s: Enumerator, limit: int) -> list[Torsion]:
    """E[N], for every order and supersingular curve, or for so many."""
    if not (orders := _orders(s)):
        return []
    curves = s.supersingular_curves
    chosen = s.tuples(len(orders), len(curves), limit=limit)
    return [Torsion(s, orders[j], partial(s.field, curves[k])) for j, k in chosen]


def bases(s: Enumerator) -> Iterator[Case]:
    return (t.basis() for t in _groups(s, s.limit))


def point_counts(s: Enumerator) -> Iterator[Case]:
    """Every coefficient.  A Tate pairing counts in its own way, so one in eight gets a pair."""
    if not (orders := _orders(s)):
        return
    for (k,) in s.tuples(s.q):
        a, n = s.numbered(k), s.random.choice(orders)
        yield torsion.basis_case(n, a)
        if s.q <= s.limit // 8 or s.random.randrange(8) == 0:
            x = s.random.choice((INFINITY, s.field(0), s.element()))
            yield torsion.pairing_case(n, a, [INFINITY, x, x])


def _matrices(s: Enumerator) -> Iterator[tuple[Torsion, list[int]]]:
    """Each group gets its share of the limit."""
    groups = _groups(s, s.limit // 4 + 1)
    for t in groups:
        yield from ((t, list(m)) for m in s.tuples(*[t.n] * 4, limit=s.limit // len(groups)))


def pairings(s: Enumerator) -> Iterator[Case]:
    return (t.pairing(matrix) for t, matrix in _matrices(s))


def logarithms(s: Enumerator) -> Iterator[Case]:
    return (t.log(t.invertible(), matrix) for t, matrix in _matrices(s))


def combinations(s: Enumerator) -> Iterator[Case]:
    """Each pair is offered as a basis, and each two scalars go with a true one."""
    for t, matrix in _matrices(s):
        yield t.combine(matrix, *t.scalars(2))
        yield t.combine(t.invertible(), matrix[0], matrix[1])


def strangers(s: Enumerator) -> Iterator[Case]:
    """Any two x, which need not be in E[N] or on the curve, with their difference or any third."""
    groups = _groups(s, s.limit // 4 + 1)
    for t in groups:
        for numbers in s.tuples(s.q + 1, s.q + 1, limit=s.limit // len(groups)):
            xs: list[Sage] = [s.numbered(k) for k in numbers]
            third = difference(t.a, xs[0], xs[1])
            pair = [*xs, s.element() if third is None or s.random.randrange(8) == 0 else third]
            yield torsion.pairing_case(t.n, t.a, pair)
            if not torsion.lifted(t.a, pair, t.n):
                yield torsion.log_case(t.n, t.a, torsion.basis(t.a, t.n), pair, [])
                yield torsion.combine_case(t.n, t.a, pair, 1, 2)


FAMILIES: dict[str, Callable[[Enumerator], Iterator[Case]]] = {
    "bases": bases,
    "point counts": point_counts,
    "pairings": pairings,
    "logarithms": logarithms,
    "combinations": combinations,
    "strangers": strangers,
}
