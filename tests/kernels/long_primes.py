"""For `make test-long`: the kernels of primes at the edges of each core, and of the largest."""

import os
import subprocess
import sys

import pytest

from tests.kernels.test_kernels import ROOTS, WHOLE_IN_BOCHS, assert_equals_scalar
from tests.support.cases import glob
from tests.support.runners import SLOW
from tools.project import BUILD, PRIMES, ROOT

AWKWARD = {
    "smallest": "2^127+29",
    "full_words": "2^128-173",
    "one_spare_bit": "2^255-19",
    "nine_words": "2^512-569",
    "mersenne": "2^521-1",
    "widest_unrolled": "3^362+142",
    "smallest_looped": "3^403+152",
    "sixteen_limbs": "3^523+436",
    "padded": "2^1024-105",
    "padded_1_mod_4": "2^1100+3985",
    "many_roots_of_unity": "103*2^250+1",
    "short_zeros": "267*2^130-1",
    "one_zero_word": "117*2^64*3^120-1",
    "one_zero_limb": "309*2^52*3^200-1",
    "long_window": "53*2^100*3^280-1",
    "too_few_zeros": "717*2^64*3^400-1",
    "pairs_of_sixteen": "29599*3^243*2^408-1",
    "pairs_two_zeros": "17293*3^340*2^102-1",
    "pairs_empty_top": "10157*3^20*2^102-1",
    "unrolled_zeros": "337*2^400*3^240-1",
    "looped_zeros": "215*2^500*3^330-1",
    "nearly_all_zeros": "915*2^1000-1",
    "largest_theta": "1045949*2^2028-1",
    "karatsuba_zeros": "3735*2^3000-1",
}


@pytest.mark.parametrize("name", AWKWARD)
def test_the_kernels_of_an_awkward_prime(name):
    build = BUILD / "awkward" / os.environ.get("PYTEST_XDIST_WORKER", "main")
    programs = [
        f"{build}/{emu}tests/{program}"
        for emu in ("", "emu/")
        for program in ("test_kernels", "kernel_digests")
    ]
    variables = [f"BUILD={build}", f"PRIMES={name}={AWKWARD[name]}", "RUNTIME_PRIMES=0"]
    subprocess.run(["make", "-s", *variables, "bochs", *programs], cwd=ROOT, check=True)
    tests = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
        "tests/kernels/test_kernels.py",
    ]
    subprocess.run(tests, cwd=ROOT, env=os.environ | {"VELU8_BUILD": str(build)}, check=True)


@pytest.mark.parametrize("runner", SLOW)
@pytest.mark.parametrize("prime", [name for name in PRIMES if name not in WHOLE_IN_BOCHS])
def test_large_kernels_equal_the_scalar_ones_in_bochs(runner, prime):
    """A root takes Bochs many minutes at 4,096 bits, and is the same code as at 2,048."""
    kernels = "*" if PRIMES[prime].bits <= 2048 else "!" + glob(ROOTS)[1:]
    assert assert_equals_scalar(runner, prime, kernels=kernels)
