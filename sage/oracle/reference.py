"""What the library should return, from Sage's generic Weierstrass code and no x-only formula.

A point is its x, an element of a Sage field, or INFINITY.

Sage leaves a codomain in Vélu's model.  A Montgomery model, up to twist, is fixed by the two points
that get x = 0 and x = 1, so the contract of <velu8/isogeny.h> is stated here by those points:

    odd ell           the images of x = 0 and x = 1
    2^e, e > 1        the points of order 2 and 4 in the kernel of the dual
    2, kernel not 0   the image of x = 0; the image of x = 1 gets -1
    2, kernel 0       see `_above_origin`

formulas.py shows that the maps printed in that header give the same models.
"""

from collections.abc import Callable

from formats.vector_file import INFINITY
from oracle.descent import descend
from oracle.sagemath import ZZ, EllipticCurve, Sage, WeierstrassIsomorphism

# How many final steps of a chain use Sage's isogeny class.  PARI computes the earlier ones.
SAGE_STEPS = 2


class NoModel(ArithmeticError):
    """A codomain has no Montgomery model over its field."""


class Twist:
    """B y^2 = x^3 + Ax^2 + x, held by Sage as Y^2 = X^3 + AB X^2 + B^2 X, with X = Bx."""

    def __init__(self, a: Sage, b: Sage) -> None:
        self.a, self.b = a, b
        self.curve = EllipticCurve(a.parent(), [0, a * b, 0, b * b, 0])

    def x(self, point: Sage) -> Sage:
        return INFINITY if point.is_zero() else point[0] / self.b

    def point(self, x: Sage) -> Sage:
        """One of the points with this x, or None.  Sage checks that it is on the curve."""
        if x is INFINITY:
            return self.curve(0)
        y = quick_root(self.b**3 * cubic(self.a, x))
        return None if y is None else self.curve(self.b * x, y)


def input_status(curves: list[Sage], xs: list[Sage]) -> str:
    """A value out of range is given as the tuple of its coordinates."""
    if any(isinstance(value, tuple) for value in (*curves, *xs)):
        return "range"
    return "singular" if any(a**2 == 4 for a in curves) else "ok"


def cubic(a: Sage, x: Sage) -> Sage:
    return x**3 + a * x**2 + x


def lift(a: Sage, x: Sage) -> tuple[Twist, Sage]:
    """A twist that has a point with this x, and that point.  Choosing B avoids a square root."""
    b = 0 if x is INFINITY else cubic(a, x)
    twist = Twist(a, b or a.parent().one())
    return twist, twist.curve(0) if x is INFINITY else twist.curve(twist.b * x, b * b)


def multiple(a: Sage, x: Sage, k: int) -> Sage:
    twist, point = lift(a, x)
    return twist.x(ZZ(k) * point)


def has_order(a: Sage, x: Sage, ell: int, e: int) -> bool:
    point = lift(a, x)[1]
    if e == 0:
        return bool(point.is_zero())
    last = ZZ(ell ** (e - 1)) * point
    return bool(not last.is_zero() and (ell * last).is_zero())


def coordinates(element: Sage) -> tuple[int, ...]:
    degree = element.parent().degree()
    return tuple(int(element.polynomial()[i]) for i in range(degree))


def even_root(element: Sage) -> Sage:
    """The square root whose first non-zero coordinate is even, or None."""
    if not element.is_square():
        return None
    root = element.sqrt()
    return -root if next((c for c in coordinates(root) if c), 0) % 2 else root


def quick_root(element: Sage) -> Sage:
    """A square root or None.  Over Fp2 it goes by the norm, where Sage takes ten times as long."""
    field = element.parent()
    if field.degree() == 1 or not (parts := coordinates(element))[1]:
        return even_root(element)
    (re, im), p = parts, int(field.characteristic())
    norm = pow(re * re + im * im, (p + 1) // 4, p)
    for twice_square in (re + norm, re - norm):
        x = pow(twice_square * (p + 1) // 2, (p + 1) // 4, p)
        if x and (root := field([x, im * pow(2 * x, -1, p)])) ** 2 == element:
            return root
    return None


def evaluate(x_map: Sage, x: Sage) -> Sage:
    if x is INFINITY:
        return INFINITY
    denominator = x_map.denominator()(x)
    return x_map.numerator()(x) / denominator if denominator else INFINITY


class Model:
    """The Montgomery model of a curve Y^2 = cubic in which two given X become x = 0 and x = 1."""

    def __init__(self, curve: Sage, zero: Sage, one: Sage) -> None:
        isomorphism = WeierstrassIsomorphism(curve, (1, zero, 0, 0))
        b = one - zero
        self._twist = Twist(isomorphism.codomain().a2() / b, b)
        if isomorphism.codomain() != self._twist.curve:
            raise ArithmeticError("no Montgomery model has these points at x = 0 and x = 1")
        self._x_map = isomorphism.x_rational_map()
        self.a, self.b = self._twist.a, b

    def x(self, x: Sage) -> Sage:
        return INFINITY if x is INFINITY else evaluate(self._x_map, x) / self._twist.b


def _only_root(polynomial: Sage) -> Sage:
    (root,) = polynomial.roots(multiplicities=False)
    return root


def _dual_zero(step: Sage) -> Sage:
    """X of the point that the dual of a 2-isogeny kills, which is the image of the 2-torsion.
    Sage's own `dual` refuses the least primes."""
    others = step.domain().two_division_polynomial() // step.kernel_polynomial()
    x_map = step.x_rational_map()
    top, bottom = (others.parent()(part) for part in (x_map.numerator(), x_map.denominator()))
    return others.base_ring()(top * bottom.inverse_mod(others) % others)


def _dual_kernel(before_last: Sage, last: Sage) -> tuple[Sage, Sage]:
    """X of the points of order 2 and 4 that the dual of two 2-isogenies kills."""
    order2 = _dual_zero(last)
    back = last.codomain().isogeny(last.kernel_polynomial().parent()([-order2, 1]))
    onto = last.domain().isomorphisms(back.codomain())
    scale = last.scaling_factor() * back.scaling_factor() / 2  # the dual completes [2]
    (there,) = (f for f in onto if f.scaling_factor() == scale)
    target = evaluate(there.x_rational_map(), _dual_zero(before_last))
    return order2, _only_root((back.x_rational_map() - target).numerator())


def _above_origin(a: Sage, step: Sage) -> tuple[Sage, Sage]:
    """The X that become x = 0 and x = 1 in the quotient by (0, 0).  The candidates for x = 0 are
    the images of x = 1, of x = -1 and of the points of order 2: the first that gives a Montgomery
    model is taken.  The scale from Vélu's model is the even square root."""
    field = a.parent()
    x_map = step.x_rational_map()
    slope = step.codomain().two_division_polynomial().monic().derivative()
    zeros = [evaluate(x_map, field(1)), evaluate(x_map, field(-1))]
    for zero in [*zeros, _dual_zero(step)]:
        if slope(zero).is_square():
            return zero, zero + even_root(slope(zero))
    raise NoModel


def isogeny(a: Sage, kernel: Sage, ell: int, e: int, xs: list[Sage]) -> tuple[Sage, list[Sage]]:
    """The codomain's A and the images of xs, for a kernel of order ell^e."""
    if not e:
        return a, xs
    model, images = quotient(a, kernel, ell, e, xs)[2]()
    return model.a, images


def quotient(
    a: Sage, kernel: Sage, ell: int, e: int, xs: list[Sage]
) -> tuple[Twist, Sage, Callable[[], tuple[Model, list[Sage]]]]:
    """The twist that has the kernel, Sage's quotient of it, and a function that returns the
    quotient's model and the images of xs.  Over Fp that function may raise NoModel."""
    twist, point = lift(a, kernel)
    last = min(e, SAGE_STEPS)
    point, lead = descend(point, ell, e, e - last)
    point.set_order(ZZ(ell) ** last, check=False)
    steps = point.curve().isogeny(point, algorithm="factored").factors()
    if [step.degree() for step in steps] != [ell] * last:
        raise ArithmeticError(f"Sage's isogeny is not {last} steps of degree {ell}")
    x_maps = [step.x_rational_map() for step in steps]

    def push(x: Sage) -> Sage:
        image = x if x is INFINITY else lead(twist.b * x)
        for x_map in x_maps:
            image = evaluate(x_map, image)
        return image

    def in_model() -> tuple[Model, list[Sage]]:
        if ell != 2:
            zero, one = push(0), push(1)
        elif e > 1:
            zero, one = _dual_kernel(*steps[-2:])
        elif kernel != 0:
            zero, one = push(0), 2 * push(0) - push(1)
        else:
            zero, one = _above_origin(a, steps[0])
        model = Model(steps[-1].codomain(), zero, one)
        return model, [model.x(push(x)) for x in xs]

    return twist, steps[-1].codomain(), in_model
