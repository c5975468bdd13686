"""A short seeded run of each libFuzzer target, and the API's tests, under ASan and UBSan."""

import re

import pytest

from tests.api.test_api import INSTRUMENTED
from tests.support.runners import assert_passes, require, run
from tools.project import BUILD

SANITIZED = BUILD / "variants/sanitized"

# Runs, and the primes without which a target does nothing.
TARGETS = {
    "field": (1500, ()),
    "curve": (400, ()),
    "names": (10000, ()),
    "plan": (300, ()),
    "chain": (200, ("p434", "csidh512")),
    "csidh-bytes": (800, ("csidh512",)),
    "csidh-sets": (300, ()),
    "sike": (30, ("p377",)),
    "compressed": (8, ("p434",)),
    "factors": (300, ()),
    "isomorphism": (300, ("p434",)),
    "torsion": (20, ("p377",)),
    "theta": (100, ("p248",)),
    "sqisign": (12, ("p324",)),
    "operations": (60, ("p434", "p377", "csidh512")),
    "csidh-action": (4, ("csidh512",)),
}


def sanitized(program, *arguments, **options):
    require("clang")
    return run(SANITIZED / program, *arguments, **options)


def fuzz(folder, target, runs, plant=""):
    """Tracing comparisons would bring in addresses, which differ from run to run."""
    options = ["-seed=1", f"-runs={runs}", "-max_len=2048", "-len_control=0", "-use_cmp=0"]
    result = sanitized("fuzz", *options, cwd=folder, FUZZ_TARGET=target, FUZZ_PLANT=plant)
    return result.returncode, result.stderr.decode(errors="replace")


@pytest.mark.parametrize(
    "target", [pytest.param(t, marks=pytest.mark.needs(*TARGETS[t][1])) for t in TARGETS]
)
def test_a_short_run_finds_nothing(tmp_path, target):
    status, log = fuzz(tmp_path, target, TARGETS[target][0])
    assert status == 0, log[-5000:]
    assert re.search(r"Done [1-9]\d* runs", log)


@pytest.mark.parametrize(
    ("plant", "complaint"),
    [
        ("product", "on ifma, this does not hold"),
        ("overflow", "AddressSanitizer: heap-buffer-overflow"),
        ("null", "runtime error: member access within null pointer"),
    ],
)
def test_a_planted_fault_is_found(tmp_path, plant, complaint):
    status, log = fuzz(tmp_path, "field", 50000, plant)
    assert status != 0
    assert complaint in log


@pytest.mark.needs("p434")
def test_a_bad_item_that_changes_another_is_found(tmp_path):
    status, log = fuzz(tmp_path, "operations", 5000, "neighbour")
    assert status != 0
    assert "this does not hold: item == damaged" in log


@pytest.mark.parametrize("program", INSTRUMENTED)
def test_the_sanitizers_find_nothing_in_the_tests_of_the_api(program):
    assert_passes(sanitized(program, "--short"))


@pytest.mark.parametrize(
    "subject",
    [
        pytest.param("--threads 2 csidh ctidh511 1", marks=pytest.mark.needs("csidh512")),
        pytest.param("--threads 2 chain csidh512 1 587 1 2 1", marks=pytest.mark.needs("csidh512")),
    ],
)
def test_the_sanitizers_find_nothing_in_a_team(subject):
    assert_passes(sanitized("buffers", *subject.split()))
