"""Runs the planner's and the pool's programs, plainly and under sanitizers and race detectors."""

import os
import subprocess
from pathlib import Path

import pytest

from tests.support.runners import assert_passes
from tools.project import BUILD, ROOT
from tools.runners import missing

PROGRAMS = BUILD / "tests/sched"
REPORTED = 66  # the exit status after a race, as ThreadSanitizer has it

needs_valgrind = pytest.mark.skipif(bool(missing("valgrind")), reason=str(missing("valgrind")))
DETECTORS = [
    "tsan",
    pytest.param("helgrind", marks=needs_valgrind),
    pytest.param("drd", marks=needs_valgrind),
]


def run(*command, **env):
    return subprocess.run(
        list(map(str, command)), capture_output=True, env=os.environ | env, timeout=900, check=False
    )


def sanitized(program, *args, **env):
    """Older sanitizers cannot start under the address randomisation of newer kernels."""
    fixed_addresses = ["setarch", "-R"] if run("setarch", "-R", "true").returncode == 0 else []
    return run(*fixed_addresses, PROGRAMS / program, *args, **env)


def under(detector, program, *args, **env):
    if detector == "tsan":
        return sanitized(f"{program}.tsan", *args, **env)
    options = [f"--tool={detector}", f"--error-exitcode={REPORTED}", "--fair-sched=yes", "-q"]
    if detector == "drd":
        options.append("--check-stack-var=yes")
    return run("valgrind", *options, PROGRAMS / program, *args, **env)


@pytest.mark.parametrize("program", sorted(c.stem for c in Path(__file__).parent.glob("test_*.c")))
def test_program_passes(program):
    assert_passes(run(PROGRAMS / program))


def test_planner_is_clean_under_address_and_undefined_behaviour_sanitizers():
    assert_passes(sanitized("test_schedules.asan"))


@pytest.mark.parametrize("detector", DETECTORS)
def test_pool_has_no_race(detector):
    assert_passes(under(detector, "test_pool"))


@pytest.mark.needs("p377")
@pytest.mark.parametrize("detector", DETECTORS[:2])  # DRD is far slower here than Helgrind
def test_real_calls_have_no_race(detector):
    """Valgrind sees the kernels' loads and stores too; ThreadSanitizer sees only those in C."""
    args = [] if detector == "tsan" else ["plans-first"]
    assert_passes(under(detector, "calls", *args, VELU8_BACKEND="base"))


@pytest.mark.parametrize("detector", DETECTORS)
def test_detector_reports_a_missing_barrier(detector):
    result = under(detector, "test_pool", "race")
    assert result.returncode == REPORTED
    assert b"run_relay" in result.stderr


def test_only_the_pool_uses_threads():
    objects = [BUILD / f"sched/{source.stem}.o" for source in (ROOT / "sched").glob("*.c")]
    assert [o.name for o in objects if b"pthread_" in run("nm", "-u", o).stdout] == ["pool.o"]
