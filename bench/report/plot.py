"""Draw time against degree for Vélu and square-root Vélu, from the benchmark's JSON on stdin."""

import json
import re
import sys
from collections import defaultdict
from typing import Any

from bench.report import charts

VARIANT = re.compile(r"(\d+)\^1 (Velu|sqrt)\*?")
NAMES = {"Velu": "Vélu", "sqrt": "√Vélu"}


def panels_of(report: dict[str, Any]) -> dict[str, charts.Series]:
    """One panel for each prime and back end, by its title."""
    panels: dict[str, charts.Series] = defaultdict(lambda: defaultdict(list))
    for row in report["rows"]:
        if row["name"] == "crossover" and (match := VARIANT.fullmatch(row["variant"])):
            where = f"{row['prime']}, {row['backend']}, measured on {report['cpu']}"
            series = panels[f"One isogeny and two points: {where}"]
            series[NAMES[match[2]], row["threads"]].append((int(match[1]), float(row["minimum"])))
    if not panels:
        raise ValueError("it has no rows of KERNEL=crossover")
    return panels


def main() -> None:
    try:
        panels = panels_of(json.load(sys.stdin))
    except (ValueError, KeyError, TypeError) as error:
        raise SystemExit(f"plot: the input is not the benchmark's JSON: {error}") from None
    sys.stdout.buffer.write(charts.svg(charts.crossover(panels)))


if __name__ == "__main__":
    main()
