"""The requests for a vector file's theta chains."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from formats.vector_file import INFINITY, LANES, Case
from tools.batch_requests import Shape
from tools.request import Request, Writer, cycle, first_error, grouped, number, status_bytes

# Each case runs alone, and each group of one n at its own size.  These counts reach other layouts.
FULL = Shape(LANES)
SHAPES = (Shape(0), Shape(2, 2), Shape(4, 1, True), FULL, Shape(9, 2, True))
QUICK_N = 5
# A longer chain only repeats its steps, so it takes just the last shape.
SHORT_N = 32


def _fitted(values: list[object], count: int) -> list[object]:
    return [*values, *[INFINITY] * count][:count]


class ThetaScript(Writer):
    def images(self, case: Case, points: int) -> tuple[str, ...]:
        return tuple(self.encode(_fitted(xs, 2 * points)) for xs in case["images"] or [[]])

    def batch(self, n: int, items: list[Case], points: int, shape: Shape) -> Request:
        flat = itertools.chain.from_iterable
        operands = [number(n), number(points), number(shape.threads)]
        operands.append(self.padded(items, "product", 2))
        operands.append(self.encode(flat(flat(item["kernel"]) for item in items)))
        operands.append(self.encode(flat(_fitted([*flat(i["points"])], 4 * points) for i in items)))
        statuses = [item["status"] for item in items]
        each = status_bytes(statuses)
        choices = tuple(self.images(item, points) for item in items if points)
        images = "".join(choice[0] for choice in choices) or "-"
        results = [each, self.padded(items, "codomain", 2), images]
        operation = "theta" + "@3" * shape.in_place
        request = self.request(operation, items, operands, results, first_error(statuses), False)
        title = f"n = {n}, {points} points, {shape.threads} threads, {len(items)} items"
        return replace(request, title=title, choices=choices)

    def __iter__(self) -> Iterator[Request]:
        for k, cases in enumerate(grouped(self.cases("theta"), lambda case: case["n"])):
            n, points = cases[0]["n"], max(len(case["points"]) for case in cases)
            quick = self.all_quick and k == 0 and n <= QUICK_N
            for case in cases:
                request = self.batch(n, [case], len(case["points"]), Shape(1))
                yield replace(request, quick=quick and case is cases[0])
            shapes = SHAPES if n <= SHORT_N else SHAPES[-1:]
            for start, shape in enumerate((Shape(len(cases)), *shapes)):
                request = self.batch(n, cycle(cases, shape.count, start), points, shape)
                yield replace(request, quick=quick and shape is FULL)
            # Without its points, an item that fails on one of them would not fail.
            sound = [case for case in cases if case["status"] not in ("range", "off_curve")]
            yield self.batch(n, sound[:3], 0, Shape(3))
