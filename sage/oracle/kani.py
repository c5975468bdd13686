"""Isogenies between products of curves, from Kani's lemma and isogenies of dimension one.

Let phi: E0 -> E1 and psi: E0 -> E2 have coprime degrees a + b = 2^n, and let theta: E0 -> E3 be the
quotient by both kernels.  Then the points (phi(R), psi(R)), for R in E0[2^n], are the kernel of

    E1 x E2 -> E0 x E3,    (phi(R), psi(S)) -> (aR + bS, theta(R - S)),

which is a (2^n, 2^n)-isogeny.  All curves here have (p + 1)^2 points over Fp2."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, reduce

from oracle.reference import coordinates, quick_root
from oracle.sagemath import ZZ, EllipticCurve, Sage, pari
from oracle.samples import Sampler

Map = Callable[[Sage], Sage]
Point = tuple[Sage, Sage]  # of a product

# The 3-isogenies that take a Gaussian diamond away from j = 1728.
GAUSSIAN_STEPS = 9


def montgomery(a: Sage) -> Sage:
    return EllipticCurve(a.parent(), [0, a, 0, 1, 0])


def random_point(s: Sampler, curve: Sage) -> Sage:
    """On a curve y^2 = cubic."""
    while True:
        x = s.element()
        y = quick_root(((x + curve.a2()) * x + curve.a4()) * x + curve.a6())
        if y is not None:
            return curve(x, s.random.choice((1, -1)) * y)


def random_basis(s: Sampler, curve: Sage) -> Point:
    """Of all the torsion whose order is a power of 2."""
    order = 2 ** s.full(2)
    found: dict[Sage, Sage] = {}
    while len(found) < 2:
        point = (s.p + 1) // order * random_point(s, curve)
        if bottom := order // 2 * point:
            found[bottom] = point
    p, q = found.values()
    return p, q


def lowered(basis: Point, e: int) -> Point:
    """The multiples of order 2^e of a random_basis."""
    count = int(basis[0].curve().base_ring().characteristic()) + 1
    factor = (count & -count) >> e
    return factor * basis[0], factor * basis[1]


@dataclass(frozen=True)
class Diamond:
    """Its points come from a source curve, by maps of odd degree to E0, E1, E2 and E3."""

    n: int
    a: int
    b: int
    basis: Point  # a random_basis of the source
    maps: tuple[Map, Map, Map, Map]

    def point(self, r: Sage, s: Sage) -> Point:
        return self.maps[1](r), self.maps[2](s)

    def image(self, r: Sage, s: Sage) -> Point:
        return self.maps[0](self.a * r + self.b * s), self.maps[3](r - s)


@cache
def isogenies(curve: Sage, ell: int) -> list[Sage]:
    """All of that degree, in an order that Sage's version does not change."""
    kernels = (phi.kernel_polynomial() for phi in curve.isogenies_prime_degree(ell))
    ordered = sorted(kernels, key=lambda k: [coordinates(c) for c in k])
    return [curve.isogeny(k, check=False) for k in ordered]


def _odd_solution(c: int, d: int, n: int) -> tuple[int, int]:
    """The odd u and v with cu^2 + dv^2 = 2^n."""
    w, v = pari.qfbsolve(pari.Qfb(c, c, (c + d) // 4), 2 ** (n - 2))
    return abs(int(2 * w + v)), abs(int(v))


class Square:
    """Isogenies of degrees 3 and 5 from one curve.  With scalars they make a diamond for every n,
    since 2^n is 3u^2 + 5v^2 or u^2 + 15v^2 for odd u and v, and 4 is 3 + 1.

    If E0 has no small endomorphism, the chain meets no product before its end.  At step k that
    takes the solution for 2^k, and (u : v) modulo 2^k differs from that of every later solution."""

    def __init__(self, basis: Point, three: Sage, five: Sage) -> None:
        self.basis, self.three, self.five = basis, three, five
        x = five.x_rational_map()(-three.kernel_polynomial()[0])
        self.last = five.codomain().isogeny(three.kernel_polynomial().parent()([-x, 1]))

    def diamond(self, n: int) -> Diamond:
        """For an even n, the codomain has the curves of the domain."""

        def same(r: Sage) -> Sage:
            return r

        if n == 2:
            return Diamond(n, 3, 1, self.basis, (same, self.three, same, self.three))
        c, d = (3, 5) if n % 2 else (1, 15)
        u, v = _odd_solution(c, d, n)

        def both(r: Sage) -> Sage:
            return self.last(self.five(r))

        phi, psi = (self.three, self.five) if n % 2 else (same, both)
        maps = same, lambda r: u * phi(r), lambda r: v * psi(r), lambda r: u * v * both(r)
        return Diamond(n, c * u * u, d * v * v, self.basis, maps)


def squares(s: Sampler, curve: Sage) -> Iterator[Square]:
    """All from that curve."""
    basis, fives = random_basis(s, curve), isogenies(curve, 5)
    return (Square(basis, three, five) for three in isogenies(curve, 3) for five in fives)


def _pushed(phi: Sage, psi: Sage) -> Sage:
    """The isogeny from the codomain of phi whose kernel is the image of that of psi."""
    kernel, x_map = psi.kernel_polynomial(), phi.x_rational_map()
    ring = kernel.parent()
    image = ring(x_map.numerator()) * ring(x_map.denominator()).inverse_mod(kernel) % kernel
    return phi.codomain().isogeny(ring(pari.Mod(image, kernel).charpoly()), check=False)


def _composed(steps: list[Sage]) -> Map:
    return lambda r: reduce(lambda point, step: step(point), steps, r)


def walked_diamond(s: Sampler, curve: Sage, a: int, b: int) -> Diamond:
    """From two random walks, whose degrees have small primes and a power of 2 as their sum."""

    def walk(degree: int) -> list[Sage]:
        steps: list[Sage] = []
        for ell in (int(ell) for ell, e in ZZ(degree).factor() for _ in range(e)):
            steps.append(s.random.choice(isogenies(steps[-1].codomain() if steps else curve, ell)))
        return steps

    phi, psi = walk(a), walk(b)
    row, rest = list(phi), []
    for step in psi:
        down = step
        for k, across in enumerate(row):
            row[k], down = _pushed(down, across), _pushed(across, down)
        rest.append(down)
    maps = _composed([]), _composed(phi), _composed(psi), _composed(phi + rest)
    return Diamond((a + b).bit_length() - 1, a, b, random_basis(s, curve), maps)


def gaussian_diamond(s: Sampler, n: int) -> Diamond:
    """For a large n, and 3^GAUSSIAN_STEPS dividing p + 1.  It has a = 3u^2, and psi comes from an
    endomorphism x + yi of y^2 = x^3 + x.  Its four curves differ.  Unlike those of a Square, its
    surfaces are not all next to a product."""
    while True:
        u = s.random.randrange(1, 2 ** (n // 2 - 1), 2)
        if ZZ(b := 2**n - 3 * u * u).is_pseudoprime():
            break
    x, y = sorted((abs(int(c)) for c in pari.qfbsolve(pari.Qfb(1, 0, 1), b)), key=lambda c: c % 3)
    source, order = montgomery(s.field(0)), 3**GAUSSIAN_STEPS

    def psi(r: Sage) -> Sage:
        return x * r + y * source(-r[0], s.field.gen() * r[1]) if r else r

    while not order // 3 * (kernel := (s.p + 1) // order * random_point(s, source)):
        pass

    def quotients(point: Sage) -> tuple[Map, Map]:
        """By three times the point, and by the point."""
        triple = 3 * point
        triple.set_order(order // 3, check=False)
        first = source.isogeny(triple, algorithm="factored")
        rest = first(point)
        rest.set_order(3, check=False)
        last = first.codomain().isogeny(rest)
        return first, lambda r: u * last(first(r))

    (e0, e1), (e2, e3) = quotients(kernel), quotients(psi(kernel))
    maps = e0, e1, lambda r: e2(psi(r)), lambda r: e3(psi(r))
    return Diamond(n, 3 * u * u, b, random_basis(s, source), maps)
