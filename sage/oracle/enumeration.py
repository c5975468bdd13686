"""Goes through the elements, curves and points of a small field, or through a sample of them."""

import importlib
import itertools
import math
from collections.abc import Iterator
from functools import cached_property

from formats.vector_file import INFINITY
from oracle import reference, torsion
from oracle.sagemath import ZZ, PolynomialRing, Sage, pari
from oracle.samples import Sampler, TooCostly

_supersingular_j_polynomial = importlib.import_module(
    "sage.schemes.elliptic_curves.ell_finite_field"
).supersingular_j_polynomial

# Below this prime, Sage lists the supersingular curves at once.
LISTED_PRIMES = 4000
# The curves of a walk that stands in for that list.
WALKED_CURVES = 8
# The curves and points that a search for one order tries.
ATTEMPTS = 4000


def order_of(point: Sage) -> int:
    return int(pari(point.curve()).ellorder(point))


class Enumerator(Sampler):
    """Elements have the numbers 0 to q - 1, and infinity the number q."""

    def __init__(self, p: int, degree: int, seed: str, limit: int) -> None:
        super().__init__(p, degree, seed)
        self.q, self.limit = p**degree, limit

    def tuples(self, *sizes: int, limit: int | None = None) -> Iterator[tuple[int, ...]]:
        """All tuples of numbers below those sizes, or as many random ones as the limit allows."""
        limit = self.limit if limit is None else limit
        if math.prod(sizes) <= limit:
            return itertools.product(*map(range, sizes))
        return (tuple(map(self.random.randrange, sizes)) for _ in range(limit))

    def numbered(self, k: int) -> Sage:
        if k == self.q:
            return INFINITY
        return self.field(k if self.degree == 1 else [k % self.p, k // self.p])

    def on_curves(self, points: int) -> Iterator[list[Sage]]:
        """A curve that is not singular, and so many x."""
        for numbers in self.tuples(self.q, *[self.q + 1] * points):
            a, *xs = map(self.numbered, numbers)
            if a**2 != 4:
                yield [a, *xs]

    def models(self, j: Sage) -> list[Sage]:
        """Every A with that invariant."""
        a = PolynomialRing(self.field, "A").gen()
        roots = (256 * (a**2 - 3) ** 3 - j * (a**2 - 4)).roots(multiplicities=False)
        return sorted(roots, key=reference.coordinates)

    @cached_property
    def supersingular_curves(self) -> list[Sage]:
        """Over Fp2, every A with (p + 1)^2 points, or past LISTED_PRIMES some of them."""
        if self.p > LISTED_PRIMES:
            return [self.field(0), *(self.next_supersingular() for _ in range(WALKED_CURVES))]
        js = _supersingular_j_polynomial(self.p).change_ring(self.field).roots(multiplicities=False)
        curves = {a for j in (*js, 0, 1728) for a in self.models(j) if torsion.has_the_points(a)}
        return sorted(curves, key=reference.coordinates)

    def counted(self, ell: int, e: int) -> tuple[Sage, Sage]:
        """As `of_order`, but from the orders of random points, so that the search always ends."""
        for attempt in range(ATTEMPTS):
            a = self.element()
            if attempt % 2 and self.p % 4 == 3:
                a = self.next_supersingular()
            if a**2 != 4:
                twist, point = reference.lift(a, self.element())
                if (order := order_of(point)) % ell**e == 0:
                    return a, twist.x(ZZ(order // ell**e) * point)
        raise TooCostly
