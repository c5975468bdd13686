"""Print the table against the peers and draw its chart, from the benchmark's JSON on stdin."""

import argparse
import json
import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from bench.report.svg import box, document, stroke, text

COLOURS = {"ifma": "#1f5fa8", "fma": "#e08a1e", "avx2": "#3a9a5c", "adx": "#8a8a8a"}
LEFT, PLOT, TOP, BAR, GAP = 400, 400, 70, 7, 8


@dataclass(frozen=True)
class Workload:
    label: str
    prime: str
    name: str
    items: int
    peer: str
    peer_variant: str = ""  # if it is not the peer's name
    variant: str = ""


@dataclass(frozen=True)
class Result:
    """Times are medians per item.  The ends of the spread set one side's lower quartile against the
    other's upper one."""

    theirs: float
    ours: float
    least: float
    most: float

    @property
    def speed_up(self) -> float:
        return self.theirs / self.ours


Line = tuple[Workload, dict[str, Result]]


def workloads() -> Iterator[Workload]:
    for batched, single in (("PQCrypto-SIDH", "PQCrypto-SIDH"), ("AVXSIKE-HT", "AVXSIKE-LL")):
        for items, peer in ((8, batched), (1, single)):
            for prime in ("p434", "p503", "p610", "p751"):
                yield Workload(f"SIKE{prime}", prime, "keygen+encaps", items, peer)
    for items in (8, 1):
        for bits, prime in ((512, "csidh512"), (1024, "ctidh1024"), (2048, "ctidh2048")):
            yield Workload(f"CTIDH-{bits}", prime, f"ctidh{bits}", items, "highctidh")
    for items, peer in ((8, "AVX-CSIDH-HT"), (1, "AVX-CSIDH-LL")):
        for style, name in (("OAYT", "csidh512-oayt"), ("dummy-free", "csidh512-dummyfree")):
            yield Workload(f"CSIDH-512, {style}", "csidh512", name, items, peer)
    for ell in (3119, 12203, 100057, 321193):
        variants = f"{ell}^1 peer", f"{ell}^1 best"
        yield Workload(f"√Vélu, {ell:,}", "p_test", "sqrt_velu", 1, "The paper's", *variants)


def compare(rows: list[dict[str, Any]], work: Workload, backend: str) -> Result | None:
    """Both rows come from one race."""
    key = work.prime, work.name, backend, 1
    race = [r for r in rows if (r["prime"], r["name"], r["backend"], r["threads"]) == key]
    theirs = [r for r in race if r["variant"] == (work.peer_variant or work.peer)]
    ours = [r for r in race if (r["variant"], r["items"]) == (work.variant, work.items)]
    if not theirs or not ours:
        return None
    (a_low, a_high, a), (b_low, b_high, b) = (
        [ticks / row["items"] for ticks in (*row["quartiles"], row["median"])]
        for row in (theirs[0], ours[0])
    )
    return Result(a, b, a_low / b_high, a_high / b_low)


def lines_of(report: dict[str, Any]) -> list[Line]:
    lines = []
    for work in workloads():
        results = {backend: compare(report["rows"], work, backend) for backend in COLOURS}
        if found := {backend: result for backend, result in results.items() if result}:
            lines.append((work, found))
    return lines


def figure(value: float, digits: int = 3) -> str:
    return f"{value:,.{max(digits - 1 - math.floor(math.log10(max(value, 1))), 0)}f}"


def caption(report: dict[str, Any]) -> str:
    return f"Times as fast as the peer, measured on {report['cpu']} in {report['rounds']} rounds"


def table(lines: list[Line]) -> str:
    """The two times are those of the first back end that ran."""
    backends = [name for name in COLOURS if any(name in results for _, results in lines)]
    heads = ["Workload", "Items", "Peer", "Its time", "Ours", *(f"`{name}`" for name in backends)]
    rows = [heads, ["---", "---:", "---", *["---:"] * (len(heads) - 3)]]
    for work, results in lines:
        first = next(iter(results.values()))
        times = figure(first.theirs / 1e6), figure(first.ours / 1e6)
        cells = {
            name: f"**{figure(r.speed_up)}** ({r.least:.1f}-{r.most:.1f})"
            for name, r in results.items()
        }
        ratios = (cells.get(name, "") for name in backends)
        rows.append([work.label, str(work.items), work.peer, *times, *ratios])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def chart(title: str, lines: list[Line]) -> str:
    """Bars grow from 1 on a logarithmic axis, so a loss points to the left."""
    results = [result for _, line in lines for result in line.values()]
    least = min(math.floor(math.log2(min(r.least for r in results))), -1)
    most = max(math.ceil(math.log2(max(r.most for r in results))), 1)

    def x(ratio: float) -> float:
        return round(LEFT + PLOT * (math.log2(ratio) - least) / (most - least), 1)

    bars, y = [], TOP
    for work, line in lines:
        label = f"{work.label}, {'batch of 8' if work.items > 1 else 'single'}"
        height = BAR * max(len(line), 2)
        bars += [
            text(at, y + height / 2 + 4, escape(words), "start")
            for at, words in ((10, label), (LEFT - 130, work.peer))
        ]
        for place, (backend, r) in enumerate(line.items()):
            start, end = sorted((x(1), x(r.speed_up)))
            top = y + (height - BAR * len(line)) / 2 + BAR * place
            bars.append(box(start, top, round(end - start, 1), BAR, COLOURS[backend]))
            bars.append(stroke([(x(r.least), top + BAR / 2), (x(r.most), top + BAR / 2)], "black"))
        y += height + GAP

    parts = [text(10, 20, escape(title), "start")]
    for place, (backend, colour) in enumerate(COLOURS.items()):
        parts += [
            box(10 + 70 * place, 36, 12, 12, colour),
            text(28 + 70 * place, 47, backend, "start"),
        ]
    for ratio in (2.0**k for k in range(least, most + 1)):
        parts.append(
            stroke([(x(ratio), TOP - 8), (x(ratio), y)], "black" if ratio == 1 else "#ddd")
        )
        parts += [text(x(ratio), level, f"{ratio:g}") for level in (TOP - 14, y + 16)]
    return document(LEFT + PLOT + 20, y + 30, parts + bars)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chart", type=Path, help="the SVG file to write")
    path = parser.parse_args().chart
    try:
        report = json.load(sys.stdin)
        lines, title = lines_of(report), caption(report)
    except (ValueError, KeyError, TypeError, ZeroDivisionError) as error:
        raise SystemExit(f"page: the input is not the benchmark's JSON: {error}") from None
    if not lines:
        return  # the filters left no workload of the table
    legend = "Medians per item on one core, with the spread; times in millions of TSC ticks"
    sys.stdout.buffer.write(f"\n{title}.\n{legend}.\n\n{table(lines)}\n".encode())
    try:
        path.write_text(chart(title, lines), encoding="utf-8")
    except OSError as error:
        raise SystemExit(f"page: cannot write {path}: {error.strerror}") from None
    print(f"The chart is {path}.")


if __name__ == "__main__":
    main()
