"""What `make check` leaves out: the largest square roots, and a prime that is not built in."""

import pytest

from tests.api.test_vectors import FILES, assert_agrees, replay
from tests.packaging.tools import make
from tests.support.runners import FAST
from tests.support.vectors import VECTOR_FOLDER
from tools.make_vectors import ONE_MOD_FOUR, VERSION_2
from tools.project import BUILD


@pytest.mark.parametrize("name", [n for n in FILES if FILES[n].p.bit_length() > replay.ROOT_BITS])
@pytest.mark.parametrize("runner", FAST)
def test_the_largest_fields_agree_with_sage_in_full(runner, name):
    assert_agrees(runner, [FILES[name]], slow_roots=True)


@pytest.mark.parametrize(("name", "p"), ONE_MOD_FOUR.items(), ids=list(ONE_MOD_FOUR))
def test_a_prime_that_is_1_mod_4_agrees_with_sage(name, p):
    path = VECTOR_FOLDER / VERSION_2 / f"{name}-fp.json"
    variables = {"BUILD": BUILD / "awkward" / name, "PRIMES": f"{name}={p}", "BACKENDS": "native"}
    assert "agree with the library" in make("check-kat", FILE=path, **variables)
