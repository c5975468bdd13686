"""A request for filters/driver.c with the reply that it must get, and how cases become one."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from formats.vector_file import INFINITY, LANES, Case, VectorFile
from formats.vector_kinds import STATUSES

# Above these sizes a call can take seconds, so each case is replayed in as few calls as possible.
LARGE_BITS = 1024
LARGE_ELL = 500

# What the quick subset has on every field, and on a large one; and the bits of its scalars.
QUICK_EVERYWHERE = ("load", "add", "sub", "neg", "mul", "sqr")
QUICK_LARGE = ("mul",)
QUICK_BITS = 13


@dataclass(frozen=True)
class Request:
    operation: str
    field: str  # PRIME DEGREE, or - - if it takes none
    operands: tuple[str, ...]
    reply: tuple[str, ...]
    notes: tuple[str, ...] = ()  # of the case in each lane or item
    quick: bool = False
    title: str = ""  # what a report says of its shape
    # For each item, the values that its part of the last result may have, where several are right.
    choices: tuple[tuple[str, ...], ...] = ()

    @property
    def line(self) -> str:
        return " ".join((self.operation, self.field, *self.operands))

    def normalized(self, reply: tuple[str, ...]) -> tuple[str, ...]:
        """The reply, with the first choice in the place of any other."""
        if not self.choices or [*map(len, reply[1:])] != [*map(len, self.reply[1:])]:
            return reply
        size = len(self.choices[0][0])
        parts = (reply[-1][k : k + size] for k in range(0, len(reply[-1]), size))
        pairs = zip(parts, self.choices, strict=True)
        return *reply[:-1], "".join(right[0] if part in right else part for part, right in pairs)


def number(value: int) -> str:
    return value.to_bytes(4, "little").hex()


def mask(truths: Iterable[bool]) -> int:
    return sum(truth << lane for lane, truth in enumerate(truths))


def first_error(statuses: Iterable[str]) -> int:
    return next((STATUSES[status] for status in statuses if status != "ok"), 0)


def status_bytes(statuses: Iterable[str]) -> str:
    """As the driver prints those of a batch."""
    return bytes(STATUSES[status] for status in statuses).hex() or "-"


def cycle(items: list[Any], count: int, start: int = 0) -> list[Any]:
    return [items[(start + i) % len(items)] for i in range(count)]


def fill_lanes(cases: list[Case]) -> list[list[Case]]:
    """Every case, eight at a time."""
    return [cycle(cases, LANES, start) for start in range(0, len(cases), LANES)]


def grouped(cases: list[Case], key: Callable[[Case], Any]) -> list[list[Case]]:
    return [list(group) for _, group in itertools.groupby(sorted(cases, key=key), key)]


class Writer(ABC):
    """Writes requests for one file.  With `all_quick`, the quick subset has every operation."""

    def __init__(self, file: VectorFile, all_quick: bool = False) -> None:
        self.file, self.all_quick = file, all_quick
        self.large = file.p.bit_length() > LARGE_BITS
        self.zero = (0,) * file.degree

    def cases(self, kind: str) -> list[Case]:
        return [case for case in self.file.cases if case["kind"] == kind]

    def encode(self, values: Iterable[Any]) -> str:
        """Infinity and the output of a failed item, None, are both all ones."""
        size = self.file.coordinate_bytes
        parts = (
            "ff" * size * self.file.degree
            if value in (INFINITY, None)
            else "".join(part.to_bytes(size, "little").hex() for part in value)
            for value in values
        )
        return "".join(parts) or "-"

    def column(self, cases: list[Case], member: str) -> str:
        if member == "bits":
            return number(cases[0]["bits"])
        if member == "scalar":
            size = (cases[0]["bits"] + 7) // 8
            return "".join(case["scalar"].to_bytes(size, "little").hex() for case in cases) or "-"
        return self.encode(case[member] for case in cases)

    def request(
        self,
        operation: str,
        cases: list[Case],
        operands: list[str],
        results: list[str],
        returns: int = 0,
        quick: bool = True,
    ) -> Request:
        cheap = QUICK_LARGE if self.large else QUICK_EVERYWHERE
        quick = quick and (self.all_quick or operation in cheap)
        field, notes = f"{self.file.prime} {self.file.degree}", tuple(c["note"] for c in cases)
        reply = (str(returns), *results)
        return Request(operation, field, tuple(operands), reply, notes, quick)

    def with_aliases(self, request: Request, count: int) -> Iterator[Request]:
        yield request
        for k in range(0 if self.large else count):
            yield replace(request, operation=f"{request.operation}@{k}", quick=False)

    def padded(self, items: list[Case], member: str, points: int) -> str:
        """Items with fewer points than the batch are padded with infinity."""
        rows = ([*(item.get(member) or []), *[INFINITY] * points][:points] for item in items)
        return self.encode(itertools.chain.from_iterable(rows))

    @abstractmethod
    def __iter__(self) -> Iterator[Request]: ...
