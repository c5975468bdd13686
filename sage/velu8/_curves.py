"""Sage's curves and points, to and from the x-lines of Montgomery curves."""

import functools
from collections.abc import Iterator
from itertools import islice

from ._errors import Error
from ._values import Sage, SageField, from_sage, is_point, kind_of

# An anchor's image must not have order 1 or 2.  If any point qualifies, at least half do.
MAX_ANCHORS = 64


def _trial_elements(field: SageField) -> Iterator[Sage]:
    """Every element, in a fixed order.  Over Fp2 those of Fp, which are all squares, come last."""
    p, degree = field.field.p, field.field.degree
    return (field.element(2 + k % p, (1 + k // p) * (degree - 1)) for k in range(p**degree))


def _cubic(a: Sage, x: Sage) -> Sage:
    return ((x + a) * x + 1) * x


def _other_y(a: Sage, b: Sage, known: tuple[Sage, Sage], x: Sage, sum_x: Sage) -> Sage:
    """On by^2 = x^3 + ax^2 + x, the y of a point from its x and that of its sum with a known point
    (Okeya and Sakurai, CHES 2001)."""
    t, y = known
    if sum_x is None:
        return -y
    return ((x * t + 1) * (x + t + 2 * a) - 2 * a - sum_x * (x - t) ** 2) / (2 * b * y)


def point_at(curve: Sage, x: Sage, y: Sage) -> Sage:
    """Sage's check of a point costs about as much as the isogeny."""
    return curve.point([x, y, x.parent().one()], check=False)


def curve_of(field: SageField, a: Sage, b: Sage = 1) -> Sage:
    """b y^2 = x^3 + ax^2 + x, which Sage holds as Y^2 = X^3 + abX^2 + b^2 X, with X = bx."""
    constructor = from_sage("schemes.elliptic_curves.constructor", "EllipticCurve")
    return constructor(field.ring, [0, a * b, 0, b * b, 0])


class Model:
    """A Montgomery model of any curve: its X is zero + scale * x.  With w = Y + (a1 X + a3)/2, the
    curve is w^2 = scale^3 (x^3 + Ax^2 + x).

    It is isomorphic to y^2 = x^3 + Ax^2 + x if any such model is, as one always is over Fp for
    p = 3 mod 4.  Else it is the twist of that."""

    def __init__(self, field: SageField, curve: Sage) -> None:
        self.field, self.curve = field, curve
        a1, a2, a3, a4, a6 = curve.a_invariants()
        if (a1, a3, a4, a6) == (0, 0, 1, 0):
            self.zero, self.scale = a6, a4
        else:
            self.zero, self.scale = self._search()
        self.a = (3 * self.zero + a2 + (a1 * field.half) ** 2) / self.scale
        self.encoded = field.encode(self.a)
        self._anchors: dict[int, Sage] = {}

    def _search(self) -> tuple[Sage, Sage]:
        """A point of order 2 where the cubic's slope is a square, and a root of that."""
        cubic = self.curve.two_division_polynomial().monic()
        found = []
        for zero in sorted(cubic.roots(multiplicities=False), key=self.field.coordinates):
            if self.field.is_square(slope := cubic.derivative()(zero)):
                root = self.field.root(slope)
                found += [(zero, root), (zero, -root)]
        if not found:
            raise Error("no_montgomery_model", "it has no Montgomery model over its field")
        return next((pair for pair in found if self.field.is_square(pair[1])), found[0])

    @functools.cached_property
    def is_twist(self) -> bool:
        return self.scale != 1 and not self.field.is_square(self.scale)

    def _shift(self, x: Sage) -> Sage:
        """w - Y, at the curve's own X."""
        a1, _, a3, _, _ = self.curve.a_invariants()
        return (a1 * x + a3) * self.field.half

    def check(self, point: Sage) -> Sage:
        if not is_point(point):
            raise TypeError(f"expected a point of Sage's, not {kind_of(point)}")
        if point.scheme() is not self.curve and point.scheme() != self.curve:
            raise Error("not_on_curve", "it is a point of another curve")
        return point

    def x(self, value: Sage) -> Sage:
        """Of a point, or of the curve's own X.  None is infinity."""
        if is_point(value):
            value = None if self.check(value).is_zero() else value[0]
        return None if value is None else (self.field.coerce(value) - self.zero) / self.scale

    def encode(self, value: Sage) -> bytes:
        return self.field.encode(self.x(value))

    def encode_with_y(self, point: Sage) -> bytes:
        """x || y on y^2 = x^3 + Ax^2 + x, for a curve that is not the twist of that."""
        if self.check(point).is_zero():
            return 2 * self.field.field.infinity
        y = (point[1] + self._shift(point[0])) / self._y_scale
        return self.encode(point) + self.field.encode(y)

    @functools.cached_property
    def _y_scale(self) -> Sage:
        return self.scale if self.scale == 1 else self.field.root(self.scale**3)

    def _point(self, x: Sage, w: Sage) -> Sage:
        x = self.zero + self.scale * x
        return point_at(self.curve, x, w - self._shift(x))

    def lift(self, x: Sage) -> Sage:
        """The point with the library's root for its w, or None if x is only on the twist."""
        square = self.scale**3 * _cubic(self.a, x)
        return self._point(x, self.field.root(square)) if self.field.is_square(square) else None

    def lift_beside(self, point: Sage, x: Sage, difference: Sage) -> Sage:
        """The point at x whose difference with `point`, of order 3 or more, has that x."""
        known = self.x(point), -point[1] - self._shift(point[0])
        return self._point(x, _other_y(self.a, self.scale**-3, known, x, difference))

    def anchor(self, number: int) -> Sage:
        """A reference point for Codomain, by its index in a sequence that the curve fixes."""
        if number < MAX_ANCHORS and number not in self._anchors:
            xs = (x for x in _trial_elements(self.field) if self._is_of_order_above_2(x))
            for x in islice(xs, number, number + 1):
                self._anchors[number] = self.lift(x)
        if number not in self._anchors:
            raise Error("sign", "every image has order 1 or 2: give A and each x instead")
        return self._anchors[number]

    def _is_of_order_above_2(self, x: Sage) -> bool:
        return bool(square := self.scale * _cubic(self.a, x)) and self.field.is_square(square)


# A batch often has one curve for all its items.
model_of = functools.lru_cache(maxsize=8)(Model)


class Codomain:
    """The curve and the points that lie over the x-line which the library returns.

    The isogeny is fixed only up to sign, and the curve up to twist.  The x of one point's image,
    the anchor's, fixes the twist, and its y, chosen once, fixes the sign.  The y of any other image
    then follows from the x of its sum with the anchor."""

    def __init__(self, field: SageField, a: Sage, anchor_x: Sage) -> None:
        self.a, self._b = a, field.ring.one()
        if not field.is_square(square := _cubic(a, anchor_x)):
            self._b = next(b for b in _trial_elements(field) if not field.is_square(b))
        self._anchor = anchor_x, field.root(square / self._b)
        self.curve = curve_of(field, a, self._b)

    @staticmethod
    def can_anchor(a: Sage, x: Sage) -> bool:
        return x is not None and bool(_cubic(a, x))

    def x(self, x: Sage) -> Sage:
        return None if x is None else self._b * x

    def point(self, x: Sage, sum_x: Sage) -> Sage:
        if x is None:
            return self.curve(0)
        b = self._b
        return point_at(self.curve, b * x, b * b * _other_y(self.a, b, self._anchor, x, sum_x))
