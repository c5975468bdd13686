"""Isogenies of a large prime degree, from Sage's square-root Vélu and from its plain Vélu."""

import importlib
from collections.abc import Iterator, Sequence
from functools import partial

from formats.vector_file import INFINITY, Case
from oracle import reference
from oracle.kernel_cases import Recipe
from oracle.sagemath import ZZ, Sage
from oracle.samples import Sampler

_CURVES = "sage.schemes.elliptic_curves"
ALGORITHMS = {
    "velusqrt": importlib.import_module(f"{_CURVES}.hom_velusqrt").EllipticCurveHom_velusqrt,
    "Velu": importlib.import_module(f"{_CURVES}.ell_curve_isogeny").EllipticCurveIsogeny,
}

# The degrees at which Chávez-Saab, Ortega and Pizarro-Madariaga's prime is timed.
PAPER_DEGREES = (3119, 12203, 100057, 321193)
# Degrees at which the library uses square-root Vélu, and Sage's plain Vélu takes about a second.
MODERATE = range(500, 3200)
# The largest field, in bits, in which Sage is that fast.
MAX_BITS = 2048


def isogeny(a: Sage, kernel: Sage, ell: int, xs: list[Sage], algorithm: str) -> list[Sage]:
    """The codomain's A and then the images.  The curve is supersingular, and the xs lie on the
    same twist as the kernel.  So does x = 1 or x = -1, which with x = 0 fixes the model."""
    twist, point = reference.lift(a, kernel)
    field = a.parent()
    twist.curve.set_order((field.characteristic() + 1) ** field.degree(), check=False)
    point.set_order(ZZ(ell), check=False)
    phi = ALGORITHMS[algorithm](twist.curve, point)

    def push(x: Sage) -> Sage:
        if x is INFINITY:
            return INFINITY
        image = phi(twist.curve.lift_x(twist.b * x))
        return INFINITY if image.is_zero() else image[0]

    zero = push(field(0))
    one = push(field(1)) if twist.curve.is_x_coord(twist.b) else 2 * zero - push(field(-1))
    model = reference.Model(phi.codomain(), zero, one)
    return [model.a, *(model.x(push(x)) for x in xs)]


def case(s: Sampler, ell: int, algorithms: Sequence[str], special: bool = False) -> Case:
    """On the supersingular curve A = 6.  All the algorithms must agree."""
    a, kernel = s.field(6), INFINITY
    twist = s.degree == 1 and s.random.random() < 0.5
    while kernel is INFINITY:
        kernel = reference.multiple(a, s.x_on(a, twist), (s.p + 1) // ell)
    xs = [s.x_on(a, twist), s.x_on(a, twist)]
    if special:
        xs += [s.field(0), INFINITY, reference.multiple(a, kernel, s.random.randrange(1, ell))]
    first, *others = (isogeny(a, kernel, ell, xs, algorithm) for algorithm in algorithms)
    if any(other != first for other in others):
        raise ArithmeticError(f"Sage's {' and '.join(algorithms)} disagree at degree {ell}")
    inputs = {"kind": "chain", "ell": ell, "e": 1, "curve": a, "kernel": kernel, "xs": xs}
    return inputs | {"status": "ok", "codomain": first[0], "images": first[1:]}


def recipes(s: Sampler, fresh: bool) -> Iterator[Recipe]:
    """One moderate degree that divides p + 1, if there is one.  Committed vectors also get
    PAPER_DEGREES, from velusqrt only: `make test-long` checks those against plain Vélu."""
    if s.p % 4 != 3 or s.p.bit_length() * s.degree > MAX_BITS:
        return
    if ells := [ell for ell in MODERATE if (s.p + 1) % ell == 0 and ZZ(ell).is_prime()]:
        make = partial(case, s, s.random.choice(ells), list(ALGORITHMS), special=True)
        yield Recipe("velusqrt and Velu", make, core=True)
    for ell in () if fresh else PAPER_DEGREES[1:]:
        if (s.p + 1) % ell == 0:
            yield Recipe("velusqrt", partial(case, s, ell, ["velusqrt"]), core=True)
