"""Fields made at run time reproduce Sage's vectors: those of small primes, and of built-in ones."""

from dataclasses import replace

import pytest

from formats import vector_file
from formats.vector_kinds import KINDS
from tests.support.given import needs_classes
from tests.support.runners import NATIVE
from tests.support.vectors import VECTOR_FOLDER
from tools import make_vectors, replay, small_primes
from tools.request import grouped

SMALL = {file.name: file for file in vector_file.read_folder(VECTOR_FOLDER / small_primes.FOLDER)}

# Chains, square-root Vélu, torsion and theta chains, in several size classes and for p = 1 mod 4.
LARGE = (
    "p434-fp2",
    "csidh512-fp",
    "ctidh1024-fp",
    *(f"{make_vectors.VERSION_2}/{name}" for name in ("p248-fp2", "csidh512-fp", "p25519-fp")),
)


def assert_agrees_at_run_time(runner, file):
    """A planted fault rides in the same run."""
    fault = replay.planted(replay.at_run_time(SMALL["toy431-fp"]))
    requests = replay.requests_for([replay.at_run_time(file)], quick=False)
    wrong = replay.check(runner, [*requests, fault])
    assert wrong.pop(fault, None), "the planted fault was not caught"
    assert requests and not wrong, "\n".join([f"{len(wrong)} wrong", *list(wrong.values())[:20]])


@needs_classes
@pytest.mark.parametrize("name", SMALL)
@pytest.mark.parametrize("runner", NATIVE)
def test_a_small_prime_agrees_with_sage(runner, name):
    assert_agrees_at_run_time(runner, SMALL[name])


@needs_classes
@pytest.mark.parametrize("name", LARGE)
@pytest.mark.parametrize("runner", NATIVE)
def test_a_large_prime_agrees_with_sage_when_given_at_run_time(runner, name):
    """Of each kind and status it takes the first and the last case, and every large degree."""
    file = vector_file.read(VECTOR_FOLDER / f"{name}.json")
    groups = grouped(file.cases, lambda case: (case["kind"], case.get("status", "")))
    cases = [case for group in groups for case in group[:: max(len(group) - 1, 1)]]
    cases += [case for case in file.cases if case.get("ell", 0) > replay.LARGE_ELL]
    assert_agrees_at_run_time(runner, replace(file, cases=cases))


def test_the_small_primes_have_every_kind_of_case_and_the_faults_that_come_by_chance():
    cases = [case for file in SMALL.values() for case in file.cases]
    assert {case["kind"] for case in cases} == set(KINDS) - {"decode"}
    statuses = {case.get("status") for case in cases}
    assert {"no_model", "point_count", "not_basis", "product_midway"} <= statuses
    assert any(case.get("ell", 0) > 23 for case in SMALL["toy23-fp2"].cases)
