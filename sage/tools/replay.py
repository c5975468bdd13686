"""Turns vectors into requests for filters/driver.c, and compares its replies.  Needs no Sage."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace

from formats.vector_file import INFINITY, LANES, Case, VectorFile
from formats.vector_kinds import STATUSES
from tools.batch_requests import BatchScript
from tools.request import (
    LARGE_BITS,
    LARGE_ELL,
    QUICK_BITS,
    Request,
    Writer,
    cycle,
    fill_lanes,
    first_error,
    grouped,
    mask,
    number,
    status_bytes,
)
from tools.runners import Runner
from tools.small_requests import SmallScript
from tools.theta_requests import ThetaScript

# Above this size a square root takes seconds.
ROOT_BITS = 4096

# VELU8_ERR_NO_RUNTIME: the build has no kernels for a prime that is given at run time.
NO_RUNTIME = 37

# The quick subset, for Bochs: every operation on these fields, and only cheap ones on the others.
QUICK_FIELDS = ("p434-fp", "p434-fp2", "csidh512-fp")
QUICK_E = range(6)
QUICK_E_EVERYWHERE = 3
QUICK_ELL = 11

# Each operation: the kind of case that feeds it, and the members that are its operands and results.
LANEWISE = {
    "add": ("field", "a b", "sum"),
    "sub": ("field", "a b", "difference"),
    "neg": ("field", "a", "negative"),
    "mul": ("field", "a b", "product"),
    "sqr": ("field", "a", "square"),
    "inv": ("field", "a", "inverse"),
    "xdbl": ("point", "p curve", "twice"),
    "xtpl": ("point", "p curve", "thrice"),
    "ladder": ("point", "p scalar bits curve", "multiple"),
    "xadd": ("pair", "p q difference", "sum"),
    "xdbladd": ("pair", "p q difference curve", "twice sum"),
    "ladder3": ("pair", "p q difference scalar bits curve", "combination"),
    "j_invariant": ("pair", "curve", "j"),
    "curve_from_x": ("pair", "p q difference", "curve"),
}
# The operands that the first result may overwrite, where that is not all of them.
ALIASES = {"xdbl": 1, "xtpl": 1, "ladder": 1, "xdbladd": 3, "ladder3": 3}
ALIASES |= {"j_invariant": 0, "curve_from_x": 0}

# Items, threads, whether points are pushed, and whether the outputs overwrite the inputs.
BATCHES = [
    (0, 1, True, False),
    (1, 1, False, False),
    (1, 2, True, True),
    (2, 1, True, True),
    (2, 3, True, False),
    (3, 1, True, False),
    (4, 1, True, False),
    (7, 1, False, False),
    (9, 1, True, True),
    (19, 2, True, False),
]


class Script(Writer):
    """The requests for a file's cases of version 1."""

    def decodings(self) -> Iterator[Request]:
        cases = self.cases("decode")
        loaders = (
            ("load", "as_element", self.zero),
            ("point_load", "as_point", INFINITY),
            ("curve_load", "as_curve", self.zero),
        )
        for group in (*fill_lanes(cases), *([case] for case in cases), []):
            for operation, member, default in loaders:
                loaded = [case["value"] if case[member] == "ok" else default for case in group]
                results = [self.encode(loaded + [default] * (LANES - len(group)))]
                status = first_error(case[member] for case in group)
                operands = [self.column(group, "value")]
                yield self.request(operation, group, operands, results, status, len(group) == LANES)

    def lanewise(self) -> Iterator[Request]:
        for operation, (kind, inputs, outputs) in LANEWISE.items():
            cases, ladder = self.cases(kind), "bits" in inputs
            for same_bits in grouped(cases, lambda case: case["bits"]) if ladder else [cases]:
                groups = fill_lanes(same_bits)
                partly_filled = [cycle(cases, 3, 1)] if cases and not (ladder or self.large) else []
                for group in (*groups, *partly_filled):
                    operands = [self.column(group, member) for member in inputs.split()]
                    results = [self.column(group, member) for member in outputs.split()]
                    quick = group is groups[0] and (not ladder or group[0]["bits"] <= QUICK_BITS)
                    request = self.request(operation, group, operands, results, quick=quick)
                    yield from self.with_aliases(request, ALIASES.get(operation, len(operands)))

    def masked(self) -> Iterator[Request]:
        """The operations that return a mask or move lanes."""
        for group in fill_lanes(self.cases("field")):
            a, b = ([case[member] for case in group] for member in "ab")
            both = [self.encode(a), self.encode(b)]
            squares = mask(case["root"] is not None for case in group)
            roots = self.encode(case["root"] or self.zero for case in group)
            yield from self.with_aliases(self.request("sqrt", group, both[:1], [roots], squares), 1)
            yield self.request("is_square", group, both[:1], [], squares)
            yield self.request("is_zero", group, both[:1], [], mask(x == self.zero for x in a))
            yield self.request("equal", group, both, [], mask(a[k] == b[k] for k in range(LANES)))
            for lanes in (0x35, 0xCA):
                chosen = self.encode((b, a)[lanes >> k & 1][k] for k in range(LANES))
                others = self.encode((a, b)[lanes >> k & 1][k] for k in range(LANES))
                operands = [*both, number(lanes)]
                yield from self.with_aliases(self.request("select", group, operands, [chosen]), 2)
                yield self.request("cswap", group, operands, [others, chosen])
            sources = bytes((7, 0, 14, 255, 2, 129, 4, 3))
            for operation, argument, lanes_from in (
                ("permute", sources.hex(), sources),
                ("broadcast", number(13), bytes([13] * LANES)),
            ):
                moved = self.encode(a[k % LANES] for k in lanes_from)
                request = self.request(operation, group, [both[0], argument], [moved])
                yield from self.with_aliases(request, 1)

    def steps(self) -> Iterator[Request]:
        for cases in grouped(self.cases("step"), lambda case: case["degree"]):
            pushes = [
                case | {"x": x, "image": image}
                for case in cases
                for x, image in zip(case["xs"], case["images"], strict=True)
            ]
            for group in fill_lanes(pushes):
                operands = [self.column(group, "kernel"), self.column(group, "x")]
                results = [self.column(group, "image"), self.column(group, "codomain")]
                request = self.request(f"step{cases[0]['degree']}", group, operands, results)
                yield from self.with_aliases(request, 2)

    def batch(self, first: Case, items: list[Case], points: int, threads: int = 1) -> Request:
        operands = [number(n) for n in (first["ell"], first["e"], points, threads)]
        operands += [self.column(items, "curve"), self.column(items, "kernel")]
        operands.append(self.padded(items, "xs", points))
        statuses = [item["status"] for item in items]
        each = status_bytes(statuses)
        results = [each, self.column(items, "codomain"), self.padded(items, "images", points)]
        return self.request("isogeny", items, operands, results, first_error(statuses), False)

    def chains(self) -> Iterator[Request]:
        for cases in grouped(self.cases("chain"), lambda case: (case["ell"], case["e"])):
            first, points = cases[0], max(len(case["xs"]) for case in cases)
            for case in cases:
                yield self.batch(first, [case], len(case["xs"]))
            if first["ell"] > LARGE_ELL:
                yield self.batch(first, cases, points, threads=2)
                continue
            for group in fill_lanes(cases):
                yield self.batch(first, group, points)
            if self.large:
                continue
            # Without its points, an item that fails on their range would not fail.
            in_range = [case for case in cases if case["status"] != "range"]
            for start, (count, threads, push, in_place) in enumerate(BATCHES):
                if pool := cases if push else in_range:
                    request = self.batch(first, cycle(pool, count, start), points * push, threads)
                    yield replace(request, operation="isogeny@4") if in_place else request
            if self.is_quick(first["ell"], first["e"]):
                yield from self.quick_chains(cases, points)

    def is_quick(self, ell: int, e: int) -> bool:
        """Whether the quick subset has it: on most fields, one short chain each for 2 and 3."""
        if self.all_quick:
            return e in QUICK_E and ell <= QUICK_ELL
        lengths = (case["e"] for case in self.cases("chain") if case["ell"] == ell)
        return ell <= 3 and e == max((n for n in lengths if n <= QUICK_E_EVERYWHERE), default=-1)

    def quick_chains(self, cases: list[Case], points: int) -> Iterator[Request]:
        """One batch of eight, and a small one whose size varies with the degree."""
        first = cases[0]
        valid = [case for case in cases if case["status"] == "ok"]
        failing = [case for case in cases if case["status"] != "ok"]
        valid.sort(key=lambda case: "(0,0)" not in case["note"])
        wide = cycle(valid[: LANES - 1] + failing, LANES)
        for items in (wide, wide[: 1 << (first["e"] + first["ell"]) % 3]):
            yield replace(self.batch(first, items, points), quick=True)

    def plans(self) -> Iterator[Request]:
        for case in self.cases("plan"):
            request = replace(self.batch(case, [], 1), notes=(case["note"],))
            refusal = (str(STATUSES[case["status"]]),)
            yield request if case["status"] == "ok" else replace(request, reply=refusal)

    def __iter__(self) -> Iterator[Request]:
        parts = self.decodings, self.lanewise, self.masked, self.steps, self.chains, self.plans
        return itertools.chain.from_iterable(part() for part in parts)


def requests_for(files: Iterable[VectorFile], quick: bool) -> list[Request]:
    """If the files lack p434, the smallest prime replaces it in QUICK_FIELDS."""
    files = list(files)
    favoured = set(QUICK_FIELDS)
    if QUICK_FIELDS[0] not in (file.name for file in files):
        least = min((file.p for file in files), default=0)
        favoured |= {f.name for f in files if f.p == least and least.bit_length() <= LARGE_BITS}
    scripts = (
        script(file, file.name in favoured)
        for file in files
        for script in (Script, SmallScript, BatchScript, ThetaScript)
    )
    return [request for script in scripts for request in script if request.quick or not quick]


def without_slow_roots(requests: list[Request], files: Iterable[VectorFile]) -> list[Request]:
    """Drops square roots above ROOT_BITS, and single 2-isogenies, which also take one."""
    slow = {f"{f.prime} {f.degree}" for f in files if f.p.bit_length() > ROOT_BITS}

    def takes_root(request: Request) -> bool:
        two = request.operation == "isogeny" and request.operands[:2] == (number(2), number(1))
        return two or request.operation == "sqrt"

    return [request for request in requests if not (request.field in slow and takes_root(request))]


def _difference(request: Request, reply: tuple[str, ...]) -> str:
    for position, (got, wanted) in enumerate(zip(reply, request.reply, strict=False)):
        if position and got != wanted and len(got) == len(wanted) and request.notes:
            size = len(got) // len(request.notes) or 1
            item = next(i for i in range(len(got)) if got[i] != wanted[i]) // size
            part, note = slice(item * size, (item + 1) * size), cycle([*request.notes], 1, item)[0]
            return f"result {position}, item {item} ({note}): {got[part]}, not {wanted[part]}"
    return f"{' '.join(reply)[:60]}, not {' '.join(request.reply)[:60]} {request.notes}"


def replies_to(runner: Runner, requests: list[Request]) -> list[tuple[str, ...]]:
    """Runs the requests.  Raises unless every one is answered, and by the runner's back end."""
    if not requests:
        raise RuntimeError("there is nothing to check")
    lines = ["backend - -", *(request.line for request in requests)]
    done = runner.run("driver", stdin="".join(f"{line}\n" for line in lines).encode())
    replies = [tuple(line.split()) for line in done.stdout.decode().splitlines()]
    if done.returncode or len(replies) != len(lines):
        raise RuntimeError(
            f"the driver ended with status {done.returncode} after {len(replies)} of "
            f"{len(lines)} replies: {done.stderr.decode(errors='replace')[-500:]}"
        )
    if replies[0] != ("0", runner.backend.encode().hex()):
        raise RuntimeError(f"the driver is not on {runner.backend}: it replies {replies[0]}")
    return replies[1:]


def at_run_time(file: VectorFile) -> VectorFile:
    """Under the name for which the driver makes the field at run time, even if it is built in."""
    return replace(file, prime=hex(file.p))


def creation_status(runner: Runner, p: int) -> int:
    """Of making Fp at run time."""
    return int(replies_to(runner, [Request("sizes", f"{p:#x} 1", (), ())])[0][0])


def wrong_replies(runner: Runner, requests: list[Request]) -> dict[Request, tuple[str, ...]]:
    replies = zip(requests, replies_to(runner, requests), strict=True)
    pairs = ((request, request.normalized(reply)) for request, reply in replies)
    return {request: reply for request, reply in pairs if reply != request.reply}


def describe(request: Request, reply: tuple[str, ...]) -> str:
    title = f"{request.operation} {request.field}"
    if request.title:
        title += f", {request.title}"
    elif request.operation.startswith("isogeny"):
        shape = (int.from_bytes(bytes.fromhex(n), "little") for n in request.operands[:4])
        title += ", {}^{}, {} points, {} threads".format(*shape)
        title += f", {len(request.notes)} items"
    return f"{title}: {_difference(request, reply)}"


def check(runner: Runner, requests: list[Request]) -> dict[Request, str]:
    """What is wrong with each wrong reply."""
    return {r: describe(r, reply) for r, reply in wrong_replies(runner, requests).items()}


def planted(file: VectorFile) -> Request:
    """A request from the file's shortest chain, after one bit of an image is flipped."""
    valid = (c for c in file.cases if c["kind"] == "chain" and c["status"] == "ok" and c["e"])
    case = min((c for c in valid if c["images"][0] != INFINITY), key=lambda case: case["e"])
    re, *im = case["images"][0]
    case = case | {"images": [(re ^ 1, *im), *case["images"][1:]]}
    return next(Script(replace(file, cases=[case])).chains())
