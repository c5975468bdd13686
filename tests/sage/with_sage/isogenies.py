"""velu8.isogeny and the CSIDH action."""

import importlib
import pickle
import unittest
from unittest import mock

from oracle import reference
from oracle.sagemath import GF, QQ, ZZ, EllipticCurve, PolynomialRing
from oracle.samples import Sampler
from tests.sage.with_sage.common import (
    SEED,
    Case,
    any_prime,
    disguised,
    least,
    needs,
    point_on,
    supersingular,
    velu8,
)
from tools.project import BUILT

parallel = importlib.import_module("sage.parallel.decorate").parallel


class Checks(Case):
    def assert_is_sages(self, kernel, degree, points, result):
        """One isomorphism, and so one sign, must serve every point."""
        kernel.set_order(ZZ(degree), check=False)
        phi = kernel.curve().isogeny(kernel, algorithm="factored")
        codomain, images = result
        self.assertIs(codomain.base_ring(), kernel.curve().base_ring())
        self.assertTrue(all(image.curve() == codomain for image in images))
        changes = phi.codomain().isomorphisms(codomain)
        self.assertIn(images, [[change(phi(point)) for point in points] for change in changes])

    def check(self, s, kernel, degree):
        curve = kernel.curve()
        p, q = point_on(s, curve), point_on(s, curve)
        points = [p, q, -p, p + q, curve(0), kernel]
        result = velu8.isogeny(curve, kernel, degree, points)
        self.assert_is_sages(kernel, degree, points, result)
        return result


class OverAnyField:
    """For a class that gives `p` and `degree`."""

    @classmethod
    def setUpClass(cls):
        cls.s = Sampler(cls.p, cls.degree, f"{SEED} package")

    def kernel(self, ell=3, e=1, twist=False):
        """On y^2 = x^3 + Ax^2 + x itself, or on a twist of it."""
        a, x = self.s.ordinary(ell, e, twist)
        if twist or ell**e == 2:
            return reference.lift(a, x)[1]
        y = reference.even_root(reference.cubic(a, x))
        return EllipticCurve(self.s.field, [0, a, 0, 1, 0])(x, y)

    def test_a_montgomery_curve_gives_the_librarys_model(self):
        kernel = self.kernel(3, 2)
        codomain, _ = self.check(self.s, kernel, 9)
        a = reference.isogeny(kernel.curve().a2(), kernel[0], 3, 2, [])[0]
        self.assertEqual(codomain.a_invariants(), (0, a, 0, 1, 0))

    def test_any_weierstrass_form_and_twist_will_do(self):
        for twist in (False, True):
            self.check(self.s, disguised(self.s, self.kernel(twist=twist)), 3)

    def test_the_sign_is_the_same_in_every_call(self):
        kernel = self.kernel()
        curve = kernel.curve()
        p, q = point_on(self.s, curve), point_on(self.s, curve)
        (_, [image_p]), (_, [image_q]), (_, [image_sum]) = (
            velu8.isogeny(curve, k, 3, [r]) for k, r in ((kernel, p), (-kernel, q), (kernel, p + q))
        )
        self.assertEqual(image_p + image_q, image_sum)

    def test_degree_1_is_the_identity(self):
        curve = self.kernel().curve()
        points = [point_on(self.s, curve), curve(0, 0)]
        self.assertEqual(velu8.isogeny(curve, curve(0), 1, points), (curve, points))

    def test_the_auxiliary_point_may_be_among_the_points_or_of_no_use(self):
        kernel = self.kernel()
        curve = kernel.curve()
        p = point_on(self.s, curve)
        anchors = [kernel, curve(0, 0), p]  # the first two map to points without a y
        with mock.patch("velu8._curves.Model.anchor", lambda _, number: anchors[number]):
            points = [p, -p, p + kernel, 2 * p, curve(0, 0)]
            self.assert_is_sages(kernel, 3, points, velu8.isogeny(curve, kernel, 3, points))
        with mock.patch("velu8._curves.Codomain.can_anchor", lambda *_: False):
            self.assert_refused("sign", "order 1 or 2", velu8.isogeny, curve, kernel, 3)

    def test_an_x_gives_an_x(self):
        a, x = self.s.ordinary(3, 1, twist=True)
        xs = [self.s.element(), self.s.element()]
        codomain, images = reference.isogeny(a, x, 3, 1, xs)
        self.assertEqual(velu8.isogeny(a, x, 3, [*xs, x, None]), (codomain, [*images, None, None]))
        curve, found = velu8.isogeny(EllipticCurve(self.s.field, [0, a, 0, 1, 0]), x, 3, xs)
        self.assertEqual((curve.a2(), found), (codomain, images))

    def test_a_batch_names_its_bad_item_and_keeps_the_others(self):
        good, other = self.kernel(), self.kernel()
        curve = good.curve()
        p = point_on(self.s, curve)
        kernels = [good, p, other, -good]
        error = self.assert_refused("kernel_order", "item 1", velu8.isogeny, curve, kernels, 3, [p])
        self.assertEqual(error.results[2].cause, "not_on_curve")
        self.assert_is_sages(good, 3, [p], error.results[3])
        self.assertEqual(pickle.loads(pickle.dumps(error)).results[0], error.results[0])

    def test_a_curve_without_a_montgomery_model_is_refused(self):
        x = PolynomialRing(self.s.field, "x").gen()
        while (x**3 + x + (b := self.s.element())).roots():
            pass
        curve = EllipticCurve(self.s.field, [1, b])
        self.assert_refused("no_montgomery_model", "curve: ", velu8.isogeny, curve, curve(0), 1)

    def test_parallel_returns_the_same(self):
        kernels = [self.kernel(), self.kernel()]

        def quotient(k):
            return velu8.isogeny(kernels[k].curve(), kernels[k], 3, [kernels[k]], threads=2)

        expected = {k: quotient(k) for k in (0, 1)}
        found = {arguments[0]: value for (arguments, _), value in parallel(2)(quotient)([0, 1])}
        self.assertEqual(found, expected)


@unittest.skipUnless(least(3), "the build has no small prime that is 3 mod 4")
class Fp(OverAnyField, Checks):
    p, degree = least(3), 1

    def test_other_fields_are_refused(self):
        for field, cause in (
            (QQ, "field_degree"),
            (GF(7**3), "field_degree"),
            (GF(3), "prime_size"),
        ):
            curve = EllipticCurve(field, [1, 0])
            self.assert_refused(cause, "curve: ", velu8.isogeny, curve, curve(0), 1)
        curve = self.kernel().curve()
        self.assert_refused("field", "kernel: ", velu8.isogeny, curve, GF(431)(5), 3)

    def test_sages_integers_are_plain_ones(self):
        kernel = self.kernel()
        a, x = ZZ(kernel.curve().a2()), ZZ(kernel[0])
        codomain, _ = velu8.isogeny(a, x, ZZ(3), prime=ZZ(self.p), threads=ZZ(2))
        self.assertEqual(codomain, int(velu8.isogeny(kernel.curve(), kernel, 3)[0].a2()))


@unittest.skipUnless(least(1), "the build has no small prime that is 1 mod 4")
class FpWithoutFp2(OverAnyField, Checks):
    p, degree = least(1), 1


@unittest.skipUnless(least(3), "the build has no small prime that is 3 mod 4")
class Fp2(OverAnyField, Checks):
    p, degree = least(3), 2

    def test_powers_of_two_land_on_the_right_twist(self):
        for e, twist in ((1, False), (2, False), (2, True), (3, False), (3, True)):
            self.check(self.s, self.kernel(2, e, twist), 2**e)

    def test_kernels_above_the_origin(self):
        a, x = self.s.above_origin(2, -1)
        self.check(self.s, reference.lift(a, x)[1], 4)
        self.check(self.s, EllipticCurve(self.s.field, [0, a, 0, 1, 0])(0, 0), 2)

    def test_any_modulus_will_do(self):
        s = Sampler(self.p, 1, f"{SEED} modulus")
        while ((b := s.element()) ** 2 - 4 * (c := s.element())).is_square():
            pass
        s.field, s.degree = GF(self.p**2, "w", modulus=[c, b, 1]), 2
        for ell, e in ((3, 1), (2, 2)):
            self.check(s, disguised(s, reference.lift(*s.ordinary(ell, e))[1]), ell**e)


@any_prime
class AnyPrime(Checks):
    def test_any_smooth_degree_over_fp_and_fp2(self):
        for p, degree in (
            (419, 1),
            (431, 1),
            (431, 2),
            (2**40 * 3**9 * 5**3 * 7 * 127 * 17 - 1, 2),
        ):
            s = Sampler(p, degree, f"{SEED} smooth")
            for _ in range(6):
                kernel = 4 * point_on(s, supersingular(s))
                self.check(s, disguised(s, kernel), kernel.order())

    def test_an_even_degree_over_fp_gives_the_true_codomain(self):
        s = Sampler(431, 1, f"{SEED} even")
        for degree in (4, 8, 12, 72):
            while (kernel := 432 // degree * point_on(s, supersingular(s))).order() != degree:
                pass
            self.check(s, kernel, degree)

    def test_a_field_that_is_a_quotient_ring_gives_a_result_or_a_type_error(self):
        x, t = PolynomialRing(GF(431), "x").gen(), PolynomialRing(GF(7), "t").gen()
        curve = EllipticCurve(ZZ.quotient(ZZ(431)), [1, 0])
        self.assertEqual(velu8.isogeny(curve, curve(0), 1)[0], curve)
        for ring in (
            x.parent().quotient(x**2 + 1),
            t.parent().quotient(t - 1),
        ):
            curve = EllipticCurve(ring, [1, 0])
            zero = curve(0)
            for call, *arguments in (
                (velu8.isogeny, curve, zero, 1),
                (velu8.isogeny, ring(0), ring(0), 2),
                (velu8.hom, curve, zero),
                (velu8.torsion_basis, curve, 4),
                (velu8.weil_pairing, zero, zero, 4),
                (velu8.discrete_log, zero, (zero, zero), 4),
                (velu8.product_isogeny, (curve, curve), ((zero, zero), (zero, zero)), 3),
                (velu8.CSIDH(ells=[3, 5, 7], bounds=1).validate, curve),
            ):
                self.assertRaises(TypeError, call, *arguments)

    def test_a_set_of_ones_own_walks_sages_isogenies(self):
        csidh, s = (
            velu8.CSIDH(p=419, ells=ZZ(105).prime_divisors(), bounds=2),
            Sampler(419, 1, SEED),
        )
        curve = expected = EllipticCurve(s.field, [1, 0])
        for ell in (3, 3, 7):
            while not (kernel := 420 // ell * point_on(s, expected)):
                pass
            expected = expected.isogeny(kernel).codomain()
        self.assertTrue(csidh.shared(curve, [2, 0, 1]).is_isomorphic(expected))


@needs("csidh512")
class Action(Checks):
    def test_each_kind_of_curve_gives_its_kind(self):
        csidh, s = velu8.CSIDH("csidh512"), Sampler(BUILT["csidh512"], 1, SEED)
        a, x = s.supersingular(3, 1)
        expected = reference.isogeny(a, x, 3, 1, [])[0]
        exponents = (ZZ**74).gen(0)
        curve = EllipticCurve(s.field, [0, a, 0, 1, 0])
        curves = [curve, disguised(s, curve(0)).curve(), a, ZZ(a)]
        first, second, element, integer = csidh.action_vartime(curves, exponents)
        self.assertEqual(first.a_invariants(), (0, expected, 0, 1, 0))
        self.assertEqual((second, element, integer), (first, expected, int(expected)))
        self.assertEqual((element.parent(), type(integer)), (s.field, int))
        self.assertEqual(csidh.shared(curve.quadratic_twist(-1), [-1] + [0] * 73).a2(), -expected)
        ordinary = EllipticCurve(s.field, [0, 1, 0, 1, 0])
        self.assertEqual(csidh.validate([curve, ordinary]), [True, False])
        self.assert_refused("ordinary", "supersingular", csidh.shared, ordinary, exponents)
