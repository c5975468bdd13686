"""The `basis`, `combine`, `pairing` and `log` cases, over Fp2."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property, partial

from formats.vector_file import INFINITY, Case
from oracle import torsion
from oracle.kernel_cases import Recipe
from oracle.sagemath import Sage
from oracle.samples import Sampler
from oracle.smooth import smooth_part

# The primes of an order are below this.
MAX_ELL = 2**13


class Torsion:
    """E[n] on one curve, which is drawn when a case first needs it."""

    def __init__(self, s: Sampler, n: int, curve: Callable[[], Sage]) -> None:
        self.s, self.n, self._curve = s, n, curve

    @cached_property
    def a(self) -> Sage:
        return self._curve()

    @cached_property
    def points(self) -> list[Sage]:
        """The header's basis (P, Q).  For an even n, [n/2]Q = (0, 0)."""
        return torsion.lifted(self.a, torsion.basis(self.a, self.n), self.n)

    def scalars(self, count: int) -> list[int]:
        return [self.s.random.randrange(self.n) for _ in range(count)]

    def invertible(self) -> list[int]:
        while True:
            m = self.scalars(4)
            if math.gcd(m[0] * m[3] - m[1] * m[2], self.n) == 1:
                return m

    def pair(self, matrix: list[int]) -> list[Sage]:
        return torsion.transformed(self.points[0], self.points[1], matrix)

    def basis(self) -> Case:
        return torsion.basis_case(self.n, self.a)

    def combine(self, basis: list[int], j: int, k: int) -> Case:
        return torsion.combine_case(self.n, self.a, self.pair(basis), j, k)

    def pairing(self, matrix: list[int]) -> Case:
        return torsion.pairing_case(self.n, self.a, self.pair(matrix))

    def log(self, basis: list[int], matrix: list[int]) -> Case:
        first = self.pair(basis)
        p, q = torsion.lifted(self.a, first, self.n)
        return torsion.log_case(self.n, self.a, first, torsion.transformed(p, q, matrix), matrix)


IDENTITY = [1, 0, 0, 1]


def _generic(t: Torsion, note: str, core: bool) -> Iterator[Recipe]:
    yield Recipe(note, t.basis, core)
    yield Recipe(note, partial(t.combine, t.invertible(), *t.scalars(2)), core)
    yield Recipe(note, partial(t.pairing, t.invertible()), core)
    yield Recipe(note, partial(t.log, t.invertible(), t.scalars(4)), core)


def _special(t: Torsion) -> Iterator[Recipe]:
    n, half, (j, k) = t.n, t.n // 2, t.scalars(2)
    matrices = {
        "P = Q": [1, k, 1, k],
        "P = -Q": [n - 1, k, 1, -k % n],
        "dependent points": [1, k, j, j * k % n],
        "P at infinity": [0, 0, n - 1, k],
        "Q at infinity": [j, 1, 0, 0],
        "both at infinity": [0, 0, 0, 0],
    }
    if n % 2 == 0:
        matrices |= {
            "P = (0,0)": [0, half, n - 1, k],
            "Q = (0,0)": [1, k, 0, half],
            "P - Q = (0,0)": [1, k, 1, (k + half) % n],
            "P = Q = (0,0)": [0, half, 0, half],
            "points of order 2": [half, 0, half, half],
        }
    for note, matrix in matrices.items():
        yield Recipe(note, partial(t.pairing, matrix))
        yield Recipe(note, partial(t.log, IDENTITY, matrix))
    for note, scalars in {
        "0 and 0": (0, 0),
        "0 and N/2, rounded down": (0, half),
        "1 and 0": (1, 0),
        "N - 1 twice": (n - 1, n - 1),
    }.items():
        yield Recipe(note, partial(t.combine, IDENTITY, *scalars))


def _failures(t: Torsion) -> Iterator[Recipe]:
    s, n, too_big = t.s, t.n, (0, t.s.p)
    ell = next(d for d in range(2, n + 1) if n % d == 0)

    def outside() -> list[Sage]:
        """Two points of the curve with their difference, of which only Q is outside E[n]."""
        return torsion.pair_of(t.points[0], torsion.model(t.a).point(s.x_on(t.a)))

    def at_infinity() -> list[Sage]:
        return [INFINITY] * 3

    def valid() -> list[Sage]:
        return t.pair(IDENTITY)

    pairs: dict[str, Callable[[], list[Sage]]] = {
        "Q of another order": outside,
        "P of another order": lambda: (lambda p, q, d: [q, p, d])(*outside()),
        "no difference": lambda: [*valid()[:2], s.element()],
        "a point of the twist": lambda: [x := s.x_on(t.a, twist=True), INFINITY, x],
        "an x out of range": lambda: [*valid()[:2], too_big],
        "of index ell": lambda: t.pair([1, 0, 0, ell % n]),
    }
    curves: dict[str, Sage] = {"ordinary": s.element(), "A = 2": s.field(2), "A = p": too_big}

    def case(kind: str, a: Sage, pair: Callable[[], list[Sage]]) -> Case:
        a = t.a if a is None else a
        if kind == "pairing":
            return torsion.pairing_case(n, a, pair())
        if kind == "combine":
            return torsion.combine_case(n, a, pair(), 1, 2)
        return torsion.log_case(n, a, pair(), at_infinity(), [0] * 4)

    def both_wrong() -> Case:
        return torsion.log_case(n, t.a, at_infinity(), pairs["no difference"](), [0] * 4)

    for note, a in curves.items():
        yield Recipe(note, partial(torsion.basis_case, n, a), core=note == "ordinary")
    for kind in ("pairing", "combine", "log"):
        for note, a in curves.items():
            yield Recipe(note, partial(case, kind, a, at_infinity))
        for note, pair in pairs.items():
            yield Recipe(note, partial(case, kind, None, pair))
    yield Recipe("no pair before no basis", both_wrong)
    if n < 256 ** (((n - 1).bit_length() + 7) // 8):
        yield Recipe("a = N", partial(t.combine, IDENTITY, n, 0))
        yield Recipe("b = N", partial(t.combine, IDENTITY, 0, n))


def recipes(s: Sampler) -> Iterator[Recipe]:
    """The longest order is p + 1 itself if that is smooth.  The special pairs have short ones."""
    if s.degree != 2:
        return
    longest = smooth_part(s.p + 1, MAX_ELL)
    two = longest & -longest
    short_odd = math.gcd(longest, 3**3 * 5 * 7 * 13 * 17)
    short = min(two, 8) * math.gcd(short_odd, 3**2 * 5 * 7)
    orders = {longest: "N = p + 1" if longest == s.p + 1 else "the smooth part of p + 1"}
    for n, note in (
        (two, "a power of 2"),
        (longest // two, "odd"),
        (2 * short_odd, "twice an odd number"),
        (4, "N = 4"),
        (short_odd, "short and odd"),
        (short, "short and even"),
    ):
        if n >= 3:
            orders.setdefault(n, note)
    for n, note in orders.items():
        t = Torsion(s, n, s.next_supersingular)
        yield from _generic(t, note, core=n in (longest, short_odd))
        yield from _special(t) if n in (short, short_odd) else ()
        yield from _failures(t) if n == short else ()
    for a in (0, 6):
        yield from _generic(Torsion(s, short, partial(s.field, a)), f"A = {a}", core=False)
