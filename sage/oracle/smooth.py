"""What velu8_isogeny should return for any smooth degree: one quotient of reference.py for each
prime, in ascending order.  Over Fp, Sage's own codomain tells a model from its twist."""

import math

from formats.rational_file import is_small
from formats.vector_file import INFINITY, Factors, product
from oracle import large_cases, reference
from oracle.reference import Model, NoModel, Twist, even_root
from oracle.sagemath import ZZ, Sage

# From this degree on Sage evaluates points, since a rational map takes too long to expand.  The
# curve and the points are then as large_cases.py needs them, which they are not over a small field.
LARGE_ELL = 20


def factored(n: int) -> Factors:
    return [[int(ell), int(e)] for ell, e in ZZ(n).factor()]


def smooth_part(n: int, bound: int) -> int:
    """The greatest divisor whose primes are below the bound."""
    return math.gcd(n, pow(math.factorial(bound - 1), n.bit_length(), n))


class WrongOrder(Exception):
    """The kernel's order is not the degree."""


def _has_model(curve: Sage) -> bool:
    """Whether a curve Y^2 = cubic is isomorphic to some y^2 = x^3 + Ax^2 + x over its field."""
    cubic = curve.two_division_polynomial().monic()
    slopes = (cubic.derivative()(root) for root in cubic.roots(multiplicities=False))
    return any(s.is_square() for slope in slopes for s in slope.sqrt(extend=False, all=True))


def _other_twist(a: Sage) -> Model:
    """The model that <velu8/isogeny.h> gives to the twist of a curve over Fp."""
    field = a.parent()
    curve = Twist(a, field.one()).curve
    if field.characteristic() % 4 == 3:
        return Model(curve, field(0), field(-1))
    if (root := even_root(a**2 - 4)) is not None:
        for t in ((root - a) / 2, 2 / (root - a)):
            if (s := even_root(t**2 - 1)) is not None and not s.is_square():
                return Model(curve, t, t + s)
    raise NoModel


def _even_over_fp(a: Sage, kernel: Sage, e: int, xs: list[Sage]) -> tuple[Sage, list[Sage]]:
    """Raises ArithmeticError if the header's rule gives a twist, or misses a model."""
    twist, codomain, find_model = reference.quotient(a, kernel, 2, e, xs)
    true = codomain.quadratic_twist(twist.b)
    try:
        model, images = find_model()
        result = model.a
        if not (model.b * twist.b).is_square():  # j = 1728 may be isomorphic to its twist
            other = _other_twist(result)
            result, images = other.a, [other.x(x) for x in images]
    except NoModel:
        if _has_model(true):
            raise ArithmeticError("the header's rule misses a Montgomery model") from None
        raise
    if not Twist(result, a.parent().one()).curve.is_isomorphic(true):
        raise ArithmeticError("the header's rule gives a twist of the codomain")
    return result, images


def isogeny(a: Sage, kernel: Sage, degree: Factors, xs: list[Sage]) -> tuple[Sage, list[Sage]]:
    """The codomain's A and the images.  Raises WrongOrder or NoModel, in the header's order."""
    rest = product(degree)
    if reference.multiple(a, kernel, rest) is not INFINITY:
        raise WrongOrder
    for ell, e in sorted(factor for factor in degree if factor[1]):
        rest //= ell**e
        part, pushed = reference.multiple(a, kernel, rest), [kernel, *xs]
        if not reference.has_order(a, part, ell, e):
            raise WrongOrder
        if (ell, a.parent().degree()) == (2, 1):
            a, pushed = _even_over_fp(a, part, e, pushed)
        elif ell >= LARGE_ELL and e == 1 and not is_small(a.parent().characteristic()):
            a, *pushed = large_cases.isogeny(a, part, ell, pushed, "Velu")
        else:
            a, pushed = reference.isogeny(a, part, ell, e, pushed)
        kernel, *xs = pushed
    return a, xs
