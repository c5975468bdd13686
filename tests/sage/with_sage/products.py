"""velu8.product_isogeny, on Kani diagrams whose sides are Sage's own isogenies."""

import importlib

from oracle import reference
from oracle.sagemath import ZZ, EllipticCurve
from oracle.samples import Sampler
from tests.sage.with_sage.common import SEED, Case, any_prime, disguise, needs, point_on, velu8
from tools.project import BUILT

two_squares = importlib.import_module("sage.arith.misc").two_squares


class Diagram:
    """phi of degree 3^e from E0, and gamma = a + bi on E0, of degree 2^n - 3^e.  The isogeny with
    the kernel (gamma(P), phi(P)) takes (X, Y) to dual gamma(X) + dual phi(Y) in one factor."""

    def __init__(self, s, n, e):
        self.start, self.i = EllipticCurve(s.field, [1, 0]), s.field.gen()
        self.a, self.b = two_squares(2**n - 3**e)
        kernel = velu8.torsion_basis(self.start, 3**e)[0]
        kernel.set_order(ZZ(3**e))
        phi = self.start.isogeny(kernel, algorithm="factored")
        self.change, self.phi = disguise(s, self.start), disguise(s, phi.codomain()) * phi
        self.curves = self.change.codomain(), self.phi.codomain()
        self.kernel = tuple(map(self.point, *[velu8.torsion_basis(self.start, 2**n)] * 2))

    def point(self, p, q):
        turned = self.start(-p[0], self.i * p[1]) if p else p
        return self.change(self.a * p + self.b * turned), self.phi(q)


class Products(Case):
    def check(self, s, n, e):
        d = Diagram(s, n, e)
        zero, (p, q, r) = d.start(0), (point_on(s, d.start) for _ in range(3))
        sources = [(p, q), (r, zero), (p + r, q), (-p, -q), (zero, zero)]
        points = [*(d.point(*source) for source in sources), d.kernel[0]]
        curves, images = velu8.product_isogeny(d.curves, d.kernel, n, points)
        for curve, (x, y, both, negative, *zeros) in zip(
            curves, zip(*images, strict=True), strict=True
        ):
            self.assertTrue(x.curve() == curve and (not x or curve.is_on_curve(*x.xy())))
            self.assertEqual([x + y, -x, *zeros], [both, negative, curve(0), curve(0)])
        expected = [(2**n - 3**e) * x + 3**e * y for x, y in sources]
        candidates = [
            [change(image[k]) for image in images[:-1]]
            for k in (0, 1)
            for change in curves[k].isomorphisms(d.start)
        ]
        self.assertIn(expected, candidates)
        self.assertEqual(velu8.product_isogeny(d.curves, d.kernel, n, points[1:2])[1], images[1:2])
        return d

    @needs("p434")
    def test_a_long_chain(self):
        e = next(e for e in range(1, 137, 2) if ZZ(2**200 - 3**e).is_pseudoprime())
        self.check(Sampler(BUILT["p434"], 2, f"{SEED} product"), 200, e)

    @any_prime
    def test_short_chains_over_a_small_prime(self):
        for n, e in ((4, 1), (5, 1), (7, 3)):
            self.check(Sampler(2**13 * 3**7 - 1, 2, f"{SEED} product {n}"), n, e)

    @any_prime
    def test_batches_refusals_and_integers(self):
        s = Sampler(2**13 * 3**7 - 1, 2, f"{SEED} product")
        d = Diagram(s, 7, 3)
        (t1, t2), call = d.kernel, velu8.product_isogeny
        kernels = [(t1, t1), (t1, (t2[0], -t2[1])), (t1, t2[::-1]), d.kernel]
        error = self.assert_refused("kernel_order", "item 0", call, d.curves, kernels, 7)
        self.assertEqual([e.cause for e in error.results[1:3]], ["not_isotropic", "not_on_curve"])
        self.assertEqual(error.results[3], call(list(d.curves), [list(t1), list(t2)], 7))
        self.assertEqual([len(r[1]) for r in call(d.curves, d.kernel, 7, [[t1], []])], [1, 0])
        for n in (2, 25, -1, 2**40):
            self.assert_refused("argument", "steps", call, d.curves, d.kernel, n)
        self.assertRaisesRegex(TypeError, "point 0: ", call, d.curves, d.kernel, 7, [t1[0]])

        changes = [curve.montgomery_model(morphism=True)[1] for curve in d.curves]
        curves = tuple(change.codomain() for change in changes)
        point = point_on(s, d.curves[0]), d.curves[1](0)
        *kernel, point = (
            tuple(f(p) for f, p in zip(changes, t, strict=True)) for t in (t1, t2, point)
        )
        expected, (image,) = call(curves, tuple(kernel), 7, [point])
        plain = reference.coordinates
        *kernel, point = (
            tuple(tuple(map(plain, p.xy())) if p else None for p in t) for t in (*kernel, point)
        )
        found = call(tuple(plain(c.a2()) for c in curves), tuple(kernel), 7, [point], prime=s.p)
        self.assertEqual(
            found, (tuple(plain(c.a2()) for c in expected), [tuple(plain(p[0]) for p in image)])
        )
