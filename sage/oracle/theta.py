"""What velu8_theta_isogeny should return, from Sage's points, pairings and isomorphisms."""

import itertools
from collections.abc import Iterator
from functools import cache

from formats.vector_file import INFINITY, Case
from oracle import kani, reference
from oracle.kani import Diamond, Point
from oracle.sagemath import ZZ, Sage, WeierstrassIsomorphism, pari


def models(basis: Point) -> list[Sage]:
    """The isomorphisms to the six curves y^2 = x^3 + Ax^2 + x, given a basis of the 4-torsion.
    Each takes a point of order 4 to x = 1, and its double to x = 0."""
    p, q = basis
    found = []
    for four in (p, q, p + q, p - q, p + 2 * q, 2 * p + q):
        zero = (2 * four)[0]
        scale = reference.quick_root(four[0] - zero)
        found.append(WeierstrassIsomorphism(p.curve(), (scale, zero, 0, 0)))
        if found[-1].codomain() != kani.montgomery(coefficient(found[-1])):
            raise ArithmeticError("the model is not Montgomery's")
    return found


def coefficient(model: Sage) -> Sage:
    return model.codomain().a2()


def _rank(model: Sage) -> tuple[int, ...]:
    return reference.coordinates(coefficient(model))[::-1]


def greatest_models(basis: Point) -> list[Sage]:
    """Those with the header's coefficient.  There are several for j = 0 and 1728."""
    every = models(basis)
    return [model for model in every if _rank(model) == max(map(_rank, every))]


def results(diamond: Diamond, sources: list[Point]) -> Case:
    """The codomain, and the images of those points under each of its automorphisms."""
    p, q = kani.lowered(diamond.basis, 2)
    factors = [greatest_models((f(p), f(q))) for f in (diamond.maps[0], diamond.maps[3])]
    images = [diamond.image(*source) for source in sources]
    orders = [(i, j) for i, j in ((0, 1), (1, 0)) if _rank(factors[i][0]) >= _rank(factors[j][0])]
    choices: list[list[Sage]] = []
    for order, chosen in itertools.product(orders, itertools.product(*factors)):
        xs = [_coordinates(chosen[k](image[k]))[0] for image in images for k in order]
        choices += [xs] * (xs not in choices)
    return {"codomain": [coefficient(factors[k][0]) for k in orders[0]], "images": choices}


def _coordinates(point: Sage) -> list[Sage]:
    return list(point.xy()) if point else [INFINITY, INFINITY]


def inputs(n: int, kernel: list[Point], points: list[Point]) -> Case:
    """The points are on Montgomery curves."""
    t1, t2, *others = ([*_coordinates(p), *_coordinates(q)] for p, q in (*kernel, *points))
    product = [half.curve().a2() for half in kernel[0]]
    return {"kind": "theta", "n": n, "product": product, "kernel": [t1, t2], "points": others}


def input_fault(case: Case) -> str | None:
    """Of the elements, the curves and the points.  A value out of range is a tuple."""
    halves = [(k, *p[2 * k : 2 * k + 2]) for p in case["kernel"] + case["points"] for k in (0, 1)]
    if any((x is INFINITY) != (y is INFINITY) for _, x, y in halves):
        return "range"
    status = reference.input_status(case["product"], [c for half in halves for c in half[1:]])
    if status != "ok":
        return status
    curves = [kani.montgomery(a) for a in case["product"]]
    valid = all(x is INFINITY or curves[k].is_on_curve(x, y) for k, x, y in halves)
    return None if valid else "off_curve"


def multiples(kernel: list[Point], factor: int) -> list[Point]:
    return [(factor * p, factor * q) for p, q in kernel]


def pairing(kernel: list[Point], n: int) -> Sage:
    (p1, p2), (q1, q2) = kernel
    return p1.weil_pairing(q1, 2**n) * p2.weil_pairing(q2, 2**n)


def _is_graph(kernel: list[Point]) -> bool:
    """Whether an isomorphism takes each first half to its second."""
    isomorphisms = kernel[0][0].curve().isomorphisms(kernel[0][1].curve())
    return any(all(f(p) == q for p, q in kernel) for f in isomorphisms)


def kernel_fault(n: int, kernel: list[Point]) -> str | None:
    """What the order, the pairing and the first step show.  No case has both of the last two
    faults, so it does not matter which of them a chain would meet first."""
    (p1, p2), (q1, q2) = bottom = multiples(kernel, 2 ** (n - 1))
    two_torsion = [*bottom, (p1 + q1, p2 + q2)]
    if any(2 * p or 2 * q or not (p or q) for p, q in two_torsion):
        return "kernel_order"
    if pairing(kernel, n) != 1:
        return "not_isotropic"
    diagonal = not all(p for p, _ in two_torsion)
    return "no_gluing" if diagonal or _is_graph(bottom) else None


@cache
def _neighbours(j: Sage, degree: int) -> set[Sage]:
    """The invariants at the end of the isogenies of that degree, by the modular polynomials."""
    if degree == 1:
        return {j}
    ell = int(ZZ(degree).prime_divisors()[-1])
    roots = pari.polrootsmod(pari.polmodular(ell).subst("y", j))
    return {end for root in roots for end in _neighbours(j.parent()(root), degree // ell)}


def _images(points: list[Sage], degree: int, j: Sage) -> Iterator[list[Sage]]:
    """Under every isogeny of that degree to that invariant.  Some come twice."""
    if j not in _neighbours(points[0].curve().j_invariant(), degree):
        return
    if degree == 1:
        yield points
        return
    ell = int(ZZ(degree).prime_divisors()[-1])
    for phi in kani.isogenies(points[0].curve(), ell):
        yield from _images([phi(point) for point in points], degree // ell, j)


def splits_at(step: int, n: int, kernel: list[Point]) -> bool:
    """Whether that step leads to a product, for a kernel that glues and meets none before.

    By Kani's theorem, an isogeny of degree a(2^step - a) then takes P to aQ for each (P, Q)."""
    low, j = multiples(kernel, 2 ** (n - step)), kernel[0][1].curve().j_invariant()
    return any(
        _is_graph([(image, a * q) for image, (_, q) in zip(images, low, strict=True)])
        for a in range(1, 2 ** (step - 1), 2)
        for images in _images([p for p, _ in low], a * (2**step - a), j)
    )
