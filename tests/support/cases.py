"""Parameters of tests, with the primes that they need and whether they only repeat another."""

from collections.abc import Iterable

import pytest

from tools.project import BUILT_IN, PRIMES

# The built-in primes that differ in code, and not only in constants and lengths: the fewest limbs,
# SIKE's form, the most limbs that are unrolled, a prime of no special form, and the looped cores.
KINDS = ("p248", "p434", "p751", "csidh512", "ctidh1024")
DISTINCT = [name for name in PRIMES if name in KINDS or name not in BUILT_IN or len(PRIMES) <= 3]

LEAST = min(PRIMES.values(), key=lambda prime: prime.p, default=None)
USUAL = PRIMES.get("p434", LEAST)


def case(*values: object, needs: Iterable[str] = (), repeated: bool = False):
    """conftest.py describes the two marks."""
    marks = [pytest.mark.needs(*needs), *[pytest.mark.repeated] * repeated]
    return pytest.param(*values, marks=marks)


def repeated(*values: object) -> list:
    return [case(value, repeated=True) for value in values]


def each_prime(names: Iterable[str] = PRIMES, usual: Iterable[str] = DISTINCT) -> list:
    return [case(name, needs=[name], repeated=name not in usual) for name in names]


def up_to(bits: int, names: Iterable[str] = PRIMES) -> list[str]:
    return [name for name in names if PRIMES[name].bits <= bits]


def glob(names: Iterable[str]) -> str:
    """For the options of the C programs."""
    return f"@({'|'.join(names)})"
