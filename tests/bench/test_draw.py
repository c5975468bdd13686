"""`make plan-svg` and `make plan-table`."""

import subprocess
import sys
from xml.etree import ElementTree

import pytest

from bench.report.timeline import METHODS, Replay, make_plan
from tests.support.runners import require_module
from tools.project import BUILD, ROOT

DUMPER = str(BUILD / "bench/report/dump")


def draw(*args):
    command = [sys.executable, "-m", "bench.report.draw", DUMPER, *args]
    return subprocess.run(command, capture_output=True, check=False)


def draw_svg(output, steps=40, threads=2, method="best", points=3):
    require_module("matplotlib")
    options = {"steps": steps, "threads": threads, "method": method, "points": points}
    return draw("svg", f"--output={output}", *(f"--{k}={v}" for k, v in options.items()))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("steps", "threads", "points"), [(1, 1, 0), (30, 5, 2)])
def test_drawing_has_a_lane_for_each_core(tmp_path, method, steps, threads, points):
    charts = require_module("bench.report.charts")
    plan = make_plan(DUMPER, "keygen", steps, points, threads, method)
    figure = charts.schedule(plan, Replay(plan).barriers)
    assert ElementTree.fromstring(charts.svg(figure)).tag.endswith("svg")
    lanes = [label.get_text() for label in figure.axes[1].get_yticklabels()]
    assert lanes == [f"core {n}" for n in range(threads)]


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
    assert table.count("\n") == 18 and table in (ROOT / "docs/internals/scheduling.md").read_text()
    draw_svg(tmp_path / "plan.svg")
    fresh, kept = (
        (folder / "plan.svg").read_text() for folder in (tmp_path, ROOT / "docs/internals")
    )
    if f"Matplotlib v{require_module('matplotlib').__version__}," not in kept:
        pytest.skip("another release of matplotlib drew docs/internals/plan.svg")
    assert fresh == kept
