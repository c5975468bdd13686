"""The morphism that velu8.hom returns.  This module alone needs Sage to be imported.

The library evaluates it on rational points.  Whatever needs its polynomials, or points over an
extension, goes to the same isogeny as Sage computes it, which is built on first use."""

import functools
import math
import operator
from contextlib import suppress
from itertools import count
from typing import Any

from ._batch import Batch, Task
from ._errors import Error
from ._factors import value_of
from ._hom import hom, with_order
from ._isogeny import Quotient
from ._torsion import torsion_basis, weil_pairing
from ._values import Sage, from_sage, sage_integer

EllipticCurveHom = from_sage("schemes.elliptic_curves.hom", "EllipticCurveHom")
HASHED_DEGREE = 2**16
EQUAL, UNEQUAL = (from_sage("structure.richcmp", name) for name in ("op_EQ", "op_NE"))


def _images(steps: list[Quotient], points: list[Sage]) -> list[Sage]:
    def task() -> Task[list[Sage]]:
        images = points
        for step in steps:
            _, images = yield from step.push(images)
        return images

    images: list[Sage] = Batch().run(task, steps[0].threads)
    return images


def _codomain(step: Quotient) -> Sage:
    assert step.codomain
    return step.codomain.curve


def _witness(steps: list[Quotient]) -> tuple[Sage, Sage] | None:
    """A point and its image, which no automorphism but the identity fixes, if there is one."""
    with suppress(Error):  # past the last anchor
        for point in map(steps[0].model.anchor, count()):
            (image,) = _images(steps, [point])
            if 2 * image and 3 * image:
                return point, image
    return None


def _by_sage(step: Quotient) -> Sage:
    """With no witness, any isomorphism that is right on the first anchor is right on all."""
    kernel = with_order(step.kernel, value_of(step.degree))
    phi = step.model.curve.isogeny(kernel, algorithm="factored")
    anchor = step.model.anchor(step.anchor)
    point, image = _witness([step]) or (anchor, _images([step], [anchor])[0])
    changes, unchanged = phi.codomain().isomorphisms(_codomain(step)), phi(point)
    return next(change for change in changes if change(unchanged) == image) * phi


def _dual_of_factor(phi: Sage) -> Sage:
    """Of Sage's isogeny of degree 1 or ell.  Sage finds a dual from the two curves alone, which
    fails or goes wrong unless p is large beside ell.  Here the kernel is the image of E[ell]."""
    domain, codomain, ell = phi.domain(), phi.codomain(), phi.degree()
    if (p := domain.base_ring().characteristic()) > 4 * ell + 4 or ell in (1, p):
        return phi.dual()
    others = domain.division_polynomial(ell) // phi.kernel_polynomial()
    ring, x_map = others.parent().quotient(others.factor()[0][0]), phi.x_rational_map()
    divisor = (ring(x_map.numerator()) / ring(x_map.denominator())).minpoly()
    psi = codomain.isogeny(codomain.kernel_polynomial_from_divisor(divisor, ell))
    scale = ell / (phi.scaling_factor() * psi.scaling_factor())
    return next(c for c in psi.codomain().isomorphisms(domain) if c.scaling_factor() == scale) * psi


def _dual_by_sage(step: Quotient) -> Sage:
    factors = phi.factors() if hasattr(phi := _by_sage(step), "factors") else [phi]
    return functools.reduce(operator.mul, map(_dual_of_factor, factors))


def _dual(step: Quotient) -> Sage:
    """Where E[n] is rational, its image is the dual's kernel.  That fixes the dual up to an
    automorphism, and e(phi(P), Q) = e(P, dual(Q)) then fixes it whole."""
    n, domain, codomain = value_of(step.degree), step.model.curve, _codomain(step)
    if n <= 3:
        return _dual_by_sage(step)
    try:
        basis, other_basis = map(list, torsion_basis([domain, codomain], n))
    except Error:
        return _dual_by_sage(step)
    images = _images([step], basis)
    psi = hom(codomain, images, n)
    returned = [psi(point) for point in other_basis]

    def pairings(left: list[Sage], right: list[Sage]) -> Any:  # noqa: ANN401
        return weil_pairing([p for p in left for _ in right], right * len(left), n)

    expected = pairings(images, other_basis)
    changes = psi.codomain().isomorphisms(domain)
    return next(c for c in changes if pairings(basis, [*map(c, returned)]) == expected) * psi


class Isogeny(EllipticCurveHom):  # type: ignore[misc, valid-type]
    """A chain of cyclic steps, with the generators of its kernel."""

    def __init__(self, steps: list[Quotient], generators: list[Sage]) -> None:
        self._steps, self._generators = steps, generators
        self._domain, self._codomain = steps[0].model.curve, _codomain(steps[-1])
        self._degree = sage_integer(math.prod(value_of(step.degree) for step in steps))
        super().__init__(self._domain, self._codomain)

    def __reduce__(self) -> tuple[Any, ...]:
        return hom, (self._domain, self._generators, int(self._degree))

    def _repr_(self) -> str:
        degree = self._degree.factor()
        return f"Isogeny of degree {degree} from {self._domain} to {self._codomain}"

    def _call_(self, point: Sage) -> Sage:
        return _images(self._steps, [point])[0]

    def _eval(self, point: Sage) -> Sage:
        return self._call_(point) if point.curve() == self._domain else self._in_sage._eval(point)

    @functools.cached_property
    def _in_sage(self) -> Sage:
        return functools.reduce(operator.mul, map(_by_sage, reversed(self._steps)))

    def dual(self) -> Sage:
        return functools.reduce(operator.mul, map(_dual, self._steps))

    def _equals(self, other: Sage) -> bool:
        """With the same kernel, the two differ by an automorphism of the codomain."""
        ours, theirs = ((f.domain(), f.codomain(), f.degree()) for f in (self, other))
        if ours != theirs or any(map(other, self._generators)):
            return False
        if witness := _witness(self._steps):
            point, image = witness
            return bool(other(point) == image)
        return bool(self.scaling_factor() == other.scaling_factor())

    def _richcmp_(self, other: Sage, op: int) -> Sage:
        if op in (EQUAL, UNEQUAL) and isinstance(other, EllipticCurveHom):
            return self._equals(other) == (op == EQUAL)
        return super()._richcmp_(other, op)

    @staticmethod
    def _comparison_impl(left: Sage, right: Sage, op: int) -> Sage:
        ours, other = (left, right) if isinstance(left, Isogeny) else (right, left)
        return ours._equals(other) if op == EQUAL else NotImplemented

    def __hash__(self) -> int:
        """Sage's is that of the kernel polynomial, so it has none for a large degree."""
        if self._degree < HASHED_DEGREE:
            return int(super().__hash__())
        return hash((self._domain, self._codomain, self._degree))

    def inseparable_degree(self) -> Sage:
        return sage_integer(1)

    def scaling_factor(self) -> Sage:
        return self._in_sage.scaling_factor()

    def kernel_polynomial(self) -> Sage:
        return self._in_sage.kernel_polynomial()

    def rational_maps(self) -> Sage:
        return self._in_sage.rational_maps()

    def x_rational_map(self) -> Sage:
        return self._in_sage.x_rational_map()
