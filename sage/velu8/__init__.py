"""Isogenies, pairings and the CSIDH action, on integers, bytes, or Sage's curves and points.

    P, Q = velu8.torsion_basis(E, 2**216)
    phi = velu8.hom(E, P + 5 * Q)
    curve = velu8.CSIDH("csidh512").action_vartime(E, exponents)

Results are of the kind that was given, and a list is a batch.  Sage is optional.
"""

from ._csidh import CSIDH
from ._errors import Error
from ._fields import backend, primes
from ._hom import hom
from ._isogeny import isogeny
from ._library import version as _version
from ._products import product_isogeny
from ._sqisign import SQIsign
from ._torsion import discrete_log, tate_pairing, torsion_basis, weil_pairing

__all__ = [
    "CSIDH",
    "Error",
    "SQIsign",
    "backend",
    "discrete_log",
    "hom",
    "isogeny",
    "primes",
    "product_isogeny",
    "tate_pairing",
    "torsion_basis",
    "weil_pairing",
]
__version__: str = _version()

# Tracebacks and pickles then hold public names only.
for _name in __all__:
    globals()[_name].__module__ = __name__
