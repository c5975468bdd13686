"""The requests for a vector file's smooth degrees, isomorphisms and torsion."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

from formats.vector_file import LANES, Case, Factors, scalar_bytes
from formats.vector_kinds import STATUSES
from tools.request import (
    Request,
    Writer,
    cycle,
    fill_lanes,
    first_error,
    grouped,
    number,
    status_bytes,
)


@dataclass(frozen=True)
class Shape:
    count: int
    threads: int = 1
    in_place: bool = False


# The groups of cases take these in turn, beside a batch of exactly their own cases.
SHAPES = (
    Shape(9, 2, True),
    Shape(1),
    Shape(2, 2),
    Shape(8),
    Shape(0),
    Shape(3, 1, True),
    Shape(1, 2, True),
    Shape(4),
    Shape(17),
    Shape(2),
    Shape(5, 3),
)
# A degree or an order of more bits is long: its group takes one shape, of at most this count.
SHORT_BITS = 32
LONG_COUNT = 4

# Each operation: its kind of case, its inputs beside the curve, and its output.
TORSION = {
    "basis": ("basis", (), "basis"),
    "combine": ("combine", ("basis", "scalars"), "combination"),
    "weil": ("pairing", ("pair",), "weil"),
    "tate": ("pairing", ("pair",), "tate"),
    "log": ("log", ("basis", "pair"), "matrix"),
}


def encode_factors(factors: Factors) -> str:
    return "".join(number(ell) + number(e) for ell, e in factors) or "-"


def _title(factors: Factors) -> str:
    powers = [f"{ell}^{e}" for ell, e in factors[:4]]
    return " * ".join([*powers, *["..."] * (len(factors) > 4)]) or "1"


def _is_short(factors: Factors) -> bool:
    return sum(e * ell.bit_length() for ell, e in factors) <= SHORT_BITS


class BatchScript(Writer):
    def batch(
        self, operation: str, items: list[Case], operands: list[str], results: list[str], title: str
    ) -> Request:
        statuses = [item["status"] for item in items]
        each = status_bytes(statuses)
        status = first_error(statuses)
        request = self.request(operation, items, operands, [each, *results], status, quick=False)
        return replace(request, title=f"{title}, {len(items)} items")

    def shapes(self, count: int, factors: Factors, turns: Iterator[Shape]) -> list[Shape]:
        """For a group of that many cases."""
        if self.large:
            return [Shape(count)]
        if _is_short(factors):
            return [Shape(count), next(turns), next(turns)]
        turn = next(turns)
        return [Shape(count), replace(turn, count=min(turn.count, LONG_COUNT))]

    def quick_groups(self, groups: list[list[Case]], member: str, count: int) -> list[list[Case]]:
        """Of the short groups, those with the most cases."""
        short = (group for group in groups if self.all_quick and _is_short(group[0][member]))
        return sorted(short, key=len, reverse=True)[:count]

    def creations(self) -> Iterator[Request]:
        for case in self.cases("factors"):
            for operation, member in (("smooth_plan", "as_degree"), ("torsion", "as_order")):
                operands, status = [encode_factors(case["factors"])], STATUSES[case[member]]
                yield self.request(operation, [case], operands, [], status, quick=status != 0)

    def isogeny(self, degree: Factors, items: list[Case], points: int, shape: Shape) -> Request:
        operands = [encode_factors(degree), number(points), number(shape.threads)]
        operands += [self.column(items, "curve"), self.column(items, "kernel")]
        operands.append(self.padded(items, "xs", points))
        results = [self.column(items, "codomain"), self.padded(items, "images", points)]
        title = f"{_title(degree)}, {points} points, {shape.threads} threads"
        return self.batch("smooth" + "@3" * shape.in_place, items, operands, results, title)

    def on_lanes(self, request: Request) -> Request:
        """The same eight items through velu8_isogeny_lanes, which only says which ones fail."""
        _, each, *results = request.reply
        failed = bytes(map(bool, bytes.fromhex(each))).hex()
        operation = request.operation.replace("smooth", "smooth_lanes")
        return replace(request, operation=operation, reply=("0", failed, *results))

    def isogenies(self) -> Iterator[Request]:
        turns = itertools.cycle(SHAPES)
        groups = grouped(self.cases("isogeny"), lambda case: case["degree"])
        quick = self.quick_groups(groups, "degree", 2)
        for k, cases in enumerate(groups):
            degree, points = cases[0]["degree"], max(len(case["xs"]) for case in cases)
            for shape in self.shapes(len(cases), degree, turns):
                yield self.isogeny(degree, cycle(cases, shape.count, k), points, shape)
            # Lanes hold no value out of range, and without its points such an item may not fail.
            in_range = [case for case in cases if case["status"] != "range"]
            if in_range and _is_short(degree):
                request = self.isogeny(degree, in_range[:3], 0, Shape(3))
                yield replace(request, quick=cases in quick)
            for j, group in enumerate(fill_lanes(in_range)):
                request = self.isogeny(degree, group, points, Shape(LANES, 1 + k % 2, k % 3 == 1))
                yield self.on_lanes(request)
                if cases in quick and j == 0:
                    request = self.isogeny(degree, group, points, Shape(LANES))
                    yield replace(self.on_lanes(request), quick=True)

    def isomorphism(self, items: list[Case], points: int, in_place: bool = False) -> Request:
        operands = [number(points), self.column(items, "from"), self.column(items, "to")]
        operands.append(self.padded(items, "xs", points))
        results = [self.padded(items, "images", points)]
        operation = "isomorphism" + "@3" * in_place
        return self.batch(operation, items, operands, results, f"{points} points")

    def isomorphisms(self) -> Iterator[Request]:
        if not (cases := self.cases("isomorphism")):
            return
        points = max(len(case["xs"]) for case in cases)
        yield self.isomorphism(cases, points)
        yield self.isomorphism([case for case in cases if case["status"] != "range"], 0)
        for k, shape in enumerate(() if self.large else SHAPES):
            request = self.isomorphism(cycle(cases, shape.count, k), points, shape.in_place)
            yield replace(request, quick=self.all_quick and shape.count == LANES)

    def array(self, order: Factors, items: list[Case], member: str) -> str:
        """An input or the output of a call of <velu8/torsion.h>."""
        if member in ("basis", "pair"):
            return self.padded(items, member, 3)
        if member not in ("scalars", "matrix"):
            return self.column(items, member)
        size = scalar_bytes(order)
        failed = [256**size - 1] * 4
        rows = ([c["a"], c["b"]] if member == "scalars" else c[member] or failed for c in items)
        return "".join(n.to_bytes(size, "little").hex() for row in rows for n in row) or "-"

    def torsion(self, operation: str, order: Factors, items: list[Case], shape: Shape) -> Request:
        _, inputs, output = TORSION[operation]
        operands = [encode_factors(order), number(shape.threads)]
        operands += [self.array(order, items, member) for member in ("curve", *inputs)]
        result = self.array(order, items, output)
        if shape.in_place and len(result) == len(operands[2]):
            operation += "@2"
        title = f"N = {_title(order)}, {shape.threads} threads"
        return self.batch(operation, items, operands, [result], title)

    def torsions(self) -> Iterator[Request]:
        turns = itertools.cycle(SHAPES)
        for operation, (kind, _, _) in TORSION.items():
            groups = grouped(self.cases(kind), lambda case: case["order"])
            for k, cases in enumerate(groups):
                order = cases[0]["order"]
                for shape in self.shapes(len(cases), order, turns):
                    yield self.torsion(operation, order, cycle(cases, shape.count, k), shape)
            for cases in self.quick_groups(groups, "order", 1):
                request = self.torsion(
                    operation, cases[0]["order"], cycle(cases, LANES), Shape(LANES)
                )
                yield replace(request, quick=True)

    def __iter__(self) -> Iterator[Request]:
        parts = self.creations, self.isogenies, self.isomorphisms, self.torsions
        return itertools.chain.from_iterable(part() for part in parts)
