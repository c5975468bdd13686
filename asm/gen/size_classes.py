"""The size classes, which serve the primes given at run time.  asm/base/context.inc has more.

Their names start with a capital, which no prime's does.
"""

from dataclasses import replace
from functools import cache

from avx2 import FRIENDLY_ZEROS
from backends import BACKENDS
from include_file import DIGIT_BITS, THETA_BITS, THETA_TWOS, WINDOW_BITS
from layout import LEADING_BITS, Layout, require

# The most bits of each.  Up to 2,048 bits, a class has at most about 1.4 times the limbs of its
# least prime.  Each leaves the ten bits to spare that the formulas want in 64-bit words.  519 and
# 822 are where the unrolled cores of fma and ifma end.
BITS = (374, 438, 519, 630, 822, 1030, 1334, 1654, 2102, 4150, 9216)

# The formulas, for all classes.  They state their stack for this one, whose limit is the tightest.
FORMULAS, NOMINAL_BITS = "Any", 1030


class RequestError(Exception):
    """A value of RUNTIME_PRIMES that cannot be read."""


def layout(bits: int, backend: str) -> Layout:
    chosen = BACKENDS[backend].choose((1 << bits) - 1, True)
    require(chosen.has_room(), "a size class has room for every formula")
    return chosen


def choose(request: str, backends: list[str]) -> dict[str, dict[str, Layout]]:
    """Their layouts, by name and back end, from the least class up."""
    if request not in ("", "0", "1"):
        raise RequestError("it must be 0 or 1")
    wanted = () if request == "0" else BITS
    return {f"Class{bits}": {name: layout(bits, name) for name in backends} for bits in wanted}


@cache
def formulas(backend: str) -> Layout:
    """They have every lane layout that a class may have."""
    return replace(layout(NOMINAL_BITS, backend), block=0, levels=0)


def context_header() -> str:
    """What c/runtime must know to give a prime the constants that a build would."""
    numbers = {
        "DIGIT_BITS": DIGIT_BITS,
        "FRIENDLY_ZEROS": FRIENDLY_ZEROS,
        "LEADING_BITS": LEADING_BITS,
        "THETA_BITS": THETA_BITS,
        "THETA_TWOS": THETA_TWOS,
        "WINDOW_BITS": WINDOW_BITS,
    }
    return "".join(f"#define {name} {value}\n" for name, value in numbers.items())
