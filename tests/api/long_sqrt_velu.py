"""For `make test-long`: fresh isogenies of the paper's degrees, from Sage's velusqrt and from its
plain Vélu, which takes minutes.  SAGE names Sage, as for `make verify`."""

import os
import secrets

import pytest

from formats import vector_file
from tests.support.runners import FAST, SLOW, assert_passes
from tools import make_vectors, replay
from tools.project import BUILD, PRIMES

SAGE = os.environ.get("SAGE") or str(BUILD / "sage-venv/bin/python")


@pytest.mark.needs("p_test")
@pytest.mark.parametrize("ell", [3119, 12203, 100057, 321193])
def test_both_of_sage_s_methods_agree_with_every_back_end(tmp_path, ell):
    if "SAGE" not in os.environ and not os.path.exists(SAGE):
        pytest.skip("there is no Sage: set SAGE, or run `make verify` first")
    seed, path = secrets.token_hex(4), tmp_path / "p_test-fp.json"
    print(f"\nSage is at degree {ell}, with seed {seed}", end=" ", flush=True)
    job = {"prime": "p_test", "p": PRIMES["p_test"].p, "ell": ell, "seed": seed, "path": str(path)}
    assert make_vectors.run_in_sage(SAGE, "tests.api.large_degree_in_sage", job)
    file = vector_file.read(path)
    for runner in (runner for runner in FAST if not runner.skip_reason):
        print(f"\n{runner.id}", end=" ", flush=True)
        fault = replay.planted(file)
        wrong = replay.check(runner, [*replay.requests_for([file], quick=False), fault])
        assert wrong.pop(fault, None), "the planted fault was not caught"
        assert not wrong, list(wrong.values())


@pytest.mark.parametrize("runner", SLOW)
@pytest.mark.parametrize(
    ("program", "tests"),
    [
        ("test_poly", "--short"),
        ("test_sqrt_velu", "every_odd_prime*"),
        ("test_sqrt_velu", "every_shape*"),
        ("test_sqrt_velu", "the_kernel*"),
        ("test_sqrt_velu", "a_large_field*"),
    ],
)
def test_real_lanes_on_more_grids(runner, program, tests):
    assert_passes(runner.run(program, [tests]))
