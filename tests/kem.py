"""SIKE through kem_filter.c, and its official known-answer files."""

import hashlib
import io
from dataclasses import dataclass
from functools import cache

from drbg import Drbg
from runners import Runner


@dataclass(frozen=True)
class Set:
    """Sizes in bytes, but for sk3_bits.  `message` is that of both s and m."""

    name: str
    pk: int
    message: int
    ss: int
    sk3_bits: int

    @property
    def sk3(self) -> int:
        return (self.sk3_bits + 7) // 8

    @property
    def sk(self) -> int:
        return self.message + self.sk3 + self.pk

    @property
    def ct(self) -> int:
        return self.pk + self.message


SETS = {
    s.name: s
    for s in (
        Set("SIKEp377", 288, 16, 16, 185),
        Set("SIKEp434", 330, 16, 16, 217),
        Set("SIKEp503", 378, 24, 24, 252),
        Set("SIKEp546", 414, 24, 24, 272),
        Set("SIKEp610", 462, 24, 24, 304),
        Set("SIKEp697", 528, 32, 32, 340),
        Set("SIKEp751", 564, 32, 32, 378),
    )
}

# SHA-256 of the round-3 files PQCkemKAT_<size of sk>.rsp, with LF line ends.
DIGESTS = {
    "SIKEp434": "99ccad44bc88d1d2871ec4d9cead0cb21e9f398f18b15b0df523de568fa03297",
    "SIKEp503": "6368f9bfe5347f0ad2aabe8d963186b50f0c7250edc1161715368f4592d373ba",
    "SIKEp610": "08369a50dcd77250d76795db27ed8533f44cafb960df3e864f15015867c72b9f",
    "SIKEp751": "ded12da3077ac0f74315e7142f5d3a877fc907bc5546657f1cac9ca8986a2984",
}
ENTRIES = 100

Column = list[bytes]  # one value for each item
Entry = dict[str, bytes]


def call(runner: Runner, s: Set, name: str, *inputs: Column) -> list[Column]:
    """One call of the library, on all items at once."""
    count = len(inputs[0])
    stdin = b"".join(value for column in inputs for value in column)
    result = runner.run("kem_filter", [s.name, name, count], stdin)
    assert result.returncode == 0, result.stderr.decode()
    sizes = {"keygen": (s.pk, s.sk), "encaps": (s.ct, s.ss), "decaps": (s.ss,)}[name]
    assert len(result.stdout) == count * sum(sizes)
    output = io.BytesIO(result.stdout)
    return [[output.read(size) for _ in range(count)] for size in sizes]


@cache
def seeds() -> Column:
    generator = Drbg(bytes(range(48)))
    return [generator.draw(48) for _ in range(ENTRIES)]


def answer(runner: Runner, s: Set, numbers: range) -> list[Entry]:
    """Those entries of a set's file, from one batch.  Each must decapsulate."""
    chosen = [seeds()[k] for k in numbers]
    generators = [Drbg(seed) for seed in chosen]
    pk, sk = call(runner, s, "keygen", [g.draw(s.message) + g.draw(s.sk3) for g in generators])
    ct, ss = call(runner, s, "encaps", pk, [g.draw(s.message) for g in generators])
    assert call(runner, s, "decaps", ct, sk) == [ss]
    names = ("seed", "pk", "sk", "ct", "ss")
    return [dict(zip(names, row, strict=True)) for row in zip(chosen, pk, sk, ct, ss, strict=True)]


def file_text(s: Set, entries: list[Entry]) -> str:
    lines = [f"# {s.name}", ""]
    for count, entry in enumerate(entries):
        lines += [f"count = {count}", *(f"{k} = {v.hex().upper()}" for k, v in entry.items()), ""]
    return "\n".join(lines) + "\n"


def is_official(s: Set, entries: list[Entry]) -> bool:
    return hashlib.sha256(file_text(s, entries).encode()).hexdigest() == DIGESTS[s.name]
