"""Runs the planner's and the pool's programs, plainly and under sanitizers and race detectors."""

import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from runners import BUILD, ROOT, assert_passes, missing

sys.path.insert(0, str(ROOT / "sched/draw"))
from timeline import METHODS, Replay, make_plan

PROGRAMS = BUILD / "tests/sched"
DUMPER = str(PROGRAMS / "dump")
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


def draw(*args):
    return run(sys.executable, ROOT / "sched/draw/draw.py", DUMPER, *args)


def draw_svg(output, steps=40, threads=2, method="best", points=3):
    options = {"steps": steps, "threads": threads, "method": method, "points": points}
    return draw("svg", f"--output={output}", *(f"--{k}={v}" for k, v in options.items()))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("steps", "threads", "points"), [(1, 1, 0), (30, 5, 2)])
def test_drawing_has_a_lane_for_each_core(tmp_path, method, steps, threads, points):
    assert draw_svg(tmp_path / "plan.svg", steps, threads, method, points).returncode == 0
    words = list(ElementTree.parse(tmp_path / "plan.svg").getroot().itertext())
    assert [w for w in words if w.startswith("core ")] == [f"core {n}" for n in range(threads)]


def test_drawing_refuses_bad_settings(tmp_path):
    assert b"from 1 to 16" in draw_svg(tmp_path / "plan.svg", threads=17).stderr
    assert b"invalid choice" in draw_svg(tmp_path / "plan.svg", method="fastest").stderr
    assert b"cannot write" in draw_svg(tmp_path / "absent/plan.svg").stderr


def test_drawing_refuses_a_timeline_that_differs_from_the_cost():
    plan = make_plan(DUMPER, "keygen", 20, 1, 2, "best")
    plan.cost += 1
    with pytest.raises(ValueError, match="the planner says"):
        Replay(plan)


def test_docs_show_what_the_planner_makes(tmp_path):
    table = draw("table").stdout.decode()
    assert table.count("\n") == 18 and table in (ROOT / "docs/scheduling.md").read_text()
    draw_svg(tmp_path / "plan.svg")
    assert (tmp_path / "plan.svg").read_text() == (ROOT / "docs/plan.svg").read_text()
