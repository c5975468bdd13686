"""Draw time against degree for Vélu and square-root Vélu, from the benchmark's JSON on stdin."""

import json
import math
import re
import sys
from collections import defaultdict
from dataclasses import dataclass
from typing import Any
from xml.sax.saxutils import escape

from bench.report.svg import document, stroke, text

WIDTH, HEIGHT = 720, 440
LEFT, RIGHT, TOP, BOTTOM = 70, 20, 50, 50
VARIANT = re.compile(r"(\d+)\^1 (Velu|sqrt)\*?")
NAMES = {"Velu": "Vélu", "sqrt": "√Vélu"}
COLOURS = {"Velu": "#c0392b", "sqrt": "#1f5fa8"}

# The points of each method and number of threads.
Lines = dict[tuple[str, int], list[tuple[int, float]]]


@dataclass(frozen=True)
class Axis:
    """Logarithmic, between two powers of ten."""

    least: int
    most: int
    start: float
    end: float

    @classmethod
    def covering(cls, values: list[float], start: float, end: float) -> "Axis":
        least = math.floor(math.log10(min(values)))
        return cls(least, max(math.ceil(math.log10(max(values))), least + 1), start, end)

    def __call__(self, value: float) -> float:
        share = (math.log10(value) - self.least) / (self.most - self.least)
        return round(self.start + share * (self.end - self.start), 1)

    @property
    def powers(self) -> range:
        return range(self.least, self.most + 1)


def panels_of(report: dict[str, Any]) -> dict[tuple[str, str], Lines]:
    panels: dict[tuple[str, str], Lines] = defaultdict(lambda: defaultdict(list))
    for row in report["rows"]:
        if row["name"] == "crossover" and (match := VARIANT.fullmatch(row["variant"])):
            point = int(match[1]), float(row["minimum"])
            panels[row["prime"], row["backend"]][match[2], row["threads"]].append(point)
    return panels


def panel(title: str, lines: Lines) -> list[str]:
    points = [point for line in lines.values() for point in line]
    x = Axis.covering([ell for ell, _ in points], LEFT, WIDTH - RIGHT)
    y = Axis.covering([ticks for _, ticks in points], HEIGHT - BOTTOM, TOP)
    parts = [text(WIDTH / 2, TOP - 24, escape(title)), text(WIDTH / 2, HEIGHT - 12, "degree")]
    parts.append(text(8, TOP - 8, "TSC ticks", "start"))
    power = '10<tspan dy="-5" font-size="10">{}</tspan>'.format
    for k in x.powers:
        parts.append(stroke([(x(10**k), y.start), (x(10**k), y.end)], "#ddd"))
        parts.append(text(x(10**k), y.start + 20, power(k)))
    for k in y.powers:
        parts.append(stroke([(x.start, y(10**k)), (x.end, y(10**k))], "#ddd"))
        parts.append(text(x.start - 8, y(10**k) + 8, power(k), "end"))
    for place, ((method, threads), line) in enumerate(sorted(lines.items())):
        colour, level = COLOURS[method], TOP + 20 + 20 * place
        parts.append(stroke([(x(ell), y(ticks)) for ell, ticks in line], colour, threads > 1))
        parts.append(stroke([(LEFT + 15, level), (LEFT + 50, level)], colour, threads > 1))
        label = f"{NAMES[method]}, {threads} thread{'s' * (threads > 1)}"
        parts.append(text(LEFT + 58, level + 4, label, "start"))
    return parts


def picture(report: dict[str, Any]) -> str:
    """One panel for each prime and back end."""
    panels = panels_of(report)
    if not panels:
        raise ValueError("it has no rows of KERNEL=crossover")
    parts = []
    for place, ((prime, backend), lines) in enumerate(panels.items()):
        title = f"One isogeny and two points: {prime}, {backend}, measured on {report['cpu']}"
        parts += [f'<g transform="translate(0 {HEIGHT * place})">', *panel(title, lines), "</g>"]
    return document(WIDTH, HEIGHT * len(panels), parts)


def main() -> None:
    try:
        svg = picture(json.load(sys.stdin))
    except (ValueError, KeyError, TypeError) as error:
        raise SystemExit(f"plot: the input is not the benchmark's JSON: {error}") from None
    sys.stdout.buffer.write(svg.encode())


if __name__ == "__main__":
    main()
