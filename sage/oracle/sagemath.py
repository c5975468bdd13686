"""The names taken from Sage: from SageMath 10, or from the passagemath-schemes wheels."""

import importlib
from typing import Any

try:
    _sage = importlib.import_module("sage.all")
except ImportError:
    try:
        _sage = importlib.import_module("passagemath_schemes")
    except ImportError:
        raise SystemExit("SAGE: this Python has no Sage; unset SAGE to install one") from None

_version = importlib.import_module("sage.version").version
if int(_version.split(".")[0]) < 10:
    raise SystemExit(f"SAGE: version {_version} is older than 10; unset SAGE to install one")

# The build has tested the primes; a proof for each would take seconds.
importlib.import_module("sage.structure.proof.all").all(False)

GF = _sage.GF
QQ = _sage.QQ
ZZ = _sage.ZZ
EllipticCurve = _sage.EllipticCurve
PolynomialRing = _sage.PolynomialRing
pari = importlib.import_module("sage.libs.pari").pari
QuadraticField = importlib.import_module("sage.rings.number_field.number_field").QuadraticField
Hasse_bounds = importlib.import_module("sage.schemes.curves.projective_curve").Hasse_bounds
WeierstrassIsomorphism = importlib.import_module(
    "sage.schemes.elliptic_curves.weierstrass_morphism"
).WeierstrassIsomorphism

# Any object of Sage's, which has no type annotations.
Sage = Any
