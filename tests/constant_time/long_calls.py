"""For `make test-long`: every compiler and level, the large sets, and more of Bochs."""

import pytest

from tests.constant_time.subjects import (
    ACTIONS,
    CSIDH_512,
    FEWER_LANES,
    FIELDS,
    KEYS,
    SECRET,
    chains,
    each,
    every_field,
    memcheck,
)
from tests.support.cases import glob, up_to
from tests.support.runners import FAST, SLOW, assert_passes, require, run
from tools.project import BUILD

LEVELS = ("O1", "O2", "O3", "Os")
MATRIX = [f"{compiler}-{level}" for compiler in ("gcc", "clang") for level in LEVELS]
SIKE = [f"sike SIKEp{bits} 1" for bits in (377, 434, 503, 546, 610, 697, 751)]
LARGE_SETS = ["ctidh1024", "ctidh2048", "sqale4096", "sqale9216"]


def variant(name, program):
    require(name.partition("-")[0])
    return BUILD / "variants" / name / program


@pytest.mark.parametrize("name", MATRIX)
@pytest.mark.parametrize(
    ("tables", "subject"),
    [
        *each([*FIELDS, *chains("wrong"), "--threads 2 sike SIKEp434 1"], "base"),
        *each([*FIELDS, *chains("wrong"), "sike SIKEp377 2"], "model"),
        *each([f"{SECRET} csidh {name} 1" for name in CSIDH_512], "adx"),
        *each([f"--threads 2 {SECRET} csidh ctidh1024 1"], "adx"),
        *each(["--only csidh_shared csidh ctidh511 2"], "model"),
        *each(["--only csidh_action csidh csidh512-dummyfree 2"], "model"),
        *each([*FIELDS, *chains("wrong"), "sike SIKEp377 2"], "avx2"),
        *each(["--only csidh_public csidh ctidh511 1"], "haswell"),
        *each(FEWER_LANES, "model"),
        *each(FEWER_LANES, "avx2"),
    ],
)
def test_no_compiler_branches_on_a_secret(name, tables, subject):
    assert_passes(memcheck(tables, subject, variant(name, "secrets")))


@pytest.mark.parametrize("name", MATRIX)
@pytest.mark.parametrize(
    "subject",
    each(
        [
            *FIELDS,
            *FEWER_LANES,
            *chains("wrong"),
            "--threads 2 sike SIKEp434 3",
            "--threads 2 csidh ctidh511 1",
            f"{KEYS} csidh ctidh2048 1",
        ]
    ),
)
def test_no_compiler_leaves_a_secret(name, subject):
    assert_passes(run(variant(name, "leftovers"), *subject.split()))


@pytest.mark.parametrize(
    ("tables", "subject"),
    [
        *each([*SIKE, *every_field(0, 2048)], "base"),
        *each([*SIKE, *every_field(0, 4096), "wrong p_test 1 3119 1 2 1"], "adx"),
        *each([f"{SECRET} csidh {name} 1" for name in LARGE_SETS], "adx"),
        *each([f"--only csidh_action csidh {name} 1" for name in CSIDH_512], "base"),
        *each(["--only csidh_action csidh ctidh1024 1", "wrong p_test 1 3119 1 2 1"], "haswell"),
        *each([*every_field(0, 4096), *(case[:-1] + "8" for case in SIKE)], "avx2"),
    ],
)
def test_only_declassified_values_steer_any_set(tables, subject):
    assert_passes(memcheck(tables, subject))


@pytest.mark.parametrize("runner", FAST)
@pytest.mark.parametrize("program", ["leftovers", "buffers"])
@pytest.mark.parametrize(
    "subject",
    each(
        [
            *every_field(1101, 9999),
            "--threads 2 wrong p_test 1 12203 1 2 1",
            *(f"{ACTIONS} csidh {name} 1" for name in LARGE_SETS[1:3]),
        ]
    ),
)
def test_a_large_field_is_wiped_and_keeps_to_its_buffers(runner, program, subject):
    assert_passes(runner.run(f"constant_time/{program}", subject.split()))


@pytest.mark.parametrize("runner", FAST)
@pytest.mark.parametrize(
    "program",
    ["test_field", "test_curve", "test_equality", "test_isogeny", "test_refusals", "test_teams"],
)
def test_the_rules_of_the_headers_hold_in_every_field(runner, program):
    assert_passes(runner.run(program, ["--prime", "*"]))


@pytest.mark.parametrize("runner", FAST)
def test_chains_fit_the_stack_in_every_small_field(runner):
    assert_passes(runner.run("test_limits", ["--prime", glob(up_to(1100)), "chains*"]))


@pytest.mark.parametrize("runner", SLOW)
@pytest.mark.parametrize("program", ["leftovers", "buffers"])
@pytest.mark.parametrize(
    "subject",
    each(
        [
            *FIELDS,
            "field ctidh1024 2",
            *chains("wrong"),
            "wrong ctidh1024 2 401 1 2 1",
            "sike SIKEp434 2",
            "--only !(*_public|*_action) csidh ctidh511 1",
        ]
    ),
)
def test_a_call_in_bochs_is_wiped_and_keeps_to_its_buffers(runner, program, subject):
    assert_passes(runner.run(f"constant_time/{program}", subject.split()))


@pytest.mark.needs("csidh512")
def test_the_sanitizers_find_nothing_in_the_tests_of_csidh():
    require("clang")
    assert_passes(run(BUILD / "variants/sanitized/test_csidh"))
