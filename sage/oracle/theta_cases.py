"""The `theta` cases, over Fp2."""

import itertools
from collections.abc import Callable, Iterator
from functools import cached_property, partial

from formats.vector_file import INFINITY, Case
from oracle import kani, reference, theta
from oracle.kani import Diamond, Point, Square
from oracle.kernel_cases import Recipe
from oracle.sagemath import ZZ, EllipticCurve, PolynomialRing, Sage, pari
from oracle.samples import Sampler, TooCostly

# The library has theta kernels if 2^LEAST_N divides p + 1.
LEAST_N = 8
# The 2-isogenies between two curves that are to be unrelated.
DISTANCE = 32
# The discriminants of some orders that have a primitive element of norm 15.
NORM_15 = (-60, -59, -56, -51, -44, -35, -24)

Matrix = tuple[int, int, int, int]
Sources = Callable[[Diamond], list[Point]]
Change = Callable[[Point, Point], list[Point]]


def _failed(case: Case, status: str | None, wanted: str) -> Case:
    if status != wanted:
        raise ArithmeticError(f"a case that was made for {wanted} has the status {status}")
    return case | {"status": status, "codomain": None, "images": None}


def _transformed(basis: Point, m: Matrix) -> Point:
    return m[0] * basis[0] + m[1] * basis[1], m[2] * basis[0] + m[3] * basis[1]


class Cases:
    """The curves are drawn when a case first needs them."""

    def __init__(self, s: Sampler) -> None:
        self.s, self.longest = s, s.full(2)

    def far_curve(self, a: Sage) -> Sage:
        e = min(self.longest, DISTANCE)
        for _ in range(0, DISTANCE, e):
            kernel = kani.lowered(kani.random_basis(self.s, kani.montgomery(a)), e)[0]
            a = reference.isogeny(a, kernel[0], 2, e, [])[0]
        return kani.montgomery(a)

    @cached_property
    def square(self) -> Square:
        return next(kani.squares(self.s, self.far_curve(self.s.field(0))))

    @cached_property
    def unrelated(self) -> Point:
        return kani.random_basis(self.s, self.far_curve(self.square.basis[0].curve().a2()))

    def invertible(self, n: int) -> Matrix:
        while True:
            a, b, c, d = (self.s.random.randrange(2**n) for _ in range(4))
            if (a * d - b * c) % 2:
                return a, b, c, d

    def placed(self, d: Diamond, sources: list[Point]) -> list[Point]:
        """Their points, on a random Montgomery model of each factor."""
        bases = zip(*(d.point(r, r) for r in kani.lowered(d.basis, 2)), strict=True)
        f, g = (self.s.random.choice(theta.models(basis)) for basis in bases)
        return [(f(p), g(q)) for p, q in itertools.starmap(d.point, sources)]

    def generators(self, d: Diamond, n: int, m: Matrix = (1, 0, 0, 1)) -> list[Point]:
        """The sources of two points of order 2^n.  The matrix acts on their second halves."""
        basis = _transformed(kani.lowered(d.basis, n), self.invertible(n))
        return list(zip(basis, _transformed(basis, m), strict=True))

    # ---- Chains that succeed

    def random_sources(self, count: int, d: Diamond) -> list[Point]:
        point = partial(kani.random_point, self.s, d.basis[0].curve())
        return [(point(), point()) for _ in range(count)]

    def infinite_halves(self, d: Diamond) -> list[Point]:
        ((r, s),) = self.random_sources(1, d)
        return [(r, 0 * s), (0 * r, s), (0 * r, 0 * s)]

    def small_orders(self, d: Diamond) -> list[Point]:
        (p, q), (r, s) = kani.lowered(d.basis, 1), kani.lowered(d.basis, 2)
        return [(p, q), (0 * p, q), (r, s), (r, -r), (p, self.random_sources(1, d)[0][1])]

    def infinite_images(self, d: Diamond) -> list[Point]:
        """Points of the kernel, and two points that map into one factor."""
        (p, _), (q, _), (r, _) = (kani.lowered(d.basis, e) for e in (d.n, 2, 1))
        ((t, _),) = self.random_sources(1, d)
        return [(p, p), (q, q), (r, r), (t, t), (d.b * t, -d.a * t)]

    def valid(self, d: Diamond, sources: list[Point]) -> Case:
        t1, t2, *points = self.placed(d, self.generators(d, d.n) + sources)
        if fault := theta.kernel_fault(d.n, [t1, t2]):
            raise ArithmeticError(f"a diamond has the fault {fault}")
        return theta.inputs(d.n, [t1, t2], points) | {"status": "ok"} | theta.results(d, sources)

    def chain(self, n: int, sources: Sources) -> Case:
        d = self.square.diamond(n)
        return self.valid(d, sources(d))

    def gaussian(self) -> Case:
        d = kani.gaussian_diamond(self.s, self.longest)
        return self.valid(d, self.random_sources(1, d))

    def with_automorphisms(self, curve: Sage, points: int, equal: bool = False) -> Case:
        """Three steps to that curve and another, or else to that curve twice."""
        for square in kani.squares(self.s, curve):
            if equal and square.last.codomain().j_invariant() != curve.j_invariant():
                continue
            d = square.diamond(3)
            kernel = [d.point(r, r) for r in kani.lowered(d.basis, 3)]
            if not theta.kernel_fault(3, kernel) and not theta.splits_at(2, 3, kernel):
                return self.valid(d, self.random_sources(points, d))
        raise TooCostly

    def cm_curve(self, discriminants: tuple[int, ...]) -> Sage:
        """With (p + 1)^2 points, for the first order that is supersingular at p."""
        s = self.s
        inert = next((d for d in discriminants if ZZ(d).kronecker(s.p) == -1), None)
        if inert is None:
            raise TooCostly
        polynomial = PolynomialRing(s.field, "j")([int(c) for c in pari.polclass(inert).Vecrev()])
        j = min(polynomial.roots(multiplicities=False), key=reference.coordinates)
        a4, a6 = (3 * j * (1728 - j), 2 * j * (1728 - j) ** 2) if j else (0, 1)
        while True:
            twist = s.element()
            curve = EllipticCurve(s.field, [a4 * twist**2, a6 * twist**3])
            if not (s.p + 1) * kani.random_point(s, curve):
                return curve

    # ---- Chains that fail

    def spoiled(self, wanted: str, *changes: tuple[str, int, Sage]) -> Case:
        """Each change replaces an element of the product, of T2 or of the point."""
        case = self.chain(3, partial(self.random_sources, 1))
        for member, index, value in changes:
            (case[member] if member == "product" else case[member][-1])[index] = value
        return _failed(case, theta.input_fault(case), wanted)

    def changed(self, n: int, wanted: str, change: Change) -> Case:
        d = self.square.diamond(n)
        kernel = change(*self.placed(d, self.generators(d, n)))
        return _failed(theta.inputs(n, kernel, []), theta.kernel_fault(n, kernel), wanted)

    def too_long(self, n: int) -> Case:
        d = self.square.diamond(n + 1)
        kernel = self.placed(d, self.generators(d, n + 1))
        return _failed(theta.inputs(n, kernel, []), theta.kernel_fault(n, kernel), "kernel_order")

    def of_pairing(self, n: int, e: int) -> Case:
        """The pairing has order 2^e, and the first n - e steps are those of a diamond."""
        d = self.square.diamond(n)
        kernel = self.placed(d, self.generators(d, n, (1, 0, 0, 1 + 2 ** (n - e))))
        if theta.pairing(kernel, n) ** 2 ** (e - 1) != -1:
            raise ArithmeticError("the pairing has another order")
        return _failed(theta.inputs(n, kernel, []), theta.kernel_fault(n, kernel), "not_isotropic")

    def graph(self, n: int) -> Case:
        """Its 2-torsion is the graph of an isomorphism between two models."""
        basis = _transformed(kani.lowered(self.square.basis, n), self.invertible(n))
        f, g = self.s.random.sample(theta.models(kani.lowered(self.square.basis, 2)), 2)
        kernel = [(f(basis[0]), g(basis[0])), (f(basis[1]), -g(basis[1]))]
        return _failed(theta.inputs(n, kernel, []), theta.kernel_fault(n, kernel), "no_gluing")

    def late(self, n: int, kernel: list[Point], status: str) -> Case:
        """The caller knows the fault, once the kernel has no earlier one."""
        return _failed(theta.inputs(n, kernel, []), theta.kernel_fault(n, kernel) or status, status)

    def midway(self, n: int, k: int, glues: bool) -> Case:
        """The first k steps are a diamond's, and the next is a gluing or is diagonal."""
        d, corner = self.square.diamond(k), glues * 2**k
        last = (corner**2 - d.a * pow(d.b, -1, 2**n)) % 2**n
        sources = self.generators(d, n, (1, corner, corner, last))
        if any(half for pair in theta.multiples(sources, 2 ** (n - k)) for half in d.image(*pair)):
            raise ArithmeticError("the first steps are not the diamond's")
        (p, _), (q, _) = theta.multiples([d.image(*pair) for pair in sources], 2 ** (n - k - 1))
        if bool(p and q and p != q) != glues:
            raise ArithmeticError("the step after the product is of the other kind")
        return self.late(n, self.placed(d, sources), "product_midway")

    def last_step_astray(self, n: int) -> Case:
        """Of the neighbours of a diamond's last Jacobian, only its own codomain is a product."""
        d = self.square.diamond(n)
        sources = self.generators(d, n, (1, 2 ** (n - 1), 0, 1))
        return self.late(n, self.placed(d, sources), "no_splitting")

    def random_kernel(self, n: int) -> Case:
        """On unrelated curves.  About 10/p of all surfaces are products."""
        p1, q1 = kani.lowered(self.square.basis, n)
        p2, q2 = _transformed(kani.lowered(self.unrelated, n), self.invertible(n))
        wanted, root = 1 / p1.weil_pairing(q1, 2**n), p2.weil_pairing(q2, 2**n)
        k = int(pari.fflog(wanted, root, 2**n))
        return self.late(n, [(p1, p2), (q1, k * q2)], "no_splitting")


def _successes(c: Cases, middling: int) -> Iterator[Recipe]:
    for n, count in ((3, 1), (4, 0), (5, 1), (middling, 2), (c.longest - 1, 1), (c.longest, 1)):
        make = partial(c.chain, n, partial(c.random_sources, count))
        yield Recipe("random", make, core=n in (3, c.longest))
    yield Recipe("random", partial(c.chain, 4, partial(c.random_sources, 1)))
    if c.s.full(3) >= kani.GAUSSIAN_STEPS and c.longest >= DISTANCE:
        yield Recipe("from a Gaussian integer", c.gaussian, core=True)
    yield Recipe("infinite halves", partial(c.chain, 3, c.infinite_halves))
    yield Recipe("points of order 2 and 4", partial(c.chain, 4, c.small_orders))
    yield Recipe("infinite images", partial(c.chain, 5, c.infinite_images))
    yield Recipe("j = 1728", lambda: c.with_automorphisms(kani.montgomery(c.s.field(0)), 2))
    yield Recipe("j = 0", lambda: c.with_automorphisms(c.cm_curve((-3,)), 1), core=True)
    yield Recipe("equal factors", lambda: c.with_automorphisms(c.cm_curve(NORM_15), 2, True))


def _bad_inputs(c: Cases) -> Iterator[Recipe]:
    p, one = (c.s.p, 0), c.s.field(1)
    for note, status, *changes in (
        ("A = p, beside A = 2", "range", ("product", 1, p), ("product", 0, 2 * one)),
        ("a generator's y = p", "range", ("kernel", 3, p[::-1])),
        ("only a point's x is infinite", "range", ("points", 0, INFINITY)),
        ("A = -2", "singular", ("product", 1, -2 * one)),
        ("a generator off its curve", "off_curve", ("kernel", 1, one)),
        ("a point off its curve", "off_curve", ("points", 3, one)),
    ):
        yield Recipe(note, partial(c.spoiled, status, *changes))


def _bad_kernels(c: Cases, middling: int) -> Iterator[Recipe]:
    changes: list[tuple[str, int, str, Change]] = [
        ("order too small", 3, "kernel_order", lambda t, u: [t, (2 * u[0], 2 * u[1])]),
        ("dependent", 4, "kernel_order", lambda t, u: [t, (t[0] + 2 * u[0], t[1] + 2 * u[1])]),
        ("wrong sign on a half", 3, "not_isotropic", lambda t, u: [t, (u[0], -u[1])]),
        ("a basis of one curve", 4, "not_isotropic", lambda t, u: [t, (u[0], 0 * u[1])]),
        ("diagonal", 3, "no_gluing", lambda t, u: [(t[0], 0 * t[1]), (0 * u[0], u[1])]),
        ("diagonal, mixed", 5, "no_gluing", lambda t, _: [t, (t[0], 2 * t[1])]),
    ]
    for note, n, status, change in changes:
        yield Recipe(note, partial(c.changed, n, status, change))
    yield Recipe("order too large", partial(c.too_long, 5))
    for n, e in ((3, 1), (3, 2), (4, 1), (5, 2), (5, 3), (middling, 4), (c.longest, 1)):
        yield Recipe(f"a pairing of order {2**e}", partial(c.of_pairing, n, e), (n, e) == (3, 1))
    yield Recipe("graph of an isomorphism", partial(c.graph, 3))
    for (n, k), glues in itertools.product(((3, 2), (5, 3), (middling, 4)), (False, True)):
        note = f"a product after {k} steps, then {'gluing' if glues else 'a diagonal step'}"
        yield Recipe(note, partial(c.midway, n, k, glues))
    yield Recipe("a product one step early", partial(c.midway, 5, 4, True))
    for n in (3, middling):
        yield Recipe("the last step astray", partial(c.last_step_astray, n))
        yield Recipe("a random isotropic kernel", partial(c.random_kernel, n))


def recipes(s: Sampler) -> Iterator[Recipe]:
    """For a field that has theta kernels."""
    c, middling = Cases(s), max(s.full(2) // 8 | 1, 7)
    yield from _successes(c, middling)
    yield from _bad_inputs(c)
    yield from _bad_kernels(c, middling)
