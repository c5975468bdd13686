"""Draws a plan as an SVG, or prints the modelled costs of the methods on 1 to 16 cores."""

import argparse
from collections.abc import Callable
from pathlib import Path

from bench.report.timeline import METHODS, Plan, Replay, make_plan


def svg(plan: Plan) -> bytes:
    from bench.report import charts  # not at the top: the table must not need matplotlib

    return charts.svg(charts.schedule(plan, Replay(plan).barriers))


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
        args.output.write_bytes(svg(plan))
    except OSError as error:
        parser.error(f"cannot write {args.output}: {error.strerror}")
    print(args.output)


if __name__ == "__main__":
    main()
