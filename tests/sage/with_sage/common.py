"""What the tests in Sage share."""

import importlib
import os
import unittest

from oracle import reference
from oracle.sagemath import EllipticCurve
from tools.project import BUILD, BUILT, HAS_CLASSES

os.environ["VELU8_LIBRARY"] = str(BUILD / "libvelu8.so")
velu8 = importlib.import_module("velu8")
SEED = os.environ.get("VELU8_SEED") or "1"
any_prime = unittest.skipUnless(HAS_CLASSES, "the build has RUNTIME_PRIMES=0")


def least(residue):
    return min((p for p in BUILT.values() if p % 4 == residue and p < 2**1024), default=None)


def needs(*names):
    return unittest.skipIf(set(names) - set(BUILT), f"the build's PRIMES lack {' or '.join(names)}")


def disguise(s, curve):
    """An isomorphism to a curve in long Weierstrass form."""
    return curve.isomorphism(s.element() or 1, s.element(), s.element(), s.element())


def disguised(s, point):
    return disguise(s, point.curve())(point)


def point_on(s, curve):
    while not (points := curve.lift_x(s.element(), all=True)):
        pass
    return min(points, key=lambda point: reference.coordinates(point[1]))


def supersingular(s):
    return EllipticCurve(s.field, [0, s.next_supersingular(), 0, 1, 0])


class Case(unittest.TestCase):
    def assert_refused(self, cause, text, call, *arguments):
        with self.assertRaisesRegex(velu8.Error, text) as caught:
            call(*arguments)
        self.assertEqual(caught.exception.cause, cause)
        return caught.exception
