"""Draws a plan as an SVG, or prints the modelled costs of the methods on 1 to 16 cores."""

import argparse
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from bench.report.timeline import METHODS, Kind, Plan, Replay, Vertex, make_plan

WIDTH, LEFT, RIGHT, TOP = 760, 70, 20, 64
TRIANGLE_HEIGHT, LANE = 340, 26
KIND_COLOURS = {
    Kind.LADDER: "#9d9d9d",
    Kind.MULTIPLY: "#35506b",
    Kind.GENERATE: "#e8b72e",
    Kind.EVALUATE: "#8fc9a8",
}


def core_colour(core: int) -> str:
    return f"hsl({(212 + 157 * core) % 360},72%,45%)"


def text(x: float, y: float, words: str, colour: str = "#222", anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" fill="{colour}" text-anchor="{anchor}">{words}</text>'


def path(moves: list[str], colour: str, width: float, cap: str = "butt") -> str:
    style = f'stroke="{colour}" stroke-width="{width:.3g}" stroke-linecap="{cap}"'
    return f'<path {style} d="{"".join(moves)}"/>'


def triangle(plan: Plan) -> list[str]:
    """Curves run to the right and multiples downwards.  Pushed points lie above the kernel."""
    dx, dy = (WIDTH - LEFT - RIGHT) / plan.steps, TRIANGLE_HEIGHT / (plan.steps + plan.points)

    def at(vertex: Vertex) -> str:
        return f"{LEFT + vertex[0] * dx:.1f} {TOP + (vertex[1] + plan.points) * dy:.1f}"

    lines: dict[int, list[str]] = defaultdict(list)
    dots: dict[Kind, list[str]] = defaultdict(list)
    for op in plan.ops:
        for start, end in op.edges:
            (dots[Kind(op.kind)] if start == end else lines[op.worker]).append(
                f"M{at(start)} {at(end)}"
            )
    width = min(2, dy / 2)
    parts = [path(moves, core_colour(core), width) for core, moves in lines.items()]
    parts.append(path(dots[Kind.LADDER], KIND_COLOURS[Kind.LADDER], 10, "round"))
    parts.append(path(dots[Kind.GENERATE], KIND_COLOURS[Kind.GENERATE], 3 * width, "round"))
    parts.append(text(LEFT - 10, TOP + plan.points * dy + 4, "kernel", anchor="end"))
    if plan.points * dy > 16:
        parts.append(text(LEFT - 10, TOP + 4, "pushed", anchor="end"))
    for row, words in enumerate(("across: evaluation", "down: multiplication", "colour: core")):
        parts.append(
            text(WIDTH - RIGHT, TOP + TRIANGLE_HEIGHT - 60 + 18 * row, words, anchor="end")
        )
    return parts


def timeline(plan: Plan, barriers: list[int], top: int) -> list[str]:
    scale = (WIDTH - LEFT - RIGHT) / plan.cost
    bars: dict[int, list[str]] = defaultdict(list)
    for op in plan.ops:
        x, y = LEFT + op.start * scale, top + op.worker * LANE + LANE // 2
        bars[op.kind].append(f"M{x:.1f} {y}h{(op.end - op.start) * scale:.2f}")
    parts = [path(bars[kind], colour, LANE - 6) for kind, colour in KIND_COLOURS.items()]
    bottom = top + plan.workers * LANE
    parts.append(path([f"M{LEFT + t * scale:.1f} {bottom}v6" for t in barriers], "#222", 0.7))
    for core in range(plan.workers):
        y = top + core * LANE + 17
        parts.append(text(LEFT - 10, y, f"core {core}", core_colour(core), "end"))
    for column, (kind, colour) in enumerate(KIND_COLOURS.items()):
        x = LEFT + 100 * column
        parts.append(path([f"M{x} {bottom + 24}h12"], colour, 12))
        parts.append(text(x + 17, bottom + 28, kind.name.lower()))
    parts.append(text(LEFT + 400, bottom + 28, "| barrier"))
    parts.append(text(WIDTH - RIGHT, bottom + 28, f"{plan.cost:,} cycles, modelled", anchor="end"))
    return parts


def svg(plan: Plan) -> str:
    barriers = Replay(plan).barriers
    top = TOP + TRIANGLE_HEIGHT + 16
    height = top + plan.workers * LANE + 44
    title = (
        f"Steps: {plan.steps}. Pushed points: {plan.points}. Cores: {plan.workers}. "
        f"Method: {plan.method}. Scalar costs and a fixed basis."
    )
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" '
        f'width="{WIDTH}" height="{height}" font-family="sans-serif" font-size="13">',
        f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
        text(LEFT, 30, title),
        *triangle(plan),
        *timeline(plan, barriers, top),
        "</svg>\n",
    ]
    return "\n".join(parts)


def table(dumper: str) -> str:
    """Millions of cycles for 186 steps under the costs of Phalakarn et al., in Markdown."""
    methods = (*METHODS[1:], METHODS[0])
    rows = [["Cores", *(f"`{method}`" for method in methods)], ["---:"] * (len(methods) + 1)]
    for cores in range(1, 17):
        costs = (make_plan(dumper, "paper", 186, 0, cores, method).cost for method in methods)
        rows.append([str(cores), *(f"{cost / 1e6:.3f}" for cost in costs)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def between(least: int, most: int) -> Callable[[str], int]:
    def parse(word: str) -> int:
        if not (word.isdecimal() and least <= int(word) <= most):
            raise argparse.ArgumentTypeError(f"{word!r} is not a number from {least} to {most}")
        return int(word)

    return parse


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dumper", help="the program built from dump.c")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("table")
    picture = commands.add_parser("svg")
    picture.add_argument("--steps", type=between(1, 2000), required=True)
    picture.add_argument("--threads", type=between(1, 16), required=True)
    picture.add_argument("--method", choices=METHODS, required=True)
    picture.add_argument("--points", type=between(0, 128), required=True)
    picture.add_argument("--output", type=Path, required=True)
    args = parser.parse_args()
    if args.command == "table":
        print(table(args.dumper))
        return
    plan = make_plan(args.dumper, "keygen", args.steps, args.points, args.threads, args.method)
    try:
        args.output.write_text(svg(plan))
    except OSError as error:
        parser.error(f"cannot write {args.output}: {error.strerror}")
    print(args.output)


if __name__ == "__main__":
    main()
