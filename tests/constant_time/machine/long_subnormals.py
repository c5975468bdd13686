"""For `make test-long`: every kernel and table of fma, with a trap on subnormals."""

import pytest

from tests.constant_time.machine.test_subnormals import FMA, run_copy, run_trapping
from tests.support.runners import assert_passes
from tools.project import PRIMES


@pytest.mark.parametrize("runner", FMA)
@pytest.mark.parametrize("prime", [name for name, prime in PRIMES.items() if prime.bits <= 2048])
def test_no_kernel_meets_a_subnormal(runner, tmp_path, prime):
    assert_passes(run_trapping(runner, tmp_path, prime))


@pytest.mark.parametrize("runner", FMA)
@pytest.mark.parametrize(
    "subject",
    [
        pytest.param(subject, marks=pytest.mark.needs(prime))
        for prime, subject in [
            ("p434", "field p434 2"),
            ("p434", "--threads 2 wrong p434 2 3 9 5 1"),
            ("p434", "sike SIKEp434 3"),
            ("csidh512", "wrong csidh512 1 11 1 3 3"),
            ("csidh512", "--only csidh_shared csidh ctidh511 1"),
            ("csidh512", "--only csidh_action csidh ctidh511 3"),
            ("ctidh1024", "wrong ctidh1024 1 401 1 2 1"),
        ]
    ],
)
def test_no_call_meets_a_subnormal(runner, tmp_path, subject):
    assert_passes(run_copy(runner, tmp_path, "constant_time/leftovers", subject.split()))
