"""For `make test-long`: the comparison with Sage over small primes, at its full extent.  SAGE names
Sage, as for `make verify`."""

import os
import secrets

import pytest

from tests.api.long_sqrt_velu import SAGE
from tests.api.test_given_primes import assert_agrees_at_run_time
from tests.support.runners import NATIVE
from tools import make_vectors, small_primes


@pytest.mark.parametrize(("p", "degree"), small_primes.LONG)
def test_every_native_back_end_agrees_with_sage(p, degree):
    if "SAGE" not in os.environ and not os.path.exists(SAGE):
        pytest.skip("there is no Sage: set SAGE, or run `make verify` first")
    seed, limits = secrets.token_hex(4), small_primes.LONG[p, degree]
    print(f"\nSage is at p = {p}, with seed {seed}", end=" ", flush=True)
    families = ({(p, degree): {family: limit}} for family, limit in limits.items())
    jobs = [job for fields in families for job in small_primes.jobs(fields)]
    files = make_vectors.generate(SAGE, seed, jobs)[0]
    assert files
    for file in files:
        for runner in (runner for runner in NATIVE if not runner.skip_reason):
            assert_agrees_at_run_time(runner, file)
