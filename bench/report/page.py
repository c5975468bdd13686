"""Print the table against the peers and draw its chart, from the benchmark's JSON on stdin."""

import argparse
import json
import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BACKENDS = ("ifma", "fma", "avx2", "adx")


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
        for prime in ("p434", "p610"):
            yield Workload(f"SIKE{prime}, compressed", prime, "compressed", items, "PQCrypto-SIDH")
        yield Workload("Tate pairing, p500", "p500", "tate", items, "SQIsign")
    for items in (8, 1):
        for prime in ("p324", "p500", "p664"):
            yield Workload(f"SQIsign, {prime}", prime, "sqisign", items, "sqisign-verify")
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
    """Both rows come from the same interleaved rounds."""
    key = work.prime, work.name, backend, 1
    together = [r for r in rows if (r["prime"], r["name"], r["backend"], r["threads"]) == key]
    theirs = [r for r in together if r["variant"] == (work.peer_variant or work.peer)]
    ours = [r for r in together if (r["variant"], r["items"]) == (work.variant, work.items)]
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
        results = {backend: compare(report["rows"], work, backend) for backend in BACKENDS}
        if found := {backend: result for backend, result in results.items() if result}:
            lines.append((work, found))
    return lines


def figure(value: float, digits: int = 3) -> str:
    return f"{value:,.{max(digits - 1 - math.floor(math.log10(max(value, 1))), 0)}f}"


def caption(report: dict[str, Any]) -> str:
    return f"Times as fast as the peer, measured on {report['cpu']} in {report['rounds']} rounds"


def table(lines: list[Line]) -> str:
    """The two times are those of the first back end that ran."""
    backends = [name for name in BACKENDS if any(name in results for _, results in lines)]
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


def chart(title: str, lines: list[Line]) -> bytes:
    from bench.report import charts  # not at the top: the table must not need matplotlib

    rows = [
        (
            f"{work.label}, {'batch of 8' if work.items > 1 else 'single'}: {work.peer}",
            {backend: (r.speed_up, r.least, r.most) for backend, r in results.items()},
        )
        for work, results in lines
    ]
    return charts.svg(charts.speed_ups(title, rows))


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
        path.write_bytes(chart(title, lines))
    except ImportError as error:
        print(f"No chart was drawn: {error}.  Install matplotlib, or run `make test`, which does.")
        return
    except OSError as error:
        raise SystemExit(f"page: cannot write {path}: {error.strerror}") from None
    print(f"The chart is {path}.")


if __name__ == "__main__":
    main()
