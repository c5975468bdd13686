"""Bases, pairings and logarithms."""

from oracle import reference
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


class Torsion(Case):
    def check(self, s, curve, n):
        p, q = velu8.torsion_basis(curve, n)
        self.assertTrue(all(curve.is_on_curve(*r.xy()) for r in (p, q) if r))
        root = p.weil_pairing(q, ZZ(n))  # which refuses points outside E[n]
        self.assertTrue(all(root ** (n // ell) != 1 for ell in ZZ(n).prime_divisors()))
        logs = [(s.random.randrange(n), s.random.randrange(n)) for _ in range(2)]
        logs += [(0, 0), (-1 % n, 0), (n // 2, n // 2)]
        points = [a * p + b * q for a, b in logs]
        self.assertEqual(velu8.discrete_log(points, (p, q), n), logs)
        for left in (points[0], p):
            expected = [left.weil_pairing(right, ZZ(n)) for right in points]
            self.assertEqual(velu8.weil_pairing(left, points, n), expected)
            others = [*points, point_on(s, curve)]
            expected = [left.tate_pairing(right, ZZ(n), 1, q=s.p**2) for right in others]
            self.assertEqual(velu8.tate_pairing(left, others, n), expected)

    @any_prime
    def test_every_order_on_tiny_primes_in_any_form(self):
        for p in (7, 11, 59, 431):
            s = Sampler(p, 2, f"{SEED} torsion")
            for n in ZZ(p + 1).divisors():
                with self.subTest(p=p, n=n):
                    self.check(s, disguise(s, supersingular(s)).codomain(), n)

    @any_prime
    def test_sages_own_modulus_will_do(self):
        s = Sampler(431, 2, f"{SEED} modulus")
        s.field = GF(431**2, "z")
        self.check(s, EllipticCurve(s.field, [0, 1]), 432)

    @needs("p434")
    def test_large_orders(self):
        s = Sampler(BUILT["p434"], 2, f"{SEED} torsion")
        for n in (2**216, 2**7 * 3**137):
            self.check(s, supersingular(s), n)

    @any_prime
    def test_integers_give_the_same_by_x(self):
        s = Sampler(431, 2, f"{SEED} plain")
        p, q = velu8.torsion_basis(curve := supersingular(s), 432)
        plain = reference.coordinates
        given = {"curve": plain(curve.a2()), "prime": 431}
        xs = velu8.torsion_basis(n=432, **given)
        self.assertEqual(xs, tuple(plain(r[0]) for r in (p, q, p - q)))
        for pairing in (velu8.weil_pairing, velu8.tate_pairing):
            found = pairing(*xs[:2], 432, difference=xs[2], **given)
            self.assertEqual(found, plain(pairing(p, q, 432)))
        self.assertEqual(velu8.discrete_log(plain((7 * p - q)[0]), xs, 432, **given), (7, 431))

    @any_prime
    def test_each_refusal_has_its_cause(self):
        s = Sampler(431, 2, f"{SEED} refusals")
        p, q = velu8.torsion_basis(curve := supersingular(s), 16)
        twist = curve.quadratic_twist(next(d for d in s.field if not d.is_square()))
        for other in (
            twist,
            EllipticCurve(s.field, [0, 1, 0, 1, 0]),
            EllipticCurve(s.field, [2, 3]),
        ):
            self.assert_refused("point_count", "points", velu8.torsion_basis, other, 16)
        self.assert_refused(
            "needs_fp2", "degree 2", velu8.torsion_basis, EllipticCurve(GF(431), [1, 0]), 4
        )
        for n in (0, -16, 32):
            self.assert_refused("torsion_order", "divisor", velu8.torsion_basis, curve, n)
        for n in (2, 8):
            self.assert_refused("not_torsion", "divide", velu8.weil_pairing, p, q, n)
            self.assert_refused("not_torsion", "divide", velu8.tate_pairing, p, q, n)
            r = 16 // n * p
            self.assert_refused("not_basis", "generate", velu8.discrete_log, r, (r, r), n)
        error = self.assert_refused(
            "not_on_curve", "item 0: Q", velu8.weil_pairing, p, [twist(0), q], 16
        )
        self.assertEqual(error.results[1], p.weil_pairing(q, 16))
        self.assertRaisesRegex(TypeError, "Q: expected a point", velu8.weil_pairing, p, 5, 16)
        self.assertRaisesRegex(TypeError, "basis: ", velu8.discrete_log, p, p, 16)
