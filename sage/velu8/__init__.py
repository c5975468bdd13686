"""Isogenies and the CSIDH group action, on integers, bytes, or Sage's curves and points.

    codomain, images = velu8.isogeny(E, K, 2**216, [P, Q])
    curve = velu8.CSIDH("csidh512").action_vartime(E, exponents)

Results are of the kind that was given, and a list is a batch.  Sage is optional.
"""

from ._csidh import CSIDH
from ._errors import Error
from ._isogeny import isogeny
from ._library import backend, primes
from ._library import version as _version

__all__ = ["CSIDH", "Error", "backend", "isogeny", "primes"]
__version__: str = _version()

# Tracebacks and pickles then hold public names only.
for _name in __all__:
    globals()[_name].__module__ = __name__
