"""The table and the chart against the peers, from reports that are made up."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest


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


def page(chart, text):
    command = [sys.executable, "-m", "bench.report.page", chart]
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=False)


def report(rows):
    return json.dumps({"cpu": "A <CPU>", "rounds": 7, "rows": rows})


def test_each_back_end_stands_against_the_peer_of_its_own_race(tmp_path):
    text = page(tmp_path / "chart.svg", report(ROWS)).stdout
    assert "measured on A <CPU> in 7 rounds" in text
    assert [line for line in text.splitlines() if line.startswith("| SIKE")] == [
        "| SIKEp434 | 8 | PQCrypto-SIDH | 12.0 | 3.00 | **4.00** (2.5-6.0) | **0.50** (0.5-0.5) |"
    ]


def test_a_loss_points_left_and_a_win_right(tmp_path):
    page(tmp_path / "chart.svg", report(ROWS))
    *_, win, loss = ElementTree.parse(tmp_path / "chart.svg").findall(".//{*}rect")
    assert float(loss.get("x")) + float(loss.get("width")) == float(win.get("x"))
    assert float(win.get("width")) == 2 * float(loss.get("width"))


def test_a_report_without_peers_gives_no_page(tmp_path):
    result = page(tmp_path / "chart.svg", report([r for r in ROWS if not r["variant"]]))
    assert (result.returncode, result.stdout, list(tmp_path.iterdir())) == (0, "", [])


@pytest.mark.parametrize("text", ["", "[]", '{"rows": []}', '{"rows": [{}]}'])
def test_other_input_is_refused(tmp_path, text):
    result = page(tmp_path / "chart.svg", text)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith("page: the input is not")
