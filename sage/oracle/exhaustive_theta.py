"""Theta chains over a small prime, where a chain meets products and automorphisms by chance.

Sage decides by Kani's theorem whether each step leads to a product.  Its isogenies for step k have
degrees of about 4^(k - 1), so it takes the later half of a chain as the first half of the dual."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice

from formats.vector_file import Case
from oracle import kani, theta
from oracle.enumeration import Enumerator
from oracle.kani import Diamond, Point
from oracle.sagemath import Sage, pari
from oracle.theta_cases import LEAST_N, Cases
from oracle.torsion import has_the_points

# The two degrees of a diamond.  Only the longer ones meet products as a random walk would.
DEGREES = ((3, 5), (9, 7), (27, 5), (25, 7), (49, 15), (125, 3), (81, 175))
# The chains from one curve, whose isogenies Sage then finds once.
REPEATS = 8


def _fault(n: int, kernel: list[Point], steps: int) -> str | None:
    """Within so many steps."""
    if fault := theta.kernel_fault(n, kernel):
        return fault
    midway = any(theta.splits_at(k, n, kernel) for k in range(2, steps + 1))
    return "product_midway" if midway else None


def _diamond_fault(d: Diamond, kernel: list[Point]) -> str | None:
    if fault := _fault(d.n, kernel, d.n // 2):
        return fault
    dual = [d.image(r, 0 * r) for r in kani.lowered(d.basis, d.n)]
    return "product_midway" if _fault(d.n, dual, (d.n - 1) // 2) else None


def _failure(n: int, kernel: list[Point], status: str) -> Case:
    return theta.inputs(n, kernel, []) | {"status": status, "codomain": None, "images": None}


def _curves(s: Enumerator) -> Iterator[Sage]:
    """As many as the limit.  Those with j = 1728 and j = 0 come first."""
    if s.degree == 2 and (s.p + 1) % 2**LEAST_N == 0:
        first = [s.field(0), *filter(has_the_points, s.models(0)[:1])]
        drawn = (s.random.choice(s.supersingular_curves) for _ in range(s.limit))
        repeated = (kani.montgomery(a) for a in chain(first, drawn) for _ in range(REPEATS))
        yield from islice(repeated, s.limit)


def diamonds(s: Enumerator) -> Iterator[Case]:
    c = Cases(s)
    kinds = (partial(c.random_sources, 2), c.infinite_halves, c.small_orders, c.infinite_images)
    for curve in _curves(s):
        d = kani.walked_diamond(s, curve, *s.random.choice(DEGREES))
        sources = s.random.choice(kinds)(d)
        t1, t2, *points = c.placed(d, c.generators(d, d.n) + sources)
        if fault := _diamond_fault(d, [t1, t2]):
            yield _failure(d.n, [t1, t2], fault)
        else:
            yield theta.inputs(d.n, [t1, t2], points) | {"status": "ok"} | theta.results(d, sources)


def isotropic_kernels(s: Enumerator) -> Iterator[Case]:
    """Random ones of order 8, often on related curves so that they meet products.  Those that
    split at the end are left out, since no diamond gives their images."""
    for curve in _curves(s):
        j = s.random.choice(kani.isogenies(curve, 3)).codomain().j_invariant()
        others = (s.supersingular_curves, [curve.a2()], [*filter(has_the_points, s.models(j))])
        other = kani.montgomery(s.random.choice(s.random.choice(others)))
        (p1, q1), (p2, q2) = (kani.lowered(kani.random_basis(s, e), 3) for e in (curve, other))
        k = int(pari.fflog(1 / p1.weil_pairing(q1, 8), p2.weil_pairing(q2, 8), 8))
        kernel = [(p1, p2), (q1, k * q2)]
        if (fault := _fault(3, kernel, 2)) or not theta.splits_at(3, 3, kernel):
            yield _failure(3, kernel, fault or "no_splitting")


FAMILIES: dict[str, Callable[[Enumerator], Iterator[Case]]] = {
    "diamonds": diamonds,
    "isotropic kernels": isotropic_kernels,
}
