"""The key spaces of CSIDH and CTIDH, and the file of their vectors.  Needs no Sage."""

import json
import math
import random
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path

FORMAT = "velu8-csidh-vectors"
VERSION = 1

# Marks actions with a few small degrees, whose variable-time form is fast enough in an emulator.
SHORT = "short"


@dataclass(frozen=True)
class Prime:
    """p + 1 is four times the product of `ells`."""

    ells: list[int]

    @cached_property
    def p(self) -> int:
        return 4 * math.prod(self.ells) - 1

    @property
    def key_bytes(self) -> int:
        return (self.p.bit_length() + 7) // 8

    def sparse(self, exponents: dict[int, int]) -> list[int]:
        return [exponents.get(ell, 0) for ell in self.ells]


def _odd_primes(last: int, *absent: int) -> list[int]:
    odd = (n for n in range(3, last + 1, 2) if n not in absent)
    return [n for n in odd if all(n % d for d in range(3, math.isqrt(n) + 1, 2))]


# Each key names a prime, a parameter set over it, and a vector file.
PRIMES = {
    "csidh512": Prime([*_odd_primes(373), 587]),
    "ctidh1024": Prime([*_odd_primes(733), 983]),
    "ctidh2048": Prime([*_odd_primes(1459, 5), 3413]),
    "sqale4096": Prime(_odd_primes(2897, 1151)),
    "sqale9216": Prime(_odd_primes(6481, 263, 6373)),
}


def prime_of(set_name: str) -> str:
    return set_name if set_name in PRIMES else "csidh512"


@dataclass(frozen=True)
class KeySpace:
    """In each CTIDH batch of primes, the sum of |e| is at most the batch's bound.  With `parity`,
    it also has the bound's parity."""

    sizes: list[int]
    bounds: list[int]
    parity: bool = False

    @cached_property
    def batches(self) -> list[tuple[range, int]]:
        starts = [0, *accumulate(self.sizes)]
        return list(zip(map(range, starts, starts[1:]), self.bounds, strict=True))

    def holds(self, key: list[int]) -> bool:
        slack = [
            bound - sum(map(abs, key[batch.start : batch.stop])) for batch, bound in self.batches
        ]
        return all(left >= 0 and not (self.parity and left % 2) for left in slack)

    def draw(self, source: random.Random) -> list[int]:
        """A key, though not a uniform one."""
        key = [0] * sum(self.sizes)
        for batch, bound in self.batches:
            for _ in range(bound):
                key[source.choice(batch)] += source.choice((1, -1) if self.parity else (1, 1, 0))
        return [e * source.choice((1, -1)) for e in key]

    def corner(self, sign: int, index: int) -> list[int]:
        """The key that puts each batch's whole bound on the prime at that index in the batch."""
        spent = {batch[index]: sign * bound for batch, bound in self.batches}
        return [spent.get(k, 0) for k in range(sum(self.sizes))]


def _per_prime(*repeats: tuple[int, int], parity: bool = False) -> KeySpace:
    bounds = [bound for bound, times in repeats for _ in range(times)]
    return KeySpace([1] * len(bounds), bounds, parity)


# fmt: off
KEY_SPACES = {
    "ctidh511": KeySpace([2, 3, 4, 4, 5, 5, 5, 5, 5, 7, 7, 8, 7, 6, 1],
                         [6, 9, 11, 11, 12, 12, 12, 12, 12, 12, 12, 12, 8, 6, 1]),
    "ctidh512": KeySpace([2, 3, 4, 4, 5, 5, 6, 7, 7, 8, 8, 6, 8, 1],
                         [10, 14, 16, 17, 17, 17, 18, 18, 18, 18, 18, 13, 13, 1]),
    "csidh512": _per_prime((5, 74)),
    "csidh512-oayt": _per_prime((5, 1), (6, 1), (7, 5), (8, 3), (9, 1), (10, 4), (9, 3), (8, 1),
                                (7, 12), (6, 5), (5, 7), (4, 15), (3, 10), (2, 5), (1, 1)),
    "csidh512-dummyfree": _per_prime((13, 28), (11, 18), (8, 7), (7, 20), (5, 1), parity=True),
    "ctidh1024": KeySpace([2, 3, 5, 4, 6, 6, 6, 6, 6, 7, 7, 7, 6, 7, 7, 5, 6, 5, 10, 3, 10, 5, 1],
                          [2, 4, 5, 5, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 5, 5, 3, 6, 2, 6, 2, 0]),
    "ctidh2048": KeySpace([9, 10, 8, 8, 7, 10, 12, 11, 10, 15, 10, 9, 8, 6, 10, 13, 10, 9, 12, 13,
                           10, 10, 10, 1], [1, *[3] * 19, 2, 0, 2, 0]),
    "sqale4096": _per_prime((1, 221), (0, 196), parity=True),
    "sqale9216": _per_prime((1, 332), (0, 506), parity=True),
}
# fmt: on


def sets_of(prime: str) -> list[str]:
    return [name for name in KEY_SPACES if prime_of(name) == prime]


@dataclass(frozen=True)
class Action:
    """The exponents take the curve with A = `curve` to the one with A = `result`."""

    note: str
    curve: int
    exponents: list[int]
    result: int


@dataclass(frozen=True)
class Vectors:
    seed: str
    actions: list[Action]
    ordinary: dict[str, int]  # A, by a note
    prime: str = "csidh512"


def write(path: Path, vectors: Vectors) -> None:
    ordinary = {note: f"{a:x}" for note, a in vectors.ordinary.items()}
    header: dict[str, object] = {"format": FORMAT, "version": VERSION, "prime": vectors.prime}
    header |= {"seed": vectors.seed, "ordinary": ordinary}
    records = (
        vars(action) | {"curve": f"{action.curve:x}", "result": f"{action.result:x}"}
        for action in vectors.actions
    )
    lines = ",\n".join(json.dumps(record, separators=(",", ":")) for record in records)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'{json.dumps(header)[:-1]}, "actions": [\n{lines}\n]}}\n')


def read(path: Path) -> Vectors:
    try:
        document = json.loads(path.read_text("utf-8-sig"))
        if (document["format"], document["version"]) != (FORMAT, VERSION):
            raise ValueError("another format or version")
        actions = [
            Action(a["note"], int(a["curve"], 16), a["exponents"], int(a["result"], 16))
            for a in document["actions"]
        ]
        ordinary = {note: int(a, 16) for note, a in document["ordinary"].items()}
        prime = document.get("prime", "csidh512")
        if not ordinary or {len(a.exponents) for a in actions} != {len(PRIMES[prime].ells)}:
            raise ValueError("cases or exponents are missing")
        return Vectors(document["seed"], actions, ordinary, prime)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise ValueError(f"{path}: not version {VERSION} of {FORMAT}: {error!r}") from None
