"""Sage's curves and points, to and from the x-lines of Montgomery curves."""

import functools
import importlib
from collections.abc import Iterator
from itertools import count

from ._errors import Error
from ._values import Sage, SageField


def _trial_elements(field: SageField) -> Iterator[Sage]:
    """A fixed sequence.  Over Fp2 it stays off Fp, all of whose elements are squares."""
    return (field.element(k, field.field.degree - 1) for k in count(2))


def _cubic(a: Sage, x: Sage) -> Sage:
    return ((x + a) * x + 1) * x


def _point(curve: Sage, x: Sage, y: Sage) -> Sage:
    """Sage's check of a point costs about as much as the isogeny."""
    return curve.point([x, y, x.parent().one()], check=False)


def curve_of(field: SageField, a: Sage, b: Sage = 1) -> Sage:
    """b y^2 = x^3 + ax^2 + x, which Sage holds as Y^2 = X^3 + abX^2 + b^2 X, with X = bx."""
    constructor = importlib.import_module("sage.schemes.elliptic_curves.constructor")
    return constructor.EllipticCurve(field.ring, [0, a * b, 0, b * b, 0])


class Model:
    """A Montgomery model of any curve: its X is zero + scale * x.

    The curve is isomorphic to y^2 = x^3 + Ax^2 + x if any such model is, as one always is over Fp
    for p = 3 mod 4.  Else it is the twist of that."""

    def __init__(self, field: SageField, curve: Sage) -> None:
        self.field, self.curve = field, curve
        a1, a2, a3, a4, a6 = curve.a_invariants()
        if (a1, a3, a4, a6) == (0, 0, 1, 0):
            self.zero, self.scale = a6, a4
        else:
            self.zero, self.scale = self._search()
        self.a = (3 * self.zero + a2 + a1 * a1 / 4) / self.scale

    def _search(self) -> tuple[Sage, Sage]:
        """A point of order 2 where the cubic's slope is a square, and a root of that."""
        cubic = self.curve.two_division_polynomial().monic()
        found = []
        for zero in sorted(cubic.roots(multiplicities=False), key=self.field.coordinates):
            if (slope := cubic.derivative()(zero)).is_square():
                root = self.field.root(slope)
                found += [(zero, root), (zero, -root)]
        if not found:
            raise Error("no_montgomery_model", "it has no Montgomery model over its field")
        return next((pair for pair in found if pair[1].is_square()), found[0])

    def x(self, x: Sage) -> Sage:
        return None if x is None else (self.field.coerce(x) - self.zero) / self.scale

    def x_of_point(self, point: Sage) -> Sage:
        if point.scheme() is not self.curve and point.scheme() != self.curve:
            raise Error("not_on_curve", "it is a point of another curve")
        return None if point.is_zero() else self.x(point[0])

    def anchor(self, number: int) -> Sage:
        """A reference point for Codomain, by its index in a sequence that the curve fixes."""
        a1, _, a3, _, _ = self.curve.a_invariants()
        for x in _trial_elements(self.field):
            square = self.scale**3 * _cubic(self.a, x)
            if square and square.is_square() and (number := number - 1) < 0:
                break
        x = self.zero + self.scale * x
        return _point(self.curve, x, self.field.root(square) - (a1 * x + a3) / 2)


# A batch often has one curve for all its items.
model_of = functools.lru_cache(maxsize=8)(Model)


class Codomain:
    """The curve and the points that lie over the x-line which the library returns.

    The isogeny is fixed only up to sign, and the curve up to twist.  The x of one point's image,
    the anchor's, fixes the twist, and its y, chosen once, fixes the sign.  The y of any other image
    then follows from the x of its sum with the anchor (Okeya and Sakurai, CHES 2001)."""

    def __init__(self, field: SageField, a: Sage, anchor_x: Sage) -> None:
        self.a, self._x = a, anchor_x
        self._b = field.ring.one()
        if not (square := _cubic(a, anchor_x)).is_square():
            self._b = next(b for b in _trial_elements(field) if not b.is_square())
        self._y = field.root(square / self._b)
        self.curve = curve_of(field, a, self._b)

    @staticmethod
    def can_anchor(a: Sage, x: Sage) -> bool:
        return x is not None and bool(_cubic(a, x))

    def x(self, x: Sage) -> Sage:
        return None if x is None else self._b * x

    def point(self, x: Sage, sum_x: Sage) -> Sage:
        if x is None:
            return self.curve(0)
        a, b, t = self.a, self._b, self._x
        if sum_x is None:
            y = -self._y
        else:
            y = ((x * t + 1) * (x + t + 2 * a) - 2 * a - sum_x * (x - t) ** 2) / (2 * b * self._y)
        return _point(self.curve, b * x, b * b * y)
