"""The kernels of fields made at run time against GMP, at the edges of each size class."""

import pytest
import size_classes

from tests.kernels.test_kernels import CORE, MULTIPLIERS, assert_agrees
from tests.support.cases import glob
from tests.support.given import GREATEST, LARGE, LEAST, LOOPED, ONE_MOD_4, USUAL, given
from tests.support.runners import FAST, SLOW

FIELD = [*CORE, "inv", "is_square", "sqrt", "half", "mul_int"]

# The formulas' checks draw points at random, which a tiny field does not have enough of.  Sage
# takes those.  17 and 65537 have no odd part in p - 1, and 2^64 - 2^32 + 1 a long chain of roots.
TINY = (5, 17, 431, 65537, 2**64 - 2**32 + 1)

# Each side of where a core's estimate of a quotient moves to another limb.
LIMB_EDGES = (2**22 - 17, 2**23 - 21, 2**40 - 213, 2**41 - 21, 2**45 - 69, 2**46 - 21, 2**98 - 65)


def test_every_class_has_its_primes():
    assert [*GREATEST, 4150, 9216] == list(size_classes.BITS)
    assert [p.bit_length() for p in LEAST.values()][1:] == [bits + 1 for bits in GREATEST][:-1]


@pytest.mark.parametrize("runner", FAST)
@pytest.mark.parametrize("prime", [given(p) for p in [*GREATEST.values(), *LEAST.values()]])
def test_the_cores_agree_with_gmp(runner, prime):
    bits = max(int(prime, 16).bit_length(), 374)
    assert_agrees(runner, prime, glob(CORE), "--rounds", 2**14 // bits)
    assert_agrees(runner, prime, glob(FIELD[len(CORE) :]), "--calls", 2, "--field", "fp")


@pytest.mark.parametrize("runner", FAST)
@pytest.mark.parametrize("prime", [given(p) for p in [*TINY, *LIMB_EDGES]])
def test_small_primes_agree_with_gmp(runner, prime):
    assert_agrees(runner, prime, glob(k for k in FIELD if "theta" not in k), "--rounds", 48)


@pytest.mark.parametrize("runner", FAST)
@pytest.mark.parametrize("prime", [given(LARGE[0]), given(LARGE[1], repeated=True)])
def test_the_largest_classes_agree_with_gmp(runner, prime):
    assert_agrees(runner, prime, glob([*CORE, "inv", "xdbladd", "poly_mul3"]), "--calls", 3)


@pytest.mark.parametrize("runner", FAST)
@pytest.mark.parametrize("prime", [given(p) for p in [USUAL, 3 * 2**324 - 1, ONE_MOD_4, LOOPED]])
def test_formulas_agree_with_gmp(runner, prime):
    assert_agrees(runner, prime, "!" + glob(CORE)[1:], "--rounds", 4)


@pytest.mark.parametrize("runner", SLOW)
@pytest.mark.parametrize(
    "prime", [given(p, repeated=bits not in (374, 1030)) for bits, p in GREATEST.items()]
)
def test_the_cores_agree_with_gmp_in_bochs(runner, prime):
    kernels = glob([*MULTIPLIERS, "add", "sub", "equal", "xdbl"])
    assert_agrees(runner, prime, kernels, "--calls", 2, "--field", "fp?(x1|2x1)")
