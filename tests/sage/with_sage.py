"""The package on Sage's objects, against Sage's own isogenies.  `make verify` runs it in Sage."""

import contextlib
import importlib
import io
import json
import os
import pickle
import runpy
import sys
import unittest
from tempfile import TemporaryDirectory
from unittest import mock

from oracle import reference
from oracle.sagemath import GF, QQ, ZZ, EllipticCurve, PolynomialRing
from oracle.samples import Sampler
from tools import check_kat, make_kat, replay
from tools.project import BUILD, BUILT, ROOT
from tools.runners import NATIVE

os.environ["VELU8_LIBRARY"] = str(BUILD / "libvelu8.so")
velu8 = importlib.import_module("velu8")
parallel = importlib.import_module("sage.parallel.decorate").parallel
SEED = "1"


def least(residue):
    return min((p for p in BUILT.values() if p % 4 == residue and p < 2**1024), default=None)


def needs(*names):
    return unittest.skipIf(set(names) - set(BUILT), f"the build's PRIMES lack {' or '.join(names)}")


def disguised(s, point):
    """The same point on a curve in long Weierstrass form."""
    return point.curve().isomorphism(*(s.element() for _ in range(4)))(point)


def point_on(s, curve):
    while not (points := curve.lift_x(s.element(), all=True)):
        pass
    return min(points, key=lambda point: reference.coordinates(point[1]))


class Checks(unittest.TestCase):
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

    def assert_refused(self, cause, text, call, *arguments):
        with self.assertRaisesRegex(velu8.Error, text) as caught:
            call(*arguments)
        self.assertEqual(caught.exception.cause, cause)
        return caught.exception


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
        with mock.patch("velu8._curves.Model.anchor", lambda *_: kernel):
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
        for field, cause in ((QQ, "field_degree"), (GF(431), "name")):
            curve = EllipticCurve(field, [1, 0])
            self.assert_refused(cause, "curve: ", velu8.isogeny, curve, curve(0), 1)
        curve = self.kernel().curve()
        self.assert_refused("two_over_fp", "needs Fp2", velu8.isogeny, curve, curve(0, 0), 2)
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


@unittest.skipUnless(least(1) or least(3), "the build has no small prime")
class KnownAnswers(unittest.TestCase):
    def test_a_file_that_kat_makes_passes_check_kat(self):
        with TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()) as output:
            given = {"PRIME": hex(least(1) or least(3)), "DEGREE": "1", "ISOGENY": "3**2"}
            make_kat.main(given | {"SEED": SEED, "FILE": f"{folder}/f", "SAGE": sys.executable})
            self.assertEqual(check_kat.main(f"{folder}/f", ""), 0)
        self.assertIn("5 cases", output.getvalue())

    def test_kat_takes_a_small_prime_and_refuses_an_order_that_it_lacks(self):
        if replay.creation_status(NATIVE[0], 5) == replay.NO_RUNTIME:
            self.skipTest("the build has RUNTIME_PRIMES=0")
        with TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
            given = {"PRIME": "5", "DEGREE": "", "SEED": SEED, "FILE": f"{folder}/f"}
            make_kat.main(given | {"ISOGENY": "", "SAGE": sys.executable})
            self.assertEqual(check_kat.main(f"{folder}/f", ""), 0)
            with self.assertRaisesRegex(make_kat.UsageError, "found no curve"):
                make_kat.main(given | {"ISOGENY": "7", "SAGE": sys.executable})


@needs("p434", "csidh512")
class Example(unittest.TestCase):
    def test_the_manuals_example_runs(self):
        manual = (ROOT / "docs/python.md").read_text()
        names = {"EllipticCurve": EllipticCurve, "GF": GF}
        exec(manual.split("## In Sage\n\n```python")[1].split("```")[0], names)
        self.assertTrue(names["csidh"].validate(names["E2"]))

    def test_the_session_agrees_with_sage(self):
        with contextlib.redirect_stdout(io.StringIO()) as output:
            runpy.run_path(str(ROOT / "examples/session.py"), run_name="__main__")
        self.assertIn("The results agree.", output.getvalue())


def main():
    global SEED
    SEED = json.load(sys.stdin)
    suite = unittest.defaultTestLoader.loadTestsFromModule(sys.modules[__name__])
    result = unittest.TextTestRunner(report := io.StringIO()).run(suite)
    for reason in sorted({reason for _, reason in result.skipped}):
        print(f"  NOT RUN in part: {reason}")
    if not result.wasSuccessful():
        raise SystemExit(report.getvalue())
    print(f"  {result.testsRun - len(result.skipped)} tests passed")
