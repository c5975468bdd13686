"""For `make test-long`: what takes Bochs too long for `make check`."""

import pytest

from formats.sike_sets import SETS
from tests.api.test_api import PROGRAMS
from tests.protocols.test_sike import each_set
from tests.support.cases import glob, up_to
from tests.support.runners import BASE, SLOW, assert_passes
from tests.support.sike_answers import DIGESTS, ENTRIES, answer, is_official
from tools.project import PRIMES

BATCH = 8


@pytest.mark.parametrize("runner", SLOW)
@each_set(DIGESTS)
def test_all_official_answers(runner, name):
    expected = answer(BASE, SETS[name], range(ENTRIES))
    assert is_official(SETS[name], expected)
    for first in range(0, ENTRIES, BATCH):
        numbers = range(first, min(first + BATCH, ENTRIES))
        assert answer(runner, SETS[name], numbers) == expected[first : numbers.stop]
        print(f"\n{runner.id} {name}: {numbers.stop} of {ENTRIES}", end=" ", flush=True)


@pytest.mark.parametrize("runner", SLOW)
@pytest.mark.parametrize("prime", PRIMES)
def test_more_extremes_of_every_kernel(runner, prime):
    assert_passes(runner.run("test_kernels", ["--prime", prime, "--calls", 48]))


@pytest.mark.parametrize("runner", SLOW)
@pytest.mark.parametrize("program", PROGRAMS)
def test_the_rules_of_the_headers_hold_for_every_prime(runner, program):
    assert_passes(runner.run(program, ["--prime", glob(up_to(1100)), "!*real_threads*"]))
