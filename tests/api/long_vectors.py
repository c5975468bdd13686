"""The square roots in the largest fields, which `make check` takes on one back end only."""

import pytest

from tests.api.test_vectors import FILES, assert_agrees, replay
from tests.support.runners import FAST


@pytest.mark.parametrize("name", [n for n in FILES if FILES[n].p.bit_length() > replay.ROOT_BITS])
@pytest.mark.parametrize("runner", FAST)
def test_the_largest_fields_agree_with_sage_in_full(runner, name):
    assert_agrees(runner, [FILES[name]], slow_roots=True)
