"""The charts, as SVG.  Only this module needs matplotlib."""

import colorsys
import io
import re
from collections.abc import Iterable, Sequence
from math import nan

import matplotlib
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from bench.report.timeline import Kind, Plan

BACKEND_COLOURS = {"ifma": "#1f5fa8", "fma": "#e08a1e", "avx2": "#3a9a5c", "adx": "#8a8a8a"}
METHOD_COLOURS = {"Vélu": "#c0392b", "√Vélu": "#1f5fa8"}
KIND_COLOURS = {
    Kind.LADDER: "#9d9d9d",
    Kind.MULTIPLY: "#35506b",
    Kind.GENERATE: "#e8b72e",
    Kind.EVALUATE: "#8fc9a8",
}

# Text stays text, which keeps a file small, and equal charts give equal bytes.
matplotlib.rcdefaults()
matplotlib.rcParams.update(
    {"svg.fonttype": "none", "svg.hashsalt": "velu8", "font.sans-serif": ["DejaVu Sans"]}
)

Point = tuple[float, float]
# By back end: the speed-up, and the two ends of its spread.
SpeedUps = dict[str, tuple[float, float, float]]
# By method and number of threads: the ticks at each degree.
Series = dict[tuple[str, int], list[Point]]


def svg(figure: Figure) -> bytes:
    output = io.BytesIO()
    figure.savefig(output, format="svg", metadata={"Date": None})
    return re.sub(rb"(\.\d\d)\d{4}\b", rb"\1", output.getvalue())  # two decimals, of six


def _segments(
    axes: Axes, ends: Iterable[Sequence[Point]], colour: str, width: float, label: str = ""
) -> None:
    """Many segments as one broken line, which is one element of the SVG."""
    points = [point for pair in ends for point in (*pair, (nan, nan))]
    xs, ys = ([point[k] for point in points] for k in (0, 1))
    axes.plot(xs, ys, color=colour, linewidth=width, solid_capstyle="butt", label=label)


def speed_ups(title: str, rows: list[tuple[str, SpeedUps]]) -> Figure:
    """Bars grow from 1 on a logarithmic axis, so a loss points to the left."""
    figure = Figure(figsize=(9, 1.2 + 0.3 * len(rows)), layout="constrained")
    axes = figure.subplots()
    bars: dict[str, list[tuple[Point, Point]]] = {}
    spreads = []
    for row, (_, results) in enumerate(rows):
        for k, (backend, (ratio, least, most)) in enumerate(results.items()):
            y = row + 0.22 * (k - (len(results) - 1) / 2)
            bars.setdefault(backend, []).append(((1, y), (ratio, y)))
            spreads.append(((least, y), (most, y)))
    for backend, ends in bars.items():
        _segments(axes, ends, BACKEND_COLOURS[backend], 4.5, backend)
    _segments(axes, spreads, "black", 0.8, "spread")
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set_yticks(range(len(rows)), [label for label, _ in rows])
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.tick_params(labeltop=True, left=False)
    axes.grid(axis="x", color="#ddd")
    figure.suptitle(title, parse_math=False)
    figure.legend(loc="outside lower right", ncols=len(bars) + 1, frameon=False)
    return figure


def crossover(panels: dict[str, Series]) -> Figure:
    """Time against degree, in one panel for each title."""
    figure = Figure(figsize=(7.5, 4.5 * len(panels)), layout="constrained")
    for row, (title, series) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(len(panels), 1, row, xlabel="degree", ylabel="TSC ticks")
        for (method, threads), points in sorted(series.items()):
            style, label = ("--", f"{threads} threads") if threads > 1 else ("-", "1 thread")
            ells, ticks = zip(*points, strict=True)
            axes.loglog(
                ells, ticks, style, color=METHOD_COLOURS[method], label=f"{method}, {label}"
            )
        axes.set_title(title, parse_math=False)
        axes.minorticks_off()
        axes.grid(color="#ddd")
        axes.legend()
    return figure


def schedule(plan: Plan, barriers: list[int]) -> Figure:
    """Above, the strategy: curves run to the right and multiples downwards, with the pushed points
    over the kernel.  Below, what each core does when."""
    # Fixed margins, in inches, so that the bytes of the docs' plan.svg depend on no layout solver.
    lanes = 0.3 * plan.workers
    height = 5.4 + lanes
    figure = Figure(figsize=(8, height))
    tree = figure.add_axes((0.1, (1.3 + lanes) / height, 0.87, 3.6 / height))
    times = figure.add_axes((0.1, 0.7 / height, 0.87, lanes / height))
    figure.suptitle(
        f"Steps: {plan.steps}. Pushed points: {plan.points}. Cores: {plan.workers}. "
        f"Method: {plan.method}. Scalar costs and a fixed basis."
    )
    cores = [f"core {core}" for core in range(plan.workers)]
    for core, name in enumerate(cores):
        edges = (edge for op in plan.ops if op.worker == core for edge in op.edges)
        colour = to_hex(colorsys.hls_to_rgb((212 + 157 * core) % 360 / 360, 0.45, 0.72))
        _segments(tree, edges, colour, min(1.5, 100 / (plan.steps + plan.points)), name)
    for kind, size in ((Kind.LADDER, 60), (Kind.GENERATE, 12)):
        xs, ys = ([op.edges[0][0][k] for op in plan.ops if op.kind == kind] for k in (0, 1))
        tree.scatter(xs, ys, size, KIND_COLOURS[kind], linewidths=0, zorder=3)
    tree.set(xlabel="evaluations", ylabel="multiplications; pushed points above 0")
    tree.invert_yaxis()
    tree.legend(loc="lower right", ncols=1 + plan.workers // 9)

    for kind, colour in KIND_COLOURS.items():
        spans = (((op.start, op.worker), (op.end, op.worker)) for op in plan.ops if op.kind == kind)
        _segments(times, spans, colour, 13, kind.name.lower())
    bottom = plan.workers - 0.3
    _segments(times, (((t, bottom - 0.3), (t, bottom)) for t in barriers), "black", 0.7, "barrier")
    times.set(xlim=(0, plan.cost), ylim=(bottom, -0.5), xticks=[])
    times.set_xlabel(f"{plan.cost:,} cycles, modelled")
    times.set_yticks(range(plan.workers), cores)
    figure.legend(handles=times.lines, loc="lower center", ncols=5, frameon=False)
    return figure
