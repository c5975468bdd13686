"""Seeded random curves, and points of a wanted order on them."""

import functools
import math
import random

from formats.vector_file import INFINITY
from oracle import reference
from oracle.sagemath import GF, QQ, ZZ, EllipticCurve, PolynomialRing, Sage


@functools.cache
def _torsion_conditions(ell: int, e: int) -> list[Sage]:
    """The irreducible polynomials in A and x that vanish where x has order exactly ell^e."""
    ring = PolynomialRing(QQ, ["A", "x"])
    a, x = ring.gens()
    curve = EllipticCurve(ring.fraction_field(), [0, a, 0, 1, 0])
    exact = curve.division_polynomial(ell**e, x=x) / curve.division_polynomial(ell ** (e - 1), x=x)
    monic = (factor / factor.lc() for factor, _ in ring(exact).factor())
    factors = [(f * f.denominator()).change_ring(ZZ) for f in monic]
    return sorted((f for f in factors if f.degrees()[0]), key=lambda f: sorted(f.dict().items()))


def bottom(a: Sage, x: Sage, e: int, level: int) -> Sage:
    """The multiple of order 2^level of a point of order 2^e."""
    return reference.multiple(a, x, 2 ** (e - level))


class TooCostly(Exception):
    """The search for a point of that order would exceed the sampler's limit."""


class Sampler:
    """Draws from Fp or Fp2.  All randomness is Python's, so Sage's version does not change it."""

    def __init__(
        self, p: int, degree: int, seed: str, max_searched_order: float = math.inf
    ) -> None:
        """`max_searched_order` bounds the ell^e that `divided` searches for."""
        self.p, self.degree, self._max_searched_order = p, degree, max_searched_order
        self.field = GF(p) if degree == 1 else GF(p**2, "i", modulus=[1, 0, 1])
        # Otherwise Sage's first isogeny over Fp proves p prime, even with proofs turned off.
        self.field.prime_subfield().is_field = lambda *_, **__: True
        self.random = random.Random(seed)
        self._curve = self.field(0)  # supersingular if p = 3 mod 4, and else never used
        for ell in (2, 3) if degree == 2 else (3,):
            self._walk(ell, min(self.full(ell), 6))

    def _walk(self, ell: int, e: int) -> None:
        a, kernel = self.supersingular(ell, e)
        self._curve = reference.isogeny(a, kernel, ell, e, [])[0]

    def full(self, ell: int) -> int:
        """The greatest e for which a supersingular curve has points of order ell^e.  For
        p = 1 mod 4 no such curve is known here, so it is 0."""
        return int(ZZ(self.p + 1).valuation(ell)) if self.p % 4 == 3 else 0

    def element(self) -> Sage:
        parts = [self.random.randrange(self.p) for _ in range(self.degree)]
        return self.field(parts if self.degree == 2 else parts[0])

    def x_on(self, a: Sage, twist: bool = False) -> Sage:
        while True:
            x = self.element()
            if reference.cubic(a, x).is_square() != twist:
                return x

    def supersingular(self, ell: int, e: int, twist: bool = False) -> tuple[Sage, Sage]:
        """A curve and a point of order ell^e, with no multiple (0, 0).  Over Fp2 the twist has
        (p - 1)^2 points and so no such point."""
        if e > self.full(ell) or (twist and self.degree == 2):
            raise ValueError(f"no supersingular curve has a point of order {ell}^{e} there")
        if e and self._curve:  # one more isogeny, so that adjacent lanes get different curves
            a, x = self._torsion(self._curve, ell, 1, twist)
            self._curve = reference.isogeny(a, x, ell, 1, [])[0]
        return self._torsion(self._curve, ell, e, twist)

    def next_supersingular(self) -> Sage:
        """A curve with p + 1 points, or over Fp2 (p + 1)^2.  It changes if a small step exists."""
        ell = 2 if self.degree == 2 else 3
        return self.supersingular(ell, min(self.full(ell), 1))[0]

    def _torsion(self, a: Sage, ell: int, e: int, twist: bool, order: int = 0) -> tuple[Sage, Sage]:
        while e:
            x = reference.multiple(a, self.x_on(a, twist), (order or self.p + 1) // ell**e)
            if reference.multiple(a, x, ell ** (e - 1)) not in (INFINITY, 0):
                return a, x
        return a, INFINITY

    def ordinary(self, ell: int, e: int, twist: bool = False) -> tuple[Sage, Sage]:
        """The same for a small ell^e, by solving for A at a random x.  The curve is then close to
        uniformly random, and so almost surely ordinary."""
        conditions = _torsion_conditions(ell, e)
        a_ring = PolynomialRing(self.field, "A")
        while True:
            x = self.element()
            polynomial = self.random.choice(conditions)(a_ring.gen(), x)
            for a in sorted(polynomial.roots(multiplicities=False), key=reference.coordinates):
                wanted = ell**e == 2 or reference.cubic(a, x).is_square() != twist
                if wanted and reference.multiple(a, x, ell ** (e - 1)) != 0:
                    return a, x

    def divided(self, ell: int, e: int, twist: bool = False) -> tuple[Sage, Sage]:
        """The same for a larger ell^e, by dividing such a point of order ell repeatedly.
        About one point in ell can be divided."""
        if ell**e > self._max_searched_order:
            raise TooCostly
        while True:
            a, x = self.ordinary(ell, 1, twist)
            curve = reference.Twist(a, self.field(1)).curve
            top = curve._multiple_x_numerator(ell)
            bottom = curve._multiple_x_denominator(ell)
            for _ in range(e - 1):
                if not (roots := (top - x * bottom).roots(multiplicities=False)):
                    break
                x = min(roots, key=reference.coordinates)
            else:
                return a, x

    def torsion(self, ell: int, e: int) -> tuple[Sage, Sage]:
        """Supersingular where p allows it."""
        if e <= self.full(ell) and (ell, self.degree) != (2, 1):
            return self.supersingular(ell, e)
        return self.ordinary(ell, e)

    def of_order(self, ell: int, e: int) -> tuple[Sage, Sage]:
        """A curve and a point of order ell^e, for any degree that tools/make_kat.py accepts."""
        if e == 0 or (e <= self.full(ell) and (ell, self.degree) != (2, 1)):
            return self.supersingular(ell, e)
        if self.degree == 2 and (self.p - 1) % ell**e == 0 and ell > 2:
            a = self.supersingular(2, 1)[0]
            return self._torsion(a, ell, e, twist=True, order=self.p - 1)
        return (self.ordinary if ell <= 3 else self.divided)(ell, e)

    def above_origin(self, e: int, sign: int) -> tuple[Sage, Sage]:
        """A curve and a point of order 2^e, e > 1, whose multiples of order 4 have x = sign."""
        a, x = self.torsion(2, e)
        zero, four = bottom(a, x, e, 1), bottom(a, x, e, 2)
        curve = reference.Twist(a, self.field(1)).curve
        model = reference.Model(curve, zero, zero + sign * (four - zero))
        return model.a, model.x(x)
