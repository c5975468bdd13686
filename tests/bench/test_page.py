"""The table and the chart against the peers, from reports that are made up."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tests.support.runners import require_module


def row(backend, variant, items, millions, threads=1):
    low, median, high = (1e6 * items * time for time in millions)
    labels = {"prime": "p434", "name": "keygen+encaps", "backend": backend, "variant": variant}
    return labels | {"items": items, "threads": threads, "median": median, "quartiles": [low, high]}


ROWS = [
    row("ifma", "PQCrypto-SIDH", 1, (10, 12, 15)),
    row("ifma", "", 8, (0.1, 0.1, 0.1), threads=2),
    row("ifma", "", 8, (2.5, 3, 4)),
    row("adx", "PQCrypto-SIDH", 1, (8, 8, 8)),
    row("adx", "", 8, (16, 16, 16)),
]


def page(chart, text, *options):
    command = [sys.executable, *options, "-m", "bench.report.page", chart]
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=False)


def report(rows):
    return json.dumps({"cpu": "A <CPU>", "rounds": 7, "rows": rows})


def test_each_back_end_stands_against_the_peer_of_its_own_race(tmp_path):
    text = page(tmp_path / "chart.svg", report(ROWS)).stdout
    assert "measured on A <CPU> in 7 rounds" in text
    assert [line for line in text.splitlines() if line.startswith("| SIKE")] == [
        "| SIKEp434 | 8 | PQCrypto-SIDH | 12.0 | 3.00 | **4.00** (2.5-6.0) | **0.50** (0.5-0.5) |"
    ]


def test_the_chart_names_the_cpu_and_each_workload(tmp_path):
    require_module("matplotlib")
    page(tmp_path / "chart.svg", report(ROWS))
    words = set(ElementTree.parse(tmp_path / "chart.svg").getroot().itertext())
    assert {"ifma", "adx", "SIKEp434, batch of 8: PQCrypto-SIDH"} < words
    assert any("A <CPU>" in text for text in words)


def test_a_loss_points_left_and_a_win_right():
    rows = [("work", {"ifma": (4, 2.5, 6), "adx": (0.5, 0.5, 0.5)})]
    (axes,) = require_module("bench.report.charts").speed_ups("", rows).axes
    bars = {line.get_label(): list(line.get_xdata()[:2]) for line in axes.lines}
    assert (bars["ifma"], bars["adx"], axes.get_xscale()) == ([1, 4], [1, 0.5], "log")


def test_without_matplotlib_the_table_is_printed_and_the_reason_given(tmp_path):
    result = page(tmp_path / "chart.svg", report(ROWS), "-S")  # no site-packages
    assert (result.returncode, list(tmp_path.iterdir())) == (0, [])
    assert "| SIKEp434 |" in result.stdout and "No module named 'matplotlib'" in result.stdout


def test_a_report_without_peers_gives_no_page(tmp_path):
    result = page(tmp_path / "chart.svg", report([r for r in ROWS if not r["variant"]]))
    assert (result.returncode, result.stdout, list(tmp_path.iterdir())) == (0, "", [])


@pytest.mark.parametrize("text", ["", "[]", '{"rows": []}', '{"rows": [{}]}'])
def test_other_input_is_refused(tmp_path, text):
    result = page(tmp_path / "chart.svg", text)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith("page: the input is not")
