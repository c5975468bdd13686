"""Primes for fields made at run time, by the names of bench/model/given.h."""

import pytest

from tools.project import BUILT_IN, HAS_CLASSES

needs_classes = pytest.mark.skipif(not HAS_CLASSES, reason="the build has RUNTIME_PRIMES=0")

# By the bits of a size class: its greatest prime that is 3 mod 4 is 2^bits - below, and its least
# is 2^start + above.  The first class starts at 5, and the last two have the built-in primes
# instead.
EDGES = {
    374: (65, 1, 5),
    438: (417, 374, 475),
    519: (1017, 438, 1183),
    630: (1077, 519, 1263),
    822: (461, 630, 715),
    1030: (161, 822, 1675),
    1334: (7337, 1030, 603),
    1654: (437, 1334, 2155),
    2102: (3561, 1654, 2295),
}
GREATEST = {bits: 2**bits - below for bits, (below, _, _) in EDGES.items()}
LEAST = {bits: 2**start + above for bits, (_, start, above) in EDGES.items()}
LARGE = [BUILT_IN["sqale4096"], BUILT_IN["sqale9216"]]

# With every formula, theta chains too; with Tonelli and Shanks's roots; and in the looped cores.
USUAL, ONE_MOD_4, LOOPED = 27 * 2**500 - 1, 2**255 - 19, BUILT_IN["ctidh1024"]


def given(*values, repeated=False):
    """Parameters, in which each integer becomes the name of its prime."""
    marks = [needs_classes, *[pytest.mark.repeated] * repeated]
    names = (hex(v) if isinstance(v, int) else v for v in values)
    ids = (f"{v.bit_length()}bits{v % 4096:03x}" if isinstance(v, int) else v for v in values)
    return pytest.param(*names, marks=marks, id="-".join(ids))
