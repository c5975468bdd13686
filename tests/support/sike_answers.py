"""SIKE's official known-answer files: their digests, and how to compute them again."""

import hashlib
from functools import cache

from formats.sike_sets import Set
from tools.batches import Column
from tools.drbg import Drbg
from tools.kem import call
from tools.runners import Runner

# SHA-256 of the round-3 files PQCkemKAT_<size of sk>.rsp, with LF line ends.
DIGESTS = {
    "SIKEp434": "99ccad44bc88d1d2871ec4d9cead0cb21e9f398f18b15b0df523de568fa03297",
    "SIKEp503": "6368f9bfe5347f0ad2aabe8d963186b50f0c7250edc1161715368f4592d373ba",
    "SIKEp610": "08369a50dcd77250d76795db27ed8533f44cafb960df3e864f15015867c72b9f",
    "SIKEp751": "ded12da3077ac0f74315e7142f5d3a877fc907bc5546657f1cac9ca8986a2984",
}
ENTRIES = 100

Entry = dict[str, bytes]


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
