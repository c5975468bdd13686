"""The primes of a build: the built-in ones of asm/primes.txt, and those that PRIMES defines."""

import re
from collections.abc import Collection
from pathlib import Path

from expression import ExpressionError, parse, shorten
from primality import is_prime

LIST = Path(__file__).resolve().parent.parent / "primes.txt"
LEAST_BITS, MOST_BITS = 128, 9216
EVERY_BUILT_IN = "all"

NAME = re.compile(r"[a-z][a-z0-9_]{0,31}")
# Symbols and files are named PRIME_BACKEND_..., and must split in one way only.  They do without
# avx2 in this list, which names may hold: the last back end in a symbol is the true one.
BACKENDS = ("base", "adx", "fma", "ifma")
# An expression holds no letter after a space, so the next entry starts at one, or after a comma.
BETWEEN_ENTRIES = re.compile(r",|(?<=[^\s=+*^(-])\s+(?=[A-Za-z_])|\s(?=[^\s=+*^()-]+\s*=)")


class PrimeError(Exception):
    """A prime that cannot be read, or that the kernels cannot serve."""


def check_name(name: str) -> None:
    if not NAME.fullmatch(name):
        raise PrimeError(
            f"'{shorten(name)}' is a bad name: use a lower-case letter, then up to 31 of them, "
            "digits and _, as in mine=3*2^324-1"
        )
    if name == EVERY_BUILT_IN:
        raise PrimeError(f"'{name}' is a bad name: it stands for the built-in primes")
    for part in name.split("_"):
        if part in BACKENDS:
            raise PrimeError(f"'{name}' is a bad name: its symbols clash with the back end {part}")


def value_of(name: str, expression: str) -> int:
    """Everything is checked but that it is a prime, which may take seconds."""
    check_name(name)
    try:
        p = parse(expression)
    except ExpressionError as error:
        raise PrimeError(f"{name}={shorten(expression)}: {error}") from None
    if p < 0 or not LEAST_BITS <= p.bit_length() <= MOST_BITS:
        size = "is negative" if p < 0 else f"has {p.bit_length()} bits"
        raise PrimeError(
            f"{name}={shorten(expression)} {size}: "
            f"the size must be {LEAST_BITS} to {MOST_BITS} bits"
        )
    return p


def read(path: Path) -> dict[str, int]:
    """The primes of a file of lines `name = expression`, in their order."""
    primes: dict[str, int] = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.strip() and not line.startswith("#"):
            name, _, expression = (part.strip() for part in line.partition("="))
            if name in primes:
                raise PrimeError(f"{path} has '{name}' twice")
            primes[name] = value_of(name, expression)
    return primes


def built_in() -> dict[str, int]:
    """The tests check that these are primes, so that no build has to."""
    return read(LIST)


def choose(request: str, proved: Collection[int] = ()) -> dict[str, int]:
    """The primes that a value of PRIMES asks for.  Those of `proved` are not tested again."""
    known = built_in()
    chosen: dict[str, int] = {}
    doubtful: dict[str, int] = {}
    entries = [entry.strip() for entry in BETWEEN_ENTRIES.split(request) if entry.strip()]
    for entry in entries or [EVERY_BUILT_IN]:
        name, equals, expression = (part.strip() for part in entry.partition("="))
        if equals:
            p = value_of(name, expression)
            if known.get(name, p) != p:
                raise PrimeError(f"'{name}' is the name of a built-in prime: choose another")
            if p not in proved and p not in known.values():
                doubtful[f"{name}={shorten(expression)}"] = p
            new = {name: p}
        elif name == EVERY_BUILT_IN:
            new = known
        elif name in known:
            new = {name: known[name]}
        else:
            raise PrimeError(
                f"'{shorten(name)}' is no built-in prime: write NAME=VALUE for your own, "
                f"or choose from {' '.join(known)}"
            )
        for name in new:
            if name in chosen:
                raise PrimeError(f"'{name}' is given twice")
        chosen |= new
    for entry, p in doubtful.items():
        if not is_prime(p):
            raise PrimeError(f"{entry} is composite")
    return chosen
