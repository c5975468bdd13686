"""velu8.hom."""

import importlib
import pickle

from oracle.sagemath import GF, ZZ, EllipticCurve
from oracle.samples import Sampler
from tests.sage.with_sage.common import (
    SEED,
    Case,
    any_prime,
    disguise,
    needs,
    point_on,
    supersingular,
    velu8,
)
from tools.project import BUILT

EllipticCurveHom = importlib.import_module("sage.schemes.elliptic_curves.hom").EllipticCurveHom


def montgomery(s):
    while (a := s.element()) ** 2 == 4:
        pass
    curve = EllipticCurve(s.field, [0, a, 0, 1, 0])
    return curve.quadratic_twist(s.element() or 1)


@any_prime
class TinyPrimes(Case):
    def assert_is_sages(self, s, phi, generators):
        """Sage's isogeny, then the isomorphism that phi's scaling factor names, must be phi."""
        curve = generators[0].curve()
        sages = curve.isogeny(generators, algorithm="factored")
        self.assertIsInstance(phi, EllipticCurveHom)
        self.assertEqual((phi.domain(), phi.degree()), (curve, sages.degree()))
        changes = sages.codomain().isomorphisms(phi.codomain())
        same = [c * sages for c in changes if (c * sages).scaling_factor() == phi.scaling_factor()]
        points = [*generators, curve(0), *(point_on(s, curve) for _ in range(4))]
        self.assertEqual([*map(phi, points)], [*map(same[0], points)])
        if is_ours := type(phi).__module__.startswith("velu8"):  # else it is Sage's own
            self.assertEqual([phi == c * sages for c in changes].count(True), 1)
            self.assertTrue(phi == same[0] and phi != -phi)
        return is_ours

    def test_random_kernels_on_random_curves(self):
        ours = 0
        for p, degree in ((5, 1), (7, 1), (13, 1), (431, 1), (433, 1), (7, 2), (11, 2), (19, 2)):
            s = Sampler(p, degree, f"{SEED} hom")
            for count in (1, 1, 1, 1, 2, 2):
                curve = disguise(s, montgomery(s)).codomain()
                generators = [s.random.choice((1, 2, 3)) * point_on(s, curve) for _ in range(count)]
                with self.subTest(curve=curve, generators=generators):
                    ours += self.assert_is_sages(s, velu8.hom(curve, generators), generators)
        self.assertGreater(ours, 10)

    def test_duals_of_every_kind_of_kernel(self):
        s, small = Sampler(431, 2, f"{SEED} dual"), Sampler(419, 1, f"{SEED} dual")
        kernels = [[12 * point_on(small, supersingular(small))]]
        for curve in (EllipticCurve(s.field, [1, 0]), disguise(s, supersingular(s)).codomain()):
            p, q = velu8.torsion_basis(curve, 432)
            kernels += [[p], [216 * q], [144 * p], [108 * q], [16 * p, 48 * q], [p, q]]
        for generators in kernels:
            phi = velu8.hom(curve := generators[0].curve(), generators)
            loop = phi.dual() * phi
            self.assertEqual((loop.domain(), loop.codomain()), (curve, curve))
            self.assertEqual(loop.scaling_factor(), phi.degree())
            point = point_on(s if curve.base_ring() is s.field else small, curve)
            self.assertEqual(loop(point), phi.degree() * point)

    def test_duals_where_p_is_small_beside_the_degree(self):
        for p, degree in ((7, 2), (11, 2), (19, 1), (23, 1), (23, 2)):
            s = Sampler(p, degree, f"{SEED} small dual")
            for curve in (supersingular(s), montgomery(s), montgomery(s)):
                kernel = point_on(s, curve)
                for ell in (ell for ell in kernel.order().divisors() if ell < 24):
                    phi = velu8.hom(curve, kernel.order() // ell * kernel)
                    if type(phi).__module__.startswith("velu8"):
                        dual, points = phi.dual(), curve.gens()
                        self.assertEqual([dual(phi(r)) for r in points], [ell * r for r in points])
                        self.assertEqual((dual * phi).scaling_factor(), ell)

    def test_where_the_library_has_no_model_sages_own_isogeny_serves(self):
        for field in (GF(101), GF(101**2, "z")):
            curve = EllipticCurve(field, [1, 3])
            point = curve(*EllipticCurve(GF(101), [1, 3]).gens()[0])  # of order 87
            self.assertEqual(velu8.hom(curve, 29 * point).degree(), 3)
            self.assertFalse(velu8.hom(curve, [point], 87)(point))
            for degree in (29, 174):
                self.assert_refused("kernel_order", "order", velu8.hom, curve, point, degree)

    def test_it_composes_with_sages_own_and_has_their_polynomials(self):
        s = Sampler(431, 2, f"{SEED} compose")
        p, q = velu8.torsion_basis(curve := supersingular(s), 432)
        phi = velu8.hom(curve, 72 * p)
        after, before = phi.codomain().isogeny(phi(144 * q)), curve.scalar_multiplication(5)
        self.assertEqual((after * phi * before)(q), after(phi(5 * q)))
        self.assertEqual((phi + phi)(q), 2 * phi(q))
        self.assertEqual(phi.kernel_polynomial(), curve.isogeny(72 * p).kernel_polynomial())
        self.assertEqual(tuple(f(*q.xy()) for f in phi.rational_maps()), phi(q).xy())
        self.assertEqual(phi.x_rational_map()(q[0]), phi(q)[0])
        self.assertTrue(phi.is_separable() and len({phi, velu8.hom(curve, -72 * p)}) == 1)
        self.assertNotEqual(phi, velu8.hom(curve, 72 * q))
        sages = curve.isogeny(72 * p, codomain=phi.codomain())
        self.assertEqual(sages == phi, sages(q) == phi(q))
        self.assertEqual(-sages == phi, sages(q) != phi(q))
        self.assertIn("degree 2 * 3 from", repr(phi))

    def test_a_degree_must_be_the_kernels_order(self):
        s = Sampler(431, 2, f"{SEED} degree")
        p, q = velu8.torsion_basis(curve := supersingular(s), 16)
        self.assertEqual(velu8.hom(curve, (p, 4 * q, 2 * p), 64).degree(), 64)
        self.assertEqual(velu8.hom(curve, []).degree(), 1)
        for kernel, degree in ((p, 8), (p, 32), ([p, q], 16), ([p, q], 128), ([p, p], 256)):
            self.assert_refused("kernel_order", "order", velu8.hom, curve, kernel, degree)

    def test_lists_of_curves_or_of_lists_are_batches(self):
        s = Sampler(431, 2, f"{SEED} batch")
        curves = [supersingular(s), supersingular(s)]
        (p, q), (r, _) = velu8.torsion_basis(curves, 27)
        self.assertEqual([f.domain() for f in velu8.hom(curves, [p, r])], curves)
        self.assertEqual([f.degree() for f in velu8.hom(curves[0], [[p], [p, 9 * q]])], [27, 81])
        other = EllipticCurve(s.field, [1, 0])(0, 0)
        error = self.assert_refused("not_on_curve", "item 0", velu8.hom, curves, [other, r])
        self.assertEqual(error.results[1], velu8.hom(curves[1], r))

    def test_integers_and_bytes_serve_for_a_curve_and_an_x(self):
        phi = velu8.hom((3, 0), (1, 0), prime=431)
        self.assertEqual((phi.degree(), phi.codomain().a2()), (4, 18))
        self.assertEqual(phi, velu8.hom(b"\3\0\0\0", b"\1\0\0\0", prime=431))
        self.assert_refused("singular", "curve: ", lambda: velu8.hom(2, 1, prime=431))
        self.assert_refused("range", "curve: ", lambda: velu8.hom(b"\xfe\xff", 1, prime=431))
        self.assert_refused("not_on_curve", "twist", lambda: velu8.hom(0, 430, prime=431))


class LargePrimes(Case):
    @needs("p434")
    def test_it_finds_the_order_and_a_dual_at_full_size(self):
        s = Sampler(BUILT["p434"], 2, f"{SEED} hom")
        curve, point = (curve := supersingular(s)), point_on(s, curve)
        p, q = velu8.torsion_basis(curve, 2**216 * 3**137)
        phi = velu8.hom(curve, [2**200 * 3**5 * (p + q), 3**137 * 2**213 * q])
        self.assertEqual(phi.degree(), 2**19 * 3**132)
        self.assertEqual(phi(point + p), phi(point) + phi(p))
        self.assertEqual(phi.dual()(phi(point)), phi.degree() * point)
        self.assertEqual({pickle.loads(pickle.dumps(phi))}, {phi})
        self.assertEqual(pickle.loads(pickle.dumps(phi.dual()))(phi(p)), phi.degree() * p)

    @any_prime
    def test_it_finds_a_small_order_on_an_ordinary_curve_without_counting_points(self):
        s = Sampler(2**255 - 19, 1, f"{SEED} ordinary")
        a, x = s.ordinary(3, 2)
        curve = EllipticCurve(s.field, [0, a, 0, 1, 0])
        self.assertEqual(velu8.hom(curve, curve.lift_x(x)).degree(), 9)
        self.assertFalse(hasattr(curve, "_order"))

    @any_prime
    def test_an_order_that_is_not_smooth_is_refused(self):
        ell = next(
            q for q in range(2**25 + 1, 2**26, 2) if ZZ(q).is_prime() & ZZ(4 * q - 1).is_prime()
        )
        s = Sampler(4 * ell - 1, 1, f"{SEED} rough")
        point = 4 * point_on(s, EllipticCurve(GF(s.p), [1, 0]))
        self.assert_refused("degree", "kernel: .*2.24", velu8.hom, point.curve(), point)
